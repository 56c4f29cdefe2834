package execution

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tricc/tricc/cmd/internal/device/runner"
)

// TestIR runs what no source can be made to ask for, but an optimiser may write at any time: every
// operation and intrinsic on types that SPIR-V lacks. LLVM's own code for the host gives the values.
func TestIR(t *testing.T) {
	for name, list := range irGroups() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			input := irInput()
			expectIR(t, list, input, runOnHost(t, list, input), runOnDevice(t, list, input, openCL(t), "spirv64"))
		})
	}
}

// TestIROnVulkan adds the types that only Vulkan lacks.
func TestIROnVulkan(t *testing.T) {
	groups := irGroups(irType{0, 8}, irType{0, 16}, irType{4, 8}, irType{8, 16}, irType{2, 64})
	for name, list := range groups {
		if !readSettings(t).full && !slices.Contains([]string{"i16", "float", "atomics"}, name) {
			continue
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			input := irInput()
			for operand := range slices.Chunk(input, irSlot) { // Vulkan may flush denormals
				if name == "float" && binary.LittleEndian.Uint32(operand)<<1>>24 == 0 {
					clear(operand[:3])
				} else if name == "double" && binary.LittleEndian.Uint64(operand)<<1>>53 == 0 {
					clear(operand[:7])
				}
			}
			expectIR(t, list, input, runOnHost(t, list, input), runOnDevice(t, list, input, vulkanDevice(t), "spirv64-unknown-vulkan1.3"))
		})
	}
}

func irGroups(more ...irType) map[string][]irCase {
	groups := map[string][]irCase{"memory": memoryCases(), "atomics": atomicCases()}
	for _, typ := range append([]irType{
		{0, 1}, {0, 3}, {0, 17}, {0, 32}, {0, 48}, {0, 64}, {0, 65}, {0, 128},
		{1, 32}, {5, 16}, {4, 3}, {8, 1}, {2, 80},
	}, more...) {
		groups[strings.Trim(strings.ReplaceAll(typ.String(), " ", ""), "<>")] = integerCases(typ)
	}
	for _, name := range []string{"float", "double"} {
		groups[name] = floatCases(name)
	}
	return groups
}

func expectIR(t *testing.T, list []irCase, input, want, got []byte) {
	t.Helper()
	for n, c := range list {
		for item := range irItems {
			at := (item*len(list) + n) * irSlot
			if g, w := got[at:at+irSlot], want[at:at+irSlot]; !bytes.Equal(g, w) {
				t.Errorf("%s\non %x\ngot  %x\nwant %x", c, input[item*3*irSlot:][:3*irSlot], g, w)
				break
			}
		}
	}
}

const (
	irItems = 96 // work-items, each with three operands
	irSlot  = 32 // bytes of an operand or a result
)

// An irCase is the body of a function of %in and %out.
type irCase = string

type irType struct{ lanes, bits int }

func (t irType) String() string {
	if t.lanes == 0 {
		return fmt.Sprint("i", t.bits)
	}
	return fmt.Sprintf("<%d x i%d>", t.lanes, t.bits)
}

func (t irType) total() int { return max(t.lanes, 1) * t.bits }

func (t irType) constant(n int) string {
	if t.lanes == 0 {
		return fmt.Sprint(n)
	}
	return fmt.Sprintf("splat (i%d %d)", t.bits, n)
}

// operands reads %a, %b and %c. It reads whole bytes, as the rest of a byte would be undefined.
func operands(typ string, bits int) string {
	var text string
	for n, name := range []string{"%a", "%b", "%c"} {
		text += strings.NewReplacer("%x", name).Replace(fmt.Sprintf(`%%x.at = getelementptr i8, ptr addrspace(1) %%in, i64 %d
			%%x.bytes = load i%[2]d, ptr addrspace(1) %%x.at, align 1
			%%x.bits = trunc i%[2]d %%x.bytes to i%[3]d
			%%x = bitcast i%[3]d %%x.bits to %[4]s
			`, n*irSlot, (bits+8)&^7, bits, typ))
	}
	return text
}

// result writes %r.
func result(t irType) string {
	return fmt.Sprintf(`
		%%r.bits = bitcast %s %%r to i%d
		%%r.bytes = zext i%[2]d %%r.bits to i%d
		store i%[3]d %%r.bytes, ptr addrspace(1) %%out, align 1`, t, t.total(), (t.total()+8)&^7)
}

func integerCases(t irType) []irCase {
	var list []irCase
	flag := irType{t.lanes, 1}
	spell := strings.NewReplacer("$T", t.String(), "$B", flag.String(), "$E", irType{0, t.bits}.String(),
		"$0", t.constant(0), "$1", t.constant(1), "$-1", t.constant(-1), "$W", t.constant(t.bits))
	add := func(to irType, format string, args ...any) {
		list = append(list, operands(t.String(), t.total())+spell.Replace(fmt.Sprintf(format, args...))+result(to))
	}
	for op := range strings.FieldsSeq("add sub mul and or xor") {
		add(t, "%%r = %s $T %%a, %%b", op)
	}
	for op := range strings.FieldsSeq("eq ne ugt ule sgt sle slt") {
		add(flag, "%%r = icmp %s $T %%a, %%b", op)
	}
	for op := range strings.FieldsSeq("smin umax sadd.sat uadd.sat ssub.sat usub.sat") {
		add(t, "%%r = call $T @llvm.%s($T %%a, $T %%b)", op)
	}
	for op := range strings.FieldsSeq("abs ctlz cttz") {
		add(t, "%%r = call $T @llvm.%s($T %%a, i1 false)", op)
	}
	for op := range strings.FieldsSeq("ctpop bitreverse") {
		add(t, "%%r = call $T @llvm.%s($T %%a)", op)
	}
	for op := range strings.FieldsSeq("sadd uadd ssub usub smul umul") {
		add(flag, "%%p = call {$T, $B} @llvm.%s.with.overflow($T %%a, $T %%b)\n%%r = extractvalue {$T, $B} %%p, 1", op)
	}
	add(t, "%%r = call $T @llvm.fshl($T %%a, $T %%b, $T %%c)")
	add(t, "%%r = call $T @llvm.fshr($T %%a, $T %%b, $T %%c)")
	add(t, "%%r = call $T @llvm.fshl($T %%a, $T %%a, $T %%c)")
	add(t, "%%s = trunc i%d %%c.bytes to i1\n%%r = select i1 %%s, $T %%a, $T %%b", (t.total()+8)&^7)
	if t.bits%16 == 0 {
		add(t, "%%r = call $T @llvm.bswap($T %%a)")
	}
	if t.bits > 1 {
		for op := range strings.FieldsSeq("shl lshr ashr") {
			add(t, "%%n = urem $T %%b, $W\n%%r = %s $T %%a, %%n", op)
			add(t, "%%r = %s $T %%a, %s", op, t.constant(t.bits*2/3))
		}
		for op := range strings.FieldsSeq("udiv sdiv urem srem") {
			add(t, "%%m = add $T %%b, $1\n%%bad = icmp ule $T %%m, $1\n%%d = select $B %%bad, $T $1, $T %%b\n%%r = %s $T %%a, %%d", op)
		}
		add(irType{t.lanes, 2}, "%%r = call %s @llvm.scmp($T %%a, $T %%b)", irType{t.lanes, 2})
	}
	for _, bits := range []int{1, 5, 16, 33, 100} {
		switch to := (irType{t.lanes, bits}); {
		case to.total() >= 8*irSlot:
		case bits < t.bits:
			add(to, "%%r = trunc $T %%a to %s", to)
		case bits > t.bits:
			add(to, "%%r = sext $T %%a to %s", to)
			add(to, "%%r = zext $T %%a to %s", to)
		}
	}
	if t.lanes == 0 {
		if t.bits <= 64 {
			add(irType{0, 32}, "%%f = sitofp $T %%a to float\n%%r = bitcast float %%f to i32")
		}
		add(irType{0, 8}, `br label %%top
			top: switch $T %%a, label %%end [$T 0, label %%zero $T -1, label %%end]
			zero: br label %%end
			end: %%r = phi i8 [7, %%top], [7, %%top], [9, %%zero]`)
		return list
	}
	for op := range strings.FieldsSeq("add xor smax") {
		add(irType{0, t.bits}, "%%r = call $E @llvm.vector.reduce.%s($T %%a)", op)
	}
	add(t, `%%n = load i8, ptr addrspace(1) %%c.at
		%%i = urem i8 %%n, %d
		%%e = extractelement $T %%b, i8 %%i
		%%j = sub i8 %d, %%i
		%%r = insertelement $T %%a, $E %%e, i8 %%j`, t.lanes, t.lanes-1)
	add(irType{3, t.bits}, "%%r = shufflevector $T %%a, $T %%b, <3 x i32> <i32 %d, i32 0, i32 %d>", 2*t.lanes-1, t.lanes-1)
	return list
}

func floatCases(name string) []irCase {
	bits := map[string]int{"float": 32, "double": 64}[name]
	var list []irCase
	add := func(to irType, format string, args ...any) {
		list = append(list, operands(name, bits)+strings.ReplaceAll(fmt.Sprintf(format, args...), "$T", name)+result(to))
	}
	for op := range strings.FieldsSeq("minimum maximum copysign") {
		// Which NaN comes out is not defined.
		add(irType{0, bits}, "%%f = call $T @llvm.%s($T %%a, $T %%b)\n%%nan = fcmp uno $T %%f, 0.0\n%%g = select i1 %%nan, $T 1.5, $T %%f\n%%r = bitcast $T %%g to i%d", op, bits)
	}
	const finite = "%%n = bitcast $T %%a to i%d\n%%small = trunc i%[1]d %%n to i16\n%%whole = sitofp i16 %%small to $T\n%%x = fmul $T %%whole, 0.375\n"
	for member := range 2 {
		add(irType{0, bits}, finite+"%%p = call {$T, $T} @llvm.modf($T %%x)\n%%f = extractvalue {$T, $T} %%p, %d\n%%r = bitcast $T %%f to i%[1]d", bits, member)
	}
	add(irType{0, 32}, finite+"%%p = call {$T, i32} @llvm.frexp($T %%x)\n%%r = extractvalue {$T, i32} %%p, 1", bits)
	add(irType{0, 64}, finite+"%%r = call i64 @llvm.lround($T %%x)", bits)
	for op := range strings.FieldsSeq("false oeq ogt one ord ueq ule une uno true") {
		add(irType{0, 1}, "%%r = fcmp %s $T %%a, %%b", op)
	}
	for _, mask := range []int{1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 0x204, 0x1f8} {
		add(irType{0, 1}, "%%r = call i1 @llvm.is.fpclass($T %%a, i32 %d)", mask)
	}
	for _, to := range []irType{{0, 5}, {0, 32}, {0, 40}} {
		add(to, "%%r = call %s @llvm.fptosi.sat($T %%a)", to)
		add(to, "%%r = call %s @llvm.fptoui.sat($T %%a)", to)
	}
	return list
}

func memoryCases() []irCase {
	const copied = `call void @llvm.memcpy(ptr addrspace(1) %out, ptr addrspace(1) %in, i64 32, i1 false)
		%byte = load i8, ptr addrspace(1) %in
		%n = and i8 %byte, 15
		%next = getelementptr i8, ptr addrspace(1) %out, i64 4
		`
	list := []irCase{
		copied + "call void @llvm.memmove(ptr addrspace(1) %next, ptr addrspace(1) %out, i8 %n, i1 false)",
		copied + "call void @llvm.memmove(ptr addrspace(1) %out, ptr addrspace(1) %next, i8 %n, i1 false)",
		copied + "call void @llvm.memmove(ptr addrspace(1) align 4 %next, ptr addrspace(1) align 4 %out, i32 24, i1 false)",
		copied + "call void @llvm.memset(ptr addrspace(1) %next, i8 %byte, i8 %n, i1 false)",
		copied + "call void @llvm.memset(ptr addrspace(1) align 4 %next, i8 %byte, i32 12, i1 false)",
		copied + "call void @llvm.memset(ptr addrspace(1) align 4 %next, i8 0, i32 14, i1 false)",
		// A store must leave the bytes after its own.
		copied + "store i24 -2, ptr addrspace(1) %next",
		copied + "store <5 x i16> splat (i16 7), ptr addrspace(1) %next, align 4",
		copied + "store <3 x i32> splat (i32 7), ptr addrspace(1) %next, align 4",
		copied + "store {i8, [2 x i24], {}, i16} {i8 1, [2 x i24] [i24 2, i24 3], {} {}, i16 4}, ptr addrspace(1) %next\nstore i32 0, ptr addrspace(1) %next\n" +
			"%pad = getelementptr {i8, [2 x i24], {}, i16}, ptr addrspace(1) %next, i32 0, i32 3\n%v = load i16, ptr addrspace(1) %pad\nstore i16 %v, ptr addrspace(1) %out\nstore i128 0, ptr addrspace(1) %next, align 4",
		`%byte = load i8, ptr addrspace(1) %in
		%i = urem i8 %byte, 3
		%at = getelementptr [3 x {i1, i24}], ptr addrspace(2) @odd, i32 0, i8 %i
		%pair = load {i1, i24}, ptr addrspace(2) %at
		%flag = extractvalue {i1, i24} %pair, 0
		%number = extractvalue {i1, i24} %pair, 1
		%r = select i1 %flag, i24 %number, i24 77` + result(irType{0, 24}),
		`%byte = load i8, ptr addrspace(1) %in
		%i = urem i8 %byte, 3
		%at = getelementptr [3 x i16], ptr @private, i32 0, i8 %i
		%r = load i16, ptr %at` + result(irType{0, 16}),
		`%odd = getelementptr i8, ptr addrspace(1) %in, i64 7
		%even = call ptr addrspace(1) @llvm.ptrmask(ptr addrspace(1) %odd, i64 -4)
		%r = load i16, ptr addrspace(1) %even` + result(irType{0, 16}),
		"%r = call i64 @llvm.objectsize(ptr addrspace(1) %in, i1 false, i1 true, i1 false)" + result(irType{0, 64}),
		`%both = getelementptr i16, ptr addrspace(1) %in, <2 x i32> <i32 3, i32 9>
		%second = extractelement <2 x ptr addrspace(1)> %both, i32 1
		%r = load i16, ptr addrspace(1) %second` + result(irType{0, 16}),
	}
	return list
}

func atomicCases() []irCase {
	var list []irCase
	for op := range strings.FieldsSeq("xchg add sub nand max umin uinc_wrap udec_wrap") {
		list = append(list, operands("i32", 32)+fmt.Sprintf(`store i32 %%a, ptr addrspace(1) %%out
			%%old = atomicrmw %s ptr addrspace(1) %%out, i32 %%b monotonic
			%%next = getelementptr i32, ptr addrspace(1) %%out, i32 1
			store i32 %%old, ptr addrspace(1) %%next`, op))
	}
	return append(list,
		operands("i16", 16)+`%f = sitofp i16 %a to float
			store atomic float %f, ptr addrspace(1) %out release, align 4
			%old = atomicrmw fadd ptr addrspace(1) %out, float 0.25 seq_cst`,
		operands("i32", 32)+`store i32 %a, ptr addrspace(1) %out
			%pair = cmpxchg ptr addrspace(1) %out, i32 %b, i32 %c acq_rel acquire
			%done = extractvalue {i32, i1} %pair, 1
			%word = zext i1 %done to i32
			%next = getelementptr i32, ptr addrspace(1) %out, i32 1
			store i32 %word, ptr addrspace(1) %next`)
}

// irInput favours the bytes that make the edges of every width.
func irInput() []byte {
	random := rand.New(rand.NewPCG(3, 4))
	input := make([]byte, 0, irItems*3*irSlot)
	for len(input) < cap(input) {
		operand := bytes.Repeat([]byte{[]byte{0, 0xff}[random.IntN(2)]}, irSlot)
		switch random.IntN(4) {
		case 0:
			for n := range operand {
				operand[n] = byte(random.Uint32())
			}
		case 1:
			bit := []int{0, 2, 15, 16, 30, 31, 47, 62, 63, 64, 79, 127}[random.IntN(12)]
			operand[bit/8] ^= 1 << (bit % 8)
		case 2:
			edges := [][]byte{{0, 0, 0x80, 0x7f, 0, 0, 0xf0, 0x7f}, {0, 0, 0x80, 0xff, 0, 0, 0xf0, 0xff}, {1, 0, 0x80, 0x7f, 0, 0, 0xf0, 0x7f}, {0, 0, 0x28, 0xc1, 0, 0, 0x25, 0xc0}}
			copy(operand, edges[random.IntN(len(edges))])
		}
		input = append(input, operand...)
	}
	return input
}

// irProgram defines @item, which runs every case for one work-item.
func irProgram(list []irCase) string {
	var functions, calls strings.Builder
	for n, body := range list {
		fmt.Fprintf(&functions, "define internal void @case%d(ptr addrspace(1) %%in, ptr addrspace(1) %%out) {\n%s\nret void\n}\n", n, body)
		fmt.Fprintf(&calls, "%%out%d = getelementptr i8, ptr addrspace(1) %%out, i64 %d\ncall void @case%[1]d(ptr addrspace(1) %%in, ptr addrspace(1) %%out%[1]d)\n", n, n*irSlot)
	}
	return fmt.Sprintf(`
		@odd = internal addrspace(2) constant [3 x {i1, i24}] [{i1, i24} {i1 1, i24 -5}, {i1, i24} {i1 0, i24 6}, {i1, i24} {i1 1, i24 70000}]
		@private = internal constant [3 x i16] [i16 11, i16 12, i16 13]
		%s
		define internal void @item(ptr addrspace(1) %%ins, ptr addrspace(1) %%outs, i64 %%id) {
			%%in = getelementptr [%d x i8], ptr addrspace(1) %%ins, i64 %%id
			%%out = getelementptr [%d x i8], ptr addrspace(1) %%outs, i64 %%id
			%s
			ret void
		}`, &functions, 3*irSlot, len(list)*irSlot, &calls)
}

func runOnHost(t *testing.T, list []irCase, input []byte) []byte {
	t.Helper()
	path := filepath.Join(t.TempDir(), "host.ll")
	main := fmt.Sprintf(`
		@ins = addrspace(1) constant [%d x i8] c"%s", align 16
		@outs = addrspace(1) global [%d x i8] zeroinitializer, align 16
		declare i64 @write(i32, ptr addrspace(1), i64)
		define i32 @main() {
			start: br label %%turn
			turn: %%id = phi i64 [0, %%start], [%%next, %%turn]
			call void @item(ptr addrspace(1) @ins, ptr addrspace(1) @outs, i64 %%id)
			%%next = add i64 %%id, 1
			%%more = icmp ult i64 %%next, %d
			br i1 %%more, label %%turn, label %%done
			done: call i64 @write(i32 1, ptr addrspace(1) @outs, i64 %[3]d)
			ret i32 0
		}`, len(input), strings.ReplaceAll(fmt.Sprintf(" % x", input), " ", `\`), irItems*len(list)*irSlot, irItems)
	if err := os.WriteFile(path, []byte(irProgram(list)+main), 0o644); err != nil {
		t.Fatal(err)
	}
	var complaint bytes.Buffer
	lli := exec.CommandContext(t.Context(), findProgram(t, "lli-22"), "-O0", "-fast-isel=false", path)
	lli.Stderr = &complaint
	output, err := lli.Output()
	if err != nil {
		t.Fatalf("lli: %v\n%s", err, &complaint)
	}
	return output
}

func runOnDevice(t *testing.T, list []irCase, input []byte, d device, triple string) []byte {
	t.Helper()
	kernel := `
		target triple = "spirv64-unknown-unknown"
		declare spir_func i64 @_Z13get_global_idj(i32)
		define spir_kernel void @run(ptr addrspace(1) %ins, ptr addrspace(1) %outs) {
			%id = call spir_func i64 @_Z13get_global_idj(i32 0)
			call void @item(ptr addrspace(1) %ins, ptr addrspace(1) %outs, i64 %id)
			ret void
		}`
	module := build{
		steps: []string{withClang22 + "--target=" + triple + " -O0 k.ll -o k.spv"}, roots: []string{"spirv"},
		files: map[string][]byte{"k.ll": []byte(kernel + irProgram(list))}, artifact: "k.spv",
	}.load(t, d)
	launched, err := module.Launch(t.Context(), runner.Launch{
		Kernel: "run", Range: runner.Range{Global: []int{irItems}, Local: []int{1}},
		Args: []runner.Arg{runner.Buffer(input), make(runner.Buffer, irItems*len(list)*irSlot)},
	})
	if err != nil {
		t.Fatal(err)
	}
	return launched.Memory[1]
}
