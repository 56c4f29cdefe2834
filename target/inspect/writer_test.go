package inspect_test

import (
	"testing"

	"github.com/tricc/tricc/target/inspect"
	"github.com/tricc/tricc/target/spirv/writer"
)

func TestMain(m *testing.M) {
	inspect.WriteSPIRV = func(ir string, whole bool) ([]byte, error) {
		module, err := writer.Write(ir, writer.Options{Whole: whole})
		if err != nil {
			return nil, err
		}
		return module.Encode()
	}
	m.Run()
}
