package prepare

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/triples"
)

// The metadata that bears on printing.
const (
	printfFormats = "llvm.printf.fmts"
	// printfKind is the module flag that clang 17 and later give to HIP, and to nothing else.
	printfKind = "amdgpu_printf_kind"
)

// lowerPrintfForAMD prints in the way of the runtime that will load the code. Neither can read the other's.
func (u unit) lowerPrintfForAMD() error {
	if u.Target.Triple.OS != triples.AMDHSA {
		return nil
	}
	formats, err := u.loweredFormats()
	if err != nil {
		return err
	}
	callsHost := slices.ContainsFunc(u.Functions, func(fn *ir.Function) bool {
		return strings.HasPrefix(fn.Name, "__ockl_printf_") || strings.HasPrefix(fn.Name, "__ockl_fprintf_")
	})
	// LLVM gives the number 0 to every format of HIP's -mprintf-kind=buffered.
	_, hasHIPRecords := formats[0]
	delete(formats, 0)

	if u.Runtime == target.OpenCLRuntime || u.Runtime == "" && !callsHost && u.moduleFlag(printfKind) == nil {
		if callsHost || hasHIPRecords {
			return errors.New("CUDA or HIP code calls printf or assert, whose output only HIP's runtime reads; load it with HIP and leave out --runtime=opencl, or remove the calls")
		}
		table := newFormatTable(formats)
		err := u.lowerPrintf(table.printThroughBuffer)
		u.addMetadata(printfFormats, table.added...)
		return err
	}
	if len(formats) > 0 {
		return errors.New("in an input of LLVM IR, printf already writes records for OpenCL's runtime, which HIP's cannot read; compile its source with tricc -c, or link with --runtime=opencl")
	}
	u.mendHostcallStrings()
	return u.lowerPrintf(builder.printThroughHostcall)
}

// loweredFormats returns the entries that LLVM's optimiser has made of calls in the inputs, by number.
func (u unit) loweredFormats() (map[int]string, error) {
	formats := map[int]string{}
	for _, node := range u.Metadata(printfFormats) {
		for _, elem := range node.Elems {
			entry, _ := elem.(ir.MetaString)
			digits, format, _ := strings.Cut(string(entry), ":")
			id, _ := strconv.Atoi(digits)
			if _, taken := formats[id]; taken && id != 0 {
				return nil, fmt.Errorf("two inputs of LLVM IR each have a format of printf with the number %d; compile their sources with tricc -c", id)
			}
			formats[id] = format
		}
	}
	return formats, nil
}

// claimHIP marks the IR of every release of clang as HIP's, for a later link to see.
func (u unit) claimHIP() error {
	if u.Target.Family == target.AMDGPU && u.moduleFlag(printfKind) == nil {
		const mustAgree = 1
		u.addMetadata(moduleFlags, ir.NewTuple(i32(mustAgree), ir.MetaString(printfKind), ir.MetaString("hostcall")))
	}
	return nil
}
