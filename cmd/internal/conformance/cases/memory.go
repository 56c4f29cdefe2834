package cases

import (
	"fmt"
	"strings"

	"github.com/tricc/tricc/cmd/internal/conformance/suite"
)

func memoryCases() []*suite.Case {
	var cases []*suite.Case
	for _, width := range everyWidth {
		for _, s := range everyScalar {
			if t := s.By(width); width > 1 {
				cases = append(cases, access{"vload", t, s, "", false}.loads()...)
				cases = append(cases, access{"vstore", t, s, "", false}.stores()...)
			}
			cases = append(cases, copies(s.By(width))...)
		}
		cases = append(cases, halfAccesses("_half", width, false)...)
		if width > 1 {
			cases = append(cases, halfAccesses("a_half", width, true)...)
		}
	}
	return cases
}

func halfAccesses(suffix string, width int, aligned bool) []*suite.Case {
	cases := access{"vload" + suffix, suite.Float.By(width), suite.Half, "", aligned}.loads()
	for _, s := range without(suite.Half, floats) {
		for _, rounding := range roundings {
			cases = append(cases, access{"vstore" + suffix, s.By(width), suite.Half, rounding, aligned}.stores()...)
		}
	}
	return cases
}

// An access is a vload or vstore. It goes to the first or second vector of an array, and starts one
// element in unless it must be aligned.
type access struct {
	stem     string
	value    suite.Type
	element  suite.Scalar
	rounding string
	aligned  bool
}

func (a access) function() string { return a.stem + a.value.Suffix() + a.rounding }

func (a access) count() int {
	if a.aligned {
		return 2 * a.value.Size() / a.value.Scalar.Size()
	}
	return 2*a.value.Width + 1
}

// storage is the type of the array. One of half would need an extension.
func (a access) storage() string {
	if a.element == suite.Half {
		return "bits16"
	}
	return a.element.String()
}

func (a access) place(s space) string {
	if a.aligned {
		return fmt.Sprintf("i & 1, (%s %s *)p", s.name, a.element)
	}
	return fmt.Sprintf("i & 1, (%s %s *)p + 1", s.name, a.element)
}

func (a access) newCase(s space, name string) *suite.Case {
	return &suite.Case{
		Name: name, Family: a.stem + a.rounding + " " + s.name, Standard: s.standard,
		Declarations: []string{"typedef ushort __attribute__((may_alias)) bits16;"},
	}
}

func (a access) loads() []*suite.Case {
	var cases []*suite.Case
	for _, s := range readableSpaces {
		c := a.newCase(s, fmt.Sprintf("%s(%s %s*)", a.function(), s.name, a.element))
		c.Inputs, c.Outputs = []suite.Input{{Type: a.element.By(1), Count: a.count()}}, out(a.value)
		if s == constantSpace {
			var values []string
			for n := range a.count() {
				values = append(values, fmt.Sprint(3*n+5))
			}
			c.Declarations = append(c.Declarations, fmt.Sprintf("constant %s @table[] __attribute__((aligned(32))) = {%s};", a.storage(), strings.Join(values, ", ")))
			c.Inputs, c.Body = nil, fmt.Sprintf("constant %s *p = @table;", a.storage())
		} else {
			c.Locals, c.Body = s.point(a.storage(), a.count(), "A")
			c.Body += fmt.Sprintf(" for (int n = 0; n < %d; n++) p[n] = ((global %s *)A)[n];", a.count(), a.storage())
		}
		c.Body += fmt.Sprintf(" *R = %s(%s);", a.function(), a.place(s))
		cases = append(cases, a.withStandIn(c))
	}
	return cases
}

func (a access) stores() []*suite.Case {
	var cases []*suite.Case
	for _, s := range writableSpaces {
		c := a.newCase(s, fmt.Sprintf("%s(%s, %s %s*)", a.function(), a.value, s.name, a.element))
		c.Inputs, c.Outputs = in(a.value), array(a.element, a.count())
		c.Locals, c.Body = s.point(a.storage(), a.count(), "R")
		loop := fmt.Sprintf("for (int n = 0; n < %d; n++)", a.count())
		c.Body += fmt.Sprintf(" %s p[n] = 7; %s(a, %s); %[1]s ((global %[4]s *)R)[n] = p[n];", loop, a.function(), a.place(s), a.storage())
		if a.aligned && a.value.Width == 3 { // The padding may be written.
			c.Body += " ((global bits16 *)R)[3] = ((global bits16 *)R)[7] = 7;"
		}
		cases = append(cases, a.withStandIn(c))
	}
	return cases
}

func (a access) withStandIn(c *suite.Case) *suite.Case {
	if a.value.Scalar == suite.Half {
		return sameBits(c)
	}
	return c
}

// copies has the functions with which a group moves memory. Each work-item handles an element other
// than the one that it would copy itself.
func copies(t suite.Type) []*suite.Case {
	const (
		begin = "size_t l = get_local_id(0), n = get_local_size(0); local $T *tile = @tile; "
		fill  = "tile[n - 1 - l] = a; barrier(CLK_LOCAL_MEM_FENCE); "
		wait  = " wait_group_events(1, &e);"
	)
	var cases []*suite.Case
	for _, row := range []struct{ function, to, body string }{
		{"async_work_group_copy", "local", "event_t e = $f(tile, A - l, n - 5, 0); e = $f(tile + n - 5, A - l, 5, e);" + wait + " *R = tile[n - 1 - l];"},
		{"async_work_group_copy", "global", fill + "event_t e = $f(R - l, tile, n - 1, 0);" + wait},
		{"async_work_group_strided_copy", "local", "event_t e = $f(tile, A - l, n / 4, 3, 0);" + wait + " *R = tile[l / 4];"},
		{"async_work_group_strided_copy", "global", fill + "event_t e = $f(R - l, tile, n / 4, 3, 0);" + wait},
		{"prefetch", "global", "$f(A, 1); *R = a;"},
	} {
		cases = append(cases, sameBits(&suite.Case{
			Name: fmt.Sprintf("%s(%s %s*)", row.function, row.to, t), Family: row.function + " " + row.to,
			Inputs: in(t), Outputs: out(t),
			Locals: fmt.Sprintf("local %s @tile[%d];", t, suite.GroupSize),
			Body:   strings.NewReplacer("$T", t.String(), "$f", row.function).Replace(begin + row.body),
		}))
	}
	return cases
}
