package toolchains

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/tricc/tricc/target"
)

// Route returns the way to SPIR-V: the user's choice, else the profile's, else tricc's own.
func (t *Toolchain) Route() Route { return cmp.Or(t.settings.Route, t.Profile.Route, Native) }

func (t *Toolchain) lowerSPIRV(ctx context.Context, l Lowering) ([]Stage, error) {
	switch t.Route() {
	case Native:
		return nil, errors.New("no tool writes SPIR-V on the native route; lower to IR, and use package writer")
	case Translator:
		return t.translate(ctx, l)
	}
	if !t.Compiler.HasSPIRV {
		return nil, fmt.Errorf("%s has no SPIR-V back end\n  to get one: %s, or leave out --spirv-route=backend", t.Compiler, Clang.install(preferredLLVM))
	}
	// The closed form of a loop's sum needs a 65-bit integer, which SPIR-V lacks.
	action := []string{"-mllvm", "-replexitval=never", "-c"}
	if l.To == target.Assembly {
		action[len(action)-1] = "-S"
	}
	return []Stage{t.backEnd("translate", l, l.To, action...)}, nil
}

// translate gives llvm-spirv unoptimised code: it refuses much of what the optimiser makes,
// and runtimes optimise what they load.
func (t *Toolchain) translate(ctx context.Context, l Lowering) ([]Stage, error) {
	if l.To == target.Assembly {
		return nil, errors.New("llvm-spirv writes no SPIR-V assembly; use -c, and then spirv-dis")
	}
	translate, err := t.stage(ctx, "translate", LLVMSPIRV, target.SPIRVFile)
	if err != nil {
		err = fmt.Errorf("%w, or leave out --spirv-route=translator", err)
	}
	if version, asked := t.Target.Triple.SPIRVVersion(); asked {
		translate.Args = append(translate.Args, "--spirv-max-version="+version.String())
	}
	return []Stage{t.backEnd("assemble IR", l, target.Bitcode, "-Xclang", "-disable-llvm-passes", "-c", "-emit-llvm"), translate}, err
}

// ValidateSPIRV returns the stage that runs Khronos' validator.
func (t *Toolchain) ValidateSPIRV(ctx context.Context) (Stage, error) {
	if t.Target.Family == target.Vulkan {
		return t.validateShader(ctx)
	}
	stage, err := t.stage(ctx, "validate", SPIRVVal, "")
	stage.Piped = "-"
	stage.Failure = fmt.Sprintf("--spirv-route=%s gave invalid SPIR-V; try another route or -O level, or keep it with --no-verify", t.Route())
	return stage, err
}
