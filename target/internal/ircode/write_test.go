package ircode

import (
	"errors"
	"strings"
	"testing"

	"github.com/tricc/tricc/target/internal/ir"
)

// requireWrittenAsLLVM wants both LLVM and [Read] to get back a text that LLVM has printed.
func requireWrittenAsLLVM(t *testing.T, release int, text string) {
	t.Helper()
	m, err := ir.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	if m.Types.Typed {
		return
	}
	data, err := Write(m, release)
	if err != nil {
		t.Fatal(err)
	}
	requireSame(t, string(run(t, release, "llvm-dis", data)), text)
	if m, err = Read(data, release, nil); err != nil {
		t.Fatal(err)
	}
	requireSame(t, ir.Print(m), text)
}

func TestWriteDeclines(t *testing.T) {
	for want, text := range map[string]string{
		"debug information": "!x = !{!0}\n!0 = !DIFile(filename: \"a\", directory: \"b\")",
		"safestack":         "declare void @f() safestack",
		"memory(later":      "declare void @f() memory(later: read)",
		"nofpclass(odd)":    "declare void @f(float nofpclass(odd))",
		"a property of x":   "@x = thread_local global i8 0",
		"typed pointers":    "@x = global i8* null",
		"opcode":            "define void @f() {\n later i32 1\n ret void }",
		"a large table":     `@x = constant [65536 x i8] c"` + strings.Repeat("x", 65536) + `"`,
	} {
		m, err := ir.Parse(text)
		if err == nil {
			_, err = Write(m, 22)
		}
		if !errors.Is(err, ErrDeclined) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
