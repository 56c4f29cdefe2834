package emulator

import (
	"math/bits"
	"slices"

	"github.com/tricc/tricc/cmd/internal/device/runner"
	"github.com/tricc/tricc/cmd/internal/device/sanitizer"
)

type workGroup struct {
	groupID, size [3]int // the last in a dimension may be smaller than the launch's
}

func (g *workGroup) items() int { return g.size[0] * g.size[1] * g.size[2] }

func (g *workGroup) localID(item int) [3]int {
	return [3]int{item % g.size[0], item / g.size[0] % g.size[1], item / g.size[0] / g.size[1]}
}

// run takes one group after another.
func (d *dispatch) run() (err error) {
	defer d.Catch(&err, func() sanitizer.Position {
		w := d.running
		return w.position(choose(w.lane >= 0, w.lane, w.firstLane()))
	})
	for id := range d.Groups() {
		d.local.Forget()
		if f := d.runGroup(d.startGroup(id)); f != nil {
			return f
		}
	}
	return nil
}

func (d *dispatch) startGroup(id [3]int) []*wave {
	group := &workGroup{groupID: id}
	for n := range id {
		group.size[n] = min(d.group[n], d.global[n]-id[n]*d.group[n])
	}
	count := (group.items() + d.lanes - 1) / d.lanes
	for len(d.waves) < count {
		d.waves = append(d.waves, d.newWave())
	}
	for n, w := range d.waves[:count] {
		w.start(group, n*d.lanes)
	}
	return d.waves[:count]
}

// runGroup takes each wave in turn as far as the next barrier, so a barrier that is missing shows.
func (d *dispatch) runGroup(waves []*wave) *runner.Fault {
	canRun := func(w *wave) bool { return !w.waiting && !w.ended }
	for slices.ContainsFunc(waves, canRun) {
		for _, d.running = range waves {
			if canRun(d.running) {
				d.running.takeTurn()
			}
		}
		if slices.ContainsFunc(waves, canRun) {
			continue
		}
		if f := d.checkBarrier(waves); f != nil {
			return f
		}
		for _, w := range waves {
			w.waiting = false
		}
	}
	return nil
}

// checkBarrier is for when each wave waits or has ended. The hardware counts only waves, at whichever barrier and with whichever lanes.
func (d *dispatch) checkBarrier(waves []*wave) *runner.Fault {
	n := slices.IndexFunc(waves, func(w *wave) bool { return w.waiting && w.exec() != 0 })
	if n < 0 {
		return nil
	}
	host := waves[n]
	diverged := func(w *wave, lanes uint64, why sanitizer.Absence) *runner.Fault {
		return d.Diverged(host.position(host.firstLane()), w.position(bits.TrailingZeros64(lanes)), why)
	}
	for _, w := range waves {
		present := choose(w.ended, 0, w.exec())
		switch masked := (1<<min(w.lanes, w.items()-w.firstItem) - 1) &^ present; {
		case d.isOpenCL && masked != 0:
			return diverged(w, masked, choose(w.ended, sanitizer.Returned, sanitizer.Masked))
		case present != 0 && (w.pc != host.pc || !slices.Equal(w.returns, host.returns)):
			return diverged(w, present, sanitizer.Elsewhere)
		case present&w.missed != 0:
			// These lanes had not returned after all.
			return d.Diverged(w.positionOf(w.missedAt), w.position(bits.TrailingZeros64(present&w.missed)), sanitizer.Elsewhere)
		case masked&^w.missed != 0 && !w.ended:
			w.missed, w.missedAt = w.missed|masked, host.place(host.firstLane())
		}
	}
	return nil
}
