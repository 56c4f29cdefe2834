package ptx

import (
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tricc/tricc/cmd/internal/device/runner"
)

func findPtxas(t *testing.T) string {
	t.Helper()
	ptxas := filepath.Join(os.Getenv("TRICC_TEST_TOOLS"), "cuda/bin/ptxas")
	if _, err := os.Stat(ptxas); err != nil {
		t.Skip("missing tool: ptxas")
	}
	return ptxas
}

// kernelOf wraps some instructions. They find the thread's index in i, and leave a result in D, d, h, p or q, which start as 0.
func kernelOf(name, body string) string {
	return ".entry " + name + `(.param .u64 out) {
		.reg .b64 D, A, B, at; .reg .b32 d, i, a, b; .reg .b16 h, g; .reg .pred p, q;
		mov.b64 D, 0; mov.b32 d, 0; mov.b16 h, 0; setp.ne.b32 p|q, 0, 0; mov.pred q, p; mov.u32 i, %tid.x;
		` + body + `;
		cvt.u64.u32 A, d; or.b64 D, D, A; cvt.u64.u16 A, h; or.b64 D, D, A; @p or.b64 D, D, 1; @q or.b64 D, D, 2;
		ld.param.u64 at, [out]; mad.wide.u32 at, i, 8, at; st.u64 [at], D;
	}` + "\n"
}

func load(t *testing.T, text string) runner.Module {
	t.Helper()
	module, err := Runner{}.Load(t.Context(), runner.Program{Artifact: []byte(text)})
	if err != nil {
		t.Fatal(err)
	}
	return module
}

func run(t *testing.T, module runner.Module, kernel string, threads int) ([]uint64, error) {
	t.Helper()
	size := []int{threads}
	result, err := module.Launch(t.Context(), runner.Launch{Kernel: kernel, Range: runner.Range{Global: size, Local: size}, Args: []runner.Arg{make(runner.Buffer, 8*threads)}})
	if err != nil {
		return nil, err
	}
	return runner.Elements[uint64](result.Memory[0]), nil
}

// loadValid has ptxas vouch for the spellings.
func loadValid(t *testing.T, declarations string, bodies []string) runner.Module {
	t.Helper()
	text, file := header("8.1", "sm_90")+declarations, filepath.Join(t.TempDir(), "k.ptx")
	for n, body := range bodies {
		text += kernelOf(fmt.Sprint("k", n), body)
	}
	if err := os.WriteFile(file, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	if said, err := exec.CommandContext(t.Context(), findPtxas(t), "-arch=sm_90", "-O0", file, "-o", file+".cubin").CombinedOutput(); err != nil {
		t.Fatalf("ptxas: %v\n%s", err, said)
	}
	return load(t, text)
}

// The values follow from the manual's definition of each instruction. The conformance cases cover what OpenCL C leads to.
func TestInstructions(t *testing.T) {
	rows := []struct {
		body string
		want uint64
	}{
		{"testp.normal.f32 p, 0f80000000; testp.subnormal.f32 q, 0f80000000", 1},
		{"testp.normal.f64 p, 0d0000000000000001; testp.subnormal.f64 q, 0d0000000000000001", 2},
		{"testp.finite.f32 p, 0f7FC00000; testp.infinite.f32 q, 0fFF800000", 2},
		{"testp.number.f32 p, 0f7F800000; testp.notanumber.f32 q, 0f7F800000", 1},
		{"mul24.lo.s32 d, 0x55FFFFFF, 3", 0xFFFFFFFD},
		{"mul24.hi.u32 d, 0x55FFFFFF, 0x10000", 0xFFFFFF},
		{"mad24.hi.sat.s32 d, 0x7FFFFF, 0x7FFFFF, 0x7FFFFFFF", 0x7FFFFFFF},
		{"add.sat.s32 d, 0x80000000, -1", 0x80000000},
		{"sad.s32 d, -3, 4, 100", 107},
		{"sad.u16 h, 0xFFFD, 4, 1", 0xFFFA},
		{"min.relu.s32 d, -3, 4", 0},
		{"mov.b32 a, 0xFFFF0007; mov.b32 b, 0x00010009; max.s16x2 d, a, b", 0x00010009},
		{"dp4a.s32.u32 d, 0xFF020304, 0xFF010101, 1000", 1000 - 255 + 9},
		{"dp2a.hi.u32.s32 d, 0x01000002, 0xFF037777, 1000", 1000 + 6 - 256},
		{"bfind.s32 d, -256", 7},
		{"bfind.shiftamt.u64 d, 256", 55},
		{"bfind.shiftamt.s32 d, -1", 0xFFFFFFFF},
		{"fns.b32 d, 0xAAAAAAAA, 3, 2", 5},
		{"fns.b32 d, 0xAAAAAAAA, 2, -1", 1},
		{"fns.b32 d, 0xAAAAAAAA, 2, 0", 0xFFFFFFFF},
		{"szext.wrap.s32 d, 0x1F8, 36", 0xFFFFFFF8},
		{"szext.clamp.u32 d, 0x800001F8, 36", 0x800001F8},
		{"bmsk.wrap.b32 d, 33, 2", 6},
		{"bmsk.clamp.b32 d, 28, 40", 0xF0000000},
		{"lop3.b32 d, 0xF0, 0xCC, 0xAA, 0x1A", 0x1A},
		{"mov.b32 a, 0x7F80FF01; mov.b32 b, 0x01FFFE02; vadd4.s32.s32.s32.sat d, a, b, a", 0x7F80FD03},
		{"mov.b32 a, 0xFFFF0001; mov.b32 b, 0xFFFE0002; vavrg2.s32.s32.s32 d, a, b, a", 0xFFFE0002},
		{"mov.b32 a, 0xFF000503; mov.b32 b, 0x00010305; vabsdiff4.u32.u32.u32.add d, a, b, i", 260},
		{"mov.b32 a, 0xFF000503; mov.b32 b, 0x00010305; vset4.u32.u32.gt d, a, b, a", 0x01000100},
		{"cnot.b32 d, 0", 1},
		{"prmt.b32.f4e d, 0x33221100, 0x77665544, 6", 0x55443322},
		{"prmt.b32.b4e d, 0x33221100, 0x77665544, 1", 0x66770011},
		{"prmt.b32.ecr d, 0x33221100, 0x77665544, 2", 0x22221100},
		{"mad.lo.cc.u32 a, 0xFFFFFFFF, 2, 2; madc.hi.u32 d, 0xFFFFFFFF, 2, 5", 7},
		{"setp.lt.and.s32 p|q, 1, 2, !p", 1},
		{"set.gtu.f32.f32 d, 0f7FC00000, 0f00000000", 0x3F800000},
		{"mov.b32 a, 0x3C004000; mov.b32 b, 0x40003C00; set.lt.u32.f16x2 d, a, b", 0xFFFF0000},
		{"mov.b32 a, 0x3C004000; mov.b32 b, 0x40003C00; set.ge.f16x2.f16x2 d, a, b", 0x3C00},
		{"slct.u32.f32 d, 1, 2, 0f80000000", 1},
		{"slct.u32.s32 d, 1, 2, -1", 2},
		{"cvt.sat.s8.s32 d, -300", 0xFFFFFF80},
		{"cvt.sat.u32.s64 d, -1", 0},
		{"cvt.sat.s32.u64 d, -1", 0x7FFFFFFF},
		{"cvt.pack.sat.u8.s32.b32 d, 300, -1, 0xABCD", 0xABCDFF00},
		{"cvt.rna.tf32.f32 d, 0f3F801000", 0x3F802000},
		{"cvt.rn.relu.f16.f32 h, 0fBF800000", 0},
		{"cvt.rn.satfinite.f16.f32 h, 0fFF000000", 0xFBFF},
		{"cvt.rz.bf16.f32 h, 0f3F80FFFF", 0x3F80},
		{"cvt.rp.f32.u32 d, 0x1000001", 0x4B800001},
		{"cvt.rz.f32.f64 d, 1e300", 0x7F7FFFFF},
		{"div.rz.f32 d, 1.0, 3.0", 0x3EAAAAAA},
		{"div.rm.f32 d, 1.0, -3.0", 0xBEAAAAAB},
		{"div.rp.f64 D, 1.0, 3.0", 0x3FD5555555555556},
		{"div.rz.f64 D, 1e300, 1e-300", 0x7FEFFFFFFFFFFFFF},
		{"div.rp.f64 D, 1e-300, 1e300", 1},
		{"div.approx.f32 d, 0f7F000000, 0fFF000000", 0x80000000},
		{"rcp.rm.f32 d, 3.0", 0x3EAAAAAA},
		{"rcp.approx.ftz.f64 D, 3.0", 0x3FD5555500000000},
		{"sqrt.rp.f32 d, 2.0", 0x3FB504F4},
		{"sqrt.rz.f64 D, 2.0", 0x3FF6A09E667F3BCC},
		{"sqrt.rp.f32 d, 0f7F800000", 0x7F800000},
		{"add.rp.f32 d, 1.0, 0f00000001", 0x3F800001},
		{"add.rm.f32 d, 1.0, -1.0", 0x80000000},
		{"tanh.approx.f32 d, 0fFF800000", 0xBF800000},
		{"max.xorsign.abs.f32 d, -1.0, 2.0", 0xC0000000},
		{"min.NaN.f32 d, 1.0, 0f7FC00000", 0x7FFFFFFF},
		{"mov.b16 g, 0xBC00; fma.rn.relu.f16 h, g, g, g", 0},
		{"mov.b32 a, 0x3C004000; red.global.add.noftz.f16x2 [word], a; atom.global.add.noftz.f16x2 b, [word], a; ld.global.cg.b32 d, [word]", 0x40004400},
		{"mov.u32 a, tile; cp.async.ca.shared.global [a], [table], 8, 4; cp.async.wait_all; ld.shared::cta.b64 D, [a]", 0x3FC00000},
		{"mov.u32 a, tile; cp.async.ca.shared.global [a], [table], 4; cp.async.commit_group; cp.async.wait_group 1; ld.shared.b32 d, [a]", 0xA5A5A5A5},
		{"mov.u64 at, table; ld.global.L1::no_allocate.b32 d, [at+12]", 0xC0800000},
		{".param .b32 x; .param .b32 y; st.param.b32 [x], 21; ld.global.u64 A, [pointer];" +
			"t: .callprototype (.param .b32 _) _ (.param .b32 _); call (y), A, (x), t; ld.param.b32 d, [y]", 42},
		{"{ bra over; add.u32 d, d, 1; over: add.u32 d, d, 2; } { .reg .b32 d; bra over; trap; over: mov.b32 d, 9; } add.u32 d, d, 4", 6},
		{"mov.u64 A, %clock64; mov.u64 B, %clock64; setp.gt.u64 p, B, A", 1},
	}
	var bodies []string
	for _, row := range rows {
		bodies = append(bodies, row.body)
	}
	module := loadValid(t, `.global .b32 word; .shared .align 8 .b8 tile[8]; /* a comment */ .global .align 8 .f32 table[2][2] = {{1.5, 2.0}, {3.0, -4.0}};
		.func (.param .b32 y) twice(.param .b32 x) { .reg .b32 r; ld.param.b32 r, [x]; add.s32 r, r, r; st.param.b32 [y], r; }
		.global .u64 pointer = twice;`+"\n", bodies)
	for n, row := range rows {
		if got, err := run(t, module, fmt.Sprint("k", n), 1); err != nil || got[0] != row.want {
			t.Errorf("%s: got %#x, %v, want %#x", row.body, got, err, row.want)
		}
	}
}

func TestMeetings(t *testing.T) {
	const threads = 80
	inWarp := func(i int) int { return min(32, threads-i/32*32) }
	rows := []struct {
		body string
		want func(i int) int
	}{
		{"mov.u32 d, %lanemask_lt", func(i int) int { return 1<<(i%32) - 1 }},
		{"mov.u32 a, %lanemask_gt; popc.b32 d, a", func(i int) int { return 31 - i%32 }},
		{"redux.sync.max.u32 d, i, -1", func(i int) int { return i/32*32 + inWarp(i) - 1 }},
		{"and.b32 a, i, 1; match.any.sync.b32 d, a, -1", func(i int) int { return 0x55555555 << (i % 2) & (1<<inWarp(i) - 1) }},
		{"min.u32 a, i, 40; match.all.sync.b32 b|p, a, -1", func(i int) int { return i / 64 }},
		{"setp.lt.u32 q, i, 40; vote.sync.uni.pred p, !q, -1; setp.ne.u32 q, 0, 0", func(i int) int { return 1 - i/32%2 }},
		{"setp.lt.u32 q, i, 3; vote.sync.ballot.b32 a, !q, -1; popc.b32 d, a; setp.ne.u32 q, 0, 0", func(i int) int { return inWarp(i) - 3*int(bit(i < 32)) }},
		{"elect.sync a|p, -1", func(i int) int { return int(bit(i%32 == 0)) }},
		{"setp.lt.u32 q, i, 7; barrier.red.popc.u32 d, 3, !q; setp.ne.u32 q, 0, 0", func(int) int { return threads - 7 }},
		// The last warp hands a number to the first, and the second takes no part.
		{`shr.u32 a, i, 5; setp.eq.u32 p, a, 2; setp.eq.u32 q, a, 0; @p st.shared.u32 [word], 9; @p bar.arrive 1, 64;
			@q bar.sync 1, 64; @q ld.shared.u32 d, [word]; setp.ne.u32 p, 0, 0; mov.pred q, p`, func(i int) int { return 9 * int(bit(i < 32)) }},
		// Without .aligned, threads may meet at different instructions.
		{"setp.eq.u32 p, i, 79; @p st.shared.u32 [word], 4; @p barrier.sync 0; @!p barrier.sync 0; ld.shared.u32 d, [word]; setp.ne.u32 p, 0, 0", func(int) int { return 4 }},
		// One lane spins until others have shuffled.
		{`st.shared.u32 [word], 0; bar.sync 0; setp.ge.u32 q, i, 2; @q bra spin; shfl.sync.bfly.b32 a, i, 1, 31, 3; st.volatile.shared.u32 [word], 8;
			spin: ld.volatile.shared.u32 d, [word]; setp.eq.u32 q, d, 0; @q bra spin`, func(int) int { return 8 }},
		// A sum that counts on lanes being in step.
		{`mov.u32 a, sums; mad.lo.u32 a, i, 4, a; st.shared.u32 [a], 1; st.shared.u32 [a+320], 0; bar.sync 0; mov.u32 d, 1;
			ld.volatile.shared.u32 b, [a+4]; add.u32 d, d, b; st.volatile.shared.u32 [a], d;
			ld.volatile.shared.u32 b, [a+8]; add.u32 d, d, b`, func(i int) int { return min(4, threads-i) }},
	}
	var bodies []string
	for _, row := range rows {
		bodies = append(bodies, row.body)
	}
	module := loadValid(t, ".shared .b32 word; .shared .b32 sums[160];\n", bodies)
	for n, row := range rows {
		got, err := run(t, module, fmt.Sprint("k", n), threads)
		if err != nil {
			t.Errorf("%s: %v", row.body, err)
		}
		for i := range got {
			if got[i] != uint64(row.want(i)) {
				t.Errorf("%s: thread %d has %#x, want %#x", row.body, i, got[i], row.want(i))
				break
			}
		}
	}
}

func TestFaultsOfTheSystemsFunctions(t *testing.T) {
	const declarations = `.extern .func (.param .b64 r) malloc(.param .b64 n); .extern .func free(.param .b64 p);
		.extern .func (.param .b32 r) vprintf(.param .b64 format, .param .b64 arguments);
		.global .b8 wide[] = {37, 57, 57, 57, 57, 57, 57, 100, 0}; .global .b32 zero; .const .b32 fixed;` + "\n"
	const (
		allocate = ".param .b64 x; .param .b64 y; st.param.b64 [x], 40; call (y), malloc, (x); ld.param.b64 B, [y];"
		free     = "st.param.b64 [x], B; call free, (x);"
	)
	rows := [][2]string{
		{allocate + "st.u64 [B+32], 1;" + free + "call (y), malloc, (x)", ""},
		{allocate + "st.u8 [B+40], 1", "at offset 40 of a block from malloc, which has 40"},
		{allocate + free + "ld.u32 d, [B+4]", "at offset 4 of a block that was freed"},
		{allocate + free + "call free, (x)", "is already free"},
		{allocate + "more: call (y), malloc, (x); ld.param.b64 B, [y]; st.u8 [B], 1; bra more", "at address 0x0, which is in no buffer"},
		{"more: alloca.u64 A, 1000; st.local.u8 [A], 1; bra more", "its stack has overflowed"},
		{"cvta.const.u64 A, fixed; st.u32 [A], 1", "constant variable fixed, which has 4: that memory is constant"},
		{"mov.u64 A, 0; t: .callprototype _ (); call A, (), t", "it calls the address 0x0"},
		{".param .b64 x; .param .b64 y; .param .b32 r; cvta.global.u64 A, wide; st.param.b64 [x], A; cvta.global.u64 A, zero; st.param.b64 [y], A;" +
			"more: call (r), vprintf, (x, y); bra more", "it has printed 64 MiB"},
	}
	text := header("8.1", "sm_90") + declarations
	for n, row := range rows {
		text += kernelOf(fmt.Sprint("k", n), row[0])
	}
	module := load(t, text)
	for n, row := range rows {
		_, err := run(t, module, fmt.Sprint("k", n), 1)
		wantRefusal(t, row[0], err, row[1])
	}
}

func TestShortcutsDoWhatTheActionsDo(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	edges := []uint64{0, 1, 31, 32, 64, 1 << 31, 1<<31 - 1, 1 << 63, math.MaxUint64, 0x7F800000, 0x7FC00001, 0x7FF0000000000001, 0x3F800000, 0x33800001, 0x1A000001}
	const count = 4096
	inputs := make([]uint64, 3*count)
	for i := range inputs {
		inputs[i] = choose(i%7 == 0, random.Uint64(), edges[random.IntN(len(edges))]|choose(i%5 == 0, random.Uint64()<<32, 0))
	}
	// This product is just short of half a unit of the sum, and a double would round it up to that.
	copy(inputs, []uint64{0x33800001, 0x3F7FFFFE, 0x3F800001})
	for spelling := range shortcuts {
		words, variants := strings.Split(spelling, "."), []string{spelling}
		width, operands := typeNamed(words[len(words)-1]).bits, "d, a, b"
		switch words[0] {
		case "setp":
			width, variants = 1, nil
			for name := range comparisons {
				variants = append(variants, "setp."+name+"."+words[1])
			}
		case "cvt", "cvta", "mov":
			operands, width = "d, a", int(choose(words[0] == "cvt", 32<<bit(strings.Contains(words[1], "64")), uint64(width)))
		case "mad", "fma", "selp":
			operands += ", c"
		}
		mask := uint64(1)<<(width<<bit(words[1] == "wide")) - 1
		for _, variant := range variants {
			m := load(t, header("8.1", "sm_90")+".func f() { .reg .b64 d, a, b, c; "+variant+" "+operands+"; exit; }").(*module)
			f, th := m.functions["f"], &thread{}
			if f.prepare(); f.steps[0].shortcut == none {
				t.Fatalf("%s has no shortcut", variant)
			}
			const d = frameRegister + 1
			for i := range count {
				th.frame = frame{function: f, registers: f.registers}
				copy(th.registers[d+1:], inputs[3*i:][:3])
				f.steps[0].run(th)
				want := th.registers[d] & mask
				th.registers[d] = bits.Reverse64(want)
				if th.takeTurn(); th.registers[d]&mask != want {
					t.Fatalf("%s of %#x: got %#x, want %#x", variant, inputs[3*i:][:3], th.registers[d]&mask, want)
				}
			}
		}
	}
}

func TestDamagedTextIsAnError(t *testing.T) {
	text := header("8.1", "sm_90") + ".global .b32 x[2] = {1, 2};\n" + kernelOf("k", ".loc 1 2 3\nld.global.v2.b32 {a, b}, [x]; bar.sync 0; add.s32 d, a, b")
	for at := range text {
		for _, damaged := range []string{text[:at], text[:at] + text[at+1:]} {
			module, err := Runner{}.Load(t.Context(), runner.Program{Artifact: []byte(damaged)})
			if err == nil {
				_, err = run(t, module, "k", 2)
			}
			if err == nil && len(damaged) < len(text)-1 {
				t.Errorf("the first %d bytes ran", at)
			}
		}
	}
}
