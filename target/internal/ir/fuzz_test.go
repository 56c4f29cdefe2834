package ir

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/tricc/tricc/target/internal/ir/lex"
)

var (
	seedFiles = []string{"testdata/common.ll", "testdata/llvm15.ll", "testdata/llvm22.ll"}
	hasLine   = regexp.MustCompile(`^line [1-9][0-9]*: `)
)

// requireSound checks that a text is either refused with a line, or gives a module that can be
// verified, walked, printed and read again. It reports which.
func requireSound(t *testing.T, text string) (accepted bool) {
	if live, err := ParseAs(text, SkipDead); err == nil {
		mustParse(t, Print(live))
	}
	m, err := Parse(text)
	if err != nil {
		if !hasLine.MatchString(err.Error()) {
			t.Fatalf("the error has no line: %v", err)
		}
		return false
	}
	if err := Verify(m); err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	m.Rewrite(func(v Value) Value {
		if _, ok := v.(*forward); ok {
			t.Fatalf("a reference is left unresolved\n%s", text)
		}
		return v
	})
	printed := Print(m)
	again, err := Parse(printed)
	if err != nil {
		t.Fatalf("%v\n%s", err, printed)
	}
	// The first printing may settle the order of types, and whether pointers are typed.
	printed = Print(again)
	requireSameText(t, Print(mustParse(t, printed)), printed)
	return true
}

func FuzzParse(f *testing.F) {
	for _, path := range seedFiles {
		f.Add(readFile(f, path))
	}
	for _, c := range invalid {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) { requireSound(t, text) })
}

// mutate damages a text at one token, most often so that it stays grammatical.
func mutate(random *rand.Rand, text string, tokens []lex.Token) string {
	pick := func() lex.Token { return tokens[random.IntN(len(tokens))] }
	at, other := pick(), pick()
	before, after := text[:at.Start], text[at.End:]
	switch random.IntN(10) {
	case 0:
		return before + after
	case 1:
		return before + text[other.Start:other.End] + " " + text[at.Start:]
	case 2:
		return text[:at.Start+random.IntN(at.End-at.Start)]
	case 3:
		return before + string([]byte{byte(random.IntN(256))}) + text[at.Start+1:]
	case 4:
		extremes := strings.Fields("0 -1 65536 4294967296 9223372036854775807 i1 i8388608 void label metadata token null undef {} !{}")
		return before + extremes[random.IntN(len(extremes))] + after
	}
	for other.Kind != at.Kind {
		other = pick()
	}
	return before + text[other.Start:other.End] + after
}

func TestMutations(t *testing.T) {
	const rounds = 3000
	random := rand.New(rand.NewPCG(1, 2))
	for _, path := range seedFiles {
		text := readFile(t, path)
		tokens, accepted := tokensOf(text), 0
		for range rounds {
			if requireSound(t, mutate(random, text, tokens)) {
				accepted++
			}
		}
		if accepted < rounds/20 || accepted > rounds/2 {
			t.Errorf("%s: %d of %d mutants were accepted, so one side is hardly tested", path, accepted, rounds)
		}
	}
}

func tokensOf(text string) (tokens []lex.Token) {
	l := lex.NewLexer(text)
	for t := l.Next(); t.Kind != lex.EOF; t = l.Next() {
		tokens = append(tokens, t)
	}
	return tokens
}
