package execution

import (
	"fmt"
	"math"
	"math/bits"
)

// of makes a row of a function of the thread's own inputs.
func (in inputs) of(code string, f func(a, b, c uint32) uint32) row {
	return row{code, func(i int) uint32 { return f(in.a[i], in.b[i], in.c[i]) }}
}

// A packedLane is one of the two halves or four bytes of a word.
type packedLane struct {
	bits     int
	isSigned bool
}

func (l packedLane) at(word uint32, n int) int {
	if word <<= 32 - l.bits*(n+1); l.isSigned {
		return int(int32(word) >> (32 - l.bits))
	}
	return int(word >> (32 - l.bits))
}

func (l packedLane) saturate(x int) int {
	least := -int(oneIf(l.isSigned)) << (l.bits - 1)
	return min(max(x, least), least+1<<l.bits-1)
}

func (in inputs) simdRows(l packedLane) (rows []row) {
	sign, lanes := "us"[oneIf(l.isSigned):][:1], 32/l.bits
	add := func(name, arguments string, f func(x, y int) int) {
		rows = append(rows, in.of(fmt.Sprintf("__v%s%d(%s)", name, lanes, arguments), func(a, b, _ uint32) (word uint32) {
			for n := range lanes {
				if x := uint32(f(l.at(a, n), l.at(b, n))); name == "sad"+sign {
					word += x
				} else {
					word |= x & (1<<l.bits - 1) << (n * l.bits)
				}
			}
			return word
		}))
	}
	compare := func(name string, holds func(x, y int) bool) {
		add("set"+name, "a, b", func(x, y int) int { return int(oneIf(holds(x, y))) })
		add("cmp"+name, "a, b", func(x, y int) int { return -int(oneIf(holds(x, y))) })
	}
	distance := func(x, y int) int { return max(x-y, y-x) }
	add("add"+sign+"s", "a, b", func(x, y int) int { return l.saturate(x + y) })
	add("sub"+sign+"s", "a, b", func(x, y int) int { return l.saturate(x - y) })
	add("absdiff"+sign, "a, b", distance)
	add("sad"+sign, "a, b", distance)
	add("avg"+sign, "a, b", func(x, y int) int { return int(math.Round(float64(x+y) / 2)) })
	add("min"+sign, "a, b", func(x, y int) int { return min(x, y) })
	add("max"+sign, "a, b", func(x, y int) int { return max(x, y) })
	compare("lt"+sign, func(x, y int) bool { return x < y })
	compare("le"+sign, func(x, y int) bool { return x <= y })
	compare("gt"+sign, func(x, y int) bool { return x > y })
	compare("ge"+sign, func(x, y int) bool { return x >= y })
	if l.isSigned {
		add("abs", "a", func(x, _ int) int { return distance(x, 0) })
		add("absss", "a", func(x, _ int) int { return l.saturate(distance(x, 0)) })
		add("neg", "a", func(x, _ int) int { return -x })
		add("negss", "a", func(x, _ int) int { return l.saturate(-x) })
		return rows
	}
	add("add", "a, b", func(x, y int) int { return x + y })
	add("sub", "a, b", func(x, y int) int { return x - y })
	add("haddu", "a, b", func(x, y int) int { return (x + y) / 2 })
	compare("eq", func(x, y int) bool { return x == y })
	compare("ne", func(x, y int) bool { return x != y })
	return rows
}

// dot multiplies the lanes of a by the bytes of b, from the first given.
func dot(l packedLane, first int) func(a, b, c uint32) uint32 {
	return func(a, b, sum uint32) uint32 {
		for n := range 32 / l.bits {
			sum += uint32(l.at(a, n) * packedLane{8, l.isSigned}.at(b, first+n))
		}
		return sum
	}
}

// nthSet counts set bits from base, up or down, as PTX's fns does.
func nthSet(mask uint64, base, offset int) uint32 {
	step := max(-1, min(offset, 1))
	for left, at := max(offset, -offset, 1), base; 0 <= at && at < 64; at += step {
		if left -= int(mask >> at & 1); left == 0 {
			return uint32(at)
		} else if step == 0 {
			break
		}
	}
	return math.MaxUint32
}

func integerTables(in inputs) []table {
	s8, u8, s16, u16 := packedLane{8, true}, packedLane{8, false}, packedLane{16, true}, packedLane{16, false}
	return []table{
		{name: "bytes", rows: append(in.simdRows(s8), in.simdRows(u8)...)},
		{name: "halves", rows: append(in.simdRows(s16), in.simdRows(u16)...)},
		{name: "integers", rows: []row{
			in.of("__dp4a((int)a, (int)b, (int)c)", dot(s8, 0)),
			in.of("__dp4a(a, b, c)", dot(u8, 0)),
			in.of("__dp4a(as<char4>(a), as<char4>(b), c)", dot(s8, 0)),
			in.of("__dp4a(as<uchar4>(a), as<uchar4>(b), c)", dot(u8, 0)),
			in.of("__dp2a_lo((int)a, (int)b, (int)c)", dot(s16, 0)),
			in.of("__dp2a_lo(as<ushort2>(a), as<uchar4>(b), c)", dot(u16, 0)),
			in.of("__dp2a_hi(as<short2>(a), as<char4>(b), c)", dot(s16, 2)),
			in.of("__dp2a_hi(a, b, c)", dot(u16, 2)),
			in.of("__hadd((int)a, (int)b)", func(a, b, _ uint32) uint32 { return uint32((int64(int32(a)) + int64(int32(b))) >> 1) }),
			in.of("__rhadd(a, b)", func(a, b, _ uint32) uint32 { return uint32((int64(int32(a)) + int64(int32(b)) + 1) >> 1) }),
			in.of("__uhadd(a, b)", func(a, b, _ uint32) uint32 { return uint32((uint64(a) + uint64(b)) / 2) }),
			in.of("__urhadd(a, b)", func(a, b, _ uint32) uint32 { return uint32((uint64(a) + uint64(b) + 1) / 2) }),
			in.of("__funnelshift_lc(a, b, c % 40)", func(a, b, c uint32) uint32 { return uint32(join(a, b) << min(c%40, 32) >> 32) }),
			in.of("__funnelshift_rc(a, b, c % 40)", func(a, b, c uint32) uint32 { return uint32(join(a, b) >> min(c%40, 32)) }),
			in.of("__fns(a, c % 32, (int)(c >> 28) - 8)", func(a, _, c uint32) uint32 { return nthSet(uint64(a), int(c%32), int(c>>28)-8) }),
			in.of("fold(llmin(join(a, b), join(b, c)) - ullmax(join(a, b), join(c, a)))", func(a, b, c uint32) uint32 {
				return fold(uint64(min(int64(join(a, b)), int64(join(b, c)))) - max(join(a, b), join(c, a)))
			}),
			in.of("fold(llmax(join(a, b), join(b, c)) - ullmin(join(a, b), join(c, a)))", func(a, b, c uint32) uint32 {
				return fold(uint64(max(int64(join(a, b)), int64(join(b, c)))) - min(join(a, b), join(c, a)))
			}),
		}},
	}
}

func hipTable(in inputs) table {
	lane := func(i int) int { return i % in.warp }
	floats := func(code string, f func(x, y float64) float64) row {
		return in.of(code, func(a, b, _ uint32) uint32 { return uint32(int32(f(float64(int8(a)), float64(int8(b))))) })
	}
	rows := []row{
		{"__lane_id()", func(i int) uint32 { return uint32(lane(i)) }},
		{"fold(__lanemask_lt())", func(i int) uint32 { return fold(1<<lane(i) - 1) }},
		{"fold(__lanemask_eq())", func(i int) uint32 { return fold(1 << lane(i)) }},
		{"(unsigned)__lanemask_gt()", func(i int) uint32 { return -(uint32(2) << lane(i)) }},
		{"hipThreadIdx_y + hipBlockDim_x * hipBlockIdx_y", func(i int) uint32 { return uint32(i/16%4 + i/blockThreads*16) }},
		{"__hip_ds_bpermute(c % warpSize * 4, a)", func(i int) uint32 { return in.a[i-lane(i)+lane(int(in.c[i]))] }},
		in.of("__bitextract_u32(a, c % 16, c >> 28)", func(a, _, c uint32) uint32 { return a >> (c % 16) % (1 << (c >> 28)) }),
		in.of("fold(__bitextract_u64(join(a, b), c % 32, c >> 27))", func(a, b, c uint32) uint32 { return fold(join(a, b) >> (c % 32) % (1 << (c >> 27))) }),
		in.of("__bitinsert_u32(a, b, c % 16, c >> 28)", func(a, b, c uint32) uint32 { return a ^ (a>>(c%16)^b)%(1<<(c>>28))<<(c%16) }),
		in.of("__lastbit_u32_u64(join(a << 20, b | 256))", func(a, b, _ uint32) uint32 { return uint32(bits.TrailingZeros64(join(a<<20, b|256))) }),
		in.of("__fns64(join(a, b), c % 64, (int)(c >> 28) + 1)", func(a, b, c uint32) uint32 { return nthSet(join(a, b), int(c%64), int(c>>28)+1) }),
	}
	for _, name := range []string{"float", "double"} {
		update := func(call string) string {
			return fmt.Sprintf("({ %s *p = (%[1]s *)memory + 512 * sizeof *p / 4 + i, x = (signed char)a, y = (signed char)b; *p = x; %s == x ? (int)*(volatile %[1]s *)p : 999; })", name, call)
		}
		rows = append(rows,
			floats(update("unsafeAtomicAdd(p, y)"), func(x, y float64) float64 { return x + y }),
			floats(update("safeAtomicAdd(p, y)"), func(x, y float64) float64 { return x + y }),
			floats(update("atomicSub(p, y)"), func(x, y float64) float64 { return x - y }),
			floats(update("atomicMin(p, y)"), math.Min),
			floats(update("unsafeAtomicMax(p, y)"), math.Max),
			floats(update("atomicExch(p, y)"), func(_, y float64) float64 { return y }),
			floats(update("atomicCAS(p, y, 2 * y + 1)"), func(x, y float64) float64 { return x + float64(oneIf(x == y))*(y+1) }),
		)
	}
	return table{name: "hip", rows: rows}
}

func memoryTables(in inputs) []table {
	hints := table{name: "hints"}
	loads, stores := []string{"__ldcg", "__ldcs", "__ldca", "__ldlu", "__ldcv"}, []string{"__stcs", "__stcg", "__stwb", "__stwt"}
	for n, t := range []struct {
		name string
		size int
	}{{"int", 4}, {"float4", 16}, {"signed char", 1}, {"short", 2}, {"double", 8}, {"float", 4}, {"uchar4", 4}, {"int2", 8}, {"float3", 12}, {"double4", 32}, {"char3", 3}} {
		data := in.bytes()
		digest := func(element int) (sum uint32) {
			for _, b := range data[element*t.size:][:t.size] {
				sum = 31*sum + uint32(b)
			}
			return sum
		}
		hints.rows = append(hints.rows, row{
			fmt.Sprintf("RELOAD(%s, %s, %s)", t.name, loads[n%len(loads)], stores[n%len(stores)]),
			func(i int) uint32 { return digest(i%64) ^ 2*digest(i%64+1) },
		})
	}
	// all folds a value of each thread of the block.
	all := func(f func(sum uint32, j int) uint32) func(int) uint32 {
		return func(i int) uint32 {
			var sum uint32
			for _, j := range tileOf(i, blockThreads) {
				sum = f(sum, j)
			}
			return sum
		}
	}
	// after reads a place of the block's once all of its threads have made a call.
	after := func(call, place string) string { return fmt.Sprintf("(%s, __syncthreads(), %s)", call, place) }
	return []table{hints, {
		name: "spaces", setup: "__shared__ unsigned tile[256]; unsigned own[2] = {a, b}; tile[i % 256] = c; unsigned *places[] = {memory, tile + i % 256, own + c % 2};",
		rows: []row{
			in.of("__isGlobal(places[c % 3]) + 2 * __isShared(places[c % 3]) + 4 * __isLocal(places[c % 3]) + 8 * __isConstant(places[c % 3])",
				func(_, _, c uint32) uint32 { return 1 << (c % 3) }),
			{"__cvta_generic_to_shared(places[1]) - __cvta_generic_to_shared(tile)", func(i int) uint32 { return uint32(i % 256 * 4) }},
			in.of("*(unsigned *)__cvta_shared_to_generic(__cvta_generic_to_shared(tile) + i % 256 * 4)", func(_, _, c uint32) uint32 { return c }),
			in.of("(__nanosleep(c % 200), *(unsigned *)__cvta_global_to_generic(__cvta_generic_to_global(in) + 4 * i))", func(a, _, _ uint32) uint32 { return a }),
		},
	}, {
		name: "atomics", setup: "volatile unsigned *words = memory + 1024 * blockIdx.y; unsigned *p = (unsigned *)words; volatile float *floats = (float *)p;",
		rows: []row{
			{after("atomicAdd_block(p, a)", "words[0]"), all(func(sum uint32, j int) uint32 { return sum + in.a[j] })},
			{after("atomicMax_block(p + 1, c)", "words[1]"), all(func(sum uint32, j int) uint32 { return max(sum, in.c[j]) })},
			{after("atomicXor_system(p + 2, a)", "words[2]"), all(func(sum uint32, j int) uint32 { return sum ^ in.a[j] })},
			{after("atomicInc_system(p + 3, 99u)", "words[3]"), func(int) uint32 { return blockThreads % 100 }},
			{after("atomicXor((long long *)(p + 4), (long long)join(a, c))", "words[5]"), all(func(sum uint32, j int) uint32 { return sum ^ in.c[j] })},
			{after("atomicMin((long long *)(p + 6), (long long)join(a, c))", "words[7]"), all(func(sum uint32, j int) uint32 { return uint32(min(int32(sum), int32(in.c[j]))) })},
			{
				after("atomicAdd((float2 *)(p + 8), make_float2(a % 16, b % 16))", "(unsigned)floats[8] << 16 | (unsigned)floats[9]"),
				all(func(sum uint32, j int) uint32 { return sum + in.a[j]%16<<16 + in.b[j]%16 }),
			},
			{
				after("atomicAdd((float4 *)(p + 12), make_float4(1, 2, a % 16, b % 16))", "(unsigned)floats[14] << 16 | (unsigned)floats[15]"),
				all(func(sum uint32, j int) uint32 { return sum + in.a[j]%16<<16 + in.b[j]%16 }),
			},
			{after("atomicCAS((unsigned short *)(p + 16) + i % 256, (unsigned short)(c % 2), (unsigned short)a)", "words[16 + i % 256 / 2]"), func(i int) uint32 {
				stored := func(j int) uint32 { return in.a[j] & 0xFFFF * (1 - in.c[j]%2) }
				return stored(i&^1) | stored(i|1)<<16
			}},
		},
	}}
}
