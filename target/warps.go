package target

// WarpSize is the number of lanes that CUDA and HIP have in SPIR-V.
const WarpSize = 32

// Warps is a way to give a kernel the sub-groups that it requires. With the zero value,
// a kernel has sub-groups wherever they are sure to act as warps.
type Warps string

// The ways.
const (
	OnSubGroups Warps = "sub-groups" // the module states their size
	Emulated    Warps = "emulated"   // by barriers and local memory
)

// In OpenCL's SPIR-V, these and the symbol of a variable of CUDA or HIP name kernels that copy it from a buffer, and to one.
const (
	SetterPrefix = "__tricc_set_"
	GetterPrefix = "__tricc_get_"
)
