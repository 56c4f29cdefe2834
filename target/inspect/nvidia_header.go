package inspect

import (
	"bytes"
	"debug/elf"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tricc/tricc/triples"
)

// An NVIDIAHeader is what a fat binary repeats of PTX or a cubin, so that the driver can choose without opening it.
type NVIDIAHeader struct {
	// Version is that of PTX, or 1 and a cubin's version of the ABI.
	Version triples.Version
	Debug   bool
	// Compatibility has the records that say which processors load a cubin. Portable is set if that
	// also holds its code in the form from which the driver finishes it for them.
	Compatibility []byte
	Portable      bool
}

// ReadNVIDIAHeader takes PTX or a cubin.
func ReadNVIDIAHeader(data []byte) (h NVIDIAHeader, err error) {
	if !bytes.HasPrefix(data, []byte(elf.ELFMAG)) {
		stated := regexp.MustCompile(`(?m)^\s*\.version\s+(\d+\.\d+)(?s:.*?)^\s*\.target\b([^\n/]*)`).FindSubmatch(data)
		if stated == nil {
			return h, errors.New("it is no cubin, nor PTX that states its version and target")
		}
		h.Debug = bytes.Contains(stated[2], []byte("debug"))
		return h, h.Version.UnmarshalText(stated[1])
	}
	parsed, err := elf.NewFile(anyVersion{bytes.NewReader(data)})
	f := elfFile{parsed, data}
	if err == nil {
		err = f.checkExtents()
	}
	if err != nil {
		return h, fmt.Errorf("damaged cubin: %w", err)
	}
	h.Version, h.Debug = triples.Version{Major: 1, Minor: int(f.ABIVersion)}, f.Section(".debug_info") != nil
	h.Compatibility = f.contents(f.Section(".nv.compat"))
	h.Portable = slices.ContainsFunc(f.Sections, func(s *elf.Section) bool { return strings.HasPrefix(s.Name, ".nv.capmerc") })
	return h, nil
}
