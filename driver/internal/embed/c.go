package embed

import (
	"crypto/sha256"
	"fmt"
	"strings"
)

// C returns a header for C99 and C++, whose identifiers are named after name.
func C(name string, images []Image) []byte {
	prefix := cPrefix(name)
	var body []byte
	for i, image := range images {
		// A compiler reads a string many times faster than a list of numbers.
		body = fmt.Appendf(body, "static const union { unsigned char bytes[%d + 1]; uint64_t word; long double widest; } %s_data%d = {\n", len(image.Data), prefix, i)
		body = appendCLines(body, image.Data)
		body = fmt.Appendf(body, "};\nstatic const char *const %s_kernels%d[] = {", prefix, i)
		for _, kernel := range image.kernels {
			body = fmt.Appendf(body, "%s, ", cString(kernel.name))
		}
		body = appendCSignatures(append(body, "NULL};\n"...), prefix, i, image.kernels)
	}
	var table, programs, ruleTable strings.Builder
	for i, image := range images {
		fmt.Fprintf(&table, "\t{%s, %s, %s, %s, %s_data%d.bytes, %d, %[5]s_kernels%[6]d, %[8]d},\n",
			cString(image.Name()), cString(image.Triple.String()), cString(image.Processor), cString(string(image.Format)),
			prefix, i, len(image.Data), len(image.kernels))
		fmt.Fprintf(&programs, "\t{&%s_images[%d], %s, %[1]s_signatures%[2]d, %[4]d},\n", prefix, i, cString(image.buildOptions), len(image.kernels))
	}
	for _, r := range rules(images) {
		whole := 0
		if r.Whole {
			whole = 1
		}
		fmt.Fprintf(&ruleTable, "\t\t{%s, %s, {%s, %s}, %d, %d, %d, %d},\n",
			cString(string(r.runtime)), cString(r.Prefix), cString(r.Needs[0]), cString(r.Needs[1]), whole, r.Min, r.Max, r.Image)
	}
	fill := strings.NewReplacer("$name", prefix, "$count", fmt.Sprint(len(images)), "$images\n", table.String(),
		"$programs\n", programs.String(), "$rules\n", ruleTable.String(), "$vulkan\n", cVulkan(prefix, images))
	body = append(body, fill.Replace(cTables)...)

	// The guard goes by content, so that two headers with one name are an error, and neither is lost.
	sum := sha256.Sum256(body)
	guard := fmt.Sprintf("TRICC_EMBEDDED_%X", sum[:8])
	return append([]byte(strings.ReplaceAll(cStart, "$guard", guard)), body...)
}

// appendCSignatures ends each array with a row that is not counted, since C has no empty ones.
func appendCSignatures(out []byte, prefix string, image int, kernels []signature) []byte {
	var rows []byte
	for i, k := range kernels {
		arguments := "NULL"
		if k.arguments != nil {
			arguments = fmt.Sprintf("%s_arguments%d_%d", prefix, image, i)
			out = fmt.Appendf(out, "static const struct tricc_argument %s[] = {\n", arguments)
			for _, a := range k.arguments {
				out = fmt.Appendf(out, "\t{%s, %s, %s, %s, %s, %d, %d, %d, %d, %d, %d, %d, %d},\n",
					cString(a.name), cString(a.typ), cString(a.kind), cString(a.space), cString(a.access),
					a.size, a.align, a.pointeeAlign, a.offset, a.set, a.binding, a.count, a.descriptorType)
			}
			out = append(out, "\t{NULL, NULL, NULL, NULL, NULL, 0, 0, 0, 0, 0, 0, 0, 0}\n};\n"...)
		}
		rows = fmt.Appendf(rows, "\t{%s, %s, %d, %s, %s, %d, %d},\n",
			cString(k.name), arguments, len(k.arguments), braced(k.groupSize), braced(k.groupSpecIDs), k.maxGroupSize, k.pushConstantSize)
	}
	return fmt.Appendf(out, "static const struct tricc_kernel %s_signatures%d[] = {\n%s\t{NULL, NULL, 0, {0}, {0}, 0, 0}\n};\n\n", prefix, image, rows)
}

// braced is right for Go too.
func braced[T int | int64](n [3]T) string { return fmt.Sprintf("{%d, %d, %d}", n[0], n[1], n[2]) }

// Headers from different releases share these structs, so they can never change.
const cStart = cMark + `

#ifndef $guard
#define $guard

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifndef TRICC_IMAGE_DEFINED
#define TRICC_IMAGE_DEFINED
/* A program built for one target. */
struct tricc_image {
	const char *target;         /* the processor, or else the short triple: "gfx90a", "spirv64" */
	const char *triple;
	const char *processor;      /* "" for portable code */
	const char *format;         /* "SPIR-V", "AMD code object", "PTX", "cubin" */
	const unsigned char *data;  /* aligned for any scalar, and followed by the NUL that PTX needs */
	size_t size;                /* without that NUL */
	const char *const *kernels; /* followed by NULL */
	size_t kernel_count;
};
#endif

#if defined(__GNUC__) || defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Woverlength-strings"
#pragma GCC diagnostic ignored "-Wunused-function"
#endif

#ifndef TRICC_PROGRAM_DEFINED
#define TRICC_PROGRAM_DEFINED
/* A kernel's parameter, or a shader's binding or push constant. What the image does not record is
   "" or 0, or -1 where that is said. */
struct tricc_argument {
	const char *name, *type;
	const char *kind;             /* "value", "pointer", "image", "sampler"; "storage_buffer", "push_constant" */
	const char *address_space;    /* of a pointer: "global", "constant", "local" */
	const char *access;           /* "read_only", "write_only", "read_write" */
	size_t size, align;           /* of the argument itself; for a binding, the least size of its buffer */
	size_t pointee_align;
	ptrdiff_t offset;             /* in the argument block or the push constants, or -1 */
	uint32_t set, binding, count; /* of descriptors; the count is 0 if the host chooses it */
	int descriptor_type;          /* a VkDescriptorType, or -1 */
};

struct tricc_kernel {
	const char *name;
	const struct tricc_argument *arguments; /* NULL if the image does not record them */
	size_t argument_count;
	size_t work_group_size[3];              /* the one that a launch must have, or zeros */
	int64_t work_group_spec_id[3];          /* the constant by which a Vulkan host may change it, or -1 */
	size_t max_work_group_size;             /* of work-items, or 0 */
	uint32_t push_constant_size;
};

/* An image, with what a host must know to launch its kernels. */
struct tricc_program {
	const struct tricc_image *image;
	const char *build_options; /* for clBuildProgram */
	const struct tricc_kernel *kernels;
	size_t kernel_count;
};

/* Returns NULL if there is no such kernel, or no program. */
static inline const struct tricc_kernel *tricc_find_kernel(const struct tricc_program *program, const char *name)
{
	size_t k;
	for (k = 0; program && k < program->kernel_count; k++)
		if (strcmp(program->kernels[k].name, name) == 0)
			return &program->kernels[k];
	return NULL;
}
#endif

`

const cTables = `enum { $name_image_count = $count };
static const struct tricc_image $name_images[$name_image_count] = {
$images
};
static const struct tricc_program $name_programs[$name_image_count] = {
$programs
};

/* Returns the best program that a runtime loads on a device, or NULL.
     "cuda"    "sm_86", by compute capability
     "hip"     "gfx90a:sramecc+:xnack-", the gcnArchName
     "opencl"  "spirv64v1.2", by CL_DEVICE_ADDRESS_BITS and CL_DEVICE_IL_VERSION; or as for CUDA or HIP
     "vulkan"  "vulkan1.3", by apiVersion */
static inline const struct tricc_program *$name_select_for(const char *runtime, const char *device)
{
	/* The first rule that matches decides. */
	static const struct { const char *runtime, *prefix, *needs[2]; int whole, lowest, highest, image; } rules[] = {
$rules
	};
	size_t r;
	if (!device)
		device = "";
	for (r = 0; runtime && r < sizeof rules / sizeof rules[0]; r++) {
		const char *rest;
		int i, number = 0;
		if (strcmp(runtime, rules[r].runtime) != 0 || strncmp(device, rules[r].prefix, strlen(rules[r].prefix)) != 0)
			continue;
		rest = device + strlen(rules[r].prefix);
		if (rules[r].whole && *rest != '\0' && *rest != ':')
			continue;
		for (i = 0; i < 4 && '0' <= rest[i] && rest[i] <= '9'; i++)
			number = number * 10 + (rest[i] - '0');
		if (rules[r].lowest <= number && number <= rules[r].highest && strstr(device, rules[r].needs[0]) && strstr(device, rules[r].needs[1]))
			return rules[r].image < 0 ? NULL : &$name_programs[rules[r].image];
	}
	return NULL;
}

/* Returns the best image for a device, whichever runtime it needs: one for the very processor, or else
   for a compatible one, or else portable SPIR-V, or else NULL. */
static inline const struct tricc_image *$name_select(const char *device)
{
	const struct tricc_program *program = $name_select_for("", device);
	return program ? program->image : NULL;
}

$vulkan
#if defined(__GNUC__) || defined(__clang__)
#pragma GCC diagnostic pop
#endif

#endif
`

func cString(text string) string {
	literal := []byte{'"'}
	for i := range len(text) {
		literal = appendCByte(literal, text[i], true)
	}
	return string(append(literal, '"'))
}

// appendCLines writes data as string literals, a line each.
func appendCLines(out, data []byte) []byte {
	const width = 116
	lineStart := len(out)
	out = append(out, '"')
	for i, b := range data {
		if len(out)-lineStart >= width {
			out = append(out, "\"\n\""...)
			lineStart = len(out) - 1
		}
		out = appendCByte(out, b, i+1 < len(data) && '0' <= data[i+1] && data[i+1] <= '9')
	}
	return append(out, "\"\n"...)
}

// appendCByte escapes in octal, which unlike hexadecimal ends after three digits.
func appendCByte(out []byte, b byte, digitMayFollow bool) []byte {
	switch {
	case b == '"', b == '\\', b == '?': // two question marks could start a trigraph
		return append(out, '\\', b)
	case b == '\n':
		return append(out, `\n`...)
	case b == '\t':
		return append(out, `\t`...)
	case ' ' <= b && b <= '~':
		return append(out, b)
	case b < 8 && !digitMayFollow:
		return append(out, '\\', '0'+b)
	}
	return append(out, '\\', '0'+b>>6, '0'+b>>3&7, '0'+b&7)
}
