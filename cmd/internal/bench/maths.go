package main

import (
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
)

// A mathsCall is the body of a kernel on two arrays x and y. In it, @ stands for the end of a function's name in CUDA.
type mathsCall struct{ name, scalar, cuda, opencl string }

func mathsCalls() (calls []mathsCall) {
	add := func(scalar, arguments, names string) {
		for name := range strings.FieldsSeq(names) {
			body := "x[i] = " + name + "@(" + arguments + ");"
			calls = append(calls, mathsCall{name, scalar, body, body})
		}
	}
	add("float", "x[i]", `exp exp2 exp10 expm1 log log2 log10 log1p sin cos tan sinpi cospi asin acos atan
		sinh cosh tanh asinh acosh atanh erf erfc lgamma tgamma sqrt rsqrt cbrt round`)
	add("float", "x[i], y[i]", "pow atan2 hypot fmod remainder")
	calls = append(calls,
		mathsCall{"divide", "float", "x[i] /= y[i];", "x[i] /= y[i];"},
		mathsCall{"ldexp", "float", "x[i] = ldexpf(x[i], __float_as_int(y[i]));", "x[i] = ldexp(x[i], as_int(y[i]));"},
		mathsCall{"sincos", "float", "float s, c; sincosf(x[i], &s, &c); x[i] = s, y[i] = c;", "float c; x[i] = sincos(x[i], &c), y[i] = c;"})
	add("double", "x[i]", "exp log sin cos tanh sqrt rsqrt")
	add("double", "x[i], y[i]", "pow")
	return calls
}

func (c mathsCall) kernel() string { return c.scalar + "_" + c.name }

// writeMaths writes a file of kernels in each language.
func writeMaths(folder string, calls []mathsCall) (cuda, opencl source, err error) {
	var inCUDA, inOpenCL strings.Builder
	for _, c := range calls {
		end := map[string]string{"float": "f"}[c.scalar]
		fmt.Fprintf(&inCUDA, "extern \"C\" __global__ void %s(%s *x, %[2]s *y) { unsigned i = threadIdx.x; %s }\n",
			c.kernel(), c.scalar, strings.ReplaceAll(c.cuda, "@", end))
		fmt.Fprintf(&inOpenCL, "kernel void %s(global %s *x, global %[2]s *y) { uint i = get_local_id(0); %s }\n",
			c.kernel(), c.scalar, strings.ReplaceAll(c.opencl, "@", ""))
	}
	cuda, opencl = source{path: filepath.Join(folder, "maths.cu")}, source{path: filepath.Join(folder, "maths.cl")}
	if err := os.WriteFile(cuda.path, []byte(inCUDA.String()), 0o600); err != nil {
		return cuda, opencl, err
	}
	return cuda, opencl, os.WriteFile(opencl.path, []byte(inOpenCL.String()), 0o600)
}

// compareMaths counts the instructions of kernels of one call, from nvcc and from tricc without the SDK.
func (s *session) compareMaths(ctx context.Context) error {
	kit, err := s.toolkit()
	if err != nil {
		return err
	}
	calls := mathsCalls()
	cuda, opencl, err := writeMaths(s.scratch, calls)
	if err != nil {
		return err
	}
	tricc := func(flags ...string) compiler {
		return s.triccFor(target{flags: append(flags, "-march="+nvidiaProcessor, "--device-libs=libclc")})
	}
	const prelude = "--device-headers=prelude"
	fastNVCC := kit.nvcc()
	fastNVCC.args = append(fastNVCC.args, "--use_fast_math")
	columns := []struct {
		title    string
		compiler compiler
		source   source
		peer     int // the column that it is held against
		kernels  map[string]footprint
	}{
		{title: "nvcc", compiler: kit.nvcc(), source: cuda},
		{title: "CUDA", compiler: tricc(prelude), source: cuda},
		{title: "OpenCL", compiler: tricc(), source: opencl},
		{title: "nvcc, fast", compiler: fastNVCC, source: cuda, peer: 3},
		{title: "--use_fast_math", compiler: tricc(prelude, "--use_fast_math"), source: cuda, peer: 3},
		{title: "-ffast-math", compiler: tricc(prelude, "-ffast-math"), source: cuda, peer: 3},
		{title: "-cl-fast-relaxed-math", compiler: tricc("-cl-fast-relaxed-math"), source: opencl, peer: 3},
	}
	table := s.newTable()
	fmt.Fprint(table, "\ninstructions, and any stack frame\t")
	for i, column := range columns {
		if columns[i].kernels, err = kit.footprints(ctx, column.compiler, column.source, s.scratch); err != nil {
			return fmt.Errorf("%s: %w", column.title, err)
		}
		fmt.Fprint(table, column.title, "\t")
	}
	for _, scalar := range []string{"float", "double"} {
		logs, count := make([]float64, len(columns)), 0.0
		for _, c := range calls {
			if c.scalar != scalar {
				continue
			}
			count++
			fmt.Fprintf(table, "\n%s %s\t", scalar, c.name)
			for i, column := range columns {
				f := column.kernels[c.kernel()]
				logs[i] += math.Log(float64(f.instructions) / float64(columns[column.peer].kernels[c.kernel()].instructions))
				fmt.Fprint(table, f.instructions)
				if f.frame > 0 {
					fmt.Fprintf(table, " (%d B)", f.frame)
				}
				fmt.Fprint(table, "\t")
			}
		}
		fmt.Fprint(table, "\ngeometric mean, over nvcc's\t")
		for _, sum := range logs {
			fmt.Fprintf(table, "%.2f\t", math.Exp(sum/count))
		}
	}
	fmt.Fprintln(table)
	return table.Flush()
}
