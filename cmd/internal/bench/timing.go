package main

import (
	"context"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"slices"
	"text/tabwriter"
	"time"
)

// A lap is what one compiler made of one file, and how long it took.
type lap struct {
	wall, processor time.Duration
	code            code
}

// A race is a lap of tricc and one of its peer.
type race struct{ tricc, peer lap }

// timeCorpus times tricc and its peer on every target, and prints the tables.
func (s *session) timeCorpus(ctx context.Context) error {
	for _, t := range s.targets {
		if err := require([]string{s.tricc, peerCompiler, metadataReader}, t.libraries); err != nil {
			return err
		}
	}
	times, bounds, sizes, costs := s.newTable(), s.newTable(), s.newTable(), s.newTable()
	fmt.Fprintln(times, "\nnew file\tfiles\ttricc\tclang\tratio\tmedian ratio\tworst ratio\tprocessor time ratio\t")
	fmt.Fprintln(bounds, "\none clang and no driver\twith no library\twith tricc's slices\t")
	fmt.Fprintln(sizes, "\ncode\ttricc\tclang\tratio\t")
	fmt.Fprintln(costs, "\n\tfirst build, over clang's\tmost memory\t")
	for _, t := range s.targets {
		fmt.Fprintf(s.out, "Timing %s\n", t.name)
		tricc, peer, err := s.rivals(t)
		if err != nil {
			return err
		}
		artifact := filepath.Join(s.scratch, "artifact"+t.extension)
		var races []race
		var built []source
		for _, src := range s.sources {
			if r, ok := s.race(ctx, tricc, peer, src, artifact); ok {
				races, built = append(races, r), append(built, src)
			}
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		if len(races) == 0 {
			return fmt.Errorf("%s: no file builds with both tricc and %s; \"make corpus\" shows tricc's errors", t.name, peerCompiler)
		}
		printTimes(times, t.name, races)
		printSizes(sizes, t.name, races)
		if err := s.printBounds(ctx, bounds, t, tricc, peer, built); err != nil {
			return err
		}
		if err := s.printCosts(ctx, costs, t, tricc, built[0], races[0].peer.wall); err != nil {
			return err
		}
	}
	for _, table := range []*tabwriter.Writer{times, bounds, sizes, costs} {
		if err := table.Flush(); err != nil {
			return err
		}
	}
	if err := s.timeHits(ctx); err != nil {
		return err
	}
	if err := s.timeShared(ctx); err != nil {
		return err
	}
	if err := s.timeGrowth(ctx); err != nil {
		return err
	}
	if err := s.compareKernels(ctx); err != nil {
		return err
	}
	return s.compareMaths(ctx)
}

func (s *session) newTable() *tabwriter.Writer {
	return tabwriter.NewWriter(s.out, 0, 0, 2, ' ', tabwriter.AlignRight)
}

// rivals returns tricc and its peer, set to use the same compiler and libraries.
func (s *session) rivals(t target) (tricc, peer compiler, err error) {
	clang, err := exec.LookPath(peerCompiler)
	tricc = s.triccFor(t)
	tricc.args = slices.Concat(tricc.args, t.sameLibraries)
	tricc.env = append(tricc.env, "TRICC_CLANG="+clang)
	// Without the flag, clang drops the bodies of plain inline functions.
	return tricc, compiler{program: clang, args: slices.Concat(t.peerFlags, []string{"-fgnu89-inline"})}, err
}

// race times the two compilers on a source, and reports whether both build it. They take turns,
// so that a change in the machine's load falls on both.
func (s *session) race(ctx context.Context, tricc, peer compiler, src source, artifact string) (race, bool) {
	var laps [2]lap
	for turn := range 1 + s.runs {
		for i, c := range []compiler{tricc, peer} {
			cmd, start := c.command(ctx, src, artifact), time.Now()
			if cmd.Run() != nil {
				return race{}, false
			}
			wall, processor := time.Since(start), cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime()
			switch best := &laps[i]; turn {
			case 0: // It only warms the disk cache and tricc's prepared libraries.
				var err error
				if best.code, err = measure(ctx, artifact); err != nil {
					return race{}, false
				}
				// Only the peer: tricc checks its own, and a bound is timed with no library on purpose.
				if isPeer := i == 1; isPeer && checkDefined(artifact) != nil {
					return race{}, false
				}
			case 1:
				best.wall, best.processor = wall, processor
			default:
				best.wall, best.processor = min(best.wall, wall), min(best.processor, processor)
			}
		}
	}
	return race{laps[0], laps[1]}, true
}

func totals(races []race, of func(lap) float64) (tricc, peer float64) {
	for _, r := range races {
		tricc, peer = tricc+of(r.tricc), peer+of(r.peer)
	}
	return tricc, peer
}

func printTimes(table io.Writer, name string, races []race) {
	var ratios []float64
	for _, r := range races {
		ratios = append(ratios, r.tricc.wall.Seconds()/r.peer.wall.Seconds())
	}
	slices.Sort(ratios)
	n := len(ratios)
	tricc, peer := totals(races, func(l lap) float64 { return l.wall.Seconds() })
	work, peerWork := totals(races, func(l lap) float64 { return l.processor.Seconds() })
	fmt.Fprintf(table, "%s\t%d\t%.2f s\t%.2f s\t%.2f\t%.2f\t%.2f\t%.2f\t\n",
		name, n, tricc, peer, tricc/peer, (ratios[(n-1)/2]+ratios[n/2])/2, ratios[n-1], work/peerWork)
}
