package target

import (
	"path/filepath"
	"slices"
	"strings"
)

// Format is a kind of file that a build reads or writes. Its value is the name used in messages.
type Format string

// The formats, in the order in which a build meets them.
const (
	OpenCLC         Format = "OpenCL C"
	OpenCLCPP       Format = "C++ for OpenCL"
	C               Format = "C"
	CPP             Format = "C++"
	CUDA            Format = "CUDA"
	HIP             Format = "HIP"
	GLSL            Format = "GLSL"
	HLSL            Format = "HLSL"
	AssemblyWithCPP Format = "assembly for the preprocessor"
	IR              Format = "LLVM IR"
	Bitcode         Format = "LLVM bitcode"
	MachineIR       Format = "LLVM machine IR"
	Archive         Format = "archive"
	Assembly        Format = "assembly"
	Object          Format = "object"
	Listing         Format = "disassembly"
	SPIRVFile       Format = "SPIR-V"
	CodeObject      Format = "AMD code object"
	PTX             Format = "PTX"
	Cubin           Format = "cubin"
)

// The first row of a format gives its usual extension.
var extensions = [...]struct {
	format    Format
	extension string
}{
	{OpenCLC, ".cl"},
	{OpenCLCPP, ".clcpp"},
	{C, ".c"},
	{CPP, ".cpp"},
	{CPP, ".cc"},
	{CPP, ".cxx"},
	{CUDA, ".cu"},
	{HIP, ".hip"},
	{GLSL, ".comp"},
	{GLSL, ".glsl"},
	{HLSL, ".hlsl"},
	{IR, ".ll"},
	{Bitcode, ".bc"},
	{MachineIR, ".mir"},
	{Archive, ".a"},
	{Assembly, ".s"},
	{AssemblyWithCPP, ".S"},
	{Object, ".o"},
	{Listing, ".disassembly"},
	{SPIRVFile, ".spv"},
	{CodeObject, ".hsaco"},
	{CodeObject, ".co"},
	{PTX, ".ptx"},
	{Cubin, ".cubin"},
}

// Extension returns the format's usual file name extension, with its dot.
func (f Format) Extension() string {
	for _, row := range extensions {
		if row.format == f {
			return row.extension
		}
	}
	return ""
}

// IsSource reports whether the format is a language that kernels are written in.
func (f Format) IsSource() bool {
	return slices.Contains([]Format{OpenCLC, OpenCLCPP, C, CPP, CUDA, HIP, GLSL, HLSL, Assembly, AssemblyWithCPP}, f)
}

// FormatOf returns the format that a file's name promises, or "" if it promises none.
func FormatOf(path string) Format {
	extension := filepath.Ext(path)
	if extension == AssemblyWithCPP.Extension() { // no other goes by its case
		return AssemblyWithCPP
	}
	for _, row := range extensions {
		if strings.EqualFold(row.extension, extension) {
			return row.format
		}
	}
	return ""
}

// Artifacts lists the formats in which a runtime loads the family's code, the usual one first.
func (f Family) Artifacts() []Format {
	switch f {
	case SPIRV, Vulkan:
		return []Format{SPIRVFile}
	case SPIR:
		return []Format{Bitcode}
	case AMDGPU:
		return []Format{CodeObject}
	case NVPTX:
		return []Format{PTX, Cubin}
	}
	return nil
}
