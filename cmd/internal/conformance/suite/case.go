// Package suite turns conformance cases into programs and launches, and judges their results.
// It knows neither how a program is compiled nor what runs it.
package suite

import (
	"cmp"
	"hash/fnv"
	"math/rand/v2"
	"slices"

	"github.com/tricc/tricc/cmd/internal/device/runner"
)

// A Case is a few statements that every work-item runs on values of its own.
//
// The body sees i, the work-item's linear number; a, b, c and d, its inputs; A, B, C and D, global
// pointers to them; and R, S and T, global pointers to its outputs. An @ in the source stands for a
// prefix that no other case in the program has.
type Case struct {
	Name   string // unique; for a built-in, its name and argument types
	Family string // a sample has at least one case of each family
	Group  string // cases of two groups may declare the same names, and so share no program

	Standard     Standard
	Declarations []string // at program scope; cases share those that are the same
	Locals       string   // at the kernel's outermost scope, where local variables must be
	Body         string
	// StandIn replaces the body in the reference. It sees each half input, output and local as ushort,
	// since the reference need not have half arithmetic.
	StandIn string

	Inputs  []Input
	Outputs []Output
	// Domain rejects the inputs of a lane for which the result is undefined.
	Domain func(lane []Value) bool

	// A case with any of these has a kernel to itself.
	Range      runner.Range
	Params     []Param
	Attributes string
}

// A Standard is a version of OpenCL C.
type Standard uint8

// The versions that cases are written in.
const (
	CL12 Standard = iota
	CL30
)

// Option returns the compiler option that selects the version.
func (s Standard) Option() string { return [...]string{"-cl-std=CL1.2", "-cl-std=CL3.0"}[s] }

// An Input is the values that each work-item reads.
type Input struct {
	Type  Type
	Count int  // more than 1 makes it an array, which has only a pointer
	Draw  Draw // nil for edge values mixed with random ones
}

// An Output is the values that each work-item writes.
type Output struct {
	Type      Type
	Count     int
	Tolerance Tolerance
	// Defined rejects the lanes where this output is unspecified although others are not.
	Defined func(lane []Value) bool
}

// A Param is a further argument of the kernel. What is left in a buffer or image is compared exactly.
type Param struct {
	Declaration string
	Arg         runner.Arg
}

// The range of a case that gives none.
const (
	Items     = 256
	GroupSize = 64
)

func (c *Case) isAlone() bool {
	return c.Range.Global != nil || c.Params != nil || c.Attributes != ""
}

func (c *Case) launchRange() runner.Range {
	if c.Range.Global == nil {
		return runner.Range{Global: []int{Items}, Local: []int{GroupSize}}
	}
	return c.Range
}

func (c *Case) items() int {
	global, _, _ := c.launchRange().Padded()
	return global[0] * global[1] * global[2]
}

// A column is the layout of an input or output: the lanes of one work-item after another.
type column struct {
	Type
	count int
}

func (in Input) column() column   { return column{in.Type, max(in.Count, 1)} }
func (out Output) column() column { return column{out.Type, max(out.Count, 1)} }

func (c column) lanes() int    { return c.count * c.Width }
func (c column) itemSize() int { return c.count * c.Size() }

func (c column) offset(item, lane int) int {
	return item*c.itemSize() + lane/c.Width*c.Size() + lane%c.Width*c.Scalar.Size()
}

// Sample keeps one case in every n of each family, rounded up, in their first order.
// For one seed, a smaller sample is part of a larger, so that they share reference results.
func Sample(cases []*Case, n int, seed uint64) []*Case {
	families := make(map[string][]*Case)
	rank := make(map[*Case]uint64)
	for _, c := range cases {
		families[c.Family] = append(families[c.Family], c)
		rank[c] = newRandom(c.Name, seed).Uint64()
	}
	chosen := make(map[*Case]bool)
	for _, family := range families {
		slices.SortFunc(family, func(a, b *Case) int { return cmp.Compare(rank[a], rank[b]) })
		for _, c := range family[:(len(family)+n-1)/n] {
			chosen[c] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(cases), func(c *Case) bool { return !chosen[c] })
}

func newRandom(name string, seed uint64) *rand.Rand {
	hash := fnv.New64a()
	hash.Write([]byte(name))
	return rand.New(rand.NewPCG(hash.Sum64(), seed))
}
