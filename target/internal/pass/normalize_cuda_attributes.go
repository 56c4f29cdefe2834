package pass

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/ptx"
)

// clusterKey is the attribute of a kernel with __cluster_dims__. Its value has the three sizes, or none.
const clusterKey = "tricc-cluster"

// takeCUDAAttributes reads what <tricc/nvcc.h> puts in the place of the attributes that clang ignores.
func (m module) takeCUDAAttributes() (err error) {
	for _, g := range m.Globals {
		if g.Section == "tricc.managed" {
			g.Section = ""
			m.AddMetadata(ir.NVVMAnnotations, ir.NewTuple(g, ir.MetaString("managed"), ir.NewInt(ir.I32, 1)))
		}
	}
	m.takeAnnotations("tricc.cluster", func(fn *ir.Function, arguments ir.Value) {
		var sizes []string
		if list, hasSizes := stripped(arguments).(*ir.Global); hasSizes {
			sizes = []string{"1", "1", "1"}
			for i := range list.Elem.Fields {
				size, _ := ir.IntValue(list.Init.(*ir.Const).Member(i))
				if size < 1 || i >= len(sizes) {
					err = fmt.Errorf("the __cluster_dims__ of %s must be up to three positive numbers", builtins.SourceName(fn.Name))
					return
				}
				sizes[i] = strconv.FormatInt(size, 10)
			}
		}
		fn.Attrs = fn.Attrs.With(ir.Attr{Key: clusterKey, Value: strings.Join(sizes, ","), Quoted: true})
	})
	return err
}

// requireClusters leaves the directives to [ptx.Finish], as LLVM 19 cannot write them.
func (m module) requireClusters() error {
	const firstWithClusters = 90
	for _, fn := range m.Kernels() {
		switch {
		case !fn.Attrs.Has(clusterKey):
		case m.Target.Processor.Capability() < firstWithClusters:
			return fmt.Errorf("kernel %s has __cluster_dims__, and %s has no clusters; build for sm_%d or later", builtins.SourceName(fn.Name), m.Target.Processor.Name, firstWithClusters)
		default:
			m.needs.Clusters = append(m.needs.Clusters, ptx.Cluster{Kernel: fn.Name, Sizes: fn.Attrs.Value(clusterKey)})
		}
	}
	return nil
}
