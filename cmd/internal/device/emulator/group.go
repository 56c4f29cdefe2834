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

// A residentGroup is the waves and the local memory that one group after another uses.
type residentGroup struct {
	*dispatch
	waves, spare []*wave
	ownLocal     sanitizer.Space
}

func (d *dispatch) run() (err error) {
	defer d.Catch(&err, func() sanitizer.Position {
		w := d.running
		return w.position(choose(w.lane >= 0, w.lane, w.firstLane()))
	})
	if f := d.Schedule(func() sanitizer.Group { return &residentGroup{dispatch: d, ownLocal: d.local.Clone()} }); f != nil {
		return f
	}
	return nil
}

func (g *residentGroup) Start(id [3]int) {
	g.ownLocal.Forget()
	group := &workGroup{groupID: id}
	for n := range id {
		group.size[n] = min(g.group[n], g.global[n]-id[n]*g.group[n])
	}
	count := (group.items() + g.lanes - 1) / g.lanes
	for len(g.spare) < count {
		g.spare = append(g.spare, g.newWave())
	}
	g.waves = g.spare[:count]
	for n, w := range g.waves {
		w.start(group, n*g.lanes)
	}
}

// Round takes each wave in turn as far as the next barrier, so a barrier that is missing shows.
func (g *residentGroup) Round() (hasEnded bool, f *runner.Fault) {
	canRun := func(w *wave) bool { return !w.waiting && !w.ended }
	g.local = g.ownLocal
	for _, g.running = range g.waves {
		if canRun(g.running) {
			g.running.takeTurn()
		}
	}
	if g.grid.isInUse() {
		g.Cooperate()
	}
	if slices.ContainsFunc(g.waves, canRun) {
		return false, nil
	}
	f = g.checkBarrier(g.waves)
	for _, w := range g.waves {
		w.waiting = false
	}
	return !slices.ContainsFunc(g.waves, canRun), f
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
