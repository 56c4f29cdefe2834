package ptx

import (
	"fmt"
	"math"
	"slices"

	"github.com/tricc/tricc/cmd/internal/device/runner"
	"github.com/tricc/tricc/cmd/internal/device/sanitizer"
)

// A fragment is the registers in which each lane of a warp holds its part of a matrix.
type fragment struct {
	registers     []operand
	element       dataType
	isTF32        bool
	rows, columns int
	// place gives the row and column of one of a lane's elements.
	place func(lane, n int) (row, column int)
}

// newFragment has the lanes hold the rows one after another, and more than once if they have room. The layout of wmma's is ours to choose.
func newFragment(registers operand, typeName string, rows, columns int) *fragment {
	f := &fragment{registers: registers.elements(), isTF32: typeName == "tf32", rows: rows, columns: columns}
	if f.isTF32 {
		typeName = "f32"
	}
	f.element = typeNamed(typeName)
	f.place = func(lane, n int) (int, int) {
		at := (lane*f.count() + n) % (rows * columns)
		return at / columns, at % columns
	}
	return f
}

func (f *fragment) perRegister() int { return max(1, 32/f.element.bits) }
func (f *fragment) count() int       { return len(f.registers) * f.perRegister() }

func (f *fragment) get(t *thread, n int) uint64 {
	return t.get(f.registers[n/f.perRegister()]) >> (n % f.perRegister() * f.element.bits)
}

// set is called for the elements in their order.
func (f *fragment) set(t *thread, n int, bits uint64) {
	register, shift := f.registers[n/f.perRegister()], n%f.perRegister()*f.element.bits
	t.set(register, lowBits(t.get(register), shift)|bits<<shift)
}

func (f *fragment) format() format { return format{bits: f.element.bits, isBrain: f.element.isBrain} }

// gather returns the whole matrix, row by row. A double holds any element, and any sum of integers' products.
func (f *fragment) gather(warp []*thread) []float64 {
	const notInTF32 = 1<<13 - 1
	values := make([]float64, f.rows*f.columns)
	for lane, t := range warp {
		for n := range f.count() {
			row, column := f.place(lane, n)
			if bits := f.get(t, n); f.element.kind == 'f' {
				values[row*f.columns+column] = f.format().value(bits &^ choose(f.isTF32, notInTF32, 0))
			} else {
				values[row*f.columns+column] = float64(int64(f.element.extend(bits)))
			}
		}
	}
	return values
}

// decodeMatrix has the instructions of tensor cores that one warp executes.
func decodeMatrix(in *instruction) action {
	if in.opcode != "wmma" && in.opcode != "mma" && in.opcode != "ldmatrix" {
		return nil
	}
	in.take("sync")
	in.take("aligned")
	m := &meeting{instruction: in, isOfWarp: true, isAligned: true}
	var rows, columns, depth int
	in.modifiers = slices.DeleteFunc(in.modifiers, func(modifier string) bool {
		n, _ := fmt.Sscanf(modifier, "m%dn%dk%d", &rows, &columns, &depth)
		return n >= 2
	})
	switch {
	case in.opcode == "ldmatrix" && rows == 8:
		m.loadRows()
	case in.opcode == "mma" || in.has("mma"):
		m.multiply(rows, columns, depth)
	default:
		m.transfer(rows, columns, depth)
	}
	combine := m.combine
	m.combine = func(warp []*thread) uint64 {
		if len(warp) < warpSize {
			sanitizer.Fail(runner.Forbidden, "%s needs a whole warp, and has %d lanes", in.opcode, len(warp))
		}
		return combine(warp)
	}
	return func(t *thread) { t.arrival, t.yields = arrival{meeting: m, mask: math.MaxUint32}, true }
}

// transfer is wmma.load and wmma.store.
func (m *meeting) transfer(rows, columns, depth int) {
	in, registers, address := m.instruction, m.operands[0], m.operands[1]
	isStore, isByColumn := in.take("load", "store") == "store", in.take("row", "col") == "col"
	if isStore {
		registers, address = address, registers
	}
	switch in.take("a", "b", "c", "d") {
	case "a":
		columns = depth
	case "b":
		rows = depth
	}
	where := in.takeSpace()
	f := newFragment(registers, in.take(in.modifiers[0]), rows, columns)
	size, stride := f.element.size(), operand{constant: choose(isByColumn, uint64(rows), uint64(columns))}
	if len(in.operands) > 2 {
		stride = in.operands[2]
	}
	p := newPlace(where, address, size)
	m.combine = func([]*thread) uint64 { return 0 }
	m.deliver = func(t *thread, _ []*thread, _ uint64) {
		for n := range f.count() {
			major, minor := f.place(int(t.lane()), n)
			if isByColumn {
				major, minor = minor, major
			}
			if p.offset = address.constant + uint64((major*int(int32(t.get(stride)))+minor)*size); isStore {
				put(t.write(p, size), f.get(t, n))
			} else {
				f.set(t, n, get(t.read(p, size)))
			}
		}
	}
}

// multiply is wmma.mma and mma. It rounds once, where the hardware's precision is not specified.
func (m *meeting) multiply(rows, columns, depth int) {
	in, o := m.instruction, m.operands
	in.take("row", "col")
	in.take("row", "col")
	in.take("rn")
	saturates, types := in.has("satfinite"), in.modifiers
	if len(types) == 2 {
		types = []string{types[0], "f16", "f16", types[1]}
	}
	if in.modifiers = nil; len(types) != 4 || in.opcode == "mma" && depth == 4 && types[1] == "f16" {
		lack("%s", in.spelling)
	}
	d, c := newFragment(o[0], types[0], rows, columns), newFragment(o[3], types[3], rows, columns)
	a, b := newFragment(o[1], types[1], rows, depth), newFragment(o[2], types[2], depth, columns)
	if in.opcode == "mma" {
		// Four lanes share a row of A or of the sums, or a column of B. Further registers go down by eight rows, and then along.
		per, halves := a.perRegister(), rows/8
		a.place = func(lane, n int) (int, int) { return lane/4 + n/per%halves*8, (n/per/halves*4+lane%4)*per + n%per }
		b.place = func(lane, n int) (int, int) { return (n/per*4+lane%4)*per + n%per, lane / 4 }
		c.place = func(lane, n int) (int, int) { return lane/4 + n/2*8, lane%4*2 + n%2 }
		d.place = c.place
	}
	var left, right, sums []float64
	m.combine = func(warp []*thread) uint64 {
		left, right, sums = a.gather(warp), b.gather(warp), c.gather(warp)
		return 0
	}
	m.deliver = func(t *thread, _ []*thread, _ uint64) {
		for n := range d.count() {
			row, column := d.place(int(t.lane()), n)
			sum := sums[row*columns+column]
			for k := range depth {
				sum = math.FMA(left[row*depth+k], right[k*columns+column], sum)
			}
			if d.element.kind == 'f' {
				d.set(t, n, d.format().nearest(sum))
			} else {
				d.set(t, n, choose(saturates, d.element.clamp(uint64(int64(sum)), true), uint64(int64(sum))))
			}
		}
	}
}

// loadRows is ldmatrix: each lane names a row of eight halves, and gets two elements of each eight rows.
func (m *meeting) loadRows() {
	const rowSize = 16
	in, to := m.instruction, m.operands[0].elements()
	in.take("x1", "x2", "x4")
	in.take("b16")
	transposes, p := in.has("trans"), newPlace(in.takeSpace(), in.operands[1], rowSize)
	var rows [warpSize][]byte
	m.combine = func(warp []*thread) uint64 {
		for lane, t := range warp[:8*len(to)] {
			t.running = t
			rows[lane] = t.read(p, rowSize)
		}
		return 0
	}
	m.deliver = func(t *thread, _ []*thread, _ uint64) {
		for n, register := range to {
			var pair uint64
			for i := range 2 {
				row, column := int(t.lane()/4), int(t.lane()%4*2)+i
				if transposes {
					row, column = column, row
				}
				pair |= get(rows[8*n+row][2*column:][:2]) << (16 * i)
			}
			t.set(register, pair)
		}
	}
}
