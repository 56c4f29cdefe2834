package hostcode

import (
	"math/rand/v2"
	"strings"
	"testing"
)

// unitOf stands in for the preprocessor, for a source whose conditions are all false.
func unitOf(source string) *unit {
	text, depth := "# 1 \"k.cu\"\n", 0
	for line := range strings.Lines(source) {
		switch {
		case strings.HasPrefix(line, "#if"):
			depth++
		case strings.HasPrefix(line, "#endif"):
			depth--
		case depth == 0:
			text += strings.TrimSuffix(line, "\n")
		}
		text += "\n"
	}
	return newUnit(strings.NewReplacer("__global__", "__attribute__((global))", "__device__", "__attribute__((device))").Replace(text))
}

func TestAbsentHeaders(t *testing.T) {
	const kernel = "__global__ void k(int *p) { *p = SIZE; }\n"
	const template = "template <int N> __global__ void fill() {}\n"
	for _, c := range []struct{ header, rest, objection string }{
		{"<cudnn.h>", kernel, ""},
		{`"mpi.h"`, kernel, ""},
		{"<other/library.h>", kernel, ""},
		{"<other/library.h>", "void host();\n", "no device code without it"},
		{`"config.h"`, kernel, "project's own"},
		{"<helpers.cuh>", kernel, "by its name"},
		{"<my_kernels.h>", kernel, "by its name"},
		{"<thrust/sort.h>", kernel, "its library has device code"},

		// Only a header that is not known may define any macro.
		{"<cudnn.h>", "#ifndef SIZE\n#define SIZE 4\n#endif\n" + kernel, ""},
		{"<other.h>", "#ifndef SIZE\n#define SIZE 4\n#endif\n" + kernel, "may define SIZE, which k.cu:2 tests"},
		{"<other.h>", "#define FAST 0\n#if FAST\n#define SIZE 4\n#endif\n" + kernel, ""},
		{"<other.h>", "#ifdef _WIN32\n#define SIZE 4\n#endif\n" + kernel, ""},

		// What the conditional holds decides.
		{"<cudnn.h>", "#ifdef CUDNN_MAJOR\nconst char *name(int) { return 0; }\n#define CHECK(x) x\n#endif\n" + kernel, ""},
		{"<cudnn.h>", "void host() {\n#if CUDNN_MAJOR > 8\nnewer();\n#endif\n}\n" + kernel, ""},
		{"<cudnn.h>", "#ifdef CUDNN_MAJOR\n__global__ void more() {}\n#endif\n" + kernel, "CUDNN_MAJOR"},
		{"<cudnn.h>", "#ifdef CUDNN_MAJOR\nconst int SIZE = 2;\n#endif\n" + kernel, "CUDNN_MAJOR"},
		{"<cudnn.h>", "#define SIZE WIDTH\n#ifdef CUDNN_MAJOR\n#define WIDTH 2\n#endif\n" + kernel, "CUDNN_MAJOR"},
		{"<cudnn.h>", "#define NEW (CUDNN_MAJOR > 8)\n#if NEW\n#define A\n#endif\n#ifdef A\n#define SIZE 2\n#endif\n" + kernel, "CUDNN_MAJOR, which k.cu:6"},
		{"<cudnn.h>", "struct S {\n#ifdef CUDNN_MAJOR\nint a;\n#endif\nint b; };\n__global__ void k(S s) {}\n", "CUDNN_MAJOR"},
		{"<cudnn.h>", template + "void host() {\n#ifdef CUDNN_MAJOR\nfill<1><<<1, 1>>>();\n#endif\n}\n", "CUDNN_MAJOR"},
		{"<cudnn.h>", template + "#ifdef CUDNN_MAJOR\n#define COUNT 2\n#endif\nvoid host() { fill<COUNT><<<1, 1>>>(); }\n", "CUDNN_MAJOR"},
	} {
		source := "#include " + c.header + "\n" + c.rest
		u := unitOf(source)
		got := objectionTo(prune(u, findings{}), u.absentHeaders(set{strings.Trim(c.header, `"<>`): true}), func(string) (string, bool) { return source, true })
		if !strings.Contains(got.reason, c.objection) || c.objection == "" && got.reason != "" {
			t.Errorf("%s\ngot %q, want %q", source, got.reason, c.objection)
		}
	}
}

// Whatever is wrong with a source, and wherever clang says so, device code and its instantiations stay.
func TestPruningKeepsDeviceCode(t *testing.T) {
	words := strings.Fields(`
		template < int N , class T = float > __global__ void fill ( T * p , int n ) { p [ 0 ] = N ; }
		namespace a { typedef H handle ; enum E : int { X = 1 , Y } ; using namespace b ; using U = V < W > ; static_assert ( X ) ; }
		struct S : B { H h = 1 ; int b : 2 ; S ( ) : h ( 0 ) { } ~ S ( ) ; operator int ( ) const ; virtual H f ( H x = 0 ) = 0 ; } s , * t [ 2 ] ;
		template < class T > auto launch ( H h , T * p ) { if constexpr ( X ) fill < 1 > <<< g , b > > > ( p , h ) ; else return 1 ; }
		constexpr int c ( H h ) { return h ; } void ( * table [ ] ) ( ) = { fill < 2 > , u } ;
		int main ( ) try { auto [ x , y ] = u ( ) ; for ( auto i : x ) do launch ( i , y ) ; while ( u ) ;
			switch ( int z = 1 ) { case 1 : l : ( fill < 3 > ) <<< 1 , 1 > > > ( z , [ = ] __device__ ( ) { z ; } ) ; }
			u ( [ & ] ( auto v ) { fill < 4 > <<< 1 , 1 > > > ( v ) ; } ) ; } catch ( H & e ) { }`)
	random := rand.New(rand.NewPCG(1, 1))
	for range 1000 {
		mutant := append([]string{}, words...)
		for range random.IntN(9) {
			if from, to := words[random.IntN(len(words))], 20+random.IntN(len(words)-20); !strings.ContainsAny(from+words[to], "()[]{}") {
				mutant[to] = from[:len(from)*random.IntN(2)]
			}
		}
		source := strings.Join(mutant, " ")
		u := unitOf(source)
		f := findings{faults: map[int]*diagnostic{}, rejected: map[int]bool{}, lacksHeaders: true}
		for range random.IntN(30) {
			i := random.IntN(len(u.tokens))
			f.faults[i], f.rejected[i] = &diagnostic{token: i}, random.IntN(4) == 0
		}
		p := prune(u, f)
		text := p.render().text
		if !lex(text).balanced {
			t.Fatalf("brackets do not match in\n%s\nfrom\n%s", text, source)
		}
		for i := range u.tokens {
			if p.dropped[i] && (u.onDevice[i] || u.is(i, "fill") && u.afterAngles(i+1) > i+1) {
				t.Fatalf("token %d, %s, is gone from\n%s\nof\n%s", i, u.at(i), text, source)
			}
		}
	}
}
