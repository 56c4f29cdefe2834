// Package headertest holds a host's declarations to the vendor's header. With no GPU to refuse a wrong number or layout, that has to.
package headertest

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/tricc/tricc/cmd/internal/device/native"
)

// A Binding is a host's view of a C library.
type Binding struct {
	Library native.Library
	// Functions is the struct that the library fills. Each struct that one of them takes is checked too, member by member.
	Functions reflect.Type
	// Member gives a field's name in C, or "" to pass over it.
	Member func(owner reflect.Type, field string) string
	// Roomy lets a struct be larger in Go.
	Roomy bool
	// Constants is a Go file. Each of its constants must have a name of the header's, but for case, underscores and the prefix.
	Constants string
	// Renamed has the name in C of each constant or symbol that departs from these rules, or "-" to pass over it.
	Renamed map[string]string
	// Facts are further conditions in C++.
	Facts []string
}

const templates = `
#include <stddef.h>
template <class F> struct Function;
template <class R, class... P> struct Function<R(P...)> {
  using Result = R;
  template <int i> using Parameter = __type_pack_element<i, P...>;
  static constexpr int count = sizeof...(P);
};
template <class T> constexpr size_t size = sizeof(T);
template <> constexpr size_t size<void> = 0;
template <class T> using Target = __remove_cv(__remove_pointer(T));
`

// Check compiles assertions after some C that includes the header, which must be in a folder: an absolute one, or else a pattern under TRICC_TEST_TOOLS.
func (b Binding) Check(t *testing.T, folder, includes string) {
	t.Helper()
	if !filepath.IsAbs(folder) {
		folder = filepath.Join(os.Getenv("TRICC_TEST_TOOLS"), folder)
	}
	found, _ := filepath.Glob(folder)
	if _, err := exec.LookPath("clang-22"); err != nil || found == nil {
		t.Skip("missing tool: clang-22 or " + folder)
	}
	compile := func(source string, options ...string) string {
		cmd := exec.CommandContext(t.Context(), "clang-22", append(options, "-w", "-Wno-c++11-narrowing", "-I"+found[0], "-I"+filepath.Dir(found[0]), "-xc++", "-")...)
		cmd.Stdin = strings.NewReader(source)
		said, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%v\n%s", err, said)
		}
		return string(said)
	}
	header := compile(includes, "-E", "-dD", "-P")
	c := checker{Binding: b, seen: make(map[reflect.Type]bool)}
	for field := range b.Functions.Fields() {
		symbol := b.Library.Symbol(field)
		if b.Renamed[symbol] == "" && strings.Contains(header, "#define "+symbol+" ") {
			t.Errorf("the header has another symbol for %s", symbol)
		}
		if name := cmp.Or(b.Renamed[symbol], symbol); name != "-" {
			c.function(name, field.Type)
		}
	}
	c.constants(t, header)
	for _, fact := range b.Facts {
		c.assert("%s", fact)
	}
	compile(includes+templates+c.source.String(), "-fsyntax-only", "-ferror-limit=0", "-fno-caret-diagnostics")
}

type checker struct {
	Binding
	source strings.Builder
	seen   map[reflect.Type]bool
}

func (c *checker) assert(format string, args ...any) {
	fmt.Fprintf(&c.source, "static_assert("+format+");\n", args...)
}

func (c *checker) function(name string, signature reflect.Type) {
	own := "Function<decltype(" + name + ")>::"
	c.assert("%scount == %d", own, signature.NumIn())
	for i := range signature.NumIn() {
		c.value(fmt.Sprintf("%sParameter<%d>", own, i), signature.In(i))
	}
	if signature.NumOut() == 0 {
		c.assert("size<%sResult> == 0", own)
	} else {
		c.value(own+"Result", signature.Out(0))
	}
}

// value compares a type of C's with one of Go's.
func (c *checker) value(name string, t reflect.Type) {
	switch t.Kind() {
	case reflect.String, reflect.UnsafePointer:
		c.assert("__is_pointer(%s)", name)
	case reflect.Pointer, reflect.Slice:
		element, target := t.Elem(), "Target<"+name+">"
		if element.Kind() == reflect.Array {
			element = element.Elem()
		}
		if c.assert("__is_pointer(%s)", name); element.Kind() == reflect.Struct {
			c.value(target, element)
		} else {
			c.assert("size<%s> == 0 || size<%[1]s> == %d && __is_floating_point(%[1]s) == %[3]t", target, element.Size(), element.Kind() == reflect.Float32)
		}
	case reflect.Struct:
		if c.assert("size<%s> == %d || %t && size<%[1]s> < %d", name, t.Size(), c.Roomy, t.Size()); !c.seen[t] {
			c.seen[t] = true
			c.members(name, t)
		}
	default:
		c.assert("size<%s> == %d && __is_floating_point(%[1]s) == %[3]t", name, t.Size(), t.Kind() == reflect.Float32)
	}
}

func (c *checker) members(name string, t reflect.Type) {
	alias := "Go_" + t.Name()
	fmt.Fprintf(&c.source, "using %s = %s;\n", alias, name)
	for _, field := range reflect.VisibleFields(t) {
		if field.Name == "_" || field.Anonymous { // The one embedded struct comes first, so its offsets hold.
			continue
		}
		member := c.Member(t, field.Name)
		if member == "" {
			continue
		}
		c.assert("offsetof(%s, %s) == %d", alias, member, field.Offset)
		if typ := fmt.Sprintf("decltype(%s::%s)", alias, member); field.Type.Kind() == reflect.Array {
			c.assert("sizeof(%s) == %d", typ, field.Type.Size())
		} else {
			c.value(typ, field.Type)
		}
	}
}

func (c *checker) constants(t *testing.T, header string) {
	t.Helper()
	fold := func(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }
	names := make(map[string]string)
	for _, found := range regexp.MustCompile(`#define (\w+) |(\w+)\s*(?:=|,\n)`).FindAllStringSubmatch(header, -1) {
		names[fold(found[1]+found[2])] = found[1] + found[2]
	}
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, c.Constants, nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	// Constants need neither the imports nor the other files.
	checked, _ := (&types.Config{Error: func(error) {}}).Check("", files, []*ast.File{file}, nil)
	for _, name := range checked.Scope().Names() {
		constant, ok := checked.Scope().Lookup(name).(*types.Const)
		switch own := cmp.Or(c.Renamed[name], names[fold(c.Library.Prefix+name)], names[fold(name)]); {
		case !ok || own == "-":
		case own == "":
			t.Errorf("the header has no constant like %s", name)
		default:
			c.assert("(__int128)(%s) == %s", own, constant.Val().ExactString())
		}
	}
}
