package execution

import (
	"fmt"
	"slices"
)

// A partition gives the threads of a thread's group, by rank.
type partition func(i int) []int

func tileOf(i, size int) []int {
	members := make([]int, size)
	for n := range members {
		members[n] = i - i%size + n
	}
	return members
}

func tiles(size int) partition { return func(i int) []int { return tileOf(i, size) } }

// by keeps together the threads that have the same label.
func (p partition) by(label func(i int) uint32) partition {
	return func(i int) []int { return slices.DeleteFunc(p(i), func(j int) bool { return label(j) != label(i) }) }
}

func (p partition) rank(i int) int { return slices.Index(p(i), i) }

func (p partition) reduce(values []uint32, op func(x, y uint32) uint32) func(int) uint32 {
	return func(i int) uint32 {
		members := p(i)
		sum := values[members[0]]
		for _, j := range members[1:] {
			sum = op(sum, values[j])
		}
		return sum
	}
}

// from is a shuffle, in which a thread whose source is out of range keeps its own value.
func (p partition) from(values []uint32, source func(i, rank int) int) func(int) uint32 {
	return func(i int) uint32 {
		if members, rank := p(i), source(i, p.rank(i)); 0 <= rank && rank < len(members) {
			return values[members[rank]]
		}
		return values[i]
	}
}

// vote has a bit for each member that is for it, at its place.
func (p partition) vote(place func(j int) int, isFor func(i, j int) bool) func(int) uint32 {
	return func(i int) uint32 {
		var mask uint64
		for _, j := range p(i) {
			mask |= uint64(oneIf(isFor(i, j))) << place(j)
		}
		return fold(mask)
	}
}

func plus(x, y uint32) uint32      { return x + y }
func signedMin(x, y uint32) uint32 { return uint32(min(int32(x), int32(y))) }
func signedMax(x, y uint32) uint32 { return uint32(max(int32(x), int32(y))) }

// maskRows are for the lanes that the variable `mask` names.
func (in inputs) maskRows(p partition) []row {
	lane := func(j int) int { return j % in.warp }
	isOdd := func(_, j int) bool { return in.a[j]%2 == 1 }
	// In some warps all agree.
	label := func(j int) uint32 { return in.a[j] % 4 * uint32(j/64%2) }
	agree := func(i int) uint32 { return oneIf(len(p.by(label)(i)) == len(p(i))) }
	return []row{
		{"fold(__ballot_sync(mask, a % 2))", p.vote(lane, isOdd)},
		{"fold(__match_any_sync(mask, a % 4))", p.vote(lane, func(i, j int) bool { return in.a[i]%4 == in.a[j]%4 })},
		{"fold(__match_any_sync(mask, join(a >> 31, b << 31)))", p.vote(lane, func(i, j int) bool { return in.a[i]>>31 == in.a[j]>>31 && in.b[i]%2 == in.b[j]%2 })},
		{"({ int same; unsigned m = fold(__match_all_sync(mask, a % 4 * (i / 64 % 2), &same)); m + same; })", func(i int) uint32 {
			return agree(i) * (p.vote(lane, func(_, _ int) bool { return true })(i) + 1)
		}},
		{"__uni_sync(mask, i / 64 % 2 ? a % 2 : i / 128 % 2)", func(i int) uint32 {
			return oneIf(i/64%2 == 0 || len(p.by(func(j int) uint32 { return in.a[j] % 2 })(i)) == len(p(i)))
		}},
		{"__reduce_add_sync(mask, a)", p.reduce(in.a, plus)},
		{"__reduce_min_sync(mask, (int)c)", p.reduce(in.c, signedMin)},
		{"__reduce_min_sync(mask, c)", p.reduce(in.c, func(x, y uint32) uint32 { return min(x, y) })},
		{"__reduce_max_sync(mask, (int)c)", p.reduce(in.c, signedMax)},
		{"__reduce_max_sync(mask, c)", p.reduce(in.c, func(x, y uint32) uint32 { return max(x, y) })},
		{"__reduce_xor_sync(mask, a)", p.reduce(in.a, func(x, y uint32) uint32 { return x ^ y })},
		{"__reduce_or_sync(mask, 1u << c % 32) ^ __reduce_and_sync(mask, ~(1u << c / 32 % 32))", func(i int) (word uint32) {
			var cleared uint32
			for _, j := range p(i) {
				word, cleared = word|1<<(in.c[j]%32), cleared|1<<(in.c[j]/32%32)
			}
			return word ^ ^cleared
		}},
	}
}

func warpTables(in inputs) []table {
	warps, third := tiles(in.warp), func(i int) uint32 { return in.c[i] % 3 }
	return []table{
		{name: "warps", setup: "const auto mask = ALL;", rows: append(in.maskRows(warps),
			row{"__shfl_sync(mask, a, c % 16, 16)", tiles(16).from(in.a, func(i, _ int) int { return int(in.c[i] % 16) })},
			row{"__shfl_xor(a, 9)", warps.from(in.a, func(_, rank int) int { return rank ^ 9 })},
			row{"__shfl_down_sync(mask, Affine{a, b}, 3).shift", warps.from(in.b, func(_, rank int) int { return rank + 3 })},
		)},
		{name: "masks", setup: "const auto mask = __match_any_sync(ALL, c % 3);", rows: in.maskRows(warps.by(third))},
	}
}

// collectiveRows are what every group `g` has, but for a block or a grid.
func (in inputs) collectiveRows(p partition) []row {
	compose := func(i, count int) (shift uint32) {
		for _, j := range p(i)[:count] {
			shift = shift*(in.c[j]|1) + in.a[j]
		}
		return shift
	}
	isRare := func(j int) bool { return in.a[j]%128 == 5 }
	return []row{
		{"g.thread_rank() + 1024 * g.size()", func(i int) uint32 { return uint32(p.rank(i) + 1024*len(p(i))) }},
		{"g.shfl(join(a, b), g.num_threads() * 2 / 3) >> 32", p.from(in.b, func(i, _ int) int { return len(p(i)) * 2 / 3 })},
		{"g.any(a % 128 == 5) + 2 * g.all(a % 128 != 5)", func(i int) uint32 { return 2 - oneIf(slices.ContainsFunc(p(i), isRare)) }},
		{"cg::reduce(g, a, cg::plus<unsigned>())", p.reduce(in.a, plus)},
		{"cg::reduce(g, (int)c, cg::less<int>())", p.reduce(in.c, signedMin)},
		{"(int)cg::reduce(g, (double)(int)c, cg::greater<double>())", p.reduce(in.c, signedMax)},
		{"cg::inclusive_scan(g, Affine{c | 1, a}, Compose()).shift", func(i int) uint32 { return compose(i, p.rank(i)+1) }},
		{"cg::exclusive_scan(g, a)", func(i int) (sum uint32) {
			for _, j := range p(i)[:p.rank(i)] {
				sum += in.a[j]
			}
			return sum
		}},
	}
}

// laneRows are for a group within a warp.
func (in inputs) laneRows(p partition) []row {
	return append(in.collectiveRows(p),
		row{"g.shfl(a, c % g.size())", p.from(in.a, func(i, _ int) int { return int(in.c[i]) % len(p(i)) })},
		// Beyond the group's ends the result is not defined for every kind.
		row{"({ unsigned x = g.shfl_up(a, 2); g.thread_rank() >= 2 ? x : a; })", p.from(in.a, func(_, rank int) int { return rank - 2 })},
		row{"({ unsigned x = g.shfl_down(a, 3); g.thread_rank() + 3 < g.size() ? x : a; })", p.from(in.a, func(_, rank int) int { return rank + 3 })},
		row{"fold(g.ballot(a % 2))", p.vote(p.rank, func(_, j int) bool { return in.a[j]%2 == 1 })},
		row{"fold(g.match_any(a % 4))", p.vote(p.rank, func(i, j int) bool { return in.a[i]%4 == in.a[j]%4 })},
		row{"({ int same; unsigned m = fold(g.match_all(i / 16, same)); m + same; })", func(i int) uint32 {
			return oneIf(p(i)[0]/16 == slices.Max(p(i))/16) * (fold(1<<len(p(i))-1) + 1)
		}},
	)
}

func groupTables(in inputs) []table {
	const block = "__shared__ cg::block_tile_memory<256> scratch; __shared__ unsigned places[256]; auto block = cg::this_thread_block(scratch); "
	rotated := func(size int) func(int) uint32 {
		return tiles(size).from(in.a, func(_, rank int) int { return (rank + 1) % size })
	}
	tileRows := func(size, parent int) []row {
		return []row{
			{"g.meta_group_rank() + 1024 * g.meta_group_size()", func(i int) uint32 { return uint32(i%parent/size + 1024*parent/size) }},
			{fmt.Sprintf("({ unsigned *own = places + i %% 256 / %d * %[1]d; own[g.thread_rank()] = a; g.sync(); own[(i + 1) %% %[1]d]; })", size), rotated(size)},
		}
	}
	isGone := func(i int) bool { return in.c[i]%3 == 0 }
	active := tiles(in.warp).by(func(i int) uint32 { return oneIf(isGone(i)) })
	quarter := func(i int) uint32 { return uint32(active.rank(i) / 4) }
	labeled := tiles(32).by(func(i int) uint32 { return in.c[i] % 5 })
	return []table{
		{name: "blocks", setup: block, rows: []row{
			{"block.thread_rank() + 1024 * block.size()", func(i int) uint32 { return uint32(i%blockThreads + 1024*blockThreads) }},
			{"block.thread_index().z + 8 * block.group_index().y + 64 * block.dim_threads().x", func(i int) uint32 { return uint32(i/64%4 + 8*(i/blockThreads) + 64*16) }},
			{"rotate(block, places, a)", rotated(blockThreads)},
			{"rotate(cg::tiled_partition(block, 16), places + i % 256 / 16 * 16, a)", rotated(16)},
			{"rotate(cg::tiled_partition<8>(block), places + i % 256 / 8 * 8, a)", rotated(8)},
			{"cg::invoke_one_broadcast(cg::tiled_partition<4>(block), [=](unsigned x) { return i / 4 + x; }, 7)", func(i int) uint32 { return uint32(i/4 + 7) }},
			{"cg::this_thread().size()", func(int) uint32 { return 1 }},
		}},
		{name: "tiles", setup: block + "cg::thread_block_tile<8> g = cg::tiled_partition<8>(cg::tiled_partition<32>(block));", rows: slices.Concat(
			in.laneRows(tiles(8)), tileRows(8, 32), []row{{"g.shfl_xor(a, 5)", tiles(8).from(in.a, func(_, rank int) int { return rank ^ 5 })}},
		)},
		{name: "tiles64", setup: block + "auto g = cg::tiled_partition<64>(cg::tiled_partition<128>(block));", rows: append(in.collectiveRows(tiles(64))[:4], tileRows(64, 128)...)},
		{name: "tiles128", setup: block + "auto g = cg::tiled_partition<128>(block);", rows: append(in.collectiveRows(tiles(128)), tileRows(128, blockThreads)...)},
		{name: "coalesced", setup: "if (c % 3 == 0) return; auto g = cg::coalesced_threads();", skips: isGone, rows: append(in.laneRows(active),
			row{"cg::reduce(cg::tiled_partition(g, 4), a, cg::plus<unsigned>())", active.by(quarter).reduce(in.a, plus)},
			row{"cg::reduce(cg::binary_partition(g, a % 2), b, cg::plus<unsigned>())", active.by(func(i int) uint32 { return in.a[i] % 2 }).reduce(in.b, plus)},
		)},
		{name: "labeled", setup: block + "auto g = cg::labeled_partition(cg::tiled_partition<32>(block), (int)(c % 5));", rows: in.collectiveRows(labeled)[:4]},
		// The host for a GPU makes no cooperative launch.
		{name: "grid", isOnlyBuilt: onGPU, setup: "auto g = cg::this_grid();", rows: []row{
			{"g.thread_rank() + 1024 * g.size() + (g.is_valid() << 31)", func(i int) uint32 { return uint32(i+1024*gridThreads) + 1<<31 }},
			{"g.block_rank() + 8 * g.num_blocks() + 64 * g.dim_blocks().y", func(i int) uint32 { return uint32(i/blockThreads + 8*2 + 64*2) }},
			{"(memory[i] = a, g.sync(), memory[THREADS - 1 - i])", func(i int) uint32 { return in.a[gridThreads-1-i] }},
			{"(memory[THREADS + i] = a, cg::sync(g), memory[THREADS + (i + 1) % THREADS])", rotated(gridThreads)},
		}},
	}
}
