package passes

import (
	"errors"
	"os"
	"runtime"
	"strings"

	"github.com/tricc/tricc/driver/internal/xslices"
	"github.com/tricc/tricc/target/bitcode"
	"github.com/tricc/tricc/target/spirv/link"
	"github.com/tricc/tricc/target/transform"
	"github.com/tricc/tricc/triples"
)

// LinkIR joins bitcode, and IR that tricc has written. Its output is empty if there is bitcode that only LLVM can read.
type LinkIR struct {
	// Names are those of the modules, for messages. Any further inputs are lists from [Select], of those that are needed.
	Names []string `json:"names"`
	// Typed is set if the result's pointers have types.
	Typed bool `json:"typed,omitempty"`
	// LLVM is the compiler's release, if any input is bitcode.
	LLVM int `json:"llvm,omitempty"`
}

func (l *LinkIR) run(job files) error {
	lists := job.inputs[len(l.Names):]
	isListed, err := readList(lists...)
	if err != nil {
		return err
	}
	linker := transform.NewLinker(l.Typed)
	for i, name := range l.Names {
		if len(lists) > 0 && !isListed(job.inputs[i]) {
			continue
		}
		data, err := os.ReadFile(job.inputs[i])
		switch {
		case err != nil:
		case !bitcode.Is(data):
			err = linker.Add(name, AsText(data))
		case !linker.AddBitcode(name, data, l.LLVM):
			return job.write(nil, nil)
		}
		if err != nil {
			return named(name, err)
		}
	}
	text, err := linker.Finish()
	if err != nil {
		return errors.Join(xslices.Map(split(err), func(err error) error { return namedError{err} })...)
	}
	collectAfter(text)
	return job.write(asBytes(text), nil)
}

// collectAfter frees the IR of a long text, which takes five times its size, before the next job makes as much again.
func collectAfter(text string) {
	const long = 2 << 20
	if len(text) > long {
		runtime.GC()
	}
}

// WriteBitcode turns IR into bitcode for a release of LLVM. Its output is empty if only LLVM can.
type WriteBitcode struct {
	LLVM int `json:"llvm"`
}

func (w *WriteBitcode) run(job files) error {
	text, err := readText(job.inputs[0])
	collectAfter(text)
	return job.write(transform.Assemble(text, w.LLVM), err)
}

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
	Weak    bool           `json:"weak,omitempty"`
}

func (l *LinkSPIRV) run(job files) (err error) {
	var isNeeded func(path string) bool
	if l.Listed > 0 {
		isNeeded, err = readList(job.inputs[len(l.Names)])
		if err != nil {
			return err
		}
	}
	var inputs []link.Input
	for i, name := range l.Names {
		if i >= l.Listed || isNeeded(job.inputs[i]) {
			module, err := readModule(job.inputs[i])
			if err != nil {
				return named(name, err)
			}
			inputs = append(inputs, link.Input{Name: name, Module: module})
		}
	}
	if len(inputs) == 0 {
		return noKernel(job.subject)
	}
	module, err := link.Link(inputs, link.Options{Partial: l.Partial, Weak: l.Weak, Version: versionOf(l.Triple)})
	if err != nil {
		return explainLink(err)
	}
	return job.write(module.Encode())
}

// explainLink words the linker's errors as those of every other target are worded.
func explainLink(err error) error {
	var undefined, others []error
	for _, err := range split(err) {
		if missing, ok := errors.AsType[*link.UndefinedError](err); ok && missing.Kernel != "" {
			undefined = append(undefined, named(strings.Join(missing.Files, ", "), undefinedSymbol(missing.Symbol, missing.Kernel)))
		} else {
			others = append(others, err)
		}
	}
	return errors.Join(append(others, withHint(undefined, DefineIt))...)
}
