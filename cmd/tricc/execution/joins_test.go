package execution

import (
	"testing"

	"github.com/tricc/tricc/cmd/internal/conformance/suite"
)

// LLVM 22 gets about one of these in ten wrong unless tricc guards the joins, which is too few for
// the suite's sample to show.
func TestBranchesOnAMD(t *testing.T) {
	t.Parallel()
	chosen := suite.Selection{Cases: groupNamed(t, "branch").Cases()[:64]}
	for _, fault := range wayNamed(t, "amd-rocm").check(t, reference{}, chosen) {
		t.Error(fault)
	}
}
