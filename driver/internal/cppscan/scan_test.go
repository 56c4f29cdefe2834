package cppscan

import (
	"errors"
	"strconv"
	"strings"
	"testing"
)

// filesOf parts a text at its form feeds.
func filesOf(text string) (files []File) {
	for file := range strings.SplitSeq(text, "\f") {
		files = append(files, File{"k.h", logicalLines([]byte(file))})
	}
	return files
}

func read(text string) (probes []string, err error) {
	var p Prober
	for _, file := range filesOf(text) {
		found, refusal := p.Add(file)
		probes, err = append(probes, found...), errors.Join(err, refusal, Check(file, false))
	}
	return probes, errors.Join(err, p.Check())
}

func TestScan(t *testing.T) {
	for text, want := range map[string]string{
		`#if __has_include("a.h") || __has_include_next ( <b/c.h> )`:                  "a.h b/c.h",
		"#if __has_\\ \r\ninclude(\\\n\"a.h\") && '\\n'":                              "a.h",
		`#if defined __has_include && defined( __has_include )`:                       "",
		"#ifndef __has_include\n# define __has_include(x) 0\n#endif // __has_include": "",
		`#define HAS_A __has_include("a.h")`:                                          "a.h",
		`int __has_included, embedded; // #embedding has no dependency`:               "",

		`#define HAS_A __has_include(<a.h>)`:                                         "a.h",
		"#if HAS(<a.h>) || PHASE\f#define HAS(x) __has_include(x)\f#if HAS(\"b.h\")": "a.h b.h",
		"#define HAS(x) __has_include(x)\n#define OWNS(y) HAS(y)\n#if OWNS(<a.h>)":   "a.h",

		"#define HAS(x) __has_include(x)\f#if HAS(NAME)":               "refused",
		"#define HAS(x) __has_include(x)\f#if HAS(<a.h>)\f#define a b": "refused",
		"#define HAS(x) __has_include(<x.h>)\n#if HAS(a)":              "refused",
		"#define HAS(x) __has_include(y)":                              "refused",
		"#define a b\f#define HAS_A __has_include(<a.h>)":              "refused",
		"#define/**/a b\f#define HAS_A __has_include(<a.h>)":           "refused",
		`#define HAS __has_include`:                                    "refused",
		`#define HAS_A __has_include(<linux/a.h>)`:                     "refused",
		"#define\tHAS_A __has_include(<a.h>)\n#define h":               "refused",
		`#if __has_include(NAME)`:                                      "refused",
		`#if __has_include/**/("a.h")`:                                 "refused",
		`#if defined(A) && __has_include(B)`:                           "refused",
		"char *s = __TI\\\nME__;":                                      "refused",
		"char *s = __TI??/\nME__;":                                     "refused",
		`char *s = __TIMESTAMP__;`:                                     "refused",
		`%: embed <a>`:                                                 "refused",
		`#if __has_embed("a")`:                                         "refused",
		`_Pragma("GCC dependency \"a\"")`:                              "refused",
		"#pragma GCC /* */ dependency \"a\"":                           "refused",
		"#\u00a0embed <a>":                                             "refused",
		"#endif\n#if __has_include(NAME)":                              "refused",
		"/* endif */ #if __has_include(NAME)":                          "refused",
		"#define HAS(x) /*\n*/ __has_include(<x.h>)":                   "refused",
		"#define a b\n#if ID(__has_include(<a.h>))":                    "refused",
	} {
		// However the file has been saved.
		for _, saved := range []string{text, strings.ReplaceAll(text, "\n", "\r"), "\uFEFF" + strings.NewReplacer("\r\n", "\n\r", "\n", "\r\n").Replace(text)} {
			saved = strings.ReplaceAll(saved, "\r\r", "\r")
			probes, err := read(saved)
			got := strings.Join(probes, " ")
			if err != nil {
				got = "refused"
			}
			if got != want {
				t.Errorf("%q: got %q (%v), want %q", saved, got, err, want)
			}
		}
	}
}

func TestHiddenNames(t *testing.T) {
	for text, want := range map[string]string{
		"#define C(a, b) a##b\nC(__TI, ME__)":            "__TIME__",
		"a %:%: b\f__\fDATE":                             "__DATE__",
		"#define A a #\\\r# _ has embed":                 "__has_embed",
		"_Pragma(S(GCC D))\f#define D dependency":        "dependency",
		"_Prag ## ma depend ency":                        "dependency",
		"__TI ME__":                                      "",
		"#define V(t, n) t##_##n\nV(float, 4) TIMER DAT": "",
		"a##b // __TI\n/* ME__ */":                       "",
		"a##b __has_\n#include <a>":                      "",
		"a##b\n_ has embed":                              "",
		"a##b // no dependency":                          "",
	} {
		if got := strings.Join(HiddenNames(CodeOf(filesOf(text)), false), " "); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestCodeIsNeverTakenForAComment(t *testing.T) {
	for _, text := range []string{
		`"/*" code "*/"`, `'"' "//" code`, "#include <a/*>\ncode */", "#warning /*\ncode */", "#pragma mark /*\ncode */", "R\"(\n/*)\" code */",
		"1'0 /*\n// */ code", "'a' /*\n /*/ code /* */", "// /*\ncode */", "1 //* */ code", "/* \" */ code", "a / b /**/ code", "#include \"a\\\" \"/*\ncode */", "'a' /*\n\" */ \"//\" code",
	} {
		if got := string(withoutComments([]byte(text))); !strings.Contains(got, "code") {
			t.Errorf("%q: got %q", text, got)
		}
	}
}

func TestAssemblesFile(t *testing.T) {
	for text, want := range map[string]bool{
		`module asm ".incbin \22a\22"`:                                        true,
		`  call void asm sideeffect ".Include \22a\22", ""()`:                 true,
		`call void asm ".inc$(bin$) \22a\22", ""()`:                           true,
		"module asm \".macro m a, b\"\ncall void asm \"m incbin, \\22a\\22\"": true,
		"call void asm \"nop\", \"\"()\n@s = c\" asm .include\"":              false,
		`call void asm ".rept 4\0As_nop 0\0A.endr", ""()`:                     false,
		`call void asm ".pragma \22nounroll\22; mov.u32 $0, 1;", "=r"()`:      false,
	} {
		if got := AssemblesFile("k.ll", []byte(text)); got != want {
			t.Errorf("%s: got %t", text, got)
		}
	}
}

// BenchmarkLongLine reads one line with every word that is searched for. Its speed must not fall with the length.
func BenchmarkLongLine(b *testing.B) {
	const piece = `embedding dependency. (__has_include(<a.h>)) defined __has_include defines # include x##y /homely " asm " \ /**/ `
	for _, count := range []int{2_000, 20_000} {
		line := "#if " + strings.Repeat(piece, count)
		b.Run(strconv.Itoa(count), func(b *testing.B) {
			b.SetBytes(int64(len(line)))
			for b.Loop() {
				files := filesOf(line)
				if _, err := read(line); err != nil || len(HiddenNames(CodeOf(files), false)) > 0 || Mentions(files[0].Text, "/home/me") || AssemblesFile("k.ll", files[0].Text) {
					b.Fatal("the search has ended early", err)
				}
			}
		})
	}
}

func TestMentions(t *testing.T) {
	for text, want := range map[string]bool{
		`"/home/mé/a.h"`: true, `directory: "/home"`: true, `"/home/m\C3\A9/a.h"`: true, "at/home/mé": true, "-DTOP=/home": true,
		"https://example.com/home": false, `"../home/a.h"`: false, "a /homely": false, "//home": false,
	} {
		if got := Mentions([]byte(text), "/home/mé"); got != want {
			t.Errorf("%s: got %t", text, got)
		}
	}
	if Mentions([]byte("--cuda-path=/dev/null"), "/dev/shm/checkout") {
		t.Error("/dev/null leads to no header")
	}
}
