package command

// Floats are what options relax in arithmetic on float. None gives up NaN, infinity or the order of operations.
type Floats struct {
	// FastFunctions has the hardware's approximations stand for sinf, expf and their kin, and picks the faster of two inexact divisions.
	FastFunctions                bool
	InexactDivision, InexactRoot bool
	// ApproximateFunctions is clang's -fgpu-approx-transcendentals, which keeps to OpenCL's relaxed accuracy.
	ApproximateFunctions bool
}

// floatChoices are nil unless they were stated. Those that were win over --use_fast_math, wherever that stands.
type floatChoices struct{ flush, exactDivision, exactRoot, fuse *bool }

func (o Option) truth() *bool { return new(o.Value() == "true") }

func (p *parser) finishFloats() {
	choice := func(stated *bool, otherwise bool) bool {
		if stated != nil {
			return *stated
		}
		return otherwise
	}
	f, isFast := p.floats, p.Floats.FastFunctions
	p.Floats.InexactDivision, p.Floats.InexactRoot = !choice(f.exactDivision, !isFast), !choice(f.exactRoot, !isFast)
	var words []string
	if choice(f.flush, isFast) {
		words = append(words, "-cl-denorms-are-zero")
	}
	if !choice(f.fuse, true) {
		words = append(words, "-ffp-contract=off")
	}
	options, _ := Split(words)
	for _, o := range options {
		_ = p.take(o) // which refuses none of these
	}
}
