package supplement

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var full = flag.Bool("full", false, "generate code for every overload, and take more samples (half an hour)")

const pragmas = `#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
`

// An overload is one declaration in clang's opencl-c.h.
type overload struct{ result, name, parameters string }

func (w *workspace) overloads(language []string) []overload {
	// Older headers declare the image functions whether or not there are images.
	dump := w.clang(append(language, "-Xclang", "-cl-ext=+__opencl_c_images", "-cl-no-stdinc", "-include", "opencl-c.h", "-fsyntax-only",
		"-Xclang", "-ast-dump", "-x", "cl", os.DevNull)...)
	declaration := regexp.MustCompile(` (\w+) '([^'(]+)\(([^')]*)\)'`)
	hasImages := slices.Contains(w.claimed(), "__opencl_c_images")
	var overloads []overload
	for line := range strings.Lines(dump) {
		if !strings.Contains(line, "-FunctionDecl") {
			continue
		}
		m := declaration.FindStringSubmatch(line)
		if m == nil {
			w.t.Fatalf("cannot read %s", line)
		}
		isLowered := m[1] == "printf" || strings.HasPrefix(m[1], "amd_") // by a pass
		// Only the header has mipmap levels for read_write images; clang's own declarations do not.
		headerOnly := strings.Contains(m[3], "__read_write") && strings.Count(m[3], ",") >= 3
		if !isLowered && !headerOnly && (hasImages || !strings.Contains(m[1], "image")) {
			overloads = append(overloads, overload{m[2], m[1], m[3]})
		}
	}
	if len(overloads) < 10000 {
		w.t.Fatalf("opencl-c.h has only %d overloads", len(overloads))
	}
	return overloads
}

// callers returns a program with one function for each overload, which calls it.
func callers(overloads []overload) string {
	var program strings.Builder
	program.WriteString(pragmas)
	for i, o := range overloads {
		var parameters, arguments []string
		for j, typ := range strings.Split(o.parameters, ", ") {
			if typ != "void" && typ != "" {
				parameters = append(parameters, fmt.Sprintf("%s a%d", typ, j))
				arguments = append(arguments, fmt.Sprint("a", j))
			}
		}
		fmt.Fprintf(&program, "%s call_%s_%d(%s) { return %s(%s); }\n",
			o.result, o.name, i, strings.Join(parameters, ", "), o.name, strings.Join(arguments, ", "))
	}
	return program.String()
}

func keep(overloads []overload, wanted func(overload) bool) []overload {
	return slices.DeleteFunc(slices.Clone(overloads), func(o overload) bool { return !wanted(o) })
}

func takesPointer(o overload) bool { return strings.Contains(o.parameters, "*") }

// sample keeps one in every 40 of each function's overloads, and at least one. The turn decides
// which, so that the setups share the work. Vectors wider than 3 only take longer.
func sample(overloads []overload, turn int) []overload {
	wide := regexp.MustCompile(`[a-z](4|8|16)\b`)
	overloads = keep(overloads, func(o overload) bool { return !wide.MatchString(o.result + o.parameters) })
	family := func(o overload) string {
		if strings.HasPrefix(o.name, "convert_") {
			return "convert"
		}
		return o.name
	}
	count, seen := map[string]int{}, map[string]int{}
	for _, o := range overloads {
		count[family(o)]++
	}
	return keep(overloads, func(o overload) bool {
		seen[family(o)]++
		return (seen[family(o)]+turn)%min(40, count[family(o)]) == 0
	})
}

// symbols returns the mangled names that llvm-nm lists for a file.
func (w *workspace) symbols(which, file string) []string {
	return strings.Fields(w.llvm("llvm-nm", which, "--extern-only", "-j", file))
}

// Comparing symbol tables is several times quicker than linking, so it can cover every overload.
func (w *workspace) checkAllDefined(modules, libraries []string) {
	missing := map[string]bool{}
	for _, file := range slices.Concat(modules, libraries) {
		for _, name := range w.symbols("--undefined-only", file) {
			// ROCm's own scheduler kernel calls the CmdTemplate functions, and no built-in does.
			missing[name] = !strings.HasPrefix(name, "llvm.") && !strings.Contains(name, "CmdTemplate")
		}
		for _, name := range w.symbols("--defined-only", file) {
			delete(missing, name)
		}
	}
	maps.DeleteFunc(missing, func(_ string, isMissing bool) bool { return !isMissing })
	if len(missing) > 0 {
		w.t.Errorf("%d undefined:\n%s", len(missing), strings.Join(slices.Sorted(maps.Keys(missing)), "\n"))
	}
}

// checkEveryOverloadDefined covers each dialect, and returns the overloads of the widest.
func (w *workspace) checkEveryOverloadDefined(libraries []string) []overload {
	overloads := w.overloads(w.widestLanguage())
	named := keep(w.overloads(w.languageWithoutGenericPointers()), takesPointer)
	w.checkAllDefined([]string{
		w.frontEnd(w.write("generic.cl", callers(overloads)), w.widestLanguage()...),
		w.frontEnd(w.write("named.cl", callers(named)), w.languageWithoutGenericPointers()...),
		w.frontEnd(w.write("old.cl", callers(keep(w.overloads(w.language("1.2")), takesPointer))), w.language("1.2")...),
	}, libraries)
	return overloads
}

// checkAssembles generates code for a module, and checks that it is accepted and whole.
func (w *workspace) checkAssembles(module string) {
	if w.isNVIDIA() {
		w.clang("-O2", "-S", module, "-o", "code.ptx")
		// Without -c, ptxas drops functions that no kernel calls.
		w.run(w.installed("cuda/bin/ptxas"), "-c", "-O0", "-arch", w.processor, "code.ptx", "-o", "code.o")
	} else {
		w.clang("-O2", "-c", module, "-o", "code.o")
	}
	if missing := w.undefined("code.o"); len(missing) > 0 {
		w.t.Errorf("undefined after code generation: %q", missing)
	}
}

// TestSweep calls every built-in that clang declares for the extensions that a profile claims,
// but for printf, and generates code for a sample of them.
func TestSweep(t *testing.T) {
	setups := []setup{
		{22, nvidia("sm_80", 70)},
		{22, amd("gfx1201", 6, 32)},
		{22, amd("gfx90a", 5, 64).withROCm(debianROCm)},
	}
	if *full {
		setups = append(setups, []setup{
			{19, nvidia("sm_50", 63).underOpenCL()},
			{19, amd("gfx1100", 5, 64)},
			{19, amd("gfx942", 5, 64).withROCm(recentROCm)},
			{15, nvidia("sm_50", 63)},
			{15, amd("gfx90a", 4, 64)},
		}...)
	}
	each(t, setups, func(_ *testing.T, w *workspace) {
		libraries := w.libraries()
		overloads := w.checkEveryOverloadDefined(libraries)
		if !*full {
			overloads = sample(overloads, w.release)
		}
		module := w.frontEnd(w.write("sample.cl", callers(overloads)), w.widestLanguage()...)
		w.checkAssembles(w.link(module, libraries))
	})
}

// TestSweepOfDefinitions leaves out code generation, which takes longer, and which current
// releases of ptxas refuse for 32-bit pointers.
func TestSweepOfDefinitions(t *testing.T) {
	setups := []setup{
		{19, nvidia("sm_50", 63).with32BitPointers()},
		{19, amd("gfx1100", 5, 64)},
		{15, amd("gfx90a", 4, 64)},
	}
	each(t, setups, func(_ *testing.T, w *workspace) { w.checkEveryOverloadDefined(w.libraries()) })
}

// The Mesa profile has no supplement, and libclc alone covers only OpenCL C 1.2.
func TestSweepForMesa(t *testing.T) {
	each(t, []setup{{22, mesa()}}, func(_ *testing.T, w *workspace) {
		language := w.language("1.2")
		w.checkAllDefined([]string{w.frontEnd(w.write("old.cl", callers(w.overloads(language))), language...)}, []string{w.libclc()})
	})
}
