package emulator

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tricc/tricc/cmd/internal/device/runner"
	"github.com/tricc/tricc/cmd/internal/device/sanitizer"
)

// A dispatch is one launch under way.
type dispatch struct {
	*sanitizer.Watch
	*module
	descriptor
	kernel   kernelInfo
	isOpenCL bool
	lanes    int // of a wave
	code     listing
	entry    uint64
	reserved registerCounts
	user     []uint32 // the first scalar registers

	dimensions            int
	global, group, offset [3]int

	memory            memory
	arguments, packet uint64   // addresses
	results           [][]byte // by argument
	records           []byte   // the buffer of printf
	hostcalls         hostcalls
	local             sanitizer.Space
	images            []runner.Image

	grid    gridBarrier
	running *wave
	batch   batch
	clock   uint64
}

func (m *module) Launch(ctx context.Context, launch runner.Launch) (runner.Result, error) {
	left := m.variables.Regions
	defer func() { m.variables.Regions = left }()
	return sanitizer.Run(ctx, launch, func(w *sanitizer.Watch) ([][]byte, error) {
		d, err := m.prepare(w, launch)
		if err != nil {
			return nil, fmt.Errorf("kernel %s: %w", launch.Kernel, err)
		}
		if w.IsFirst() {
			left = slices.Clone(d.memory.Regions[:len(left)])
		}
		return d.results, cmp.Or(d.run(), d.finish())
	})
}

// finish prints what the kernel has left to print, even if it has failed.
func (d *dispatch) finish() (err error) {
	defer sanitizer.Recover(&err)
	if err := d.printRecords(); err != nil {
		return fmt.Errorf("kernel %s: %w", d.kernel.Name, err)
	}
	return nil
}

func (m *module) prepare(w *sanitizer.Watch, launch runner.Launch) (*dispatch, error) {
	n := slices.IndexFunc(m.kernels, func(k kernelInfo) bool { return k.Name == launch.Kernel })
	if n < 0 {
		return nil, fmt.Errorf("not among the code object's %d kernels", len(m.kernels))
	}
	kernel := m.kernels[n]
	d := &dispatch{Watch: w, module: m, descriptor: m.descriptorOf(kernel), kernel: kernel, dimensions: len(launch.Range.Global), memory: memory{m.variables.Clone()}}
	// Only OpenCL's kernels name their arguments' types. The metadata's language may be the device library's.
	for _, slot := range kernel.Arguments {
		d.isOpenCL = d.isOpenCL || slot.Type != ""
	}
	d.lanes, d.reserved = d.waveSize(), d.reservedRegisters(m.architecture)
	d.code, d.entry = m.listings[d.lanes], imageBase+m.symbols[kernel.Symbol]+uint64(d.Entry)
	if _, count := d.preloaded(); count > 0 {
		d.entry += 256 // past the code for firmware that does not preload
	}
	d.global, d.group, d.offset = launch.Range.Padded()
	if kernel.DynamicStack {
		d.PrivateSize += 16 << 10
	}
	// The compiler has packed the variables, and put the dynamic memory straight after them.
	d.local = sanitizer.Space{Gap: 1 << 30 / uint64(len(launch.Args)+1)}
	d.local.Append(sanitizer.Region{Name: "the block of local variables", Data: make([]byte, min(d.LocalSize, maxLocalSize))})
	start := uint64(d.LocalSize)
	if err := d.addLocalMemory(launch.DynamicLocal); err != nil {
		return nil, err
	}
	if start == 0 || launch.DynamicLocal > 0 {
		d.local.Insert(sanitizer.Region{Start: start, Name: runner.DynamicShared, Data: make([]byte, launch.DynamicLocal)})
	}
	arguments, err := d.layOutArguments(launch.Args)
	if err == nil {
		err = d.checkLimits(kernel)
	}
	if err != nil {
		return nil, err
	}
	d.arguments = d.memory.add("the kernel's arguments", arguments)
	d.packet = d.memory.add("the dispatch packet", d.dispatchPacket())
	d.user = d.userScalars(arguments)
	return d, nil
}

const (
	maxGroupSize = 1024
	maxLocalSize = 64 << 10
)

func (d *dispatch) addLocalMemory(size int) error {
	total := int(d.LocalSize) + size
	if size < 0 || total < 0 || total > maxLocalSize {
		return fmt.Errorf("%d bytes of local memory are more than a group has", uint(total))
	}
	d.LocalSize = uint32(total)
	return nil
}

func (d *dispatch) checkLimits(kernel kernelInfo) error {
	isUniform := d.global[0]%d.group[0]+d.global[1]%d.group[1]+d.global[2]%d.group[2] == 0
	switch size, most := d.group[0]*d.group[1]*d.group[2], min(kernel.MaxGroupSize, maxGroupSize); {
	case size > most:
		return fmt.Errorf("a group of %d is more than the %d that it can have", size, most)
	case kernel.GroupSize != nil && !slices.Equal(kernel.GroupSize, d.group[:]):
		return fmt.Errorf("it requires groups of %v", kernel.GroupSize)
	case kernel.Uniform != 0 && !isUniform:
		return errors.New("it requires groups of one size")
	case int(d.PrivateSize) > d.maxPrivateSize/d.lanes:
		return fmt.Errorf("%d bytes of private memory are more than a work-item has", d.PrivateSize)
	}
	return nil
}

// layOutArguments fills the argument segment as the metadata has it.
func (d *dispatch) layOutArguments(args []runner.Arg) ([]byte, error) {
	// A scalar load may read beyond the last argument.
	segment := make([]byte, d.kernel.ArgumentSize+64)
	for n, slot := range d.kernel.Arguments {
		if name, ok := strings.CutPrefix(slot.Kind, "hidden_"); ok {
			copy(segment[slot.Offset:][:slot.Size], runner.Bytes(d.hiddenArgument(name)))
			continue
		}
		if len(args) == 0 {
			return nil, fmt.Errorf("it takes more than %d arguments", n)
		}
		var value, result []byte
		var kind string
		switch arg := args[0].(type) {
		case runner.Value:
			kind, value = "by_value", arg
		case runner.Buffer:
			var address uint64
			address, result = d.memory.AddBuffer(len(d.results), arg)
			kind, value = "global_buffer", runner.Bytes(address)
		case runner.Local:
			align := uint32(max(slot.Align, 1))
			d.LocalSize = (d.LocalSize + align - 1) / align * align
			if err := d.addLocalMemory(int(arg)); err != nil {
				return nil, err
			}
			address := d.local.Append(sanitizer.Region{Argument: new(len(d.results)), Data: make([]byte, arg)})
			kind, value = "dynamic_shared_pointer", runner.Bytes(uint32(address))
		case runner.Image:
			if err := d.checkImage(arg); err != nil {
				return nil, err
			}
			arg.Pixels = slices.Clone(arg.Pixels)
			kind, value = d.addImage(arg, slot.Kind)
			d.images, result = append(d.images, arg), arg.Pixels
		case runner.Sampler:
			kind, value = "sampler", runner.Bytes(d.memory.add("a sampler's resource", samplerResource(arg)))
		}
		if kind != slot.Kind || len(value) != slot.Size {
			return nil, fmt.Errorf("argument %d is a %s of %d bytes, not a %s of %d", n, slot.Kind, slot.Size, kind, len(value))
		}
		copy(segment[slot.Offset:], value)
		d.results, args = append(d.results, result), args[1:]
	}
	if len(args) > 0 {
		return nil, fmt.Errorf("it takes only %d arguments", len(d.results))
	}
	return segment, nil
}

// hiddenArgument is 0 for the services that the emulator lacks.
func (d *dispatch) hiddenArgument(name string) uint64 {
	switch {
	case name == "grid_dims":
		return uint64(d.dimensions)
	case name == "dynamic_lds_size":
		return uint64(d.LocalSize - d.descriptorOf(d.kernel).LocalSize)
	case name == "multigrid_sync_arg":
		return d.addGridInfo()
	case name == "printf_buffer":
		return d.addRecordBuffer()
	case name == "hostcall_buffer" && d.HIP:
		return d.addHostcallBuffer()
	}
	for n, axis := range []string{"_x", "_y", "_z"} {
		switch name {
		case "block_count" + axis:
			return uint64(d.global[n] / d.group[n])
		case "group_size" + axis:
			return uint64(d.group[n])
		case "remainder" + axis:
			return uint64(d.global[n] % d.group[n])
		case "global_offset" + axis:
			return uint64(d.offset[n])
		}
	}
	return 0
}

// dispatchPacket is HSA's, as far as kernels read it.
func (d *dispatch) dispatchPacket() []byte {
	packet := struct {
		_, Dimensions          uint16
		Group                  [4]uint16
		Grid                   [3]uint32
		PrivateSize, LocalSize uint32
		_                      [32]byte
	}{Dimensions: uint16(d.dimensions), PrivateSize: d.PrivateSize, LocalSize: d.LocalSize}
	for n := range 3 {
		packet.Group[n], packet.Grid[n] = uint16(d.group[n]), uint32(d.global[n])
	}
	return runner.Bytes(packet)
}
