package pass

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

// lowerPrintfForAMD prints by the protocol of the runtime that will load the code. Neither can read the other's.
func (m module) lowerPrintfForAMD() error {
	if m.Target.Triple.OS != triples.AMDHSA {
		return nil
	}
	formats, err := m.loweredFormats()
	if err != nil {
		return err
	}
	callsHost := slices.ContainsFunc(m.Functions, func(fn *ir.Function) bool {
		return strings.HasPrefix(fn.Name, "__ockl_printf_") || strings.HasPrefix(fn.Name, "__ockl_fprintf_")
	})
	// LLVM gives the number 0 to every format of HIP's -mprintf-kind=buffered.
	_, hasHIPRecords := formats[0]
	delete(formats, 0)

	if m.Runtime == target.OpenCLRuntime || m.Runtime == "" && !callsHost && m.ModuleFlag(printfKind) == nil {
		if callsHost || hasHIPRecords {
			return errors.New("CUDA or HIP code calls printf or assert, whose output only HIP's runtime reads; load it with HIP and leave out --runtime=opencl, or remove the calls")
		}
		table := newFormatTable(formats)
		err := m.lowerPrintf(table.printThroughBuffer)
		m.AddMetadata(printfFormats, table.added...)
		return err
	}
	if len(formats) > 0 {
		return errors.New("in an input of LLVM IR, printf already writes records for OpenCL's runtime, which HIP's cannot read; compile its source with tricc -c, or link with --runtime=opencl")
	}
	m.fixHostcallStrings()
	return m.lowerPrintf(builder.printThroughHostcall)
}

// loweredFormats returns the entries that LLVM's optimiser has made of calls in the inputs, by number.
func (m module) loweredFormats() (map[int]string, error) {
	formats := map[int]string{}
	for _, node := range m.Metadata(printfFormats) {
		for _, entry := range node.Strings() {
			digits, format, _ := strings.Cut(entry, ":")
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
func (m module) claimHIP() {
	if m.ModuleFlag(printfKind) == nil {
		const mustAgree = 1
		m.AddMetadata(ir.ModuleFlags, ir.NewTuple(i32(mustAgree), ir.MetaString(printfKind), ir.MetaString("hostcall")))
	}
}
