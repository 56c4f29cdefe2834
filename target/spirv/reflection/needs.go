package reflection

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/spec"
	"github.com/tricc/tricc/triples"
)

// A Need is something that a device must have, under its name in Vulkan's header.
type Need struct {
	Kind NeedKind `json:"kind"`
	Name string   `json:"name"`
	// Since is the release of Vulkan that took it in, if any did. Until then it comes with Extension.
	Since     triples.Version `json:"since,omitzero"`
	Extension string          `json:"extension,omitempty"`
}

// NeedKind says where a host looks for a [Need].
type NeedKind string

// The kinds. A host enables a feature, and only checks the next two.
const (
	Feature           NeedKind = "feature"
	Property          NeedKind = "property"
	SubGroupOperation NeedKind = "sub_group_operation" // a bit of subgroupSupportedOperations
	Extension         NeedKind = "extension"
)

// A row is a [Need], with the minor number of its release, and its extension without "VK_".
type row struct {
	kind      NeedKind
	name      string
	since     int
	extension string
}

// never is the release of what only an extension gives.
const never = -1

func (r row) need() Need {
	n := Need{Kind: r.kind, Name: r.name}
	if r.since != never {
		n.Since = triples.Version{Major: 1, Minor: r.since}
	}
	if r.extension != "" {
		n.Extension = "VK_" + r.extension
	}
	return n
}

func subGroups(bit string) row {
	return row{SubGroupOperation, "VK_SUBGROUP_FEATURE_" + bit + "_BIT", 1, ""}
}

// ofCapability returns what a capability needs. It leaves out those that every device has, those that only
// graphics uses, and those for which it matters how they are used.
func ofCapability(c spec.Capability) row {
	switch c.String() {
	case "Int16", "Int64", "Float64", "StorageImageMultisample", "StorageImageReadWithoutFormat", "StorageImageWriteWithoutFormat", "ImageGatherExtended",
		"UniformBufferArrayDynamicIndexing", "SampledImageArrayDynamicIndexing", "StorageBufferArrayDynamicIndexing", "StorageImageArrayDynamicIndexing":
		return row{Feature, "shader" + c.String(), 0, ""}
	case "Int8", "Float16":
		return row{Feature, "shader" + c.String(), 2, "KHR_shader_float16_int8"}
	case "StorageBuffer16BitAccess", "UniformAndStorageBuffer16BitAccess", "StoragePushConstant16":
		return row{Feature, lowerFirst(c), 1, "KHR_16bit_storage"}
	case "StorageBuffer8BitAccess", "UniformAndStorageBuffer8BitAccess", "StoragePushConstant8":
		return row{Feature, lowerFirst(c), 2, "KHR_8bit_storage"}
	case "VariablePointers", "VariablePointersStorageBuffer":
		return row{Feature, lowerFirst(c), 1, "KHR_variable_pointers"}
	case "VulkanMemoryModel", "VulkanMemoryModelDeviceScope":
		return row{Feature, lowerFirst(c), 2, "KHR_vulkan_memory_model"}
	case "RuntimeDescriptorArray":
		return row{Feature, lowerFirst(c), 2, "EXT_descriptor_indexing"}
	case "UniformBufferArrayNonUniformIndexing", "SampledImageArrayNonUniformIndexing", "StorageBufferArrayNonUniformIndexing", "StorageImageArrayNonUniformIndexing",
		"UniformTexelBufferArrayNonUniformIndexing", "StorageTexelBufferArrayNonUniformIndexing", "UniformTexelBufferArrayDynamicIndexing", "StorageTexelBufferArrayDynamicIndexing":
		return row{Feature, "shader" + c.String(), 2, "EXT_descriptor_indexing"}
	case "WorkgroupMemoryExplicitLayoutKHR", "WorkgroupMemoryExplicitLayout8BitAccessKHR", "WorkgroupMemoryExplicitLayout16BitAccessKHR":
		return row{Feature, lowerFirst(c), never, "KHR_workgroup_memory_explicit_layout"}
	case "CooperativeMatrixKHR":
		return row{Feature, lowerFirst(c), never, "KHR_cooperative_matrix"}
	case "PhysicalStorageBufferAddresses":
		return row{Feature, "bufferDeviceAddress", 2, "KHR_buffer_device_address"}
	case "ImageCubeArray", "SampledCubeArray":
		return row{Feature, "imageCubeArray", 0, ""}
	case "DotProduct", "DotProductInputAll", "DotProductInput4x8Bit", "DotProductInput4x8BitPacked":
		return row{Feature, "shaderIntegerDotProduct", 3, "KHR_shader_integer_dot_product"}
	case "GroupNonUniformRotateKHR":
		return row{Feature, "shaderSubgroupRotate", 4, "KHR_shader_subgroup_rotate"}
	case "ExpectAssumeKHR":
		return row{Feature, "shaderExpectAssume", 4, "KHR_shader_expect_assume"}
	case "FloatControls2":
		return row{Feature, "shaderFloatControls2", 4, "KHR_shader_float_controls2"}
	case "BFloat16TypeKHR":
		return row{Feature, "shaderBFloat16Type", never, "KHR_shader_bfloat16"}
	case "UntypedPointersKHR":
		return row{Feature, "shaderUntypedPointers", never, "KHR_shader_untyped_pointers"}
	case "Int64ImageEXT":
		return row{Feature, "shaderImageInt64Atomics", never, "EXT_shader_image_atomic_int64"}
	case "SubgroupBallotKHR":
		return row{Extension, "VK_EXT_shader_subgroup_ballot", never, "EXT_shader_subgroup_ballot"}
	case "SubgroupVoteKHR":
		return row{Extension, "VK_EXT_shader_subgroup_vote", never, "EXT_shader_subgroup_vote"}
	case "GroupNonUniform":
		return subGroups("BASIC")
	case "GroupNonUniformShuffleRelative":
		return subGroups("SHUFFLE_RELATIVE")
	case "GroupNonUniformVote", "GroupNonUniformArithmetic", "GroupNonUniformBallot", "GroupNonUniformShuffle", "GroupNonUniformClustered", "GroupNonUniformQuad":
		return subGroups(strings.ToUpper(strings.TrimPrefix(c.String(), "GroupNonUniform")))
	}
	return row{}
}

func lowerFirst(c spec.Capability) string {
	name := strings.TrimSuffix(c.String(), "KHR")
	return strings.ToLower(name[:1]) + name[1:]
}

// extensionRows has what the extensions need that no capability goes with.
var extensionRows = [...]struct {
	name string
	row  row
}{
	{"SPV_KHR_storage_buffer_storage_class", row{Extension, "VK_KHR_storage_buffer_storage_class", 1, "KHR_storage_buffer_storage_class"}},
	{extension, row{Extension, "VK_KHR_shader_non_semantic_info", 3, "KHR_shader_non_semantic_info"}},
	{"SPV_KHR_maximal_reconvergence", row{Feature, "shaderMaximalReconvergence", never, "KHR_shader_maximal_reconvergence"}},
	{"SPV_KHR_subgroup_uniform_control_flow", row{Feature, "shaderSubgroupUniformControlFlow", never, "KHR_shader_subgroup_uniform_control_flow"}},
}

// Nothing declares these; they follow from how an instruction is used.
const (
	localSizeID = iota
	zeroedLocal
	subGroupClock
	deviceClock
	extendedTypes
	dynamicBroadcast
	sizeControl
)

var useRows = [...]row{
	localSizeID:      {Feature, "maintenance4", 3, "KHR_maintenance4"},
	zeroedLocal:      {Feature, "shaderZeroInitializeWorkgroupMemory", 3, "KHR_zero_initialize_workgroup_memory"},
	subGroupClock:    {Feature, "shaderSubgroupClock", never, "KHR_shader_clock"},
	deviceClock:      {Feature, "shaderDeviceClock", never, "KHR_shader_clock"},
	extendedTypes:    {Feature, "shaderSubgroupExtendedTypes", 2, "KHR_shader_subgroup_extended_types"},
	dynamicBroadcast: {Feature, "subgroupBroadcastDynamicId", 2, ""},
	sizeControl:      {Feature, "subgroupSizeControl", 3, "EXT_subgroup_size_control"},
}

// ofMode takes the mode's last operand, which for a mode of floats is their width.
func ofMode(mode spec.ExecutionMode, width int) row {
	switch mode {
	case spec.ExecutionModeLocalSizeId:
		return useRows[localSizeID]
	case spec.ExecutionModeDenormPreserve, spec.ExecutionModeDenormFlushToZero, spec.ExecutionModeSignedZeroInfNanPreserve,
		spec.ExecutionModeRoundingModeRTE, spec.ExecutionModeRoundingModeRTZ:
		return row{Property, "shader" + mode.String() + "Float" + strconv.Itoa(width), 2, "KHR_shader_float_controls"}
	}
	return row{}
}

func ofFma(width int) row {
	return row{Feature, "shaderFmaFloat" + strconv.Itoa(width), never, "KHR_shader_fma"}
}

func ofAtomic(op spec.Op, class spec.StorageClass, scalar spec.Op, width int) row {
	where := "shaderBuffer"
	switch class {
	case spec.StorageClassWorkgroup:
		where = "shaderShared"
	case spec.StorageClassImage:
		where = "shaderImage"
	}
	float := row{Feature, where + "Float" + strconv.Itoa(width), never, "EXT_shader_atomic_float"}
	switch {
	case scalar != spec.OpTypeFloat:
		if width == 64 && where != "shaderImage" {
			return row{Feature, where + "Int64Atomics", 2, "KHR_shader_atomic_int64"}
		}
		return row{}
	case op == spec.OpAtomicFAddEXT:
		float.name += "AtomicAdd"
	case op == spec.OpAtomicFMinEXT, op == spec.OpAtomicFMaxEXT:
		float.name += "AtomicMinMax"
	default:
		float.name += "Atomics"
	}
	if width == 16 || strings.HasSuffix(float.name, "MinMax") {
		float.extension += "2"
	}
	return float
}

// NeedNames lists the names and the extensions of all that [NeedsOf] can return.
func NeedNames() (names []string) {
	rows := slices.Clone(useRows[:])
	for _, e := range extensionRows {
		rows = append(rows, e.row)
	}
	for _, c := range spec.KindCapability.Values() {
		rows = append(rows, ofCapability(spec.Capability(c)))
	}
	for _, width := range [...]int{16, 32, 64} {
		rows = append(rows, ofFma(width))
		for _, mode := range spec.KindExecutionMode.Values() {
			rows = append(rows, ofMode(spec.ExecutionMode(mode), width))
		}
		for _, class := range [...]spec.StorageClass{spec.StorageClassStorageBuffer, spec.StorageClassWorkgroup, spec.StorageClassImage} {
			for _, op := range [...]spec.Op{spec.OpAtomicExchange, spec.OpAtomicFAddEXT, spec.OpAtomicFMinEXT} {
				rows = append(rows, ofAtomic(op, class, spec.OpTypeFloat, width), ofAtomic(op, class, spec.OpTypeInt, width))
			}
		}
	}
	for _, r := range rows {
		names = append(names, r.name, r.need().Extension)
	}
	return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(names))), func(name string) bool { return name == "" })
}

// ofInstruction returns the needs that the capabilities do not tell apart.
func ofInstruction(x *spirv.Index, in *spirv.Inst) row {
	switch {
	case in.Op == spec.OpCapability:
		return ofCapability(spec.Capability(in.Operands[0]))
	case in.Op == spec.OpExtension:
		for _, e := range extensionRows {
			if e.name == in.Text(0) {
				return e.row
			}
		}
	case in.Op == spec.OpExecutionMode, in.Op == spec.OpExecutionModeId:
		return ofMode(spec.ExecutionMode(in.Operands[1]), int(in.Operands[len(in.Operands)-1]))
	case in.Op == spec.OpVariable && spec.StorageClass(in.Operands[0]) == spec.StorageClassWorkgroup && len(in.Operands) > 1:
		return useRows[zeroedLocal]
	case in.Op == spec.OpReadClockKHR:
		if scope, _ := x.IntValue(in.ID(0)); spec.Scope(scope) == spec.ScopeSubgroup {
			return useRows[subGroupClock]
		}
		return useRows[deviceClock]
	case in.Op.String() == "OpFmaKHR":
		scalar, _ := x.Scalar(in.Type)
		return ofFma(x.Width(scalar.Result))
	case in.Op.Class() == spec.ClassAtomic:
		if pointer := x.TypeOf(in.ID(0)); pointer.Op == spec.OpTypePointer {
			return ofAtomic(in.Op, spec.StorageClass(pointer.Operands[0]), x.Def(pointer.ID(1)).Op, x.Width(pointer.ID(1)))
		}
	case in.Op.Class() == spec.ClassNonUniform:
		typ := in.Type
		if in.Op == spec.OpGroupNonUniformAllEqual {
			typ = x.Def(in.ID(1)).Type
		}
		scalar, _ := x.Scalar(typ)
		if width := x.Width(scalar.Result); width != 0 && width != 32 && (width != 64 || scalar.Op == spec.OpTypeInt) {
			return useRows[extendedTypes]
		}
	}
	return row{}
}

// NeedsOf lists what a device must have to run a module of kernels or compute shaders, by kind and name.
// The module should pass [spirv.Module.Check]. After [Strip] it may need one extension less.
func NeedsOf(m *spirv.Module) (needs []Need) {
	x, rows := m.Index(), map[row]bool{}
	for in := range m.All() {
		if r := ofInstruction(x, in); r.kind != "" {
			rows[r] = true
		}
		if in.Op == spec.OpGroupNonUniformBroadcast && x.Def(in.ID(2)).Op.Class() != spec.ClassConstantCreation {
			rows[useRows[dynamicBroadcast]] = true
		}
	}
	if r, _ := Read(m); r != nil && slices.ContainsFunc(r.Kernels, func(k Kernel) bool { return k.SubGroupSize != 0 }) {
		rows[useRows[sizeControl]] = true
	}
	for r := range rows {
		needs = append(needs, r.need())
	}
	order := []NeedKind{Feature, Property, SubGroupOperation, Extension}
	slices.SortFunc(needs, func(a, b Need) int {
		return cmp.Or(cmp.Compare(slices.Index(order, a.Kind), slices.Index(order, b.Kind)), cmp.Compare(a.Name, b.Name))
	})
	return needs
}
