package main

import (
	"context"
	_ "embed"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

//go:embed kernels/kernels.cu
var commonKernels []byte

// compareKernels shows what ptxas makes of the PTX of nvcc, of tricc without and with the SDK, and of clang.
func (s *session) compareKernels(ctx context.Context) error {
	kit, err := s.toolkit()
	if err != nil {
		return err
	}
	clang, err := exec.LookPath(peerCompiler)
	if err != nil {
		return err
	}
	tricc := func(flags ...string) compiler {
		c := s.triccFor(target{flags: append(flags, "-march="+nvidiaProcessor)})
		c.env = append(c.env, "TRICC_CLANG="+clang)
		return c
	}
	compilers := []compiler{
		kit.nvcc(),
		tricc("--device-headers=prelude"),
		tricc("--device-headers=sdk", "--cuda-path="+kit.sdk()),
		{program: clang, args: []string{"--cuda-device-only", "--offload-arch=" + nvidiaProcessor, "--cuda-path=" + kit.sdk(), "-S"}},
	}
	own := filepath.Join(s.scratch, "kernels.cu")
	if err := os.WriteFile(own, commonKernels, 0o600); err != nil {
		return err
	}

	table := s.newTable()
	fmt.Fprintln(table, "\nnvcc, tricc, tricc with the SDK, clang\tinstructions\t\t\t\tregisters\t\t\t\tspills\t\t\t\tframe\t\t\t\t")
	var rows [][]footprint
	for _, path := range append([]string{own}, s.moreKernels...) {
		var built []map[string]footprint
		for _, c := range compilers {
			kernels, err := kit.footprints(ctx, c, source{path: path}, s.scratch)
			if err != nil {
				return fmt.Errorf("%s: %w", path, err)
			}
			built = append(built, kernels)
		}
		for _, name := range slices.Sorted(maps.Keys(built[0])) {
			var row []footprint
			for _, kernels := range built {
				if f, ok := kernels[name]; ok {
					row = append(row, f)
				}
			}
			if len(row) < len(compilers) { // as a static kernel's symbol depends on the compiler
				fmt.Fprintf(s.out, "%s: not every compiler has a kernel %s\n", path, name)
				continue
			}
			rows = append(rows, row)
			printFootprints(table, name, row)
		}
	}
	printMeans(table, rows)
	return table.Flush()
}

func (f footprint) figures() []int { return []int{f.instructions, f.registers, f.spills, f.frame} }

func printFootprints(table io.Writer, name string, row []footprint) {
	fmt.Fprintf(table, "%.40s\t", name)
	for i := range row[0].figures() {
		for _, f := range row {
			fmt.Fprint(table, f.figures()[i], "\t")
		}
	}
	fmt.Fprintln(table)
}

// printMeans compares instructions and registers with those in the first column.
func printMeans(table io.Writer, rows [][]footprint) {
	fmt.Fprint(table, "geometric mean, over nvcc's\t")
	for i := range 2 {
		for column := range rows[0] {
			var sum float64
			for _, row := range rows {
				sum += math.Log(float64(row[column].figures()[i]) / float64(row[0].figures()[i]))
			}
			fmt.Fprintf(table, "%.2f\t", math.Exp(sum/float64(len(rows))))
		}
	}
	fmt.Fprintln(table, strings.Repeat("\t", 2*len(rows[0])))
}
