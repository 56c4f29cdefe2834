package inspect

import (
	"slices"
	"strings"

	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/msgpack"
)

// amdMetadata is what the notes of a code object say.
type amdMetadata struct {
	target  string
	kernels []Kernel
	// hasOpenCLFormats and hasHIPFormats report formats of printf, for records in a buffer.
	hasOpenCLFormats, hasHIPFormats bool
}

// read takes in one metadata note. It passes over keys that it does not know, as the format asks.
func (m *amdMetadata) read(note string) error {
	r := msgpack.NewReader(note)
	for key := range r.Keys() {
		switch key {
		case "amdhsa.target":
			m.target = r.Text()
		case "amdhsa.kernels":
			for range r.Elements() {
				m.kernels = append(m.kernels, readAMDKernel(r))
			}
		case "amdhsa.printf":
			for range r.Elements() {
				// LLVM gives the number 0 to every format of HIP's -mprintf-kind=buffered.
				if strings.HasPrefix(r.Text(), "0:") {
					m.hasHIPFormats = true
				} else {
					m.hasOpenCLFormats = true
				}
			}
		default:
			r.Skip()
		}
	}
	return r.Err
}

func readAMDKernel(r *msgpack.Reader) Kernel {
	k := Kernel{Function: Function{Arguments: []Argument{}}}
	count := func() *int { return new(int(r.Number())) }
	for key := range r.Keys() {
		switch key {
		case ".symbol":
			k.Name = strings.TrimSuffix(r.Text(), descriptorSuffix)
		case ".args":
			for range r.Elements() {
				if a, hidden := readAMDArgument(r); hidden {
					k.HiddenArguments = append(k.HiddenArguments, a)
				} else {
					k.Arguments = append(k.Arguments, a)
				}
			}
		case ".kernarg_segment_size":
			k.ArgumentBlockSize = new(r.Number())
		case ".reqd_workgroup_size":
			k.RequiredWorkGroupSize = readDimensions(r)
		case ".workgroup_size_hint":
			k.WorkGroupSizeHint = readDimensions(r)
		case ".max_flat_workgroup_size":
			k.MaxWorkGroupSize = int(r.Number())
		case ".wavefront_size":
			k.SubGroupSize = int(r.Number())
		case ".group_segment_fixed_size":
			k.LocalMemory = new(r.Number())
		case ".private_segment_fixed_size":
			k.PrivateMemory = new(r.Number())
		case ".uses_dynamic_stack":
			k.DynamicStack = r.Truth()
		case ".vgpr_count":
			k.Registers.Vector = count()
		case ".sgpr_count":
			k.Registers.Scalar = count()
		case ".agpr_count":
			k.Registers.Accumulation = count()
		case ".vgpr_spill_count":
			k.Spills.Vector = count()
		case ".sgpr_spill_count":
			k.Spills.Scalar = count()
		default:
			r.Skip()
		}
	}
	return k
}

func readDimensions(r *msgpack.Reader) (dimensions [3]int) {
	for i := range r.Elements() {
		if n := r.Number(); i < len(dimensions) {
			dimensions[i] = int(n)
		}
	}
	return dimensions
}

func readAMDArgument(r *msgpack.Reader) (a Argument, hidden bool) {
	var kind string
	for key := range r.Keys() {
		switch key {
		case ".name":
			a.Name = r.Text()
		case ".type_name":
			a.Type = r.Text()
		case ".value_kind":
			kind = r.Text()
		case ".address_space":
			a.AddressSpace = AddressSpace(r.Text())
		case ".access":
			a.Access = r.Text()
		case ".size":
			a.Size = new(r.Number())
		case ".offset":
			a.Offset = new(r.Number())
		case ".pointee_align":
			a.PointeeAlign = r.Number()
		case ".is_const":
			a.Const = r.Truth()
		case ".is_restrict":
			a.Restrict = r.Truth()
		case ".is_volatile":
			a.Volatile = r.Truth()
		default:
			r.Skip()
		}
	}
	if name, hidden := strings.CutPrefix(kind, "hidden_"); hidden {
		return Argument{Name: name, Size: a.Size, Offset: a.Offset}, true
	}
	switch Kind(kind) {
	case "by_value":
		a.Kind = Value
	case "global_buffer", "dynamic_shared_pointer":
		a.Kind = Pointer
	case Image, Sampler, Pipe, Queue:
		a.Kind = Kind(kind)
	}
	// Older releases give the space of a handle too, and AMD has one that OpenCL lacks.
	if a.Kind != Pointer || !slices.Contains([]AddressSpace{Global, Constant, Local, Private, Generic}, a.AddressSpace) {
		a.AddressSpace = ""
	}
	// The note has no alignments. That of a pointer, a handle, a number or a vector is its size.
	if _, _, isNumber := builtins.ParseTypeName(a.Type); a.Size != nil && (isNumber || a.Kind != Value && a.Kind != "") {
		a.Align = *a.Size
	}
	return a, false
}
