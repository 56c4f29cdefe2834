package ir

import "testing"

func TestOnlyAnnotationsMakeKernels(t *testing.T) {
	m, err := Parse(`
define void @real() { ret void }
define void @other() { ret void }
!nvvm.annotations = !{!0}
!notes = !{!1}
!0 = !{ptr @real, !"maxntidx", i32 64, !"kernel", i32 1}
!1 = !{ptr @other, !"kernel", i32 1}`)
	if err != nil {
		t.Fatal(err)
	}
	if kernels := m.Kernels(); len(kernels) != 1 || kernels[0].Name != "real" {
		t.Errorf("got %v", kernels)
	}
}
