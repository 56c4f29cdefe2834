package ir

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"
)

// inBody puts lines in a function, from line 2 on.
func inBody(lines string) string {
	return "define void @f(i32 %i, float %x, ptr %p, <2 x i32> %v, {i32, [2 x i8]} %s, i1 %c) { entry:\n" + lines + "\nret void }"
}

// invalid holds modules that LLVM refuses too, with the line and the words of our error.
var invalid = []struct {
	text string
	line int
	want string
}{
	{"\n\nhello", 3, `expected a definition or a declaration, not "hello"`},
	{"\n@g = global [1 x i8] c\"a\n", 2, "not closed"},
	{"define void @f() {\nret void\n\n", 2, "the text ends"},
	{"target datalayout = \"e-i8:7\"", 1, `malformed part, "i8:7"`},
	{"@g = global i0 0", 1, "1 to 8388608 bits"},
	{"\n@g = external global <0 x i8>", 2, "a vector holds"},
	{"\n@g = external global <2 x {}>", 2, "a vector holds"},
	{"\n@g = external global [2 x void]", 2, "an array cannot"},
	{"\n%t = type {label}", 2, "a struct cannot"},
	{"\ndeclare void @f(void)", 2, "cannot take"},
	{"\ndeclare label @f()", 2, "cannot return"},
	{"\n%a = type {%b}\n%b = type {[1 x %a]}", 2, "%a contains itself"},
	{"%a = type {}\n%a = type {}", 2, "%a is defined twice"},
	{"\n@g = external global %t", 2, "%t is not defined"},
	{"@g = external global %t\n%t = type i8", 2, "only a struct"},
	{"%t = type opaque\n@g = global %t undef", 2, "%t has no size"},
	{"@g = global i8 0\n@g = global i8 0", 2, "defined twice"},
	{"\n@g = global ptr @h", 2, "@h is not defined"},
	{"\n@g = global ptr addrspace(1) @g", 2, "@g has type ptr, not ptr addrspace(1)"},
	{"\n@g = global i8 0, comdat($c)", 2, "$c is not defined"},
	{"@g = global i8 0, align 3", 1, "power of two"},
	{"@g = global float 0x3FB999999999999A", 1, "not exactly a value of type float"},
	{"@g = global float 1", 1, "not exactly"},
	{"@g = global float 0xH3C00", 1, "not exactly"},
	{"@g = global i8 1.0", 1, "not exactly"},
	{"@g = global i8 true", 1, "no constant of type i8"},
	{"@g = global i8 null", 1, "no constant of type i8"},
	{"@g = global [2 x i8] c\"a\"", 1, "no constant"},
	{"@g = global [2 x i8] [i8 1]", 1, "no constant"},
	{"@g = global {i8} {i16 1}", 1, "no constant"},
	{"@g = global <2 x i8> splat (i16 1)", 1, "no constant"},
	{"@g = global i8 ptrtoint (ptr @g to i16)", 1, "no constant"},
	{"@g = global i8 %x", 1, "expected a value"},
	{"\n@a = alias i8, ptr @b\n@b = alias i8, getelementptr (i8, ptr @a, i8 1)", 2, "leads back to itself"},
	{"declare internal void @f()", 1, `the linkage "internal"`},
	{"declare void @f(i32 byval(i32))", 1, "byval needs"},
	{"declare void @f(..., i32)", 1, `expected ")"`},
	{"define void @f(metadata %m) { ret void }", 1, "only an intrinsic"},
	{"define void @f() {\n}", 2, "must end in a terminator"},
	{"define i32 @f() {\nret void }", 2, "in @f: ret has void, but the function returns i32"},
	{"\n!a = !{!7}", 2, "!7 is not defined"},
	{"!0 = !{}\n!0 = !{}", 2, "!0 is defined twice"},
	{"!a = !{!0}\n!0 = !DIExpression(!0)", 2, "only operators"},
	{"\n!0 = !DIArgList(i32 0)", 2, "belongs directly"},

	{inBody("i32 1"), 2, "expected an instruction"},
	{inBody("frobnicate label %entry"), 2, "an instruction that tricc does not know"},
	{inBody("%a = add i32 %i, 1\nnext:"), 3, "must end in a terminator"},
	{inBody("%i = add i32 1, 1"), 2, "defined twice"},
	{inBody("%1 = add i32 1, 1\n%0 = add i32 1, 1"), 3, "cannot be below 2"},
	{inBody("%a = store i32 1, ptr %p"), 2, "no result to name"},
	{inBody("%a = add i32 %nothing, 1"), 2, "%nothing is not defined"},
	{inBody("%a = add i64 %i, 1"), 2, "%i has type i32, not i64"},
	{inBody("%a = add i64 %b, 1\n%b = add i32 1, 1"), 2, "%b has type i32, not i64"},
	{inBody("%a = add float %x, %x"), 2, "add needs two integers of one type, but has (float, float)"},
	{inBody("%a = fadd i32 %i, %i"), 2, "fadd needs"},
	{inBody("%a = fneg i32 %i"), 2, "fneg needs"},
	{inBody("%a = tail add i32 %i, %i"), 2, "add cannot be tail"},
	{inBody("%a = select nnan i1 %c, i32 1, i32 2"), 2, "fast-math"},
	{inBody("%a = icmp oeq i32 %i, %i"), 2, "a predicate for integers"},
	{inBody("%a = icmp eq float %x, %x"), 2, "icmp needs"},
	{inBody("%a = fcmp oeq i32 %i, %i"), 2, "fcmp needs"},
	{inBody("%a = select <2 x i1> undef, i32 1, i32 2"), 2, "select needs"},
	{inBody("%a = select i1 %c, i32 1"), 2, "select needs"},
	{inBody("%a = trunc i32 %i to i32"), 2, "trunc needs"},
	{inBody("%a = zext <2 x i32> %v to i64"), 2, "zext needs"},
	{inBody("%a = fpext half 0.0 to bfloat"), 2, "fpext needs"},
	{inBody("%a = bitcast i32 %i to double"), 2, "bitcast needs"},
	{inBody("%a = bitcast ptr %p to i64"), 2, "bitcast needs"},
	{inBody("%a = bitcast ptr %p to ptr addrspace(1)"), 2, "bitcast needs"},
	{inBody("%a = addrspacecast ptr %p to ptr"), 2, "addrspacecast needs"},
	{inBody("%a = extractelement i32 %i, i32 0"), 2, "extractelement needs"},
	{inBody("%a = insertelement <2 x i32> %v, float %x, i32 0"), 2, "insertelement needs"},
	{inBody("%a = shufflevector <2 x i32> %v, <2 x i32> %v, <1 x i32> <i32 4>"), 2, "within their range"},
	{inBody("%a = shufflevector <2 x i32> %v, <2 x i32> %v, <2 x i32> splat (i32 -1)"), 2, "within their range"},
	{inBody("%a = shufflevector <2 x i32> %v, <2 x i32> %v, <2 x i32> %v"), 2, "shufflevector needs"},
	{inBody("%a = extractvalue {i32, [2 x i8]} %s, 1, 2"), 2, "indices within it"},
	{inBody("%a = extractvalue {i32, [2 x i8]} %s"), 2, "indices within it"},
	{inBody("%a = insertvalue {i32, [2 x i8]} %s, i8 1, 0"), 2, "insertvalue needs"},
	{inBody("%a = getelementptr {i8}, ptr %p, i32 0, i32 1"), 2, "getelementptr needs"},
	{inBody("%a = getelementptr {i8}, ptr %p, i32 0, i32 -1"), 2, "getelementptr needs"},
	{inBody("%a = getelementptr {i8}, ptr %p, i32 0, i32 %i"), 2, "getelementptr needs"},
	{inBody("%a = getelementptr {i8, i8}, ptr %p, i32 0, <2 x i32> <i32 0, i32 1>"), 2, "getelementptr needs"},
	{inBody("%a = getelementptr i8, ptr %p, i32 0, i32 0"), 2, "getelementptr needs"},
	{inBody("%a = getelementptr i8, <3 x ptr> undef, <2 x i32> %v"), 2, "getelementptr needs"},
	{inBody("%a = alloca void"), 2, "alloca needs"},
	{"%t = type opaque " + inBody("%a = load %t, ptr %p"), 2, "%t has no size"},
	{inBody("%a = load i32, i32 %i"), 2, "load needs"},
	{inBody("%a = load atomic i32, ptr %p release, align 4"), 2, "load needs"},
	{inBody("store atomic i32 1, ptr %p monotonic"), 2, "store needs"},
	{inBody("fence monotonic"), 2, "fence needs"},
	{inBody("%a = cmpxchg ptr %p, i32 1, i32 2 seq_cst release"), 2, "cmpxchg needs"},
	{inBody("%a = atomicrmw fadd ptr %p, i32 1 seq_cst"), 2, "atomicrmw needs"},
	{inBody("call void (i32) %p(float %x)"), 2, "call needs"},
	{inBody("call void (i32) %p(i32 1, i32 2)"), 2, "call needs"},
	{inBody("call void (i32, ...) %p()"), 2, "call needs"},
	{inBody("call void %p(label %entry)"), 2, "cannot take"},
	{inBody("call void @f garbage()"), 2, `expected "("`},
	{inBody("store <1 x i32> <i32 %i>, ptr %p"), 2, "only a constant"},
	{inBody("%a = add i32 1, 1, !tag !{i32 %i}"), 2, "only a constant"},
	{inBody("br i32 %i, label %b, label %b\nb:"), 2, "br needs"},
	{inBody("br label %i"), 2, "%i has type i32, not label"},
	{inBody("br label %entry"), 2, "the entry block"},
	{inBody("switch i32 %i, label %b [i32 1, label %b i32 1, label %b]\nb:"), 2, "distinct constants"},
	{inBody("switch i32 %i, label %b [i32 %i, label %b]\nb:"), 2, "switch needs"},
	{inBody("%a = add i32 %a, 1"), 2, "may not have been computed"},
	{inBody("%a = add i32 %b, 1\n%b = add i32 1, 1"), 2, "may not have been computed"},
	{inBody("br i1 %c, label %b, label %e\nb: %a = add i32 1, 1 br label %e\ne: store i32 %a, ptr %p"), 4, "may not have been computed"},
	{inBody("br label %e\nb: %a = add i32 1, 1 br label %e\ne: store i32 %a, ptr %p"), 4, "may not have been computed"},
	{inBody("br label %b\nb: %a = phi i32 [%a, %entry]"), 3, "may not have been computed"},
	{inBody("br label %b\nb: %a = phi i32 [1, %b]"), 3, "one value for each edge"},
	{inBody("br label %b\nb: %a = phi i32 [1, %entry], [1, %entry]"), 3, "one value for each edge"},
	{inBody("br i1 %c, label %b, label %b\nb: %a = phi i32 [1, %entry]"), 3, "one value for each edge"},
	{inBody("br i1 %c, label %b, label %b\nb: %a = phi i32 [1, %entry], [2, %entry]"), 3, "different values"},
	{inBody("br label %b\nb: fence acquire\n%a = phi i32 [1, %entry]"), 4, "a phi must come before"},
}

func requireError(t *testing.T, text string, line int, want string) {
	t.Helper()
	_, err := Parse(text)
	isPlaced := errors.As(err, new(LimitError)) || strings.HasPrefix(fmt.Sprint(err), fmt.Sprintf("line %d: ", line))
	if err == nil || !isPlaced || !strings.Contains(err.Error(), want) || len(err.Error()) > 1000 {
		t.Errorf("%.300s\n got: %.1100v\nwant: line %d: ...%s...", text, err, line, want)
	}
}

func TestInvalidModules(t *testing.T) {
	for _, c := range invalid {
		requireError(t, c.text, c.line, c.want)
	}
}

func TestLLVMRefusesThemToo(t *testing.T) {
	release(22).run(t, "llvm-as", inBody(""))
	for _, c := range invalid {
		if _, err := release(22).try(t, "llvm-as", c.text); err == nil {
			t.Errorf("LLVM accepts %s", c.text)
		}
	}
}

func TestWhatIsLeftOutIsNamed(t *testing.T) {
	requireError(t, inBody("invoke void @f() to label %a unwind label %b"), 2, "cannot have exceptions")
	requireError(t, "define void @f() personality ptr null { ret void }", 1, "cannot have exceptions")
	requireError(t, inBody("store ptr blockaddress(@f, %b), ptr %p"), 2, "cannot have computed gotos")
	requireError(t, "@g = external global <vscale x 2 x i8>", 1, "scalable vectors")
}

func TestTypedPointersMustFit(t *testing.T) {
	requireError(t, "define void @f(i8* %p) {\nstore i32 1, i8* %p ret void }", 2, "store needs")
	requireError(t, "declare void @g(i8*) define void @f() {\ncall void @g() ret void }", 2, "@g has type void (i8*)*, not void ()*")
}

// repeat joins n lines, in which %[1]d is the line's number from 0 and %[2]d the next one's.
func repeat(n int, format string) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format+"%.0[3]s", i, i+1, "")
	}
	return text.String()
}

func TestLimits(t *testing.T) {
	const deep, tooDeep = 100000, "nested more than 1024 deep"
	for _, c := range []struct{ text, want string }{
		{"@g = external global " + strings.Repeat("[1 x ", deep), tooDeep},
		{"@g = external global " + strings.Repeat("{", deep), tooDeep},
		{"@g = external global i8" + strings.Repeat("*", deep), tooDeep},
		{"@g = external global " + strings.Repeat("i8 (", deep), tooDeep},
		{"@g = external global " + strings.Repeat(`target("t", `, deep), tooDeep},
		{"@g = global " + strings.Repeat("{} {", deep), tooDeep},
		{"@g = global " + strings.Repeat("i8 add (", deep), tooDeep},
		{"@g = global " + strings.Repeat("i8 splat (", deep), tooDeep},
		{"@g = global " + strings.Repeat("metadata ", deep), "metadata cannot hold"},
		{"!0 = " + strings.Repeat("!{", deep), tooDeep},
		{"!0 = " + strings.Repeat("!DIFile(a: ", deep), tooDeep},
		{"declare void @f() memory" + strings.Repeat("(", deep), "the text ends"},
		{repeat(2000, "%%t%[1]d = type {%%t%[2]d} ") + "%t2000 = type {}", tooDeep},
		{"%t0 = type {} " + repeat(2000, "%%t%[2]d = type {%%t%[1]d} "), tooDeep},
		{"%t0 = type i8 " + repeat(100, "%%t%[2]d = type i8 (%%t%[1]d, %%t%[1]d)* "), "more than 1024 bytes of text"},
		{"%t0 = type {i8} " + repeat(100, "%%t%[2]d = type {%%t%[1]d, %%t%[1]d} "), "is larger than"},
		{repeat(maxStructs+1, "%%%[1]d = type {} "), "named types"},
		{repeat(2000, "@a%[1]d = alias i8, ptr @a%[2]d ") + "@a2000 = global i8 0", tooDeep},
		{"@a0 = global i8 0 " + repeat(2000, "@a%[2]d = alias i8, ptr @a%[1]d "), tooDeep},
		{"@g = external global [4294967296 x [4294967296 x i8]]", "is larger than"},
		{"@g = external global [99999999999999999999 x i8]", "expected a number from 0 to"},
		{"@g = external global <65537 x i8>", "from 0 to 65536"},
		{"@g = external addrspace(16777216) global i8", "from 0 to 16777215"},
		{"@g = global i8 " + strings.Repeat("9", maxDigits+1), "digits"},
		{`target datalayout = "` + strings.Repeat("e-", maxLayout) + `e"`, "longer than"},
		{"attributes #0 = {" + strings.Repeat("a ", 1000) + "} declare void @f()" + strings.Repeat(" #0", 1000), "too many attributes"},
		{`%t = type {target("t", void (%t))}`, "contains itself"},
		{"declare void @f() #0", "#0 is not defined"},
	} {
		requireError(t, c.text, 1, c.want)
	}
}

func allocatedBy(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

// These would take gigabytes, or all the stack, if anything grew with a number in the text, with
// the square of its length, or by recursion along a chain.
func TestMemoryIsLinear(t *testing.T) {
	const n = 20000
	for name, text := range map[string]string{
		"large numbers": "@g = global [1099511627776 x i8] zeroinitializer !a = !{!1000000000} !1000000000 = !{} " +
			inBody("%1000000000 = add i8388608 -1, 1"+repeat(n, " %%v%[1]d = shufflevector <65536 x i8> undef, <65536 x i8> splat (i8 1), <65536 x i32> undef")),
		"chain of nodes":  "!a = !{!0} " + repeat(n, "!%[1]d = !{!%[2]d} ") + fmt.Sprintf("!%d = !{}", n),
		"chain of blocks": inBody("br label %b0 " + repeat(n, "b%[1]d: br i1 %%c, label %%b%[2]d, label %%b0 ") + fmt.Sprintf("b%d:", n)),
		"wide switch":     inBody("switch i32 %i, label %b [" + repeat(n, "i32 %[1]d, label %%b ") + "] b: %a = phi i8 " + strings.Repeat("[1, %entry], ", n) + "[1, %entry]"),
		"sparse table":    "@g = global {i8, [99999999999 x i8], i8} {i8 1, [99999999999 x i8] zeroinitializer, i8 2}",
		"many functions":  repeat(n, "define void @f%[1]d() { ret void } "),
		"shared group":    "attributes #0 = {" + strings.Repeat("a ", 50) + "}" + inBody(strings.Repeat("call void %p() #0 ", n)),
		"empty structs":   "%t0 = type {} @g = global %t200 zeroinitializer " + repeat(200, "%%t%[2]d = type {%%t%[1]d, %%t%[1]d} "),
	} {
		const perByte = 200
		if bytes := allocatedBy(func() { Print(mustParse(t, text)) }); bytes > perByte*uint64(len(text)) {
			t.Errorf("%s: %d bytes of text took %d of memory", name, len(text), bytes)
		}
	}
}
