// Package transform is what tricc's driver does to LLVM IR and PTX between the runs of LLVM's tools. Each
// function takes the text that one tool wrote, parses it once, and returns the text for the next.
package transform

import (
	"errors"
	"fmt"
	"strings"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/pass"
	"github.com/tricc/tricc/target/internal/ptx"
	"github.com/tricc/tricc/target/internal/split"
)

type (
	// Options say what IR is transformed for.
	Options = pass.Options
	// A Binding says what processor an object has been compiled for.
	Binding = pass.Binding
	// PTXOptions say what PTX is finished for.
	PTXOptions = ptx.Options
)

// Normalize takes the unoptimised IR of one source in C, C++, CUDA or HIP, and gives it the form that OpenCL's has.
func Normalize(text string, language target.Format, o Options) (string, error) {
	if language == target.CUDA || language == target.HIP {
		return run(text, pass.NormalizeCUDA, o)
	}
	return run(text, pass.NormalizeC, o)
}

// Prepare readies unoptimised IR for another link, or with [Options].Lower for the code generator.
// It returns no text for a module that it has divided or linked, whose summary then has the result.
func Prepare(text string, o Options) (string, Summary, error) {
	phase := pass.Object
	if o.Lower {
		phase = pass.Lower
	}
	result, err := pass.Run(text, phase, o)
	if err != nil {
		return "", Summary{}, err
	}
	summary := Summary{Symbols: symbolsOf(result.Module), Needs: result.Needs, Notes: result.Notes}
	if o.LinkLLVM != 0 {
		if summary.Linked = withLibraries(result.Module, summary, o); summary.Linked != "" {
			return "", summary, nil
		}
		o.LinkLLVM = 0
		return Prepare(text, o) // the linker has taken the module apart
	}
	if o.Divide {
		for part := range split.Parts(result.Module) {
			needs := ptx.Needs{Version: result.Needs.Version, Pause: pass.Suspected(part, o)}
			summary.Parts = append(summary.Parts, Part{ir.Print(part), Summary{Symbols: symbolsOf(part), Needs: needs}})
		}
	}
	if summary.Parts != nil {
		return "", summary, nil
	}
	return ir.Print(result.Module), summary, nil
}

// Resume takes the machine IR that a paused code generator left, and returns IR that it can safely go on with.
func Resume(machineIR string, o Options) (string, error) {
	// The IR is the first document of a YAML file. Its indentation does no harm.
	document, begun := strings.CutPrefix(machineIR, "--- |\n")
	document, _, ended := strings.Cut(document, "\n...\n")
	if !begun || !ended {
		return "", errors.New("the machine IR that the compiler wrote is not whole; is the disk full?")
	}
	text, err := run(document, pass.CodeGen, o)
	if errors.Is(err, pass.ErrUnreadable) {
		// It was readable before. LLVM's foldBinOpIntoSelect does this, and may carry between the lanes.
		return "", fmt.Errorf("%w\nLLVM's code generator wrote that, as it does for arithmetic on a choice between two constant vectors "+
			"that is reinterpreted with other lanes; keep such a choice in a volatile variable", err)
	}
	return text, err
}

func run(text string, phase pass.Phase, o Options) (string, error) {
	result, err := pass.Run(text, phase, o)
	if err != nil {
		return "", err
	}
	return ir.Print(result.Module), nil
}

// FinishPTX returns PTX that NVIDIA's driver loads, and that means what its IR did, or says what no driver would take.
func FinishPTX(text string, of Summary, o PTXOptions) (string, error) {
	return ptx.Finish(text, of.Needs, o)
}

// JoinPTX makes one module of those that were generated from the parts of one, with the kernels in the given order.
func JoinPTX(parts, kernels []string) (string, error) { return ptx.Join(parts, kernels) }

// FixFileTimes gives each source that PTX names a fixed time. Ptxas would otherwise look up the
// file's own time and size, and put them in the cubin's debug information.
func FixFileTimes(text string) string { return ptx.FixFileTimes(text) }

// Triple returns the one that textual IR states, or "". It reads no further than that.
func Triple(text string) (string, error) { return ir.ParseTriple(text) }

// Demangle returns a symbol's name as the source wrote it.
func Demangle(symbol string) string { return builtins.SourceName(symbol) }
