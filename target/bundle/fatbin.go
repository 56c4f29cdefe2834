package bundle

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/pierrec/lz4/v4"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/inspect"
	"github.com/tricc/tricc/triples"
)

// NVIDIA's fat binary is the magic, a version, the sizes of that header and of the rest, and the entries.
// An entry is a [fatEntry], the texts that it refers to, and the image. NVIDIA publishes no layout, so
// the tests hold this one to that of its fatbinary.
const (
	fatbinMagic                     = "\x50\xed\x55\xba"
	fatbinVersion, fatbinHeaderSize = 1, 16
	fatbinAlignment                 = 8
)

type fatEntry struct {
	Kind, Version uint16
	HeaderSize    uint32
	// Size includes the padding, and PackedSize, which is 0 unless the image is compressed, does not.
	Size       uint64
	PackedSize uint32
	// Extra is the offset of the offset and the length of one more text, or 0.
	Extra uint32
	// Minor and Major are the version of PTX, or of a cubin's ABI.
	Minor, Major         uint16
	Capability           uint32
	NameOffset, NameSize uint32
	Flags                uint64
	_                    uint64
	PlainSize            uint64
}

const fatEntrySize, fatEntryVersion = 64, 0x101

// The kinds of entry.
const fatPTX, fatCubin = 1, 2

// The flags of an entry.
const (
	fat64Bits = 1 << 0
	fatDebug  = 1 << 1
	fatLinux  = 1 << 4
	fatLZ4    = 1 << 13
	fatZstd   = 1 << 15
	// fatSpecific and fatFamily are the suffixes of sm_90a and sm_100f.
	fatSpecific = 1 << 20
	fatFamily   = 1 << 21
	// fatPortable marks a cubin from which the driver can finish code for a related processor.
	fatPortable = 1 << 24
)

var fatSuffixes = [...]struct {
	suffix string
	flag   uint64
}{{"a", fatSpecific}, {"f", fatFamily}}

var errFatbinShort = errors.New("the fat binary is cut short or damaged: it refers to bytes past its end")

func readFatbin(data []byte) (images []Image, size uint64, err error) {
	c := cursor{data: data, at: uint64(len(fatbinMagic))}
	version, start, length := c.u16(), c.u16(), c.u64()
	entries := c.slice(start, length)
	switch {
	case c.short, start < fatbinHeaderSize:
		return nil, 0, errFatbinShort
	case version != fatbinVersion:
		return nil, 0, fmt.Errorf("the fat binary has version %d, and only 1 is known; unpack it with cuobjdump", version)
	}
	for len(entries) > 0 {
		var e fatEntry
		_, err := binary.Decode(entries, binary.LittleEndian, &e)
		c := cursor{data: entries, at: uint64(e.HeaderSize)}
		content := c.next(e.Size)
		if err != nil || c.short || e.HeaderSize < fatEntrySize {
			return nil, 0, errFatbinShort
		}
		image, err := e.image(content)
		if err != nil {
			return nil, 0, err
		}
		if len(image.Data) > 0 {
			images = append(images, image)
		}
		entries = entries[c.at:]
	}
	return images, start + length, nil
}

func (e fatEntry) image(content []byte) (Image, error) {
	triple, processor := "nvptx-nvidia-cuda", nvidiaPrefix+strconv.Itoa(int(e.Capability))
	if e.Flags&fat64Bits != 0 {
		triple = "nvptx64-nvidia-cuda"
	}
	for _, row := range fatSuffixes {
		if e.Flags&row.flag != 0 {
			processor += row.suffix
		}
	}
	content, err := e.unpack(content)
	if err != nil {
		return Image{}, fmt.Errorf("the fat binary's compressed image for %s is damaged: %w", processor, err)
	}
	if e.Kind == fatPTX {
		content = bytes.TrimRight(content, "\x00")
	}
	return newImage(triple, processor, content), nil
}

func (e fatEntry) unpack(content []byte) (plain []byte, err error) {
	switch packed := uint64(e.PackedSize); {
	case e.Flags&(fatLZ4|fatZstd) == 0:
		return content, nil
	case packed > e.Size, e.PlainSize > packed*maxExpansion:
		return nil, fmt.Errorf("it claims to hold %d bytes in %d", e.PlainSize, packed)
	case e.Flags&fatZstd != 0:
		plain, err = decompress(zstdMethod, content[:packed], e.PlainSize)
	default:
		// LZ4 reaches 255 times at most.
		plain = make([]byte, min(e.PlainSize, packed*255))
		var n int
		n, err = lz4.UncompressBlock(content[:packed], plain)
		plain = plain[:max(n, 0)]
	}
	if err == nil && uint64(len(plain)) != e.PlainSize {
		err = fmt.Errorf("it holds %d bytes instead of %d", len(plain), e.PlainSize)
	}
	return plain, err
}

func writeFatbin(images []Image) ([]byte, error) {
	var entries []byte
	for _, image := range images {
		entry, err := writeFatEntry(image)
		if err != nil {
			return nil, err
		}
		entries = append(entries, entry...)
	}
	header := []byte(fatbinMagic + string([]byte{fatbinVersion, 0, fatbinHeaderSize, 0}))
	return append(appendU64(header, len(entries)), entries...), nil
}

// FitsFatbin returns why a fat binary cannot hold code for a target, or nil.
func FitsFatbin(image Image) error {
	if image.Triple.Arch == triples.NVPTX64 && image.Triple.OS == triples.CUDA {
		return nil
	}
	return fmt.Errorf("a fat binary holds only code for nvptx64-nvidia-cuda, and this is for %s; name only NVIDIA's processors, or make a .bundle", image.Triple)
}

func writeFatEntry(image Image) ([]byte, error) {
	if err := FitsFatbin(image); err != nil {
		return nil, err
	}
	facts, err := inspect.ReadNVIDIAHeader(image.Data)
	if err != nil {
		return nil, fmt.Errorf("the image for %s: %w", image.Name(), err)
	}
	e := fatEntry{
		Kind: fatCubin, Version: fatEntryVersion, Major: uint16(facts.Version.Major), Minor: uint16(facts.Version.Minor),
		Capability: uint32(target.Processor{Name: image.Processor}.Capability()), Flags: fat64Bits | fatLinux,
	}
	for _, row := range fatSuffixes {
		if strings.HasSuffix(image.Processor, row.suffix) {
			e.Flags |= row.flag
		}
	}
	if facts.Debug {
		e.Flags |= fatDebug
	}
	if facts.Portable {
		e.Flags |= fatPortable
	}
	content := bytes.Clone(image.Data)
	var extra []byte
	switch {
	case image.Format == target.PTX:
		e.Kind, content, extra = fatPTX, append(content, 0), fatText(len(image.PtxasOptions), image.PtxasOptions+"\x00")
	case facts.Compatibility != nil:
		// The records start one byte after the offset that is stated.
		extra = fatText(len(facts.Compatibility), "\x00"+string(facts.Compatibility))
	}
	if extra != nil {
		e.Extra = fatEntrySize
	}
	content = pad(content, fatbinAlignment)
	e.HeaderSize, e.Size = uint32(fatEntrySize+len(extra)), uint64(len(content))
	out, err := binary.Append(nil, binary.LittleEndian, e)
	return append(append(out, extra...), content...), err
}

// fatText is what follows a [fatEntry] that has no name.
func fatText(length int, text string) []byte {
	out := binary.LittleEndian.AppendUint32(nil, fatEntrySize+8)
	out = binary.LittleEndian.AppendUint32(out, uint32(length))
	return pad(append(out, text...), fatbinAlignment)
}
