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

// Declare adds the options to a set, and returns where it will put their values.
func Declare(set *pflag.FlagSet) *Options {
	o := new(Options)
	set.SortFlags = false
	set.StringVar(&o.Kernel, "kernel", "", "the `NAME` of the kernel, if there are several")
	set.Var(&o.Global, "global", "the number of work-items")
	set.Var(&o.Local, "local", "that of a work-group (default: the required size, or else one that divides --global)")
	set.Var(&o.Offset, "offset", "the first global id")
	set.Var((*count)(&o.DynamicLocal), "shared", "the `BYTES` of CUDA's or HIP's extern __shared__ array")
	set.StringArrayVar(&o.Args, "arg", nil, "the `SPEC` of the next argument, as in u32=6, f32[]=1,2, f32[64]=random, u8[]=@in.bin or local[256]")
	set.StringArrayVar(&o.Saves, "save", nil, "`INDEX=FILE`: write an argument after the launch, as raw bytes or .npy")
	set.StringArrayVar(&o.Expectations, "expect", nil, "`INDEX=VALUES`: fail unless an argument then holds these, or those of @FILE")
	set.StringVar(&o.Tolerance, "tolerance", "", "the `LIMITS` within which floats are alike: exact, or any of abs=X,rel=X,ulps=N")
	set.BoolVar(&o.JSON, "json", false, "print JSON")
	set.BoolVar(&o.Full, "full", false, "print every element of every buffer")
	set.BoolVar(&o.Quiet, "quiet", false, "print no buffer")
	set.StringVar(&o.Device, "device", "", "the `ID` of a device, or a runtime: opencl, cuda, hip, vulkan or simulator")
	set.BoolVar(&o.List, "list", false, "show the devices of this machine")
	set.Var((*count)(&o.Repeats), "repeat", "time `N` more launches on a real device (default: 10, or fewer of a slow kernel)")
	o.Repeats, o.Timeout = -1, 30*time.Second
	set.Var((*seconds)(&o.Timeout), "timeout", "stop a kernel after this long; 0 for never")
	return o
}
