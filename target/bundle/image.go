package bundle

import (
	"bytes"
	"cmp"
	"debug/elf"
	"fmt"
	"strings"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/triples"
)

// An Image is a program built for one target.
type Image struct {
	Triple triples.Triple `json:"triple"`
	// Processor is the target ID, as in "gfx90a:xnack+" or "sm_80", or "" for portable code.
	Processor string `json:"processor,omitempty"`
	// Format is "" for data that [Read] does not recognise.
	Format target.Format `json:"format,omitempty"`
	// Data is the file as it was built. CUDA needs a NUL added to PTX.
	Data []byte `json:"-"`
	// PtxasOptions are those with which the driver assembles PTX. Only a fat binary is written with them.
	PtxasOptions string `json:"-"`
}

const (
	noVendorOrOS = "-unknown-unknown"
	// anyProcessor is what clang writes for code that has no processor.
	anyProcessor = "generic"
	// maxName bounds a triple or a target ID, so that a small file cannot make much text.
	maxName = 256
)

// Name returns the image's processor, or else its triple at its shortest: "gfx90a", "spirv64".
func (i Image) Name() string {
	return cmp.Or(i.Processor, strings.TrimSuffix(i.Triple.String(), noVendorOrOS))
}

func (i Image) family() target.Family {
	family, _ := target.FamilyOf(i.Triple)
	return family
}

// check refuses what [Read] would not give back.
func (i Image) check() error {
	triple := i.Triple.String()
	switch {
	case i.Triple.Arch == "":
		return fmt.Errorf("the image for %q has no triple", i.Processor)
	case len(i.Data) == 0:
		return fmt.Errorf("the image for %s is empty", i.Name())
	case len(triple)+len(i.Processor) > maxName/2, strings.Count(triple, "-") > 3, strings.Contains(triple+i.Processor, "\x00"):
		return fmt.Errorf("a container cannot name the triple %q with the processor %q", triple, i.Processor)
	}
	return nil
}

func newImage(triple, processor string, data []byte) Image {
	if processor == anyProcessor {
		processor = ""
	}
	image := Image{Triple: readTriple(triple), Processor: processor, Data: data}
	image.Format = formatOf(data, image.family())
	return image
}

// readTriple gives one spelling to what tools write in several, and keeps a host's triple too.
func readTriple(text string) triples.Triple {
	t, err := triples.Parse(text)
	if err != nil {
		parts := append(strings.SplitN(text, "-", 4), "", "", "")
		t = triples.Triple{Arch: triples.Arch(parts[0]), Vendor: triples.Vendor(parts[1]), OS: triples.OS(parts[2]), Env: triples.Env(parts[3])}
	}
	t.Vendor, t.OS = cmp.Or(t.Vendor, triples.UnknownVendor), cmp.Or(t.OS, triples.UnknownOS)
	if t.Env == "unknown" {
		t.Env = ""
	}
	return t
}

const spirvMagic = "\x03\x02\x23\x07"

// formatOf goes by content: a bundle records no format, and LLVM's tool guesses it from a file's name.
func formatOf(data []byte, family target.Family) target.Format {
	const textToSearch = 4096
	switch {
	case startsWith(data, spirvMagic):
		return target.SPIRVFile
	case startsWith(data, "BC\xc0\xde"):
		return target.Bitcode
	case startsWith(data, elf.ELFMAG):
		return formatOfELF(data)
	case startsWith(data, "; ModuleID"):
		return target.IR
	case family == target.NVPTX && bytes.Contains(data[:min(len(data), textToSearch)], []byte(".version")):
		return target.PTX
	}
	return ""
}

func formatOfELF(data []byte) target.Format {
	header := cursor{data: data, at: elf.EI_NIDENT}
	switch kind, machine := elf.Type(header.u16()), elf.Machine(header.u16()); {
	case kind == elf.ET_REL:
		return target.Object
	case machine == elf.EM_AMDGPU:
		return target.CodeObject
	case machine == elf.EM_CUDA:
		return target.Cubin
	}
	return ""
}
