package driver

import (
	"context"
	"fmt"

	"github.com/tricc/tricc/driver/internal/planner"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/inspect"
)

// ValidateSPIRV has spirv-val check a module, if that is installed. It needs no compiler. A whole
// shader is checked for the newest Vulkan, which takes all that older ones do. Errors start with name.
func (d *Driver) ValidateSPIRV(ctx context.Context, name string, module []byte) error {
	program, err := inspect.Read(module)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	// Only Vulkan's toolchain does without clang.
	for tc, err := range d.bareToolchains(ctx, "vulkan1.3") {
		if err != nil {
			return err
		}
		if program.PointerBits != 0 || len(program.Kernels) == 0 || len(program.Exports)+len(program.Undefined) > 0 {
			tc.Target.Family = target.SPIRV // for the rules of SPIR-V alone
		}
		return d.runner.run(ctx, planner.Validation(ctx, tc, name, module))
	}
	return nil
}
