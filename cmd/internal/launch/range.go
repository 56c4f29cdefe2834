package launch

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/tricc/tricc/cmd/internal/device/runner"
	"github.com/tricc/tricc/cmd/internal/launch/options"
	"github.com/tricc/tricc/cmd/internal/launch/signature"
	"github.com/tricc/tricc/target"
)

func sizes(list []int) string { return (*options.Sizes)(&list).String() }

// chooseRange gives every target the same work-groups, so that their results can be compared.
func (s *session) chooseRange(runs []*run) (runner.Range, error) {
	r := runner.Range{Global: s.Global, Local: s.Local, Offset: s.Offset}
	switch n := len(r.Global); {
	case n == 0:
		return r, errors.New("give the number of work-items, as in --global 64 or --global 640,480")
	case slices.Contains(r.Global, 0) || slices.Contains(r.Local, 0):
		return r, errors.New("--global and --local take sizes from 1 up")
	case r.Local != nil && len(r.Local) != n || r.Offset != nil && len(r.Offset) != n:
		return r, fmt.Errorf("give --local and --offset as many dimensions as --global %s has", sizes(r.Global))
	case product(r.Global) > maxWorkItems:
		return r, fmt.Errorf("--global %s is more than the 2^40 work-items that a launch may have", sizes(r.Global))
	}
	most := usualGroupSize
	for _, each := range runs {
		most = min(most, cmp.Or(each.signature.Kernel.MaxWorkGroupSize, most), cmp.Or(each.device.MaxGroupSize, most))
		if own := ownGroupSize(each.signature); r.Local == nil && own != nil {
			r.Local = own[:len(r.Global)]
		}
	}
	if r.Local == nil {
		r.Local = dividing(r.Global, most)
	}
	for _, each := range runs {
		if err := checkGroup(r, each); err != nil {
			return r, s.naming(each, runs, err)
		}
	}
	return r, nil
}

const usualGroupSize, maxWorkItems = 256, 1 << 40

// product is a float so that it cannot wrap round.
func product(list []int) float64 {
	all := 1.0
	for _, n := range list {
		all *= float64(n)
	}
	return all
}

// ownGroupSize is the size that a kernel requires, or that a shader has unless it is specialised.
func ownGroupSize(s signature.Signature) (size []int) {
	k := s.Kernel
	if k.RequiredWorkGroupSize != [3]int{} {
		return k.RequiredWorkGroupSize[:]
	}
	if !s.IsShader {
		return nil
	}
	for _, d := range k.OpenWorkGroupSize {
		size = append(size, max(d.Size, 1))
	}
	return size
}

// dividing returns a group of at most some work-items that divides a range, and is about as wide as it is high.
func dividing(global []int, most int) []int {
	const widest, deepest = 16, 64 // the latter is CUDA's limit
	local := make([]int, len(global))
	for d, n := range global {
		limit := min(most, n)
		if product(global[d+1:]) > 1 {
			limit = min(limit, widest)
		} else if d == 2 {
			limit = min(limit, deepest)
		}
		for n%limit != 0 {
			limit--
		}
		local[d], most = limit, most/limit
	}
	return local
}

func checkGroup(r runner.Range, each *run) error {
	k, name := each.signature.Kernel, each.signature.Name()
	_, local, _ := r.Padded()
	own := ownGroupSize(each.signature)
	for d, n := range own {
		isOpen := each.signature.IsShader && k.OpenWorkGroupSize != nil && k.OpenWorkGroupSize[d].SpecID != nil
		switch {
		case each.signature.IsShader && k.OpenWorkGroupSize != nil && k.OpenWorkGroupSize[d].Size == 0 && !isOpen:
			return fmt.Errorf("kernel %s computes the size of its work-groups from constants that are still open; set them with --spec-const=", name)
		case n != local[d] && !isOpen && d >= len(r.Global):
			return fmt.Errorf("kernel %s requires work-groups of %s, so --global needs %d dimensions", name, sizes(own), d+1)
		case n != local[d] && !isOpen:
			return fmt.Errorf("kernel %s requires work-groups of %s, not %s; leave out --local", name, sizes(own), sizes(r.Local))
		}
	}
	// Only a runtime for OpenCL, or a code object that says whether it allows them, can be left to judge partial groups.
	mayBePartial := familyOf(each.Triple) == target.SPIRV || each.program.CodeObjectVersion >= 5
	switch {
	case k.MaxWorkGroupSize != 0 && product(r.Local) > float64(k.MaxWorkGroupSize):
		return fmt.Errorf("--local %s is more than the %d work-items that kernel %s is built for; take fewer, or state the size in its source, with reqd_work_group_size or __launch_bounds__",
			sizes(r.Local), k.MaxWorkGroupSize, name)
	case each.device.MaxGroupSize != 0 && product(r.Local) > float64(each.device.MaxGroupSize):
		return fmt.Errorf("work-groups of %s are more than the %d work-items that %s allows", sizes(r.Local), each.device.MaxGroupSize, each.device.ID)
	case !isUniform(r) && !mayBePartial:
		return errPartialGroup(r)
	}
	return nil
}

func isUniform(r runner.Range) bool { return slices.Equal(roundedUp(r), r.Global) }

func roundedUp(r runner.Range) []int {
	global := make([]int, len(r.Global))
	for d, n := range r.Global {
		global[d] = (n + r.Local[d] - 1) / r.Local[d] * r.Local[d]
	}
	return global
}

func errPartialGroup(r runner.Range) error {
	return fmt.Errorf("--global %s is not a multiple of the work-group, %s; round it up to %s, and have the kernel test its id",
		sizes(r.Global), sizes(r.Local), sizes(roundedUp(r)))
}
