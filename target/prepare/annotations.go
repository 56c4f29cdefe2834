package prepare

import "github.com/tricc/tricc/target/internal/ir"

// nvvmAnnotations lists what older releases of LLVM say of NVIDIA's kernels. Newer ones still read it.
const nvvmAnnotations = "nvvm.annotations"

// annotations returns the numbers that each function is annotated with, by key.
func (u unit) annotations() map[*ir.Function]map[string]int64 {
	all := map[*ir.Function]map[string]int64{}
	for _, node := range u.Metadata(nvvmAnnotations) {
		for i := 1; i+1 < len(node.Elems); i += 2 {
			fn, _ := node.Elems[0].(*ir.Function)
			key, _ := node.Elems[i].(ir.MetaString)
			if all[fn] == nil {
				all[fn] = map[string]int64{}
			}
			all[fn][string(key)], _ = ir.IntValue(node.Elems[i+1])
		}
	}
	return all
}

// kernels returns those that the module defines, however they are marked.
func (u unit) kernels() (kernels []*ir.Function) {
	annotations := u.annotations()
	for _, fn := range u.Functions {
		if len(fn.Blocks) > 0 && (hasKernelConvention(fn) || annotations[fn]["kernel"] == 1) {
			kernels = append(kernels, fn)
		}
	}
	return kernels
}
