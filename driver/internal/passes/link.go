package passes

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/tricc/tricc/driver/internal/args"
	"github.com/tricc/tricc/target/spirv/link"
	"github.com/tricc/tricc/target/transform"
	"github.com/tricc/tricc/triples"
)

// LinkSPIRV joins SPIR-V modules.
type LinkSPIRV struct {
	// Names are those of the inputs, for messages.
	Names []string `json:"names"`
	// Listed counts the first inputs, which are linked only if they are in a list from [Select].
	// That list is then the last input.
	Listed int `json:"listed,omitempty"`
	// Triple may ask for a version.
	Triple  triples.Triple `json:"triple,omitzero"`
	Partial bool           `json:"partial,omitempty"`
}

func (l *LinkSPIRV) run(job files) error {
	needed := map[string]bool{}
	if l.Listed > 0 {
		list, err := os.ReadFile(job.inputs[len(l.Names)])
		if err != nil {
			return err
		}
		for line := range strings.Lines(string(list)) {
			needed[line] = true
		}
	}
	var inputs []link.Input
	for i, name := range l.Names {
		if i >= l.Listed || needed[args.Line(job.inputs[i])] {
			module, err := readModule(name, job.inputs[i])
			if err != nil {
				return err
			}
			inputs = append(inputs, link.Input{Name: name, Module: module})
		}
	}
	if len(inputs) == 0 {
		return noKernel(job.subject)
	}
	module, err := link.Link(inputs, link.Options{Partial: l.Partial, Version: versionOf(l.Triple)})
	if err != nil {
		return explainLink(job.subject, err)
	}
	return writeModule(job, module)
}

// explainLink words the linker's errors as those of every other target are worded.
func explainLink(subject string, err error) error {
	each := []error{err}
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		each = joined.Unwrap()
	}
	var undefined, others []error
	for _, err := range each {
		var missing *link.UndefinedError
		var mismatch *link.MismatchError
		if errors.As(err, &missing) && missing.Kernel != "" {
			undefined = append(undefined, undefinedSymbol(strings.Join(missing.Files, ", "), missing.Symbol, missing.Kernel))
			continue
		}
		if errors.As(err, &mismatch) {
			mismatch.Symbol = transform.Demangle(mismatch.Symbol)
		}
		others = append(others, fmt.Errorf("%s: %w", subject, err))
	}
	return errors.Join(append(others, withHint(undefined, DefineIt))...)
}
