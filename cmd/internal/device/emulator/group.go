package emulator

import (
	"context"
	"slices"

	"github.com/tricc/tricc/cmd/internal/device/runner"
)

type workGroup struct {
	groupID, size [3]int // the last in a dimension may be smaller than the launch's
	local         []byte
}

func (g *workGroup) items() int { return g.size[0] * g.size[1] * g.size[2] }

func (g *workGroup) localID(item int) [3]int {
	return [3]int{item % g.size[0], item / g.size[0] % g.size[1], item / g.size[0] / g.size[1]}
}

// run takes one group after another.
func (d *dispatch) run(ctx context.Context) error {
	local := make([]byte, d.LocalSize)
	for z := 0; z*d.group[2] < d.global[2]; z++ {
		for y := 0; y*d.group[1] < d.global[1]; y++ {
			for x := 0; x*d.group[0] < d.global[0]; x++ {
				clear(local)
				if err := d.runGroup(ctx, d.startGroup([3]int{x, y, z}, local)); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (d *dispatch) startGroup(id [3]int, local []byte) []*wave {
	group := &workGroup{groupID: id, local: local}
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
func (d *dispatch) runGroup(ctx context.Context, waves []*wave) error {
	canRun := func(w *wave) bool { return !w.waiting && !w.ended }
	for slices.ContainsFunc(waves, canRun) {
		for _, w := range waves {
			if ctx.Err() != nil && canRun(w) {
				return &runner.Fault{Kind: runner.Stopped, Kernel: d.kernel.Name, WorkItem: w.workItem(w.firstLane())}
			}
			if err := w.takeTurn(); err != nil {
				return err
			}
		}
		if !slices.ContainsFunc(waves, canRun) {
			for _, w := range waves {
				w.waiting = false
			}
		}
	}
	return nil
}
