package codeobject

import (
	"cmp"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/internal/msgpack"
)

const descriptorSuffix = ".kd"

// A kernel is known by its descriptor, from which the hardware sets up a launch.
type kernel struct {
	name   string
	object *Object
	symbol elf.Symbol // of the descriptor
	// fields are its metadata, or nil. listed is set once the merged note has them.
	fields fields
	listed bool
}

// A bitField is a part of a descriptor.
type bitField struct{ offset, shift, width uint }

const descriptorSize = 64

var (
	localSize, privateSize     = bitField{0, 0, 32}, bitField{4, 0, 32}
	accumulatorOffset          = bitField{44, 0, 6}
	vectorBlocks, scalarBlocks = bitField{48, 0, 6}, bitField{48, 6, 4}
	spansTwoUnits              = bitField{48, 29, 1} // WGP_MODE
	hasStack                   = bitField{52, 0, 1}
	hasSmallWaves              = bitField{56, 10, 1}
)

func (k *kernel) word(f bitField) []byte {
	return k.object.contents(k.symbol.Section)[k.symbol.Value+uint64(f.offset):]
}

func (k *kernel) get(f bitField) int {
	return int(binary.LittleEndian.Uint32(k.word(f)) >> f.shift & (1<<f.width - 1))
}

// raise never lowers a field.
func (k *kernel) raise(f bitField, value int) {
	word := k.word(f)
	binary.LittleEndian.PutUint32(word, binary.LittleEndian.Uint32(word)+uint32(max(0, value-k.get(f)))<<f.shift)
}

// report does the same to a number in the metadata.
func (k *kernel) report(key string, value int) {
	if k.fields != nil && value > k.fields[key].Number() {
		k.fields[key] = msgpack.Number(value)
	}
}

func (k *kernel) binding() elf.SymBind { return elf.ST_BIND(k.symbol.Info) }

func (k *kernel) waveSize() int { return 64 >> k.get(hasSmallWaves) }

func (o *Object) readKernels() error {
	described := map[string]fields{}
	for _, m := range o.metadata {
		for _, k := range slices.Backward(m.kernels) {
			described[k[".symbol"].Text()] = k
		}
	}
	for _, s := range o.symbols {
		name, isDescriptor := strings.CutSuffix(s.Name, descriptorSuffix)
		if !isDescriptor || elf.ST_TYPE(s.Info) != elf.STT_OBJECT || s.Section == elf.SHN_UNDEF {
			continue
		}
		if size := uint64(len(o.contents(s.Section))); size < descriptorSize || s.Value > size-descriptorSize {
			return fmt.Errorf("the descriptor of kernel %s runs past the end of its section", name)
		}
		k := &kernel{name: name, object: o, symbol: s, fields: described[s.Name]}
		o.kernels, o.WaveSize = append(o.kernels, k), max(o.WaveSize, k.waveSize())
	}
	return nil
}

// A registerFile describes the vector registers of one SIMD unit, as one size of wave sees them.
type registerFile struct {
	size, block int
	// isUnified is set where a wave's accumulators follow its other registers, in place of having a file of their own.
	isUnified bool
}

func registerFileOf(p target.Processor, waveSize int) registerFile {
	switch {
	case p.Name == "gfx90a", isCDNA3OrLater(p):
		return registerFile{512, 8, true}
	case p.Generation() < 10:
		return registerFile{size: 256, block: 4}
	case startsWith(p.Name, "gfx125", "gfx12-5"):
		return registerFile{size: 1024, block: 16}
	}
	return registerFile{size: 1024 * 32 / waveSize, block: 8 * 32 / waveSize} // some have half as many again
}

func isCDNA3OrLater(p target.Processor) bool { return startsWith(p.Name, "gfx94", "gfx95", "gfx9-4") }

func startsWith(name string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

func blocks(count, block int) int { return (count + block - 1) / block }

// reserveRegisters has a kernel launched with at least those that its callees use.
func (k *kernel) reserveRegisters(p target.Processor, callees registers) error {
	file, vectors := registerFileOf(p, k.waveSize()), max(callees.vector, callees.accumulator)
	had := file.block * (k.get(vectorBlocks) + 1)
	if file.isUnified {
		own := max(0, had-4*(k.get(accumulatorOffset)+1))
		if count := k.fields[".agpr_count"]; count != "" && own < file.block { // the rest is rounding
			own = count.Number()
		}
		k.raise(accumulatorOffset, blocks(callees.vector, 4)-1)
		vectors = 4*(k.get(accumulatorOffset)+1) + max(own, callees.accumulator)
	}

	// All waves of a work-group are resident at once, on four SIMD units, or on two of RDNA's in CU mode.
	units := 4
	if p.Generation() >= 10 && k.get(spansTwoUnits) == 0 && file.block < 16 {
		units = 2
	}
	items := cmp.Or(k.fields[".max_flat_workgroup_size"].Number(), 1)
	if most := file.size / blocks(items, units*k.waveSize()) / file.block * file.block; vectors > max(had, most) {
		return fmt.Errorf("it would need %d vector registers, and its work-groups of up to %d leave each work-item %d; allow it only smaller groups, or %s", vectors, items, most, useSources)
	}
	k.raise(vectorBlocks, blocks(vectors, file.block)-1)
	k.report(".vgpr_count", vectors)
	k.report(".agpr_count", callees.accumulator)

	// From gfx10 every wave has all scalar registers. Before, VCC and its like follow the numbered ones.
	if p.Generation() < 10 {
		scalars := callees.scalar + 6
		k.raise(scalarBlocks, blocks(scalars, 8)-1)
		k.report(".sgpr_count", scalars)
	}
	return nil
}

// reserveStack adds to a kernel's own. What a runtime adds for a call that the compiler could not follow may be as little as 1 KiB.
func (k *kernel) reserveStack(size int) error {
	if size > 0 && k.get(hasStack) == 0 {
		return fmt.Errorf("that code needs %d bytes of stack, and the kernel has none; enable its private segment, and set s32 before the call", size)
	}
	size += k.get(privateSize)
	k.raise(privateSize, size)
	k.report(".private_segment_fixed_size", size)
	return nil
}
