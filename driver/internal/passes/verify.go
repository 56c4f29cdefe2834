package passes

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/tricc/tricc/driver/internal/xslices"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/archive"
	"github.com/tricc/tricc/target/inspect"
	"github.com/tricc/tricc/target/transform"
	"github.com/tricc/tricc/triples"
)

// Verify refuses an artifact that a runtime could not use. Its second input, if any, is the summary
// of the IR that the artifact was made from.
type Verify struct {
	Format target.Format `json:"format"`
	// Partial allows an object to lack kernels and to need other objects.
	Partial bool `json:"partial,omitempty"`
	// MayLackKernel allows the first alone.
	MayLackKernel bool `json:"may_lack_kernel,omitempty"`
	// KernelHint says why there may be none.
	KernelHint string `json:"kernel_hint,omitempty"`
	// Program is set if the artifact is named as a program for the host would be.
	Program bool `json:"program,omitempty"`
	// NewestSPIRV is the version that the triple asks for, if it does.
	NewestSPIRV triples.Version `json:"newest_spirv,omitzero"`
	// Hint says what to do about an undefined symbol.
	Hint string `json:"hint,omitempty"`
}

func (v *Verify) run(job files) error {
	data, err := os.ReadFile(job.inputs[0])
	if err != nil {
		return err
	}
	program, err := readProgram(job.inputs[0], data)
	if err != nil && v.Format == target.SPIRVFile {
		// The format records no length, so a fault of the producer's looks just like a cut.
		return fmt.Errorf("the SPIR-V that the tools wrote is not valid: %w; unless the disk is full, try another --spirv-route", err)
	}
	if err != nil {
		return fmt.Errorf("the %s that the tools wrote is not whole: %w; is the disk full?", v.Format, err)
	}
	if isAMDObject := v.Format == target.Object && program.Format == target.CodeObject; program.Format != v.Format && !isAMDObject {
		return fmt.Errorf("the tools wrote %s instead of %s; -v -save-temps shows each step", program.Format, v.Format)
	}
	if v.Program && slices.ContainsFunc(program.Kernels, func(k inspect.Kernel) bool { return k.Name == target.MainKernel }) {
		job.note(fmt.Sprintf("%s is %s for a GPU, and no program for this machine; its kernel %s calls main", job.subject, v.Format, target.MainKernel))
	}
	if err := v.checkSPIRV(program); err != nil || v.Partial {
		return err
	}
	var source transform.Summary
	if len(job.inputs) > 1 {
		source, err = readSummary(job.inputs[1])
		if err != nil {
			return err
		}
	}
	switch {
	case len(program.Kernels) > 0:
	case !v.MayLackKernel && v.KernelHint != "":
		return withHint([]error{noKernel(job.subject)}, v.KernelHint)
	case !v.MayLackKernel:
		return noKernel(job.subject)
	case v.KernelHint != "" && v.Format != target.Object:
		job.note(job.subject + " has no kernel; " + v.KernelHint)
	}
	written := map[string]bool{}
	for _, kernel := range program.Kernels {
		written[kernel.Name] = true
	}
	neededBy := map[string]string{}
	for _, symbol := range source.Symbols {
		neededBy[string(symbol.Name)] = string(symbol.NeededBy)
		if symbol.Kernel && !written[string(symbol.Name)] {
			return fmt.Errorf("kernel %s is missing from the %s that the tools wrote; -v -save-temps shows each step", symbol.Name, v.Format)
		}
	}
	undefined := xslices.Map(program.Undefined, func(symbol string) error { return undefinedSymbol(symbol, neededBy[symbol]) })
	if slices.ContainsFunc(program.Undefined, isFromSDK) {
		return withHint(undefined, v.Hint+"\n  "+sdkHint)
	}
	return withHint(undefined, v.Hint)
}

// readProgram takes an archive for the objects of one module's parts, none of which needs another.
func readProgram(path string, data []byte) (*inspect.Program, error) {
	if !archive.Is(data) {
		return inspect.Read(data)
	}
	members, err := archive.Read(path, data)
	whole := &inspect.Program{}
	for _, member := range members {
		part, err := inspect.Read(member.Data)
		if err != nil {
			return nil, err
		}
		whole.Format, whole.Kernels = part.Format, append(whole.Kernels, part.Kernels...)
		whole.Undefined = append(whole.Undefined, part.Undefined...)
	}
	whole.Undefined = slices.Compact(slices.Sorted(slices.Values(whole.Undefined)))
	return whole, err
}

// kernelsOf returns their names in the order of the source.
func kernelsOf(source transform.Summary) (names []string) {
	for _, symbol := range source.Symbols {
		if symbol.Kernel {
			names = append(names, string(symbol.Name))
		}
	}
	return names
}

const sdkHint = "an SDK's headers call its device libraries, which may lack this processor; --device-headers=prelude compiles a source without either"

// isFromSDK reports a function of ROCm's device libraries or of libdevice.
func isFromSDK(symbol string) bool {
	return slices.ContainsFunc([]string{"__ockl_", "__ocml_", "__nv_"}, func(prefix string) bool { return strings.HasPrefix(symbol, prefix) })
}

// DefineIt is the hint for an undefined symbol of the user's own.
const DefineIt = "add the file or -l library that defines it"

func noKernel(subject string) error {
	return namedError{fmt.Errorf("%s would have no kernel; link it with a file that defines one, or make an object with -c", subject)}
}

func undefinedSymbol(symbol, kernel string) error {
	if kernel == "" {
		return fmt.Errorf("undefined symbol %s, needed by a built-in function", transform.Demangle(symbol))
	}
	return fmt.Errorf("undefined symbol %s, needed by kernel %s", transform.Demangle(symbol), transform.Demangle(kernel))
}

// withHint says the hint once, after the last of some errors.
func withHint(errs []error, hint string) error {
	if last := len(errs) - 1; last >= 0 {
		errs[last] = fmt.Errorf("%w\n  %s", errs[last], hint)
	}
	return errors.Join(errs...)
}

// checkSPIRV finds what old validators let through.
func (v *Verify) checkSPIRV(program *inspect.Program) error {
	for _, width := range program.IntegerBits {
		if !slices.Contains([]int{8, 16, 32, 64}, width) {
			return fmt.Errorf("the optimiser made a %d-bit integer, which SPIR-V lacks; try a lower -O, or another --spirv-route", width)
		}
	}
	if has := program.Version; v.NewestSPIRV != (triples.Version{}) && has.Compare(v.NewestSPIRV) > 0 {
		return fmt.Errorf("the module needs SPIR-V %s, but the triple asks for %s; leave the version out of the triple", has, v.NewestSPIRV)
	}
	return nil
}
