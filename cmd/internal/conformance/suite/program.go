package suite

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/tricc/tricc/cmd/internal/device/runner"
)

// A Program is cases of one standard, shared out among kernels.
type Program struct {
	Standard Standard
	Kernels  []Kernel
}

// A Kernel runs its cases one after another.
type Kernel struct {
	Name  string
	Cases []*Case
}

// A Batching limits the cases that go together. Each program and kernel has a fixed cost,
// while a kernel that cannot run takes all of its cases with it.
type Batching struct{ PerProgram, PerKernel int }

// A GPU's kernels are cheap to add, and its local memory is too small to share among cases. A CPU's runtime compiles each kernel apart.
var (
	GPUBatching = Batching{PerProgram: 240, PerKernel: 1}
	CPUBatching = Batching{PerProgram: 240, PerKernel: 20}
	// Lavapipe and the validation layer read the whole module again for each kernel.
	VulkanBatching = Batching{PerProgram: 48, PerKernel: 8}
)

// Programs shares out cases.
func (b Batching) Programs(cases []*Case) []Program {
	var programs []Program
	for _, standard := range []Standard{CL12, CL30} {
		written := slices.DeleteFunc(slices.Clone(cases), func(c *Case) bool { return c.Standard != standard })
		for len(written) > 0 {
			n := 1
			for n < min(len(written), b.PerProgram) && written[n].Group == written[0].Group {
				n++
			}
			programs, written = append(programs, Program{standard, b.kernels(written[:n])}), written[n:]
		}
	}
	return programs
}

func (b Batching) kernels(cases []*Case) []Kernel {
	var kernels []Kernel
	add := func(cases []*Case) { kernels = append(kernels, Kernel{fmt.Sprint("test", len(kernels)), cases}) }
	var sharing []*Case
	for _, c := range cases {
		if c.isAlone() {
			add([]*Case{c})
		} else {
			sharing = append(sharing, c)
		}
	}
	for batch := range slices.Chunk(sharing, b.PerKernel) {
		add(batch)
	}
	return kernels
}

func (c *Case) alone() Program { return GPUBatching.Programs([]*Case{c})[0] }

// Digest changes with anything that the reference's outcome depends on.
func (c *Case) Digest() [16]byte {
	program, hash := c.alone(), sha256.New()
	launch := program.Kernels[0].Launch()
	fmt.Fprintln(hash, program.Source(Reference), launch.Range)
	for _, arg := range launch.Args {
		fmt.Fprintf(hash, "%x\n", arg)
	}
	return [16]byte(hash.Sum(nil))
}

// ItemSize is the number of bytes in one work-item's outputs.
func (c *Case) ItemSize() (size int) {
	for _, output := range c.Outputs {
		size += output.column().itemSize()
	}
	return size
}

// Cases lists the cases of all kernels.
func (p Program) Cases() []*Case {
	var cases []*Case
	for _, k := range p.Kernels {
		cases = append(cases, k.Cases...)
	}
	return cases
}

// A Role is what a program's source is for.
type Role bool

// A reference differs from its subject only where a case has a stand-in.
const (
	Subject   Role = false
	Reference Role = true
)

const prelude = `#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL FP_CONTRACT OFF
`

// Source returns the program in OpenCL C.
func (p Program) Source(role Role) string {
	var text strings.Builder
	text.WriteString(prelude)
	if role == Subject {
		text.WriteString("#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n")
	}
	declared := make(map[string]bool)
	for _, k := range p.Kernels {
		for n, c := range k.Cases {
			for _, declaration := range c.Declarations {
				if own := k.own(n, declaration); !declared[own] {
					declared[own] = true
					fmt.Fprintf(&text, "\n%s\n", own)
				}
			}
		}
		k.write(&text, role)
	}
	return text.String()
}

// own gives the names in a case's source their prefix.
func (k Kernel) own(n int, source string) string {
	return strings.ReplaceAll(source, "@", fmt.Sprintf("%s_%d_", k.Name, n))
}

func (k Kernel) write(text *strings.Builder, role Role) {
	first := k.Cases[0]
	fmt.Fprintf(text, "\nkernel %s void %s(global uchar *in, global uchar *out", first.Attributes, k.Name)
	for _, p := range first.Params {
		text.WriteString(", " + k.own(0, p.Declaration))
	}
	fmt.Fprintf(text, ") {\n  const size_t i = %s;\n", linearID(first.launchRange()))
	for n, c := range k.Cases {
		locals := c.Locals
		if role == Reference {
			locals = strings.ReplaceAll(locals, "half", "ushort")
		}
		if locals != "" {
			fmt.Fprintf(text, "  %s\n", k.own(n, locals))
		}
	}
	var in, out int
	for n, c := range k.Cases {
		body, standsIn := c.Body, role == Reference && c.StandIn != ""
		if standsIn {
			body = c.StandIn
		}
		pointer := func(name byte, col column, buffer string, offset *int) Type {
			if standsIn && col.Scalar == Half {
				col.Scalar = Ushort
			}
			fmt.Fprintf(text, "    global %s *%c = (global %[1]s *)(%[3]s + %d) + i * %d;\n", col.Type, name, buffer, *offset, col.count)
			*offset += aligned(c.items() * col.itemSize())
			return col.Type
		}
		fmt.Fprintf(text, "  { // %s\n", c.Name)
		for j, input := range c.Inputs {
			if t := pointer("ABCD"[j], input.column(), "in", &in); input.column().count == 1 {
				fmt.Fprintf(text, "    %s %c = *%c;\n", t, "abcd"[j], "ABCD"[j])
			}
		}
		for j, output := range c.Outputs {
			pointer(outputNames[j], output.column(), "out", &out)
		}
		fmt.Fprintf(text, "    %s\n  }\n", k.own(n, body))
	}
	text.WriteString("}\n")
}

const outputNames = "RST"

// linearID takes sizes and offsets from the range, so that cases can test the functions that give them.
func linearID(r runner.Range) string {
	global, _, offset := r.Padded()
	var terms []string
	stride := 1
	for d := range r.Global {
		terms = append(terms, fmt.Sprintf("(get_global_id(%d) - %d) * %d", d, offset[d], stride))
		stride *= global[d]
	}
	return strings.Join(terms, " + ")
}

// aligned rounds up to the alignment of the largest type.
func aligned(size int) int { return (size + 127) &^ 127 }

// unwritten fills outputs before a launch.
const unwritten = 0xA5

// Launch returns the kernel's arguments and range.
func (k Kernel) Launch() runner.Launch {
	var in []byte
	out := 0
	for _, c := range k.Cases {
		for _, data := range c.inputs() {
			in = append(append(in, data...), make([]byte, aligned(len(data))-len(data))...)
		}
		for _, output := range c.Outputs {
			out += aligned(c.items() * output.column().itemSize())
		}
	}
	// A buffer may not be empty.
	args := []runner.Arg{runner.Buffer(append(in, 0)), runner.Buffer(bytes.Repeat([]byte{unwritten}, out+1))}
	for _, p := range k.Cases[0].Params {
		args = append(args, p.Arg)
	}
	return runner.Launch{Kernel: k.Name, Range: k.Cases[0].launchRange(), Args: args}
}

// An Outcome is what one case left behind, whichever cases shared its kernel.
type Outcome struct {
	Outputs [][]byte
	Params  [][]byte
	Printed []string // lines, sorted
}

// Outcomes splits the result of the kernel's launch by case.
func (k Kernel) Outcomes(result runner.Result) []Outcome {
	outcomes := make([]Outcome, len(k.Cases))
	out := result.Memory[1]
	for n, c := range k.Cases {
		for _, output := range c.Outputs {
			size := c.items() * output.column().itemSize()
			outcomes[n].Outputs = append(outcomes[n].Outputs, out[:size])
			out = out[aligned(size):]
		}
	}
	outcomes[0].Params = result.Memory[2:]
	outcomes[0].Printed = slices.Sorted(strings.Lines(result.Printed))
	return outcomes
}
