package device

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tricc/tricc/cmd/internal/device/runner"
	"github.com/tricc/tricc/cmd/internal/device/worker"
)

// A Machine asks each runtime for its devices once, when they are first wanted. It is safe for concurrent use.
type Machine struct {
	// Env is the environment of the runtimes.
	Env []string
	// Disassembler finds llvm-objdump, for the emulator of AMD's GPUs.
	Disassembler func(context.Context) (string, error)
	// Patience is how long a runtime may take to list its devices; 0 is half a minute.
	Patience time.Duration

	mutex  sync.Mutex
	probes map[Runtime]*probe
}

type probe struct {
	pool    worker.Pool
	once    sync.Once
	devices []Device
}

// List returns the devices of some runtimes, or else of all.
func (m *Machine) List(ctx context.Context, among ...Runtime) []Device {
	found := make([][]Device, len(runtimes))
	var group sync.WaitGroup
	for i, runtime := range runtimes {
		if len(among) == 0 || slices.Contains(among, runtime) {
			group.Go(func() { found[i] = m.devicesOf(ctx, runtime) })
		}
	}
	group.Wait()
	return slices.Concat(found...)
}

// Open takes a device that the machine has listed. When the context of a launch ends, the kernel is stopped.
func (m *Machine) Open(ctx context.Context, d Device) (runner.Runner, error) {
	switch {
	case d.Problem != "":
		return nil, fmt.Errorf("%s: %s", d, d.Problem)
	case d.Runtime == Simulator:
		return simulators[d.index].open(ctx, m)
	}
	return m.probe(d.Runtime).pool.Runner(d.index), nil
}

// Close ends the processes of the runtimes. Modules must have been closed before.
func (m *Machine) Close() (err error) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	for _, p := range m.probes {
		err = errors.Join(err, p.pool.Close())
	}
	return err
}

func (m *Machine) probe(runtime Runtime) *probe {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.probes == nil {
		m.probes = make(map[Runtime]*probe)
	}
	if m.probes[runtime] == nil {
		self, _ := os.Executable() // If it has gone, the pool reports that it cannot start it.
		m.probes[runtime] = &probe{pool: worker.Pool{Command: []string{self, workerOption, string(runtime)}, Env: m.Env}}
	}
	return m.probes[runtime]
}

func (m *Machine) devicesOf(ctx context.Context, runtime Runtime) []Device {
	if runtime == Simulator {
		return simulatedDevices()
	}
	p := m.probe(runtime)
	p.once.Do(func() {
		patience := cmp.Or(m.Patience, 30*time.Second)
		ctx, cancel := context.WithTimeoutCause(ctx, patience, fmt.Errorf("it did not list its devices within %v", patience))
		defer cancel()
		found, err := p.pool.Devices(ctx)
		for i, d := range found {
			p.devices = append(p.devices, Device{fmt.Sprint(runtime, ":", i), runtime, d, i})
		}
		if len(found) == 0 {
			problem := strings.ReplaceAll(cmp.Or(err, errors.New("it has no device")).Error(), "\n", ": ")
			p.devices = []Device{{ID: string(runtime), Runtime: runtime, Device: runner.Device{Problem: problem}}}
		}
	})
	return p.devices
}
