package sanitizer

import (
	"slices"

	"github.com/tricc/tricc/cmd/internal/device/runner"
)

// A Group is a work-group under way, with its own local memory.
type Group interface {
	// Start makes it another work-group of the launch.
	Start(id [3]int)
	// Round gives a turn to each work-item that can run.
	Round() (hasEnded bool, f *runner.Fault)
}

// maxResident is about as many work-items as a large GPU holds at once.
const maxResident = 1 << 18

// Cooperate is told that the running group may wait for the others, as at a barrier of the grid.
func (w *Watch) Cooperate() { w.isCooperative = true }

// Schedule runs one group after another in the same memory. From when the launch is cooperative, all that are left take turns.
func (w *Watch) Schedule(newGroup func() Group) (f *runner.Fault) {
	_, size, _ := w.launch.Range.Padded()
	var resident []Group
	var g Group
	for id := range w.Groups() {
		if g == nil {
			g = newGroup()
		}
		g.Start(id)
		hasEnded := false
		for !hasEnded && !w.isCooperative {
			if hasEnded, f = g.Round(); f != nil {
				return f
			}
		}
		if !hasEnded {
			resident, g = append(resident, g), nil
		}
		if len(resident)*size[0]*size[1]*size[2] > maxResident {
			Abort(runner.Unsupported("a kernel that synchronises its grid may have at most %d work-items, since all must run at once", maxResident))
		}
	}
	for len(resident) > 0 && f == nil {
		resident = slices.DeleteFunc(resident, func(g Group) (hasEnded bool) {
			if f == nil {
				hasEnded, f = g.Round()
			}
			return hasEnded
		})
	}
	return f
}
