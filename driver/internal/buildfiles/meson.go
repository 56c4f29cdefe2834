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

// CrossFile writes a cross file for Meson under cacheDir, and returns its path. It is the shipped
// one for the target's family, with the command that runs tricc and the path of an archiver.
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
	text := fmt.Appendf(nil, "[constants]\ntricc = [%s]\narchiver = %s\n\n[binaries]%s", strings.Join(xslices.Map(command, quote), ", "), quote(archiver), rest)
	folder, err := unpack([]headers.File{{Name: MesonCrossFile, Data: text}}, cacheDir)
	if err != nil {
		return "", cannotWrite(MesonCrossFile, err)
	}
	return filepath.Join(folder, MesonCrossFile), nil
}
