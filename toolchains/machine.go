package toolchains

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/tricc/tricc/libs/survey"
)

// A Machine is where tools and libraries are looked for.
type Machine struct {
	// Roots are install prefixes that come before all others.
	Roots []string
	// Sysroot is put before the system's own prefixes, such as /usr.
	Sysroot string
	// Getenv reads PATH and the variables that locate conda, ROCm and CUDA.
	Getenv func(name string) string
	// Ask runs a program that describes itself, and returns what it printed.
	// The answer depends on the program and arguments only, so it may be remembered.
	Ask func(ctx context.Context, program string, args ...string) (string, error)
	// Survey, if set, is told of all that is looked at on disk.
	Survey *survey.Survey

	// These are nil until [Machine.surveyed] has looked.
	sdks, programFolders []string
}

// surveyed returns the machine with the folders that each search goes through looked up once.
func (m Machine) surveyed() Machine {
	m.sdks = append([]string{}, m.existing(m.sdkPrefixes())...)
	m.programFolders = m.ProgramFolders()
	return m
}

// userPrefixes are the prefixes that the user chose, in one way or another.
func (m Machine) userPrefixes() []string {
	return slices.Concat(m.Roots, []string{m.Getenv("CONDA_PREFIX")})
}

// sdkPrefixes are where ROCm and CUDA are usually found.
func (m Machine) sdkPrefixes() []string {
	if m.sdks != nil {
		return m.sdks
	}
	versioned := m.Survey.Glob(m.system("/opt"), "rocm-*")
	slices.SortFunc(versioned, func(a, b string) int { return compareNumbers(b, a) })
	return slices.Concat(
		[]string{m.Getenv("ROCM_PATH"), m.Getenv("CUDA_PATH"), m.Getenv("CUDA_HOME"), m.system("/opt/rocm")},
		versioned,
		[]string{m.system("/usr/local/cuda"), m.system("/usr/lib/cuda")},
	)
}

func (m Machine) system(path string) string {
	return filepath.Join(m.Sysroot, path)
}

// systems names the distribution, and then those that it is like, by its os-release file.
func (m Machine) systems() []string {
	text, _ := m.Survey.ReadFile(m.system("/etc/os-release"))
	fields := map[string]string{}
	for line := range strings.Lines(string(text)) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), "=")
		fields[key] = strings.Trim(value, `"'`)
	}
	return strings.Fields(fields["ID"] + " " + fields["ID_LIKE"])
}

// path leaves out relative entries, which would let a checkout supply the compiler.
func (m Machine) path() []string {
	return slices.DeleteFunc(filepath.SplitList(m.Getenv("PATH")), func(folder string) bool { return !filepath.IsAbs(folder) })
}

// ProgramFolders lists the folders that are searched for tools, in order.
func (m Machine) ProgramFolders() []string {
	if m.programFolders != nil {
		return slices.Clone(m.programFolders)
	}
	return m.existing(slices.Concat(m.binFolders(m.userPrefixes()), m.path(), m.binFolders(m.sdkPrefixes())))
}

// binFolders adds the places where ROCm keeps its own LLVM.
func (m Machine) binFolders(prefixes []string) []string {
	var folders []string
	for _, prefix := range m.existing(prefixes) {
		folders = append(folders, filepath.Join(prefix, "bin"), filepath.Join(prefix, "llvm", "bin"), filepath.Join(prefix, "lib", "llvm", "bin"))
	}
	return folders
}

// libraryPrefixes puts the compiler's own before those of SDKs, as their bitcode is sure to suit it.
func (m Machine) libraryPrefixes(compiler Compiler) []string {
	own := filepath.Dir(compiler.InstalledDir)
	prefixes := slices.Concat(m.userPrefixes(), []string{compiler.ResourceDir, own})
	// ROCm's compiler lies in PREFIX/llvm or PREFIX/lib/llvm.
	if above, ok := strings.CutSuffix(own, string(filepath.Separator)+"llvm"); ok {
		prefixes = append(prefixes, strings.TrimSuffix(above, string(filepath.Separator)+"lib"))
	}
	if ptxas, ok := m.firstProgram(m.path(), string(Ptxas)); ok {
		prefixes = append(prefixes, filepath.Dir(filepath.Dir(m.Survey.RealPath(ptxas))))
	}
	return m.existing(slices.Concat(prefixes, m.sdkPrefixes(), []string{m.system("/usr/local"), m.system("/usr")}))
}

// existing keeps the folders that exist, each once even if links lead to it twice.
func (m Machine) existing(folders []string) []string {
	var kept []string
	var seen []os.FileInfo
	for _, folder := range folders {
		if folder == "" || slices.Contains(kept, folder) {
			continue
		}
		info, err := m.Survey.Stat(folder)
		if err == nil && info.IsDir() && !slices.ContainsFunc(seen, func(other os.FileInfo) bool { return os.SameFile(info, other) }) {
			kept, seen = append(kept, filepath.Clean(folder)), append(seen, info)
		}
	}
	return kept
}

func (m Machine) firstProgram(folders []string, name string) (string, bool) {
	for _, folder := range folders {
		if path, ok := m.program(filepath.Join(folder, name)); ok {
			return path, true
		}
	}
	return "", false
}

func (m Machine) program(path string) (string, bool) {
	if runtime.GOOS == "windows" && filepath.Ext(path) != ".exe" {
		path += ".exe"
	}
	info, err := m.Survey.Stat(path)
	return path, err == nil && info.Mode().IsRegular() && (runtime.GOOS == "windows" || info.Mode()&0o111 != 0)
}

// compareNumbers orders names by the numbers in them, so that rocm-6.10 follows rocm-6.9.
func compareNumbers(a, b string) int {
	return cmp.Or(slices.Compare(numbersIn(a), numbersIn(b)), strings.Compare(a, b))
}

func numbersIn(text string) []int {
	var numbers []int
	for digits := range strings.FieldsFuncSeq(text, func(r rune) bool { return r < '0' || r > '9' }) {
		n, _ := strconv.Atoi(digits)
		numbers = append(numbers, n)
	}
	return numbers
}

// multiarch is Debian's name for the host.
func multiarch() string {
	arch := map[string]string{"amd64": "x86_64", "arm64": "aarch64", "ppc64le": "powerpc64le"}[runtime.GOARCH]
	return cmp.Or(arch, runtime.GOARCH) + "-linux-gnu"
}
