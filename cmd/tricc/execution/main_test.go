package execution

import (
	"errors"
	"fmt"
	"os"
	"testing"

	devices "github.com/tricc/tricc/cmd/internal/device"
)

// scratch is a folder that lasts for all tests. It holds tricc and the caches.
var scratch string

func TestMain(m *testing.M) {
	devices.ServeIfWorker()
	if err := runTests(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func runTests(m *testing.M) (err error) {
	if scratch, err = os.MkdirTemp("", "tricc-execution"); err != nil {
		return err
	}
	m.Run()
	return errors.Join(referenceMachine().Close(), gpuMachine().Close(), lavapipeMachine().Close(), oldLavapipeMachine().Close(), os.RemoveAll(scratch))
}
