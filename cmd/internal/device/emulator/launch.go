package emulator

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tricc/tricc/cmd/internal/device/runner"
)

// descriptor is the kernel descriptor of LLVM's AMDGPUUsage.
type descriptor struct {
	LocalSize, PrivateSize uint32
	_                      [8]byte
	Entry                  int64 // from the descriptor
	_                      [20]byte
	Accumulators           uint32 // COMPUTE_PGM_RSRC3
	Registers              uint32 // COMPUTE_PGM_RSRC1
	Resources              uint32 // COMPUTE_PGM_RSRC2
	Properties             uint16
	_                      [6]byte
}

// checkRegisters refuses an instruction with a register that the launch did not reserve, and that another wave may have.
func (d *descriptor) checkRegisters(in *instruction) {
	const vccAndOthers = 0
	vectors, all, scalars := 4*int(d.Accumulators&63+1), 8*int(d.Registers&63+1), 8*int(d.Registers>>6&15+1)-vccAndOthers
	for _, o := range in.operands {
		switch end := o.first + o.count; {
		case o.kind == scalarRegister && o.first < vccRegister && end > scalars,
			o.kind == vectorRegister && o.first < accumulators && end > vectors,
			o.kind == vectorRegister && o.first >= accumulators && vectors+end-accumulators > all:
			panic(fault("the kernel's descriptor does not reserve that register"))
		}
	}
}

// A dispatch is one launch under way.
type dispatch struct {
	*module
	descriptor
	memory            memory
	global, group     [3]int
	entry             uint64
	arguments, packet uint64   // addresses
	results           [][]byte // by argument
	records           []byte   // the buffer of printf
	hostcalls         hostcalls
	printed           strings.Builder
}

func (m *module) Launch(ctx context.Context, launch runner.Launch) (runner.Result, error) {
	d, err := m.prepare(launch)
	if err == nil {
		err = d.run(ctx)
	}
	if err == nil {
		err = d.printRecords()
	}
	if err != nil {
		return runner.Result{}, fmt.Errorf("kernel %s: %w", launch.Kernel, err)
	}
	return runner.Result{Memory: d.results, Printed: d.printed.String()}, nil
}

func (m *module) prepare(launch runner.Launch) (*dispatch, error) {
	if err := launch.Range.Check(); err != nil {
		return nil, err
	}
	n := slices.IndexFunc(m.kernels, func(k kernelInfo) bool { return k.Name == launch.Kernel })
	if n < 0 {
		return nil, fmt.Errorf("not among the code object's %d kernels", len(m.kernels))
	}
	kernel := m.kernels[n]
	at := m.symbols[kernel.Symbol]
	d := &dispatch{module: m, descriptor: runner.Elements[descriptor](m.image[at:][:64])[0], memory: memory{m.image}}
	d.entry = imageBase + at + uint64(d.Entry)
	d.global, d.group, _ = launch.Range.Padded()
	if kernel.DynamicStack {
		d.PrivateSize += 16 << 10
	}
	if err := d.passArguments(kernel, launch); err != nil {
		return nil, err
	}
	if err := d.checkLimits(kernel); err != nil {
		return nil, err
	}
	d.packet = d.memory.add(d.dispatchPacket(len(launch.Range.Global)))
	return d, nil
}

// The limits of gfx942.
const (
	maxGroupSize   = 1024
	maxLocalSize   = 64 << 10
	maxPrivateSize = 128<<10 - 16
)

func (d *dispatch) checkLimits(kernel kernelInfo) error {
	isUniform := d.global[0]%d.group[0]+d.global[1]%d.group[1]+d.global[2]%d.group[2] == 0
	switch size, most := d.group[0]*d.group[1]*d.group[2], min(kernel.MaxGroupSize, maxGroupSize); {
	case size > most:
		return fmt.Errorf("a group of %d is more than the %d that it can have", size, most)
	case kernel.GroupSize != nil && !slices.Equal(kernel.GroupSize, d.group[:]):
		return fmt.Errorf("it requires groups of %v", kernel.GroupSize)
	case kernel.Uniform != 0 && !isUniform:
		return errors.New("it requires groups of one size")
	case d.LocalSize > maxLocalSize:
		return fmt.Errorf("%d bytes of local memory are more than a group has", d.LocalSize)
	case d.PrivateSize > maxPrivateSize:
		return fmt.Errorf("%d bytes of private memory are more than a work-item has", d.PrivateSize)
	}
	return nil
}

// passArguments fills the argument segment as the metadata lays it out.
func (d *dispatch) passArguments(kernel kernelInfo, launch runner.Launch) error {
	// A scalar load may read beyond the last argument.
	segment, args := make([]byte, kernel.ArgumentSize+64), launch.Args
	for n, slot := range kernel.Arguments {
		if name, ok := strings.CutPrefix(slot.Kind, "hidden_"); ok {
			copy(segment[slot.Offset:][:slot.Size], runner.Bytes(d.hiddenArgument(name, launch.Range)))
			continue
		}
		if len(args) == 0 {
			return fmt.Errorf("it takes more than %d arguments", n)
		}
		var value, result []byte
		var kind string
		switch arg := args[0].(type) {
		case runner.Value:
			kind, value = "by_value", arg
		case runner.Buffer:
			result = slices.Clone(arg)
			kind, value = "global_buffer", runner.Bytes(d.memory.add(result))
		case runner.Local:
			align := uint32(max(slot.Align, 1))
			start := (d.LocalSize + align - 1) / align * align
			kind, value, d.LocalSize = "dynamic_shared_pointer", runner.Bytes(start), start+uint32(arg)
		default:
			return runner.Unsupported("the emulator has no images or samplers")
		}
		if kind != slot.Kind || len(value) != slot.Size {
			return fmt.Errorf("argument %d is a %s of %d bytes, not a %s of %d", n, slot.Kind, slot.Size, kind, len(value))
		}
		copy(segment[slot.Offset:], value)
		d.results, args = append(d.results, result), args[1:]
	}
	if len(args) > 0 {
		return fmt.Errorf("it takes only %d arguments", len(d.results))
	}
	d.arguments = d.memory.add(segment)
	return nil
}

// hiddenArgument is 0 for the services that the emulator lacks.
func (d *dispatch) hiddenArgument(name string, r runner.Range) uint64 {
	switch {
	case name == "grid_dims":
		return uint64(len(r.Global))
	case name == "printf_buffer":
		return d.addRecordBuffer()
	case name == "hostcall_buffer" && d.HIP:
		return d.addHostcallBuffer()
	}
	global, group, offset := r.Padded()
	for n, axis := range []string{"_x", "_y", "_z"} {
		switch name {
		case "block_count" + axis:
			return uint64(global[n] / group[n])
		case "group_size" + axis:
			return uint64(group[n])
		case "remainder" + axis:
			return uint64(global[n] % group[n])
		case "global_offset" + axis:
			return uint64(offset[n])
		}
	}
	return 0
}

// dispatchPacket is HSA's, as far as kernels read it.
func (d *dispatch) dispatchPacket(dimensions int) []byte {
	packet := struct {
		_, Dimensions          uint16
		Group                  [4]uint16
		Grid                   [3]uint32
		PrivateSize, LocalSize uint32
		_                      [32]byte
	}{Dimensions: uint16(dimensions), PrivateSize: d.PrivateSize, LocalSize: d.LocalSize}
	for n := range 3 {
		packet.Group[n], packet.Grid[n] = uint16(d.group[n]), uint32(d.global[n])
	}
	return runner.Bytes(packet)
}

func (d *dispatch) run(ctx context.Context) error {
	for z := 0; z*d.group[2] < d.global[2]; z++ {
		for y := 0; y*d.group[1] < d.global[1]; y++ {
			for x := 0; x*d.group[0] < d.global[0]; x++ {
				if err := d.runGroup(ctx, [3]int{x, y, z}); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// runGroup takes each wave in turn as far as the next barrier, so a barrier that is missing shows.
func (d *dispatch) runGroup(ctx context.Context, id [3]int) error {
	waves := d.waves(id)
	for len(waves) > 0 {
		for _, w := range waves {
			if err := w.runToBarrier(ctx); err != nil {
				return err
			}
		}
		waves = slices.DeleteFunc(waves, func(w *wave) bool { return w.ended })
	}
	return nil
}

func (d *dispatch) waves(id [3]int) []*wave {
	var size [3]int
	for n := range size {
		size[n] = min(d.group[n], d.global[n]-id[n]*d.group[n])
	}
	var waves []*wave
	local := make([]byte, d.LocalSize)
	for item := range size[0] * size[1] * size[2] {
		lane := item % lanes
		if lane == 0 {
			waves = append(waves, &wave{dispatch: d, pc: d.entry, local: local})
			copy(waves[len(waves)-1].scalars[:], d.firstScalars(id))
			// A function saves the registers of all lanes, also of those with no work-item.
			for n := range lanes {
				waves[len(waves)-1].private[n] = make([]byte, d.PrivateSize)
			}
		}
		w := waves[len(waves)-1]
		w.setMask(execRegister, 1<<(lane+1)-1)
		// Ids have ten bits each, and the descriptor says how many there are.
		ids := item%size[0] | item/size[0]%size[1]<<10 | item/size[0]/size[1]<<20
		w.vectors[0][lane] = uint32(ids) & (1<<(10*(d.Resources>>11&3+1)) - 1)
	}
	return waves
}

// firstScalars returns the registers that the descriptor asks to have set.
func (d *dispatch) firstScalars(id [3]int) []uint32 {
	var scalars []uint32
	if d.Properties&1 != 0 {
		scalars = append(scalars, 0, 0, 0, 0)
	}
	const queue, dispatchID, flatScratch = 0, 0, 0
	for n, value := range []uint64{d.packet, queue, d.arguments, dispatchID, flatScratch} {
		if d.Properties>>(1+n)&1 != 0 {
			scalars = append(scalars, uint32(value), uint32(value>>32))
		}
	}
	for n := range id {
		if d.Resources>>(7+n)&1 != 0 {
			scalars = append(scalars, uint32(id[n]))
		}
	}
	return scalars
}
