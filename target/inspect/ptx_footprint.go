package inspect

import "slices"

// A Footprint is the memory that ptxas will set aside for PTX, in bytes. It lays variables out in
// the order of the text, each at its alignment.
type Footprint struct {
	Program *Program
	// Constants is the size of the constant bank.
	Constants int64
	// Shared is the static shared memory of each kernel.
	Shared map[string]int64
}

// A ptxPlacement is a variable, with its offset in the text.
type ptxPlacement struct {
	order int
	shape
}

// MeasurePTX fails where [Read] would.
func MeasurePTX(data []byte) (Footprint, error) {
	r, err := parsePTX(data)
	if err != nil {
		return Footprint{}, err
	}
	f := Footprint{r.program, r.constants.orZero(), map[string]int64{}}
	for i, k := range r.program.Kernels {
		var variables []ptxPlacement
		for _, reached := range r.entries[i].reach() {
			variables = append(variables, reached.shared...)
		}
		slices.SortFunc(variables, func(a, b ptxPlacement) int { return a.order - b.order })
		var end size
		for _, v := range variables {
			end = end.followedBy(v.shape)
		}
		f.Shared[k.Name] = end.orZero()
	}
	return f, nil
}

// followedBy returns where something ends that is placed after so many bytes.
func (s size) followedBy(next shape) size { return s.alignedTo(next.align).plus(next.size) }
