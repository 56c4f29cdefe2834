package embed

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tricc/tricc/driver/internal/xslices"
	"github.com/tricc/tricc/target/inspect"
	"github.com/tricc/tricc/target/spirv/reflection"
	"github.com/tricc/tricc/triples"
)

// What kernels for Vulkan ask beyond their arguments is in tables of its own, which only a file with such an image has.

// A table is an array of structs in either language. Each cell is a string or an integer.
type table struct {
	// element names the struct, as C writes it.
	element string
	rows    [][]any
}

// vulkanTables are in the order of the fields that hold them.
func vulkanTables(image Image) (tables [5]table, variables string) {
	needs, supplies, symbols, pointers, formats := &tables[0], &tables[1], &tables[2], &tables[3], &tables[4]
	needs.element, supplies.element, symbols.element, pointers.element, formats.element = "need", "supply", "symbol", "pointer", "format"
	m := image.reflection
	if m == nil {
		return tables, ""
	}
	for _, n := range image.needs {
		needs.add(string(n.Kind), n.Name, n.Extension, apiVersion(n.Since))
	}
	supplies.addSupplies(m)
	if d := m.Variables; d != nil {
		variables = string(d.Bytes)
		for _, s := range d.Symbols {
			symbols.add(s.Name, s.Offset, s.Size)
		}
		for _, p := range d.Pointers {
			pointers.add(p.Offset, p.Size, p.Target)
		}
	}
	if m.Printf != nil {
		for _, f := range m.Printf.Formats {
			formats.add(f.ID, f.Text, string(xslices.Map(f.Sizes, func(size uint32) byte { return byte(size) })))
		}
	}
	return tables, variables
}

func (t *table) add(cells ...any) { t.rows = append(t.rows, cells) }

func apiVersion(v triples.Version) int { return v.Major<<22 | v.Minor<<12 }

func (t *table) addSupplies(m *reflection.Module) {
	place := func(what, kernel string, index int, p reflection.Place, amount uint32) {
		if p.In != "" {
			t.add(what, kernel, index, none, inspect.Descriptor(p.In).Number(), p.Set, p.Binding, p.Offset, amount)
		}
	}
	constant := func(what, kernel string, index int, id, amount uint32) {
		t.add(what, kernel, index, id, none, 0, 0, 0, amount)
	}
	for _, k := range m.Kernels {
		for i, a := range k.Arguments {
			if a.Kind == reflection.Local {
				constant("local", k.Name, i, a.SpecID, a.ElementSize)
			}
			place("channel_order", k.Name, i, a.ChannelOrder, 0)
			place("channel_type", k.Name, i, a.ChannelType, 0)
			place("sampler_mask", k.Name, i, a.SamplerMask, 0)
		}
		if k.SubGroupSize != 0 {
			t.add("sub_group_size", k.Name, none, none, none, 0, 0, 0, k.SubGroupSize)
		}
		if k.Prints && m.Printf != nil {
			place("printf", k.Name, none, m.Printf.Place, m.Printf.Size)
		}
	}
	for axis, id := range m.GlobalOffset {
		constant("global_offset", "", axis, id, 0)
	}
	for _, id := range m.WorkDim {
		constant("work_dim", "", none, id, 0)
	}
	if d := m.Variables; d != nil {
		place("variables", "", none, d.Place, d.Size)
	}
}

// lines returns the rows, each on a line of its own after an indent.
func (t table) lines(indent string, quote func(string) string) string {
	var text strings.Builder
	for _, row := range t.rows {
		cells := xslices.Map(row, func(cell any) string {
			if s, ok := cell.(string); ok {
				return quote(s)
			}
			return fmt.Sprint(cell)
		})
		text.WriteString(indent + "{" + strings.Join(cells, ", ") + "},\n")
	}
	return text.String()
}

func hasVulkanKernels(images []Image) bool {
	return slices.ContainsFunc(images, func(image Image) bool { return image.reflection != nil })
}

func cVulkan(prefix string, images []Image) string {
	if !hasVulkanKernels(images) {
		return ""
	}
	var arrays, rows strings.Builder
	for i, image := range images {
		tables, variables := vulkanTables(image)
		rows.WriteString("\t{")
		for _, t := range tables {
			name := "NULL"
			if len(t.rows) > 0 {
				name = fmt.Sprintf("%s_%s%d", prefix, t.element, i)
				fmt.Fprintf(&arrays, "static const struct tricc_vulkan_%s %s[] = {\n%s};\n", t.element, name, t.lines("\t", cString))
			}
			fmt.Fprintf(&rows, "%s, %d, ", name, len(t.rows))
		}
		fmt.Fprintf(&rows, "%s, %d},\n", strings.TrimSuffix(string(appendCLines(nil, []byte(variables))), "\n"), len(variables))
	}
	return strings.NewReplacer("$name", prefix, "$arrays\n", arrays.String(), "$rows\n", rows.String()).Replace(cVulkanTables)
}

// Headers from different releases share these structs too.
const cVulkanTables = `#ifndef TRICC_VULKAN_DEFINED
#define TRICC_VULKAN_DEFINED
/* Something that the device must have. */
struct tricc_vulkan_need {
	const char *kind;      /* "feature", to be enabled; "property", "sub_group_operation", "extension" */
	const char *name;      /* as in Vulkan's header: "shaderInt64" */
	const char *extension; /* that has it before api_version, or "" */
	uint32_t api_version;  /* that took it in, or 0 */
};

/* Something that the host supplies beside the arguments. It is a specialisation constant, or else a
   descriptor or bytes in its buffer, or else push constants.
     "local"           the length of an argument, in elements of amount bytes. Just past the last is extern __shared__
     "channel_order", "channel_type", "sampler_mask"  32 bits that describe an argument
     "global_offset"   along the axis that index gives; it and "work_dim" need not be set
     "sub_group_size"  the amount that the pipeline must require
     "printf"          a buffer of amount bytes, whose first word is 0
     "variables"       a buffer of amount bytes, or as a push constant its device address; push that before the arguments */
struct tricc_vulkan_supply {
	const char *what;
	const char *kernel;  /* or "" for all */
	int index;           /* of the argument, or -1 */
	int64_t spec_id;     /* or -1 */
	int descriptor_type; /* a VkDescriptorType, or -1 */
	uint32_t set, binding, offset, amount;
};

/* A variable in the buffer of variables, and a place there for that buffer's device address plus target. */
struct tricc_vulkan_symbol { const char *name; uint32_t offset, size; };
struct tricc_vulkan_pointer { uint32_t offset, size, target; };

/* A format of printf. Each byte of sizes is the size of one argument. */
struct tricc_vulkan_format { uint32_t id; const char *text, *sizes; };

struct tricc_vulkan {
	const struct tricc_vulkan_need *needs;       size_t need_count;
	const struct tricc_vulkan_supply *supplies;  size_t supply_count;
	const struct tricc_vulkan_symbol *symbols;   size_t symbol_count;
	const struct tricc_vulkan_pointer *pointers; size_t pointer_count;
	const struct tricc_vulkan_format *formats;   size_t format_count;
	const char *variables;                       size_t variables_size; /* the rest of their buffer is zeros */
};
#endif

$arrays
static const struct tricc_vulkan $name_vulkan_programs[$name_image_count] = {
$rows
};

/* Returns what a program of this header asks of a Vulkan device and its host. */
static inline const struct tricc_vulkan *$name_vulkan(const struct tricc_program *program)
{
	return program ? &$name_vulkan_programs[program - $name_programs] : NULL;
}

`

func goVulkan(prefix string, images []Image) string {
	if !hasVulkanKernels(images) {
		return ""
	}
	var rows strings.Builder
	for _, image := range images {
		tables, variables := vulkanTables(image)
		rows.WriteString("\t{\n")
		for _, t := range tables {
			list := "nil"
			if len(t.rows) > 0 {
				list = fmt.Sprintf("[]%sVulkan%s{\n%s\t\t}", prefix, goPrefix(t.element), t.lines("\t\t\t", strconv.QuoteToASCII))
			}
			rows.WriteString("\t\t" + list + ",\n")
		}
		fmt.Fprintf(&rows, "\t\t%+q,\n\t},\n", variables)
	}
	return strings.NewReplacer("$Name", prefix, "$rows\n", rows.String()).Replace(goVulkanTables)
}

const goVulkanTables = `
// $NameVulkan is what an image asks of a Vulkan device and its host.
type $NameVulkan struct {
	Needs     []$NameVulkanNeed
	Supplies  []$NameVulkanSupply
	Symbols   []$NameVulkanSymbol
	Pointers  []$NameVulkanPointer
	Formats   []$NameVulkanFormat
	Variables string
}

// $NameVulkanNeed is something that the device must have.
type $NameVulkanNeed struct {
	Kind       string // "feature", to be enabled; "property", "sub_group_operation", "extension"
	Name       string // as in Vulkan's header: "shaderInt64"
	Extension  string // that has it before APIVersion, or ""
	APIVersion uint32 // that took it in, or 0
}

// $NameVulkanSupply is something that the host supplies beside the arguments. It is a specialisation
// constant, or else a descriptor or bytes in its buffer, or else push constants.
//
//	"local"           the length of an argument, in elements of Amount bytes. Just past the last is extern __shared__
//	"channel_order", "channel_type", "sampler_mask"  32 bits that describe an argument
//	"global_offset"   along the axis that Index gives; it and "work_dim" need not be set
//	"sub_group_size"  the Amount that the pipeline must require
//	"printf"          a buffer of Amount bytes, whose first word is 0
//	"variables"       a buffer of Amount bytes: Variables, and then zeros; as a push constant, its device address,
//	                  which is pushed before the arguments
type $NameVulkanSupply struct {
	What           string
	Kernel         string // or "" for all
	Index          int    // of the argument, or -1
	SpecID         int64  // or -1
	DescriptorType int    // a VkDescriptorType, or -1

	Set, Binding, Offset, Amount uint32
}

// $NameVulkanSymbol is a variable in the buffer of variables.
type $NameVulkanSymbol struct {
	Name         string
	Offset, Size uint32
}

// $NameVulkanPointer is a place in that buffer for its own device address plus Target.
type $NameVulkanPointer struct{ Offset, Size, Target uint32 }

// $NameVulkanFormat is a format of printf. Each byte of Sizes is the size of one argument.
type $NameVulkanFormat struct {
	ID          uint32
	Text, Sizes string
}

// Vulkan returns nil if there is no image.
func (image *$NameImage) Vulkan() *$NameVulkan {
	for i := 0; image != nil && i < len($NameImages); i++ {
		if $NameImages[i].Target == image.Target {
			return &$NameVulkanImages[i]
		}
	}
	return nil
}

// $NameVulkanImages has an element for each of $NameImages.
var $NameVulkanImages = []$NameVulkan{
$rows
}
`
