package pass

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/tricc/tricc/target/internal/ir"
)

// A dumper writes a module each time it has changed. A nil one writes nothing.
type dumper struct{ prefix, last string }

func newDumper(m *ir.Module, o *Options) *dumper {
	if !o.Dump {
		return nil
	}
	return &dumper{o.DumpPrefix, ir.Print(m)}
}

// write numbers a file by its pass's row, so that the files sort in the order of the passes.
func (d *dumper) write(m *ir.Module, row int, name string) error {
	if d == nil {
		return nil
	}
	path, text := fmt.Sprintf("%s.%03d-%s.ll", d.prefix, row, name), ir.Print(m)
	if text != d.last {
		d.last = text
		return os.WriteFile(path, []byte(text), 0o666)
	}
	// An earlier build's would mislead.
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
