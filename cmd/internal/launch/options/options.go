// Package options is the command line of `tricc run`. Both tricc, for its help, and tricc-run link it.
package options

import (
	"time"

	"github.com/spf13/pflag"
)

// Options are those of `tricc run` that are not a build's.
type Options struct {
	Kernel                string
	Global, Local, Offset Sizes
	DynamicLocal          int
	Args                  []string

	Device  string
	List    bool
	Timeout time.Duration
	// Repeats is negative if the kernel's own time is to decide.
	Repeats int

	Saves, Expectations []string
	Tolerance           string
	JSON, Full, Quiet   bool
}

// Choices is the annotation of an option that lists values for a shell to complete.
const Choices = "choices"

const specs = `
u32=6, f32x2=1,2         a value of i8 to i64, u8 to u64, f16, f32 or f64; a vector
{u8,f32[2]}=1,2,3        a struct
f32[64], f32[8,8]=1      a buffer of zeros, or of ones
i32[]=1,2,3, i32[]=0..9  a buffer with these values
f32[64]=random(-1..1):7  one with random values; the bounds and the seed are optional
u8[]=@in.bin, @in.npy    one with a file's bytes, or with NumPy's array
local[256], null         that many bytes of local memory; a null pointer
image2d[8,8]:rgba:f32    an image, with values as for a buffer
sampler=linear,clamp     a sampler`

// Declare adds the options to a set, and returns where it will put their values.
func Declare(set *pflag.FlagSet) *Options {
	o := new(Options)
	set.SortFlags = false
	set.StringVar(&o.Kernel, "kernel", "", "the `NAME` of the kernel, if there are several")
	set.Var(&o.Global, "global", "the number of work-items")
	set.Var(&o.Local, "local", "that of a work-group (default: the required size, or else one that divides --global)")
	set.Var(&o.Offset, "offset", "the first global id")
	set.Var((*count)(&o.DynamicLocal), "shared", "the `BYTES` of CUDA's or HIP's extern __shared__ array")
	set.StringArrayVar(&o.Args, "arg", nil, "the `SPEC` of the next argument, such as one of these:"+specs)
	set.StringArrayVar(&o.Saves, "save", nil, "for `INDEX=FILE`, write that argument after the launch, as raw bytes, .npy, .txt or .csv")
	set.StringArrayVar(&o.Expectations, "expect", nil, "for `INDEX=VALUES`, fail unless it then holds these, or those of @FILE")
	set.StringVar(&o.Tolerance, "tolerance", "", "the `LIMITS` within which floats are alike: exact, or any of abs=X,rel=X,ulps=N")
	set.BoolVar(&o.JSON, "json", false, "print JSON")
	set.BoolVar(&o.Full, "full", false, "print every element of every buffer")
	set.BoolVar(&o.Quiet, "quiet", false, "print no buffer")
	set.StringVar(&o.Device, "device", "", "the `ID` of a device, or a runtime: opencl, cuda, hip, vulkan or simulator")
	set.Lookup("device").Annotations = map[string][]string{Choices: {"opencl", "cuda", "hip", "vulkan", "simulator", "simulator:amd", "simulator:ptx"}}
	set.BoolVar(&o.List, "list", false, "show the devices of this machine")
	set.Var((*count)(&o.Repeats), "repeat", "time `N` more launches on a real device (default: 10, or fewer of a slow kernel)")
	o.Repeats, o.Timeout = -1, 30*time.Second
	set.Var((*seconds)(&o.Timeout), "timeout", "stop a kernel after this long; 0 for never")
	return o
}
