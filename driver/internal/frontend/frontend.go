// Package frontend plans the jobs that read a source. Each [language.FrontEnd] has a file.
package frontend

import (
	"encoding/json"
	"path/filepath"
	"slices"

	"github.com/tricc/tricc/driver/internal/language"
	"github.com/tricc/tricc/driver/internal/pipeline"
)

// An Action is how far a front end goes.
type Action uint8

// The actions. With -M, Preprocess writes only the rule.
const (
	Compile Action = iota
	Preprocess
	CheckSyntax
)

// A Source is a file, and what else its compilation depends on.
type Source struct {
	pipeline.File
	// Output is the file that the user asked for.
	Output string
	// Processor is the target ID that assembly states, or "".
	Processor string
	// Alone is set if no other file will be linked with this one.
	Alone bool
	// Relocatable is set for an object, whose link may find other device libraries, and for a source
	// that is linked with code from another build.
	Relocatable bool
	// HeaderCopies returns a folder on disk with the shipped headers, for the compilation database.
	HeaderCopies func() (string, error)
}

// Run plans an action, and returns the file that it writes. Compiling gives the code that the language produces.
func Run(b *pipeline.Builder, action Action, s Source) string {
	switch language.Of(s.Format).FrontEnd {
	case language.Glslc:
		return runGlslc(b, action, s)
	case language.Assembler:
		return runAssembler(b, action, s)
	}
	return runClang(b, action, s, dialectOf(b, s))
}

func dialectOf(b *pipeline.Builder, s Source) dialect {
	switch language.Of(s.Format).FrontEnd {
	case language.Freestanding:
		return freestanding(b, s)
	case language.Offload:
		return offload(b, s)
	}
	d := openCL(b, s, b.Standard, b.FrontEndArgs(s.Format))
	d.retries = append(d.retries, declareOnDemand(b)...)
	d.declareIntelSubGroups(b)
	return d
}

// read adds a step that reads a source and reports its headers, and returns what it writes.
func read(b *pipeline.Builder, step pipeline.Step, s Source) string {
	step.ReadsSource = true
	if b.Dependencies.Wanted && step.Headers != nil {
		step.Outputs = []string{step.Headers.Rule}
	}
	if s.Data != nil {
		// Through the standard input, its includes and its name in messages are those of a pipe.
		step.Stdin = b.PathOf(s.File)
	}
	return b.Run(step, s.Name, s.Path)
}

// record adds a source to the compilation database, under the compiler's own command, which clangd understands.
func record(b *pipeline.Builder, step pipeline.Step, s Source) {
	if b.Database == "" {
		return
	}
	dir, err := filepath.Abs(b.Plan.Dir)
	b.Check(err)
	words := withoutOverlay(step.CommandLine([]string{s.Path}, s.Output), s.HeaderCopies).Strings()
	entry, err := json.Marshal(struct {
		Directory string   `json:"directory"`
		File      string   `json:"file"`
		Output    string   `json:"output"`
		Arguments []string `json:"arguments"`
	}{dir, s.Path, s.Output, slices.Insert(words, 0, step.Tool.Path)})
	b.Check(err)
	b.CompileCommands = append(append(b.CompileCommands, entry...), ",\n"...)
}
