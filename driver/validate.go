package driver

import (
	"context"
	"fmt"

	"github.com/tricc/tricc/driver/internal/backend"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/inspect"
	"github.com/tricc/tricc/triples"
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
		b, rules := builderFor(ctx, tc), backend.Validation{Foreign: true, Failure: "the module is not valid; check the inputs, or keep it with --no-verify"}
		if program.Triple.OS == triples.Vulkan && len(program.Kernels) > 0 && len(program.Exports)+len(program.Undefined) == 0 {
			rules.Vulkan, _ = tc.Target.Triple.VulkanVersions()
			rules.Reflected = program.Reflection != nil
		} else {
			tc.Target.Family = target.SPIRV // whose errata apply
		}
		backend.Validate(b, name, b.Constant("module", target.SPIRVFile.Extension(), module), rules)
		return d.executors.run(ctx, &b.Plan)
	}
	return nil
}
