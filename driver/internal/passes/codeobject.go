package passes

import (
	"errors"
	"fmt"
	"os"

	"github.com/tricc/tricc/driver/internal/xslices"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/archive"
	"github.com/tricc/tricc/target/codeobject"
	"github.com/tricc/tricc/target/codeobject/link"
)

// Linking is how a pass ends that makes AMD's code object. It has two outputs, of which one stays empty:
// the code object, or else an archive for ld.lld to make that of.
type Linking struct {
	// ByLLD leaves even a plain link to it.
	ByLLD bool `json:"by_lld,omitempty"`
	// NoLLD says that it is missing, and how to get it.
	NoLLD       string `json:"no_lld,omitempty"`
	NoUndefined bool   `json:"no_undefined,omitempty"`
}

// UndefinedInObject is the hint for a symbol that machine code needs.
const UndefinedInObject = DefineIt + "; machine code gets no device libraries, so one that calls built-in functions must be given as source or bitcode"

func (l Linking) link(job files, objects []archive.Member) error {
	var code, rest []byte
	var err error
	if !l.ByLLD {
		inputs := xslices.Map(objects, func(m archive.Member) link.Input { return link.Input{Name: m.Name, Data: m.Data} })
		code, err = link.Link(inputs, link.Options{NoUndefined: l.NoUndefined})
	}
	switch _, isUnsupported := errors.AsType[*link.UnsupportedError](err); {
	case isUnsupported && l.NoLLD != "":
		return fmt.Errorf("%w, so the link needs ld.lld: %s", err, l.NoLLD)
	case isUnsupported, l.ByLLD:
		rest = archive.Write(objects)
	case errors.Is(err, link.ErrUndefined):
		return withHint(split(err), UndefinedInObject)
	case err != nil:
		return err
	}
	return errors.Join(job.write(code, nil), os.WriteFile(job.outputs[1], rest, 0o666))
}

// LinkCode makes the code object of one module. Its inputs are the module's object, or an archive with those of its parts, and then its summary.
type LinkCode struct {
	Target target.Target `json:"target"`
	Linking
}

func (l *LinkCode) run(job files) error {
	data, err := os.ReadFile(job.inputs[0])
	if err != nil {
		return err
	}
	if !archive.Is(data) {
		return l.link(job, []archive.Member{{Name: "the generated code", Data: data}})
	}
	parts, err := readObjects(job.inputs[0], data)
	if err != nil {
		return err
	}
	summary, err := readSummary(job.inputs[1])
	if err != nil {
		return err
	}
	if err := codeobject.JoinParts(parts, l.Target, kernelsOf(summary)); err != nil {
		return err
	}
	return l.link(job, membersOf(parts))
}
