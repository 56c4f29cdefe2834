package cformat

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// The program prints each line's format with that line's star and bits.
const printer = `
int printf(const char *, ...), scanf(const char *, ...);
int main(void) {
	char kind, format[40];
	int star;
	union { unsigned long bits; double x; } u;
	while (scanf(" %c %d %lu %[^\n]", &kind, &star, &u.bits, format) == 4) {
		if (kind == 'f') printf(format, star, u.x);
		else printf(format, star, kind == 's' && u.bits ? (unsigned long)"some text" : u.bits);
		printf("\n");
	}
}`

func TestAgainstTheCLibrary(t *testing.T) {
	t.Parallel()
	clang, err := exec.LookPath("clang-22")
	if err != nil {
		t.Skip(err)
	}
	program := filepath.Join(t.TempDir(), "printer")
	compile := exec.CommandContext(t.Context(), clang, "-w", "-x", "c", "-", "-o", program)
	compile.Stdin = strings.NewReader(printer)
	if output, err := compile.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}

	random := rand.New(rand.NewPCG(1, 2))
	pick := func(choices string) string { all := strings.Split(choices, ","); return all[random.IntN(len(all))] }
	floats := []float64{0, 0.5, 1.5, 2.5, 1.03125, 1.999999, 99.96, 1e-5, 1e-4, 123456, 1e21, 0x1.8p-1023, 0x1p-1074, math.Inf(1), math.NaN()}
	var input strings.Builder
	var got []string
	for range 20000 {
		star, bits := random.IntN(40)-12, random.Uint64()>>random.IntN(70)
		kind, verb := "i", pick("hh,h,,l,ll,z")+pick("d,i,u,o,x,X")
		var arg Argument = Bits(bits)
		switch random.IntN(8) {
		case 0:
			if kind, verb = "s", "s"; bits != 0 {
				arg = Text("some text")
			}
		case 1:
			verb = "p"
		case 2, 3, 4, 5:
			x := []float64{floats[random.IntN(len(floats))], random.NormFloat64() * 100, math.Float64frombits(random.Uint64())}[random.IntN(3)]
			bits = math.Float64bits(x) ^ random.Uint64()<<63
			kind, verb, arg = "f", pick("f,F,e,E,g,G,a,A,lf"), Bits(bits)
		}
		format := "[%" + pick(",,-,+, ,#,0,-0,+0,#0,+ #") + pick("*,*.0,*.,*.3,.*,14.*") + verb + "%%]"
		text, err := Sprintf(format, Bits(star), arg)
		if err != nil {
			t.Fatal(err)
		}
		got = append(got, text)
		fmt.Fprintln(&input, kind, star, bits, format)
	}

	run := exec.CommandContext(t.Context(), program)
	run.Stdin = strings.NewReader(input.String())
	output, err := run.Output()
	want, lines := strings.Split(string(output), "\n"), strings.Split(input.String(), "\n")
	if err != nil || len(want) != len(lines) {
		t.Fatalf("%d lines of %d: %v", len(want), len(lines), err)
	}
	for n := range got {
		if got[n] != want[n] {
			t.Fatalf("%s: got %q, want %q", lines[n], got[n], want[n])
		}
	}
}

func TestWhatCLeavesUndefinedIsAnError(t *testing.T) {
	t.Parallel()
	for _, format := range []string{"%n", "%", "%y", "%d %d", "%s", "%2$d", "%*d", "%9999999999d"} {
		if text, err := Sprintf(format, Bits(1)); err == nil {
			t.Errorf("%q gives %q", format, text)
		}
	}
}
