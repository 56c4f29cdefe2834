package emulator

import (
	"fmt"
	"math"
	"strings"
)

// matrixOpcodes has the products of one pair of dense matrices: CDNA's MFMA and RDNA's WMMA.
func matrixOpcodes() []opcode {
	return []opcode{
		{"v_mfma_f32_{32x32x2,16x16x4}{,_}f32", "f32 f32", multiplyMatrices},
		{"v_mfma_f64_16x16x4{,_}f64", "f64 f64", multiplyMatrices},
		{"v_mfma_f32_{32x32x8,16x16x16}{,_}f16 v_wmma_f32_16x16x16_f16", "f32 f16", multiplyMatrices},
		{"v_wmma_f16_16x16x16_f16", "f16 f16", multiplyMatrices},
		{"v_mfma_f32_{32x32x8,16x16x16}{bf16_1k,_bf16} v_wmma_f32_16x16x16_bf16", "f32 b16", multiplyMatrices},
		{"v_mfma_i32_{32x32x8,16x16x16}i8 v_mfma_i32_{32x32x16,16x16x32}_i8", "i32 i8", multiplyMatrices},
		{"v_wmma_i32_16x16x16_iu8", "i32 u8", multiplyMatrices},
		{"v_wmma_i32_16x16x16_iu4", "i32 u4", multiplyMatrices},
	}
}

// A fragment is a matrix in registers, where each lane has a row of items.
type fragment struct {
	operand
	format format // b16 stands for bfloat16
	stride int    // in bits
}

func (m fragment) item(n int) (register operand, in part) {
	at := n*m.stride + m.part.shift
	return m.slice(at/32, max(1, m.format.bits/32)), part{at % 32, m.format.bits % 64}
}

func (m fragment) get(w *wave, lane, item int) float64 {
	bits := m.bits
	if register, in := m.item(item); m.count > 0 {
		bits = in.extract(w.read(register, lane), false)
	}
	if m.format.kind == 'b' {
		return f32.value(bits << 16)
	}
	return m.format.value(bits)
}

func (m fragment) set(w *wave, lane, item int, x float64) {
	register, in := m.item(item)
	w.write(register, lane, in.insert(w.read(register, lane), choose(m.format.kind == 'i', uint64(int64(x)), m.format.encode(x))))
}

// multiplyMatrices computes A*B + C in all lanes. The hardware's order of additions is not documented.
func multiplyMatrices(d *decoder) action {
	var size, depth int
	if _, err := fmt.Sscanf(strings.Split(d.name, "_")[3], "%dx%dx%d", &size, &size, &depth); err != nil {
		d.refuse("the shape")
	}
	sum := func(o operand) fragment { return fragment{o.as(d.result), d.result, max(32, d.result.bits)} }
	factor := func(o operand) fragment { return fragment{o, d.sources[0], d.sources[0].bits} }
	result, a, b, c := sum(d.next()), factor(d.next()), factor(d.next()), sum(d.next())
	if strings.Contains(d.name, "_iu") {
		signs := d.list("neg_lo")
		a.format.kind, b.format.kind = choose[byte](isSet(signs, 0), 'i', 'u'), choose[byte](isSet(signs, 1), 'i', 'u')
	}
	if d.result == f16 && isSet(d.list("op_sel"), 2) {
		result.part, c.part = highHalf, highHalf
	}
	// The lanes form bands of one for each column. CDNA shares the terms of a sum out among the bands, and RDNA gives each all.
	bands := d.lanes / size
	share, rowsTogether := choose(d.isRDNA, depth, depth/bands), choose(d.isRDNA || d.result == f64, 1, 4)
	items, ownBand := size/bands, int(bit(d.isRDNA))
	return func(w *wave) {
		sums := make([]float64, w.lanes*items)
		for n := range sums {
			lane, item := n/items, n%items
			band, column := lane/size, lane%size
			row := (item/rowsTogether*bands+band)*rowsTogether + item%rowsTogether
			sums[n] = c.get(w, lane, item)
			for k := range depth {
				first := (k/share + band*ownBand) * size
				sums[n] = math.FMA(a.get(w, first+row, k%share), b.get(w, first+column, k%share), sums[n])
			}
		}
		for n, x := range sums {
			result.set(w, n/items, n%items, x)
		}
	}
}
