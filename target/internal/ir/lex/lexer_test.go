package lex

import (
	"fmt"
	"strings"
	"testing"
)

func describe(tokens []Token) string {
	names := [...]string{
		Word: "word", Number: "number", String: "string", Label: "label", GlobalName: "global", LocalName: "local", MetaName: "meta",
		HashName: "hash", ComdatName: "comdat", SummaryName: "summary", Punctuation: "mark", Unclosed: "unclosed",
	}
	var parts []string
	for _, t := range tokens {
		parts = append(parts, fmt.Sprintf("%s<%s>", names[t.Kind], t.Text))
	}
	return strings.Join(parts, " ")
}

func TestTokens(t *testing.T) {
	for text, want := range map[string]string{
		" \t\r\n; only a comment":      "",
		"%a.b-$_1=add i32 -47,%0":      "local<a.b-$_1> mark<=> word<add> word<i32> number<-47> mark<,> local<0>",
		"1.5e+00 +1. 0xH3C00 a+1 ...":  "number<1.5e+00> number<+1.> number<0xH3C00> word<a> number<+1> word<...>",
		`@"a;b" %"" $"c" c"\22" "x"`:   `global<a;b> local<> comdat<c> word<c> string<\22> string<x>`,
		`entry: 7: "a b": $x: -1: a :`: "label<entry> label<7> label<a b> label<$x> label<-1> word<a> mark<:>",
		`!dbg !7 !\31\20a !"s" !{}`:    `meta<dbg> meta<7> meta<\31\20a> mark<!> string<s> mark<!> mark<{> mark<}>`,
		"#0 #dbg_value ^1 $c":          "hash<0> hash<dbg_value> summary<1> comdat<c>",
		"@ % \xff / @":                 "mark<@> mark<%> mark<\xff> mark</> mark<@>",
		"a ; \"b\nc /* ; */ d /*/ */":  "word<a> word<c> word<d>",
		`a "b`:                         "word<a> unclosed<>",
		`@"`:                           "unclosed<>",
		`a /* "b" c`:                   "word<a> unclosed<>",
	} {
		if got := describe(tokensOf(text)); got != want {
			t.Errorf("%q\n got: %s\nwant: %s", text, got, want)
		}
	}
}

func TestTokensSpanTheirSigilsAndQuotes(t *testing.T) {
	const text = ` @"a b" x: 12`
	lexer := NewLexer(text)
	for _, want := range []string{`@"a b"`, "x:", "12", "", ""} {
		if token := lexer.Next(); text[token.Start:token.End] != want || (token.Kind == EOF) != (want == "") {
			t.Errorf("got %+v, want %q", token, want)
		}
	}
}

func TestIsIgnoresNamesAndStrings(t *testing.T) {
	for i, token := range tokensOf(`define @define "define" define:`) {
		if token.Is("define") != (i == 0) {
			t.Errorf("wrong about %+v", token)
		}
	}
}

func TestEscapes(t *testing.T) {
	for text, want := range map[string]string{`"a"`: "a", `"\41\6a\\41"`: `Aj\41`, `"\zz\4"`: `\zz\4`, `"\"`: `\`} {
		if got := tokensOf(text)[0].Value(); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
	if got, want := Quote("a \"\\\n\xff"), `"a \22\5C\0A\FF"`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	var all []byte
	for c := range 256 {
		all = append(all, byte(c))
	}
	if got := tokensOf(Quote(string(all)))[0].Value(); got != string(all) {
		t.Errorf("every byte comes back as %q", got)
	}
}

func TestIsBareName(t *testing.T) {
	for name, want := range map[string]bool{"a.b-$_9": true, ".Z": true, "": false, "1a": false, "a b": false, "é": false, `a\`: false} {
		if IsBareName(name) != want {
			t.Errorf("%q: want %v", name, want)
		}
	}
}

func tokensOf(text string) (tokens []Token) {
	l := NewLexer(text)
	for t := l.Next(); t.Kind != EOF; t = l.Next() {
		tokens = append(tokens, t)
	}
	return tokens
}
