package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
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

// timeNewFiles times tricc and its peer on every target, and compares what they make.
func (s *session) timeNewFiles(ctx context.Context) error {
	times, sizes, costs := s.newTable(), s.newTable(), s.newTable()
	fmt.Fprintln(times, "\nnew files\tfiles\tcommands at once\tclang\ttricc\tratio\tkeeping no results\tratio\t")
	fmt.Fprintln(sizes, "\ncode\ttricc\tclang\tratio\t")
	fmt.Fprintln(costs, "\n\tfirst build, over clang's\tmost memory\t")
	for _, t := range s.targets {
		fmt.Fprintf(s.out, "Timing %s\n", t.name)
		if err := require([]string{s.tricc, peerCompiler, metadataReader}, t.libraries); err != nil {
			return err
		}
		tricc, peer, err := s.rivals(t)
		if err != nil {
			return err
		}
		var races []race
		var built []source
		for _, src := range s.sources {
			if r, ok := s.race(ctx, tricc, peer, src, filepath.Join(s.scratch, "artifact"+t.extension)); ok {
				races, built = append(races, r), append(built, src)
			}
		}
		if len(races) == 0 || ctx.Err() != nil {
			return cmp.Or(ctx.Err(), fmt.Errorf("%s: no file builds with both tricc and %s; \"make corpus\" shows tricc's errors", t.name, peerCompiler))
		}
		printSizes(sizes, t.name, races)
		if err := errors.Join(s.printBatches(ctx, times, t, tricc, peer, built), s.printCosts(ctx, costs, t, tricc, built[0], races[0].peer.wall)); err != nil {
			return err
		}
	}
	return errors.Join(times.Flush(), sizes.Flush(), costs.Flush())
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

// race has the two compilers build a source, and reports whether both can.
func (s *session) race(ctx context.Context, tricc, peer compiler, src source, artifact string) (race, bool) {
	var laps [2]lap
	for i, c := range []compiler{tricc, peer} {
		start := time.Now()
		err := c.command(ctx, src, artifact).Run()
		if laps[i].wall = time.Since(start); err == nil {
			laps[i].code, err = measure(ctx, artifact)
		}
		if err != nil || checkDefined(artifact) != nil {
			return race{}, false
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
