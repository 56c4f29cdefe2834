package hunter

import (
	"bytes"
	"context"
	"embed"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"github.com/tricc/tricc/cmd/internal/device/runner"
	"github.com/tricc/tricc/cmd/internal/hunt/idiom"
)

//go:embed host
var hostFiles embed.FS

const (
	hostCompiler = "clang-22"
	unwritten    = 0xAA
	groupBytes   = idiom.GroupSize * idiom.RowBytes
	// Of the groups that are drawn for a program, the first few for which it is defined are run.
	drawnGroups, keptGroups = 48, 32
)

// forHost compiles OpenCL C without optimisation, to code that traps on what is undefined.
func forHost(more ...string) []string {
	return append(strings.Fields("-O0 -w -fPIC -cl-std=CL3.0 -ffp-contract=off -include host.h -Xclang -ffloat16-excess-precision=none "+
		"-fsanitize=signed-integer-overflow,integer-divide-by-zero,float-cast-overflow,array-bounds -fsanitize-trap=all"), more...)
}

// buildHost compiles what the references of all programs are linked with.
func (h *Hunter) buildHost(ctx context.Context) error {
	files, _ := fs.Sub(hostFiles, "host") // The name is valid.
	if err := os.CopyFS(h.Scratch, files); err != nil {
		return err
	}
	if _, err := h.execute(ctx, nil, nil, hostCompiler, forHost("-c", "builtins.cl")...); err != nil {
		return err
	}
	_, err := h.execute(ctx, nil, nil, hostCompiler, "-c", "main.c",
		fmt.Sprint("-DROW_BYTES=", idiom.RowBytes), fmt.Sprint("-DGROUP_SIZE=", idiom.GroupSize), fmt.Sprint("-DUNWRITTEN=", unwritten))
	return err
}

// A trial is a program with inputs, in whole groups, and the results that they must give.
type trial struct {
	idiom.Program
	in, want []byte
}

func (t trial) items() int     { return len(t.in) / idiom.RowBytes }
func (t trial) itemBytes() int { return len(t.Results) * idiom.RowBytes }

// draw gives a program inputs, after some that are known to matter.
func draw(r *rand.Rand, p idiom.Program, known []byte) trial {
	return trial{Program: p, in: p.Rows(r, known, drawnGroups*idiom.GroupSize)}
}

func kernelName(index int) string { return fmt.Sprint("k", index) }

func source(trials []trial, write func(idiom.Program, string) string) string {
	var text strings.Builder
	for i, t := range trials {
		text.WriteString(write(t.Program, kernelName(i)))
	}
	return idiom.Prelude(text.String()) + text.String()
}

// solve runs trials on the host. It returns them with their results, and with only those inputs for which they are defined.
func (h *Hunter) solve(ctx context.Context, w Way, trials []trial) ([]trial, error) {
	table := "typedef void Kernel(const void *, void *);\n"
	var names []string
	var jobs bytes.Buffer
	for i, t := range trials {
		names = append(names, kernelName(i))
		jobs.Write(runner.Bytes([]uint32{uint32(i), uint32(len(t.in) / groupBytes), uint32(t.itemBytes())}))
		jobs.Write(t.in)
	}
	table += fmt.Sprintf("Kernel %s;\nKernel *const kernels[] = {%[1]s};\n", strings.Join(names, ", "))
	for name, text := range map[string]string{"programs.cl": source(trials, idiom.Program.Reference), "table.c": table} {
		if err := os.WriteFile(filepath.Join(h.Scratch, name), []byte(text), 0o644); err != nil {
			return nil, err
		}
	}
	for _, args := range [][]string{forHost("-c", "programs.cl"), {"-fuse-ld=lld", "table.c", "programs.o", "builtins.o", "main.o", "-lm", "-o", "reference"}} {
		if _, err := h.execute(ctx, nil, nil, hostCompiler, args...); err != nil {
			return nil, err
		}
	}
	denormals := "keep"
	if w.Vulkan() != "" {
		denormals = "flush"
	}
	output, err := h.execute(ctx, nil, &jobs, filepath.Join(h.Scratch, "reference"), denormals)
	if err != nil {
		return nil, err
	}
	var solved []trial
	for _, t := range trials {
		size := t.items() * (1 + t.itemBytes())
		if t = t.keepDefined(output[:size]); t.in != nil {
			solved = append(solved, t)
		}
		output = output[size:]
	}
	return solved, nil
}

// keepDefined reads the reference's records. A result depends only on its own row and on the first of its group,
// so the first can stand in for any other.
func (t trial) keepDefined(records []byte) trial {
	kept := trial{Program: t.Program}
	record := func(item int) []byte { return records[item*(1+t.itemBytes()):][:1+t.itemBytes()] }
	for first := 0; first < t.items() && len(kept.in) < keptGroups*groupBytes; first += idiom.GroupSize {
		for i := 0; i < idiom.GroupSize && record(first)[0] == 1; i++ {
			item := first + i*int(record(first + i)[0])
			kept.in = append(kept.in, t.in[item*idiom.RowBytes:][:idiom.RowBytes]...)
			kept.want = append(kept.want, record(item)[1:]...)
		}
	}
	return kept
}
