package reflection

// The sets of instructions. Each name ends in a version. Clspv's has no word for the names of variables, nor for
// a buffer that is larger than its bytes. These are in a set of tricc's, the latter as clspv's instruction with a size added.
const (
	clspvSet  = "NonSemantic.ClspvReflection."
	ownSet    = "NonSemantic.Tricc.Variables.1"
	extension = "SPV_KHR_non_semantic_info"
)

// MaxData is the most Bytes that [Data] can have, as one OpString holds two digits for each.
const MaxData = (1<<16-3)*2 - 2

// The instructions that no table below has.
const (
	opKernel        = 1
	opArgumentInfo  = 2
	opSampler       = 23
	opWorkGroupSize = 24
	opPointer       = 29
	opFormat        = 38
	opSymbol        = 1 // of ownSet: a name, an offset and a size
)

// mayPrint is the flag of a kernel.
const mayPrint = 1

// A form is an instruction that puts something in one kind of storage.
type form[T any] struct {
	op   uint32
	in   Storage
	what T
}

var argumentForms = [...]form[Kind]{
	{3, StorageBuffer, Buffer}, {4, UniformBuffer, Buffer},
	{5, StorageBuffer, Value}, {6, UniformBuffer, Value}, {7, PushConstant, Value},
	{8, SampledImage, Image}, {9, StorageImage, Image}, {34, StorageTexelBuffer, Image}, {35, UniformTexelBuffer, Image},
	{10, SamplerDescriptor, Sampler}, {11, "", Local},
	{26, PushConstant, Address}, {27, UniformBuffer, Address},
}

func channelOrder(a *Argument) *Place { return &a.ChannelOrder }
func channelType(a *Argument) *Place  { return &a.ChannelType }
func samplerMask(a *Argument) *Place  { return &a.SamplerMask }

var factForms = [...]form[func(*Argument) *Place]{
	{30, PushConstant, channelOrder}, {32, UniformBuffer, channelOrder},
	{31, PushConstant, channelType}, {33, UniformBuffer, channelType},
	{41, PushConstant, samplerMask},
}

var rangeForms = [...]form[string]{
	{15, PushConstant, "global_offset"}, {16, PushConstant, "enqueued_local_size"}, {17, PushConstant, "global_size"},
	{18, PushConstant, "region_offset"}, {19, PushConstant, "num_workgroups"}, {20, PushConstant, "region_group_offset"},
}

func constants(m *Module) **Data { return &m.Constants }
func variables(m *Module) **Data { return &m.Variables }

var dataForms = [...]form[func(*Module) **Data]{
	{21, StorageBuffer, constants}, {22, UniformBuffer, constants}, {36, PushConstant, constants},
	{28, StorageBuffer, variables}, {37, PushConstant, variables},
}

var printfForms = [...]form[struct{}]{{op: 39, in: StorageBuffer}, {op: 40, in: PushConstant}}

var specForms = [...]struct {
	op    uint32
	count int
	ids   func(*Module) *[]uint32
}{
	{12, 3, func(m *Module) *[]uint32 { return &m.WorkGroupSize }},
	{13, 3, func(m *Module) *[]uint32 { return &m.GlobalOffset }},
	{14, 1, func(m *Module) *[]uint32 { return &m.WorkDim }},
	{25, 1, func(m *Module) *[]uint32 { return &m.MaxSubGroupSize }},
}

// operands lists the fields that an instruction holds of a place. Of a buffer it may hold the range too.
func (p *Place) operands(hasRange bool) []*uint32 {
	switch {
	case p.In == PushConstant:
		return []*uint32{&p.Offset, &p.Size}
	case hasRange:
		return []*uint32{&p.Set, &p.Binding, &p.Offset, &p.Size}
	}
	return []*uint32{&p.Set, &p.Binding}
}

func (a *Argument) operands() []*uint32 {
	if a.Kind == Local {
		return []*uint32{&a.SpecID, &a.ElementSize}
	}
	return a.Place.operands(a.Kind == Value || a.Kind == Address)
}

// These are OpenCL's enumerants, each list from its first number on.
const firstAddressSpace, firstAccess = 0x119B, 0x11A0

var (
	addressSpaces = [...]string{"global", "local", "constant", "private"}
	accesses      = [...]string{"read_only", "write_only", "read_write", ""}
)

// qualifiers are in the order of their bits.
func (s *Source) qualifiers() []*bool { return []*bool{&s.Const, &s.Restrict, &s.Volatile} }

// A kernel's attributes are text, as the source has them.
const (
	workGroupAttribute = "reqd_work_group_size(%d,%d,%d)"
	subGroupAttribute  = "intel_reqd_sub_group_size("
)
