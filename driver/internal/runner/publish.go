package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"

	"github.com/tricc/tricc/driver/internal/ctxio"
	"github.com/tricc/tricc/driver/internal/place"
	"github.com/tricc/tricc/driver/internal/scratch"
	"github.com/tricc/tricc/driver/internal/store"
	"github.com/tricc/tricc/driver/plan"
)

// A Delivery is a plan's outputs on their way. Every file is written beside its place before any is
// moved there, and before any stream is written, so that a full disk leaves all the old ones.
type Delivery struct {
	moves   []move
	streams []stream
	temps   []scratch.Temp
	// docks has an entry for each folder that is written to: a temporary folder in it, or "".
	docks map[string]string
	// made are the folders that were made for the outputs, the outermost first.
	made []string
}

type move struct{ from, to, name string }

type stream struct {
	name string
	data []byte
}

// A Reader returns the contents of an intermediate file, by its path in the plan.
type Reader func(path string) ([]byte, error)

// Stage does all of publishing that can be undone. If it fails, it has undone it.
func (r *Run) Stage(read Reader) (d *Delivery, err error) {
	d = &Delivery{docks: map[string]string{}}
	defer func() {
		if err != nil {
			d.discard()
		}
	}()
	for _, output := range r.Plan.Outputs {
		data, err := read(output.From)
		if err != nil {
			return d, err
		}
		path := place.Of(r.Dir, output.To)
		if output.To == plan.Stdout || place.IsStream(path) {
			d.streams = append(d.streams, stream{output.To, data})
			continue
		}
		if output.MakeFolder {
			err = d.makeFolder(filepath.Dir(path))
		}
		if err == nil {
			err = r.stageFile(d, move{to: path, name: output.To}, data)
		}
		if err != nil {
			return d, cannotWrite(output.To, err)
		}
	}
	return d, nil
}

func (d *Delivery) makeFolder(folder string) error {
	err := os.Mkdir(folder, 0o777)
	if parent := filepath.Dir(folder); errors.Is(err, fs.ErrNotExist) && parent != folder {
		if err := d.makeFolder(parent); err != nil {
			return err
		}
		err = os.Mkdir(folder, 0o777)
	}
	if err == nil {
		d.made = append(d.made, folder)
	} else if _, missing := os.Stat(folder); missing != nil {
		return err
	}
	return nil
}

func (r *Run) stageFile(d *Delivery, m move, data []byte) error {
	// A temporary file holds a descriptor, and a folder can take as long to remove as a whole cache hit.
	const mostFiles = 32
	folder := filepath.Dir(m.to)
	dock, isSwept := d.docks[folder]
	if !isSwept && (r.Scratch != "" || isSmall(folder)) {
		scratch.Sweep(folder)
	}
	var temp scratch.Temp
	var err error
	if len(r.Plan.Outputs) <= mostFiles {
		temp, err = scratch.NewFile(folder, 0o666)
		m.from = temp.Path
	} else if dock == "" {
		temp, err = scratch.NewFolder(folder)
		dock = temp.Path
	}
	if err != nil {
		return err
	}
	if temp.Path != "" {
		d.temps = append(d.temps, temp)
	}
	m.from = cmp.Or(m.from, filepath.Join(dock, strconv.Itoa(len(d.moves))))
	d.docks[folder], d.moves = dock, append(d.moves, m)
	return scratch.Write(m.from, data)
}

// isSmall reports a folder that even a cache hit has the time to read.
func isSmall(folder string) bool {
	info, err := os.Stat(folder)
	return err == nil && info.Size() <= 16<<10
}

// discard removes the temporary files, and the new folders that have stayed empty.
func (d *Delivery) discard() {
	for _, temp := range d.temps {
		temp.Remove()
	}
	for _, folder := range slices.Backward(d.made) {
		os.Remove(folder)
	}
}

// WithoutJobs returns a run that can only stage and publish a plan's outputs. It refuses those that [Runner.Run] would.
func (r Runner) WithoutJobs(ctx context.Context, p *plan.Plan) (*Run, error) {
	_, err := r.newGuard(ctx, p)
	return &Run{Workspace: Workspace{Dir: p.Dir}, Plan: p, Stdout: r.Stdout, Stderr: r.Stderr}, err
}

// Publish ends a run whose jobs need not run: it shows their messages, and puts the outputs in their places.
func (r *Run) Publish(ctx context.Context, d *Delivery, m Messages) error {
	if err := r.show(m); err != nil {
		d.discard()
		return err
	}
	return r.deliver(ctx, d, store.Replace)
}

func (r *Run) deliver(ctx context.Context, d *Delivery, rename func(from, to string) error) error {
	defer d.discard()
	for _, s := range d.streams {
		_, err := ctxio.Await(ctx, func() (int, error) {
			if s.name == plan.Stdout {
				return r.Stdout.Write(s.data)
			}
			return 0, writeThrough(place.Of(r.Dir, s.name), s.data)
		})
		if err != nil {
			return cannotWrite(s.name, err)
		}
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return d.moveAll(rename)
}

// moveAll takes back the earlier moves if one fails, as it does onto a mount point or another user's
// file in /tmp. An old file comes back only where the system can exchange two.
func (d *Delivery) moveAll(rename func(from, to string) error) error {
	var undo []func()
	for i, m := range d.moves {
		err := errors.ErrUnsupported
		if i < len(d.moves)-1 {
			err = store.Exchange(m.from, m.to)
		}
		if err == nil {
			undo = append(undo, func() { _ = os.Rename(m.from, m.to) })
			continue
		}
		if failure := rename(m.from, m.to); failure != nil {
			for _, takeBack := range undo {
				takeBack()
			}
			return cannotWrite(m.name, failure)
		}
		if errors.Is(err, fs.ErrNotExist) {
			undo = append(undo, func() { os.Remove(m.to) })
		}
	}
	return nil
}

func writeThrough(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return cmp.Or(err, file.Close())
}

// cannotWrite names the user's file, and not the temporary one.
func cannotWrite(name string, err error) error {
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		err = errno
	}
	if name == plan.Stdout {
		name = "to the standard output"
	}
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot write %s: its folder does not exist", name)
	}
	return fmt.Errorf("cannot write %s: %w", name, err)
}
