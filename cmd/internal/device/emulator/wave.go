package emulator

import (
	"context"
	"fmt"
	"iter"
	"math"
	"math/bits"
	"runtime"
	"strings"

	"github.com/tricc/tricc/cmd/internal/device/runner"
)

const lanes = 64

// A wave is up to 64 work-items that run in step.
type wave struct {
	*dispatch
	pc      uint64
	scc     bool
	scalars [128]uint32
	vectors [2 * accumulators][lanes]uint32
	local   []byte
	private [lanes][]byte

	// localStores has an entry for each access to local memory that has not been waited for.
	localStores []bool

	waiting, ended bool
}

// A fault is what an instruction panics with when the program is to blame.
type fault string

func (w *wave) runToBarrier(ctx context.Context) (err error) {
	var in *instruction
	defer func() {
		switch problem := recover().(type) {
		case nil:
		case fault, runtime.Error:
			err = fmt.Errorf("%s: %v", in.text, problem)
		default:
			panic(problem)
		}
	}()
	w.waiting = false
	for steps := 0; !w.waiting && !w.ended; steps++ {
		if steps%1024 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		if in = w.code[w.pc]; in == nil {
			return fmt.Errorf("there is no instruction at %#x", w.pc-imageBase)
		}
		if in.execute == nil {
			in.parse()
			if in.execute = w.implement(in); in.execute == nil {
				return runner.Unsupported("the emulator lacks %s", in.text)
			}
		}
		if in.checkedFor != w.dispatch {
			w.checkRegisters(in)
			in.checkedFor = w.dispatch
		}
		w.pc += in.size
		if strings.HasPrefix(in.name, "ds_") {
			w.localStores = append(w.localStores, strings.HasPrefix(in.name, "ds_write"))
		}
		in.execute(w)
	}
	return nil
}

// implement returns nil for an instruction that cannot be run.
func (w *wave) implement(in *instruction) func(*wave) {
	if execute := w.unit.implement(in, w.image[w.pc-imageBase:][:in.size]); execute != nil {
		return execute
	}
	if strings.HasPrefix(in.name, "buffer_load") || strings.HasPrefix(in.name, "buffer_store") {
		return memoryInstruction(in)
	}
	switch unit, _, _ := strings.Cut(in.name, "_"); unit {
	case "s", "buffer":
		return scalarInstruction(in)
	case "v":
		return vectorInstruction(in)
	case "global", "flat", "scratch":
		return memoryInstruction(in)
	case "ds":
		return localInstruction(in)
	}
	return nil
}

func (w *wave) activeLanes() iter.Seq[int] {
	return func(yield func(int) bool) {
		for mask := w.mask(execRegister); mask != 0; mask &= mask - 1 {
			if !yield(bits.TrailingZeros64(mask)) {
				return
			}
		}
	}
}

func (w *wave) register(o operand, n, lane int) *uint32 {
	if o.kind == scalarRegister {
		return &w.scalars[o.first+n]
	}
	return &w.vectors[o.first+n][lane]
}

// read returns up to 64 bits. What a constant's are depends on the format.
func (w *wave) read(o operand, lane int, f format) uint64 {
	switch {
	case o.kind == floatConstant:
		return format{'f', max(f.bits, 16)}.encode(math.Float64frombits(o.bits))
	case o.kind == literal && f == format{'f', 64}:
		return o.bits << 32
	case o.count == 0:
		return o.bits
	case o.count == 1:
		return uint64(*w.register(o, 0, lane))
	}
	return uint64(*w.register(o, 0, lane)) | uint64(*w.register(o, 1, lane))<<32
}

func (w *wave) write(o operand, lane int, value uint64) {
	for n := range o.count {
		*w.register(o, n, lane) = uint32(value >> (32 * n))
	}
}

func bit(condition bool) uint64 {
	if condition {
		return 1
	}
	return 0
}

// mask reads a pair of scalar registers that has a bit for each lane.
func (w *wave) mask(register int) uint64 {
	return uint64(w.scalars[register]) | uint64(w.scalars[register+1])<<32
}

func (w *wave) setMask(register int, mask uint64) {
	w.scalars[register], w.scalars[register+1] = uint32(mask), uint32(mask>>32)
}
