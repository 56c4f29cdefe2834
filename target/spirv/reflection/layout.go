package reflection

// A Layout departs from the usual places of arguments. Its fields are clspv's options.
type Layout struct {
	// Values is [PushConstant] or [UniformBuffer]. Otherwise values and addresses are push
	// constants if pointers have 64 bits, and values lie in a storage buffer if they have 32.
	Values Storage `json:"values,omitempty"`
	// Apart gives each value a buffer of its own.
	Apart bool `json:"apart,omitempty"`
	// DistinctSets gives each kernel a descriptor set of its own.
	DistinctSets bool `json:"distinct_sets,omitempty"`
	// MaxPushConstants and PrintfBuffer are sizes, or 0 for the defaults.
	MaxPushConstants uint32 `json:"max_push_constants,omitempty"`
	PrintfBuffer     uint32 `json:"printf_buffer,omitempty"`
}

// The defaults of a [Layout]: what every device has, and the least that OpenCL allows.
const (
	DefaultMaxPushConstants = 128
	DefaultPrintfBuffer     = 1 << 20
)
