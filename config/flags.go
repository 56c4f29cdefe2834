package config

import (
	"iter"
	"slices"
	"strings"
)

// An option is one of those whose value is joined to it or is the next word.
type option struct {
	name   string
	isPath bool
	// harmless marks an option that an untrusted file may use.
	harmless bool
}

var options = [...]option{
	{"-D", false, true},
	{"-U", false, true},
	{"-l", false, true},
	{"-I", true, true},
	{"-L", true, true},
	{"-include", true, true},
	{"-isystem", true, true},
	{"-iquote", true, true},
	{"--cuda-path=", true, false},
	{"--rocm-path=", true, false},
	{"--rocm-device-lib-path=", true, false},
}

// A flag is one word of a list, or two if the second is the value of the first.
type flag struct {
	// words is a slice of the list itself.
	words []string
	// option and value are set for a complete use of one of [options].
	option option
	value  string
}

func splitFlags(words []string) iter.Seq[flag] {
	return func(yield func(flag) bool) {
		for len(words) > 0 {
			f := firstFlag(words)
			if !yield(f) {
				return
			}
			words = words[len(f.words):]
		}
	}
}

func firstFlag(words []string) flag {
	word := words[0]
	// What is handed on to another tool is not ours to read.
	if len(words) > 1 && (strings.HasPrefix(word, "-X") || word == "-mllvm") {
		return flag{words: words[:2]}
	}
	for _, o := range options {
		value, ok := strings.CutPrefix(word, o.name)
		if !ok || strings.HasPrefix(word, "-lazy_") { // -lazy_library is not a use of -l
			continue
		}
		used := words[:1]
		if value == "" && len(words) > 1 && !strings.HasSuffix(o.name, "=") {
			value, used = words[1], words[:2]
		}
		// A dash shows another option, such as -include-pch, and "=" a path under the sysroot.
		// After "@" comes a response file, even in "-D@file": clang parts the two for its front end,
		// which then reads more options from it.
		if value != "" && !strings.ContainsAny(value[:1], "-=@") {
			return flag{used, o, value}
		}
	}
	return flag{words: words[:1]}
}

// harmless reports whether the flag can neither run a program nor choose a file to write.
// Families are listed member by member where one is not harmless, as -gen-cdb-fragment-path is
// among -g*, -fplugin= among -f* and -mllvm among -m*.
func (f flag) harmless() bool {
	if f.value != "" {
		return f.option.harmless
	}
	word := f.words[0]
	name, value, hasValue := strings.Cut(word, "=")
	switch {
	case !isPlain(name) || !isPlain(strings.ReplaceAll(value, ",", "")): // among others, -Wl,... and its kin
		return false
	case strings.HasPrefix(word, "-W"), strings.HasPrefix(word, "-cl-"):
		return true
	case hasValue:
		return slices.Contains(harmlessWithValue[:], name)
	}
	for _, family := range [...]string{"-f", "-g", "-m"} {
		if rest, negated := strings.CutPrefix(word, family+"no-"); negated {
			return slices.Contains(harmlessSwitches[:], family+rest)
		}
	}
	return slices.Contains(harmlessSwitches[:], word)
}

// isPlain reports text that cannot be taken for a path, a list or a response file.
func isPlain(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool {
		alphanumeric := 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
		return !alphanumeric && !strings.ContainsRune("-+=_.:#", r)
	})
}

// harmlessSwitches also stand for their opposites, such as -fno-builtin.
var harmlessSwitches = [...]string{
	"-O", "-O0", "-O1", "-O2", "-O3", "-O4", "-Os", "-Oz", "-Og", "-Ofast",
	"-g", "-g0", "-g1", "-g2", "-g3", "-gdwarf", "-gdwarf-2", "-gdwarf-3", "-gdwarf-4", "-gdwarf-5",
	"-ggdb", "-gline-tables-only", "-gline-directives-only", "-gcolumn-info",
	"-w", "-pedantic", "-pedantic-errors", "-nogpulib",
	"-fapprox-func", "-fassociative-math", "-fbuiltin", "-fcaret-diagnostics", "-fcolor-diagnostics",
	"-fdiagnostics-color", "-ffast-math", "-ffinite-math-only", "-fgnu89-inline", "-fhonor-infinities",
	"-fhonor-nans", "-finline", "-finline-functions", "-flto", "-fmath-errno", "-freciprocal-math",
	"-fsigned-char", "-fsigned-zeros", "-fslp-vectorize", "-fstrict-aliasing", "-fstrict-overflow",
	"-ftrapping-math", "-funroll-loops", "-funsafe-math-optimizations", "-funsigned-char", "-fvectorize", "-fwrapv",
	"-mamdgpu-ieee", "-mcumode", "-mtgsplit", "-munsafe-fp-atomics", "-mwavefrontsize64",
}

var harmlessWithValue = [...]string{
	"--target", "-mcpu", "-march", "--offload-arch", "-std", "--device-libs", "--spirv-route", "--profile",
	"-fdenormal-fp-math", "-fdiagnostics-color", "-ferror-limit", "-ffp-contract", "-ffp-model", "-flto",
	"-fentry-point", "-fvisibility", "-mcode-object-version", "--runtime",
}
