package passes

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/tricc/tricc/driver/internal/args"
	"github.com/tricc/tricc/driver/internal/xslices"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/bitcode"
	"github.com/tricc/tricc/target/codeobject"
	"github.com/tricc/tricc/target/inspect"
	"github.com/tricc/tricc/target/transform"
)

// Select decides which of its inputs a link takes, and refuses a symbol that two of them define.
// The order of libraries matters only where several offer the same symbol.
//
// Output N is a response file that lists the chosen inputs whose List is N.
type Select struct {
	Inputs []LinkInput `json:"inputs"`
}

// A LinkInput describes one input of [Select].
type LinkInput struct {
	Name   string        `json:"name"`
	Format target.Format `json:"format"`
	Need   Need          `json:"need,omitempty"`
	List   int           `json:"list,omitempty"`
	// Summary is the index among the job's inputs of this one's summary from [Prepare], or 0.
	Summary int `json:"summary,omitempty"`
}

// Need says when an input is linked.
type Need string

// The needs.
const (
	Always Need = ""
	// OnDemand takes an input that defines what another one lacks.
	OnDemand Need = "on demand"
	// ForKernels also takes one that has a kernel, since nothing on a GPU refers to those.
	ForKernels Need = "for kernels"
)

func (s *Select) run(job files) error {
	symbols := make([][]bitcode.Symbol, len(s.Inputs))
	for i, input := range s.Inputs {
		var err error
		symbols[i], err = symbolsOf(input.Format, job.inputs[cmp.Or(input.Summary, i)])
		if err != nil {
			return named(input.Name, err)
		}
		symbols[i] = slices.DeleteFunc(symbols[i], func(s bitcode.Symbol) bool { return s.Local })
	}
	chosen := s.choose(symbols)
	if err := s.checkDuplicates(chosen, symbols); err != nil {
		return err
	}
	lists := map[int][]byte{}
	for _, i := range chosen {
		lists[s.Inputs[i].List] = append(lists[s.Inputs[i].List], args.Line(job.inputs[i])...)
	}
	for list, path := range job.outputs {
		if err := os.WriteFile(path, lists[list], 0o666); err != nil {
			return err
		}
	}
	return nil
}

// readList returns a test for the paths in some of the lists that [Select] writes.
func readList(paths ...string) (has func(path string) bool, err error) {
	listed := map[string]bool{}
	for _, path := range paths {
		list, err := readText(path)
		if err != nil {
			return nil, err
		}
		words, err := args.Split(list)
		if err != nil {
			return nil, err
		}
		for _, word := range words {
			listed[word] = true
		}
	}
	return func(path string) bool { return listed[path] }, nil
}

func symbolsOf(format target.Format, path string) (symbols []bitcode.Symbol, err error) {
	if format != target.Bitcode && format != target.SPIRVFile && format != target.Object {
		summary, err := readSummary(path)
		for _, s := range summary.Symbols {
			symbols = append(symbols, bitcode.Symbol{Name: string(s.Name), Defined: s.Defined, Weak: s.Weak, Kernel: s.Kernel})
		}
		return symbols, err
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if format == target.SPIRVFile {
		return spirvSymbols(data)
	}
	if format == target.Object {
		object, err := codeobject.Read("", data)
		if err != nil {
			return nil, err
		}
		return object.Symbols(), nil
	}
	module, err := bitcode.Read(data)
	if err != nil {
		return nil, err
	}
	return module.Symbols, nil
}

func spirvSymbols(data []byte) ([]bitcode.Symbol, error) {
	program, err := inspect.Read(data)
	if err != nil {
		return nil, err
	}
	symbols := xslices.Map(program.Kernels, func(k inspect.Kernel) bitcode.Symbol {
		return bitcode.Symbol{Name: k.Name, Defined: true, Kernel: true}
	})
	for _, export := range program.Exports {
		symbols = append(symbols, bitcode.Symbol{Name: export.Name, Defined: true, Weak: export.Weak})
	}
	for _, name := range program.Undefined {
		symbols = append(symbols, bitcode.Symbol{Name: name})
	}
	return symbols, nil
}

// choose returns the indexes of the inputs to link, in their order.
func (s *Select) choose(symbols [][]bitcode.Symbol) []int {
	var chosen []int
	defined, offeredBy := map[string]bool{}, map[string]int{}
	take := func(i int) {
		chosen = append(chosen, i)
		for _, symbol := range symbols[i] {
			defined[symbol.Name] = defined[symbol.Name] || symbol.Defined
		}
	}
	for i, input := range s.Inputs {
		if input.Need == Always || input.Need == ForKernels && slices.ContainsFunc(symbols[i], func(s bitcode.Symbol) bool { return s.Kernel && s.Defined }) {
			take(i)
			continue
		}
		for _, symbol := range symbols[i] {
			if _, offered := offeredBy[symbol.Name]; symbol.Defined && !offered {
				offeredBy[symbol.Name] = i
			}
		}
	}
	for next := 0; next < len(chosen); next++ {
		for _, symbol := range symbols[chosen[next]] {
			if i, offered := offeredBy[symbol.Name]; offered && !defined[symbol.Name] && !symbol.Weak {
				take(i)
			}
		}
	}
	slices.Sort(chosen)
	return chosen
}

func (s *Select) checkDuplicates(chosen []int, symbols [][]bitcode.Symbol) error {
	var duplicates []error
	definer, reported := map[string]int{}, map[string]bool{}
	for _, i := range chosen {
		for _, symbol := range symbols[i] {
			if !symbol.Defined || symbol.Weak {
				continue
			}
			first, twice := definer[symbol.Name]
			if !twice {
				definer[symbol.Name] = i
			} else if name := transform.Demangle(symbol.Name); !reported[name] {
				reported[name] = true
				cure := "make each static"
				if symbol.Kernel { // which a host finds by its name, even if it is static
					cure = "rename one"
				}
				duplicates = append(duplicates, namedError{fmt.Errorf("%s is defined in both %s and %s; keep one, or %s", name, s.Inputs[first].Name, s.Inputs[i].Name, cure)})
			}
		}
	}
	return errors.Join(duplicates...)
}
