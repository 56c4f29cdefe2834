package execution

import (
	"os"
	"testing"
)

// onGPU puts NVIDIA's drivers in the place of the interpreter and lavapipe.
var onGPU = os.Getenv("TRICC_TEST_GPU") != ""

// forGPU reports whether only those tests are wanted that a GPU can run.
func forGPU() bool { return onGPU || recordTo != "" }

func skipForGPU(t *testing.T) {
	t.Helper()
	if forGPU() {
		t.Skip("NVIDIA's drivers cannot run it")
	}
}
