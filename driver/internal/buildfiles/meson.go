package buildfiles

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/tricc/tricc/driver/internal/headers"
	"github.com/tricc/tricc/driver/internal/xslices"
	"github.com/tricc/tricc/target"
)

// MesonCrossFile is the name by which users ask for a [CrossFile].
const MesonCrossFile = "meson.ini"

// lackedBuiltins are the C library's functions that clang has as built-ins, though only to call that library.
// When a link fails to find one, Meson asks __has_builtin, and would say yes.
const lackedBuiltins = "bcmp bcopy bzero calloc fprintf free fscanf index longjmp malloc memchr memcmp mempcpy realloc rindex scanf setjmp snprintf sprintf sscanf " +
	"stpcpy stpncpy strcasecmp strcat strchr strcmp strcpy strcspn strdup strlen strncasecmp strncat strncmp strncpy strndup strpbrk strrchr strspn strstr " +
	"vfprintf vfscanf vprintf vscanf vsnprintf vsprintf vsscanf wcschr wcscmp wcslen wcsncmp wmemchr wmemcmp wmemcpy wmemmove"

// CrossFile writes a cross file for Meson under cacheDir, and returns its path. It is the shipped
// one for the target's family, with the command that runs tricc, the path of an archiver, and answers for [lackedBuiltins].
func CrossFile(t target.Target, command []string, archiver, cacheDir string) (string, error) {
	arch, ok := map[target.Family]string{target.SPIRV: "spirv64", target.AMDGPU: "amdgcn", target.NVPTX: "nvptx64"}[t.Family]
	if !ok {
		return "", fmt.Errorf("Meson needs a compiler for C, and %s has none; use --target=spirv64, amdgcn or nvptx64", t.Triple) //nolint:staticcheck // a name
	}
	shipped, err := share.ReadFile("share/meson/" + arch + ".ini")
	if err != nil {
		return "", err
	}
	for _, word := range append(command, archiver) {
		// Meson doubles each backslash before it parses a value, so there is no escape.
		if strings.ContainsAny(word, "'\n") {
			return "", fmt.Errorf("a cross file cannot hold the quote or line end in %q; use a link to that file from another folder", word)
		}
	}
	quote := func(word string) string { return "'" + word + "'" }
	_, rest, _ := strings.Cut(string(shipped), "[binaries]")
	properties := "[properties]\n"
	for name := range strings.FieldsSeq(lackedBuiltins) {
		properties += "has_function_" + name + " = false\n"
	}
	rest = strings.Replace(rest, "[properties]\n", properties, 1)
	text := fmt.Appendf(nil, "[constants]\ntricc = [%s]\narchiver = %s\n\n[binaries]%s", strings.Join(xslices.Map(command, quote), ", "), quote(archiver), rest)
	folder, err := unpack([]headers.File{{Name: MesonCrossFile, Data: text}}, cacheDir)
	if err != nil {
		return "", cannotWrite(MesonCrossFile, err)
	}
	return filepath.Join(folder, MesonCrossFile), nil
}
