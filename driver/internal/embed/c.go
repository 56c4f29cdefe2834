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
		for _, kernel := range image.Kernels {
			body = fmt.Appendf(body, "%s, ", cString(kernel))
		}
		body = append(body, "NULL};\n\n"...)
	}
	var table, ruleTable strings.Builder
	for i, image := range images {
		fmt.Fprintf(&table, "\t{%s, %s, %s, %s, %s_data%d.bytes, %d, %[5]s_kernels%[6]d, %[8]d},\n",
			cString(image.Name()), cString(image.Triple.String()), cString(image.Processor), cString(string(image.Format)),
			prefix, i, len(image.Data), len(image.Kernels))
	}
	for _, r := range rules(images) {
		whole := 0
		if r.Whole {
			whole = 1
		}
		fmt.Fprintf(&ruleTable, "\t\t{%s, {%s, %s}, %d, %d, %d, %d},\n", cString(r.Prefix), cString(r.Needs[0]), cString(r.Needs[1]), whole, r.Min, r.Max, r.Image)
	}
	fill := strings.NewReplacer("$name", prefix, "$count", fmt.Sprint(len(images)), "$images\n", table.String(), "$rules\n", ruleTable.String())
	body = append(body, fill.Replace(cTables)...)

	// The guard goes by content, so that two headers with one name are an error, and neither is lost.
	sum := sha256.Sum256(body)
	guard := fmt.Sprintf("TRICC_EMBEDDED_%X", sum[:8])
	return append([]byte(strings.ReplaceAll(cStart, "$guard", guard)), body...)
}

// Headers from different releases share struct tricc_image, so it can never change.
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

`

const cTables = `enum { $name_image_count = $count };
static const struct tricc_image $name_images[$name_image_count] = {
$images
};

/* Returns the best image for a device such as "gfx90a:sramecc+:xnack-", "sm_86" or "spirv64": one for
   the very processor, or else for a compatible one, or else portable SPIR-V, or else NULL. */
static inline const struct tricc_image *$name_select(const char *device)
{
	/* The first rule that matches decides, and the last matches every device. */
	static const struct { const char *prefix, *needs[2]; int whole, lowest, highest, image; } rules[] = {
$rules
	};
	size_t r;
	if (!device)
		device = "";
	for (r = 0;; r++) {
		const char *rest;
		int i, number = 0;
		if (strncmp(device, rules[r].prefix, strlen(rules[r].prefix)) != 0)
			continue;
		rest = device + strlen(rules[r].prefix);
		if (rules[r].whole && *rest != '\0' && *rest != ':')
			continue;
		for (i = 0; i < 4 && '0' <= rest[i] && rest[i] <= '9'; i++)
			number = number * 10 + (rest[i] - '0');
		if (rules[r].lowest <= number && number <= rules[r].highest && strstr(device, rules[r].needs[0]) && strstr(device, rules[r].needs[1]))
			return rules[r].image < 0 ? NULL : &$name_images[rules[r].image];
	}
}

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
