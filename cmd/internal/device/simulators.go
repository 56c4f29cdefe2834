package device

import (
	"context"
	"errors"
	"fmt"

	"github.com/tricc/tricc/cmd/internal/device/emulator"
	"github.com/tricc/tricc/cmd/internal/device/ptx"
	"github.com/tricc/tricc/cmd/internal/device/runner"
	"github.com/tricc/tricc/triples"
)

// The ids of the simulators.
const (
	PTXSimulator = "simulator:ptx"
	AMDSimulator = "simulator:amd"
)

// The interpreter comes first, since it has images on every processor and needs no tool.
var simulators = []struct {
	id, name string
	takes    func() []runner.Target
	open     func(context.Context, *Machine) (runner.Runner, error)
}{
	{
		PTXSimulator, "interpreter of NVIDIA's PTX",
		func() []runner.Target { return []runner.Target{runner.NVIDIA(triples.CUDA, "")} },
		func(context.Context, *Machine) (runner.Runner, error) { return ptx.Runner{}, nil },
	},
	{AMDSimulator, "emulator of AMD's GPUs", emulatedTargets, openEmulator},
}

func simulatedDevices() []Device {
	const maxGroupSize = 1024 // as on both vendors' GPUs
	var devices []Device
	for i, s := range simulators {
		devices = append(devices, Device{s.id, Simulator, runner.Device{Name: s.name, Kind: runner.Simulator, Takes: s.takes(), MaxGroupSize: maxGroupSize}, i})
	}
	return devices
}

func emulatedTargets() (targets []runner.Target) {
	for _, processor := range emulator.Processors() {
		targets = append(targets, runner.AMD(processor))
	}
	return targets
}

func openEmulator(ctx context.Context, m *Machine) (runner.Runner, error) {
	path, err := "", errors.ErrUnsupported
	if m.Disassembler != nil {
		path, err = m.Disassembler(ctx)
	}
	if err != nil {
		return nil, fmt.Errorf("the emulator of AMD's GPUs needs llvm-objdump: %w", err)
	}
	return eitherRuntime{path}, nil
}

// eitherRuntime is the emulator, in the part of whichever of ROCm's runtimes a program was built for.
type eitherRuntime struct{ disassembler string }

func (e eitherRuntime) Load(ctx context.Context, program runner.Program) (runner.Module, error) {
	return emulator.Runner{Disassembler: e.disassembler, HIP: runtimeOf(program.Artifact) == HIP}.Load(ctx, program)
}
