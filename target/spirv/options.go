package spirv

import (
	"slices"
	"strings"

	"github.com/tricc/tricc/target/spirv/spec"
)

// BuildOptions are those of OpenCL's that no instruction can say.
//
// A module has them as debugging names, which every consumer accepts and which follow their code through
// any link: [ExactDivision] on each result that it applies to, and the others on a function's first label.
type BuildOptions uint8

// The options.
const (
	ExactDivision BuildOptions = 1 << iota // and square roots, of floats
	DenormalsAreZero
	UnsafeMath
	FiniteOnly
	UniformWorkGroups
)

var buildOptionNames = [...]string{
	"-cl-fp32-correctly-rounded-divide-sqrt", "-cl-denorms-are-zero", "-cl-unsafe-math-optimizations",
	"-cl-finite-math-only", "-cl-uniform-work-group-size",
}

// Words returns the options as clBuildProgram takes them.
func (o BuildOptions) Words() []string {
	var words []string
	for bit, name := range buildOptionNames {
		if o&(1<<bit) != 0 {
			words = append(words, name)
		}
	}
	return words
}

// BuildOptions returns those that a label or a result has.
func (x *Index) BuildOptions(id ID) (o BuildOptions) {
	for word := range strings.FieldsSeq(x.Name(id)) {
		if bit := slices.Index(buildOptionNames[:], word); bit >= 0 {
			o |= 1 << bit
		}
	}
	return o
}

// SetBuildOptions gives some to a label or a result that has no name yet.
func (b *Builder) SetBuildOptions(id ID, o BuildOptions) {
	if o != 0 {
		b.SetName(id, strings.Join(o.Words(), " "))
	}
}

// IsInexact reports an instruction that OpenCL rounds correctly only under [ExactDivision].
func (x *Index) IsInexact(in *Inst) bool {
	isRoot := in.Op == spec.OpExtInst && x.Set(in.ID(0)) == spec.SetOpenCL && spec.OpenCLOp(in.Operands[1]) == spec.OpenCLSqrt
	if !isRoot && in.Op != spec.OpFDiv {
		return false
	}
	scalar, _ := x.Scalar(in.Type)
	return x.Width(scalar.Result) == 32
}

// AddBuildOptions gives options to all the code of a module.
func (m *Module) AddBuildOptions(o BuildOptions) {
	if o == 0 {
		return
	}
	x, renamed := m.Index(), map[ID]bool{}
	var names []Inst
	add := func(id ID, o BuildOptions) {
		if o != 0 {
			text := strings.Join((o | x.BuildOptions(id)).Words(), " ")
			renamed[id], names = true, append(names, Inst{Op: spec.OpName, Operands: AppendString(Words(id), text)})
		}
	}
	for i := range m.Funcs {
		if f := &m.Funcs[i]; len(f.Blocks) > 0 {
			add(f.Blocks[0].ID(), o&^ExactDivision)
		}
	}
	for in := range m.All() {
		if x.IsInexact(in) {
			add(in.Result, o&ExactDivision)
		}
	}
	m.Names = append(slices.DeleteFunc(m.Names, func(in Inst) bool { return renamed[in.ID(0)] }), names...)
}

// ModuleOptions returns those to build the whole module with: [ExactDivision] if anything needs it, and
// each other one if all the code that it bears on allows it.
func (x *Index) ModuleOptions() BuildOptions {
	const onFloats = DenormalsAreZero | UnsafeMath | FiniteOnly
	var had, lacked BuildOptions
	for _, in := range x.m.Names {
		had |= x.BuildOptions(in.ID(0))
	}
	if had == 0 {
		return 0
	}
	isEntry := map[ID]bool{}
	for _, in := range x.m.EntryPoints {
		isEntry[in.ID(1)] = true
	}
	for i := range x.m.Funcs {
		f := &x.m.Funcs[i]
		if len(f.Blocks) == 0 {
			continue
		}
		missing := ^x.BuildOptions(f.Blocks[0].ID())
		if isEntry[f.ID()] {
			lacked |= missing & UniformWorkGroups
		}
		for in := range f.All() {
			if scalar, _ := x.Scalar(in.Type); scalar.Op == spec.OpTypeFloat {
				lacked |= missing & onFloats
			}
		}
	}
	return had &^ lacked
}
