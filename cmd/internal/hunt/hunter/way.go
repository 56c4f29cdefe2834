package hunter

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tricc/tricc/cmd/internal/hunt/idiom"
	"github.com/tricc/tricc/target/errata"
)

// A Way leads from a source to an artifact.
type Way struct {
	// Target is a processor of AMD's or NVIDIA's, a triple for Vulkan, or SPIRV. After "spirv64+", the code is made from SPIR-V.
	Target  string
	Level   string // as it follows -O
	Release int    // of LLVM
	Options string
	Uncured []errata.ID
}

// SPIRV is the target that an OpenCL runtime runs.
const SPIRV = "spirv64"

func (w Way) String() string { return fmt.Sprintf("%s -O%s clang %d", w.Target, w.Level, w.Release) }

// Device is the last of the target's steps.
func (w Way) Device() string { return w.Target[strings.LastIndex(w.Target, "+")+1:] }

// Vulkan is the release of it that the device is, such as "1.3", or "".
func (w Way) Vulkan() string {
	_, release, _ := strings.Cut(w.Device(), "-vulkan")
	return release
}

// features has none for PoCL. It lacks halves, gives the first work-item a stale value of a volatile variable,
// and gets kernels that another calls, which therefore have no local memory.
func (w Way) features() idiom.Features {
	all := w.Device() != SPIRV
	return idiom.Features{Half: all, Groups: all, Volatile: all}
}

// steps are the options of each command, as a sample has them: without the source and the last output.
func (w Way) steps() (steps []string) {
	for name := range strings.SplitSeq(w.Target, "+") {
		option := "--target=" + name
		if strings.HasPrefix(name, "gfx") {
			option = "-mcpu=" + name
		} else if strings.HasPrefix(name, "sm_") {
			option = "-march=" + name
		}
		if steps == nil {
			option += " -cl-std=CL3.0 -w"
		} else {
			steps[len(steps)-1] += " -o k.spv"
			option += " k.spv"
		}
		steps = append(steps, strings.TrimSpace(option+" -O"+w.Level+" "+w.Options))
	}
	return steps
}

// compile builds a source with tricc.
func (h *Hunter) compile(ctx context.Context, w Way, source string) ([]byte, error) {
	if err := os.WriteFile(filepath.Join(h.Scratch, "k.cl"), []byte(source), 0o644); err != nil {
		return nil, err
	}
	steps := w.steps()
	steps[0] += " k.cl"
	steps[len(steps)-1] += " -o k.out"
	for _, step := range steps {
		if w.Release == 15 {
			step = strings.ReplaceAll(step, "gfx942", "gfx940") // the same instructions
		}
		args := strings.Fields(step)
		for i := range args {
			args[i] = strings.ReplaceAll(args[i], "$tools", h.Tools)
		}
		for _, id := range w.Uncured {
			args = append(args, "--no-cure="+string(id))
		}
		if _, err := h.execute(ctx, h.environment(w.Release), nil, h.Tricc, args...); err != nil {
			return nil, err
		}
	}
	return os.ReadFile(filepath.Join(h.Scratch, "k.out"))
}

// environment picks a release and its own libclc, and lets no setting of the user's change what is tried.
func (h *Hunter) environment(release int) []string {
	clang := fmt.Sprint("clang-", release)
	if unpacked, err := exec.LookPath(filepath.Join(h.Tools, fmt.Sprint("llvm-", release), "usr/bin", clang)); err == nil {
		clang = unpacked
	}
	env := slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "TRICC_") || strings.HasPrefix(v, "CONDA_PREFIX=") })
	return append(env, "TRICC_CLANG="+clang, "TRICC_ROOTS="+filepath.Join(h.Tools, fmt.Sprint("libclc-", release), "usr"),
		"TRICC_CACHE=off", "TRICC_CACHE_DIR="+h.Cache, "XDG_CONFIG_HOME="+h.Scratch)
}
