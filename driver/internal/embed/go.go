package embed

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/tricc/tricc/driver/internal/xslices"
)

// Go returns a file of package pkg, whose identifiers are named after name. It is laid out as gofmt
// would, and so keeps what varies out of the columns that gofmt aligns.
func Go(name, pkg string, images []Image) []byte {
	prefix := goPrefix(name)
	private := strings.ToLower(prefix[:1]) + prefix[1:]
	var table, ruleTable strings.Builder
	for i, image := range images {
		kernels := xslices.Map(image.kernels, func(k signature) string { return strconv.QuoteToASCII(k.name) })
		fmt.Fprintf(&table, "\t{Target: %+q, Triple: %+q, Processor: %+q, Format: %+q, Kernels: []string{%s}, Data: %sData%d, BuildOptions: %+q, Signatures: %s},\n",
			image.Name(), image.Triple, image.Processor, image.Format, strings.Join(kernels, ", "), private, i, image.buildOptions, goSignatures(prefix, image.kernels))
	}
	for _, r := range rules(images) {
		fmt.Fprintf(&ruleTable, "\t\t{%+q, %+q, %+q, %+q, %t, %d, %d, %d},\n", r.runtime, r.Prefix, r.Needs[0], r.Needs[1], r.Whole, r.Min, r.Max, r.Image)
	}
	fill := strings.NewReplacer("$package", goPackage(pkg), "$Name", prefix, "$images\n", table.String(), "$rules\n", ruleTable.String())
	out := []byte(fill.Replace(goStart) + goVulkan(prefix, images))
	for i, image := range images {
		out = fmt.Appendf(out, "\nconst %sData%d = %+q\n", private, i, image.Data)
	}
	return out
}

func goSignatures(prefix string, kernels []signature) string {
	return goList("\t", prefix+"Kernel", kernels, func(k signature) string {
		arguments := "nil"
		if k.arguments != nil {
			arguments = goList("\t\t", prefix+"Argument", k.arguments, func(a argument) string {
				return fmt.Sprintf("%+q, %+q, %+q, %+q, %+q, %d, %d, %d, %d, %d, %d, %d, %d",
					a.name, a.typ, a.kind, a.space, a.access, a.size, a.align, a.pointeeAlign, a.offset, a.set, a.binding, a.count, a.descriptorType)
			})
		}
		return fmt.Sprintf("%+q, [3]int%s, [3]int64%s, %d, %d, %s", k.name, braced(k.groupSize), braced(k.groupSpecIDs), k.maxGroupSize, k.pushConstantSize, arguments)
	})
}

// goList writes a slice of structs, one to a line. It starts on a line that has the indent.
func goList[T any](indent, element string, rows []T, fields func(T) string) string {
	if len(rows) == 0 {
		return "[]" + element + "{}"
	}
	lines := xslices.Map(rows, func(row T) string { return indent + "\t{" + fields(row) + "},\n" })
	return "[]" + element + "{\n" + strings.Join(lines, "") + indent + "}"
}

const goStart = goMark + `

package $package

import "strings"

// $NameImage is a program built for one target.
type $NameImage struct {
	Target    string // the processor, or else the short triple: "gfx90a", "spirv64"
	Triple    string
	Processor string // "" for portable code
	Format    string // "SPIR-V", "AMD code object", "PTX", "cubin"
	Kernels   []string
	Data      string

	BuildOptions string // for clBuildProgram

	Signatures []$NameKernel // one for each of Kernels
}

// $NameKernel is what a host must know to launch a kernel.
type $NameKernel struct {
	Name             string
	WorkGroupSize    [3]int   // the one that a launch must have, or zeros
	WorkGroupSpecID  [3]int64 // the constant by which a Vulkan host may change it, or -1
	MaxWorkGroupSize int      // of work-items, or 0
	PushConstantSize int

	Arguments []$NameArgument // nil if the image does not record them
}

// $NameArgument is a kernel's parameter, or a shader's binding or push constant. What the image does not
// record is "" or 0, or -1 where that is said.
type $NameArgument struct {
	Name, Type          string
	Kind                string // "value", "pointer", "image", "sampler"; "storage_buffer", "push_constant"
	AddressSpace        string // of a pointer: "global", "constant", "local"
	Access              string // "read_only", "write_only", "read_write"
	Size, Align         int    // of the argument itself; for a binding, the least size of its buffer
	PointeeAlign        int
	Offset              int    // in the argument block or the push constants, or -1
	Set, Binding, Count uint32 // of descriptors; the count is 0 if the host chooses it
	DescriptorType      int    // a VkDescriptorType, or -1
}

// Kernel returns nil if there is no such kernel, or no image.
func (image *$NameImage) Kernel(name string) *$NameKernel {
	for i := 0; image != nil && i < len(image.Signatures); i++ {
		if image.Signatures[i].Name == name {
			return &image.Signatures[i]
		}
	}
	return nil
}

// Bytes returns a copy of Data to hand to a runtime. It is aligned to 8 bytes, and the NUL that PTX
// needs follows it, just past its length.
func (image *$NameImage) Bytes() []byte {
	return append(make([]byte, 0, len(image.Data)&^7+8), image.Data...)
}

// $NameImages has an image for each target.
var $NameImages = []$NameImage{
$images
}

// $NameSelect returns the best image for a device, whichever runtime it needs: one for the very processor,
// or else for a compatible one, or else portable SPIR-V, or else nil.
func $NameSelect(device string) *$NameImage {
	return $NameSelectFor("", device)
}

// $NameSelectFor returns the best image that a runtime loads on a device, or nil.
//
//	"cuda"    "sm_86", by compute capability
//	"hip"     "gfx90a:sramecc+:xnack-", the gcnArchName
//	"opencl"  "spirv64v1.2", by CL_DEVICE_ADDRESS_BITS and CL_DEVICE_IL_VERSION; or as for CUDA or HIP
//	"vulkan"  "vulkan1.3", by apiVersion
func $NameSelectFor(runtime, device string) *$NameImage {
	// The first rule that matches decides.
	for _, rule := range [...]struct {
		runtime                  string
		prefix, needs, alsoNeeds string
		whole                    bool
		lowest, highest, image   int
	}{
$rules
	} {
		if rule.runtime != runtime || !strings.HasPrefix(device, rule.prefix) {
			continue
		}
		rest, number := device[len(rule.prefix):], 0
		if rule.whole && rest != "" && rest[0] != ':' {
			continue
		}
		for i := 0; i < 4 && i < len(rest) && '0' <= rest[i] && rest[i] <= '9'; i++ {
			number = number*10 + int(rest[i]-'0')
		}
		if rule.lowest <= number && number <= rule.highest && strings.Contains(device, rule.needs) && strings.Contains(device, rule.alsoNeeds) {
			if rule.image < 0 {
				break
			}
			return &$NameImages[rule.image]
		}
	}
	return nil
}
`
