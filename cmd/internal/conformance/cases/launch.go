package cases

import (
	"fmt"
	"slices"

	"github.com/tricc/tricc/cmd/internal/conformance/suite"
	"github.com/tricc/tricc/cmd/internal/device/runner"
)

// launchCases has what passes between host and kernel: the range and the arguments.
func launchCases() []*suite.Case { return alone(slices.Concat(idCases(), argumentCases())...) }

func idCases() []*suite.Case {
	functions := []string{"global_id", "local_id", "group_id", "global_size", "local_size", "num_groups", "global_offset"}
	var fixed, varying string
	for n, function := range functions {
		for d := range 3 {
			fixed += fmt.Sprintf("R[%d] = get_%s(%d); ", 3*n+d, function, d)
		}
		varying += fmt.Sprintf("R[%d] = get_%s(a); ", n, function)
	}
	// No two sizes are alike, so that a mix-up shows.
	offset := runner.Range{Global: []int{14, 15, 8}, Local: []int{7, 5, 2}, Offset: []int{100, 20, 3}}
	plain := runner.Range{Global: offset.Global, Local: offset.Local}
	var cases []*suite.Case
	for _, row := range []struct {
		name string
		runner.Range
	}{
		{"one dimension", runner.Range{Global: []int{300}, Local: []int{100}}},
		{"two dimensions with an offset", runner.Range{Global: []int{12, 15}, Local: []int{6, 5}, Offset: []int{9, 1000}}},
		{"three dimensions", plain},
		{"three dimensions with an offset", offset},
	} {
		cases = append(cases, &suite.Case{
			Name: "ids in " + row.name, Range: row.Range,
			Outputs: array(suite.Ulong, 3*len(functions)+1), Body: fixed + fmt.Sprintf("R[%d] = get_work_dim();", 3*len(functions)),
		})
	}
	const linear = "R[0] = get_global_linear_id(); R[1] = get_local_linear_id(); for (uint d = 0; d < 3; d++) R[2 + d] = get_enqueued_local_size(d);"
	return append(cases, &suite.Case{
		Name: "ids of a variable dimension", Range: plain,
		Inputs: []suite.Input{{Type: suite.Uint.By(1), Draw: suite.Whole(0, 2)}}, Outputs: array(suite.Ulong, len(functions)), Body: varying,
	}, &suite.Case{
		Name: "ids of a dimension beyond the third", Range: plain,
		Inputs: []suite.Input{{Type: suite.Uint.By(1), Draw: suite.Whole(3, 5)}}, Outputs: array(suite.Ulong, len(functions)), Body: varying,
		StandIn: "for (int n = 0; n < 7; n++) R[n] = n >= 3 && n <= 5;",
	}, &suite.Case{
		Name: "linear ids", Standard: suite.CL30, Range: plain, Outputs: array(suite.Ulong, 5), Body: linear,
	}, &suite.Case{
		Name: "linear ids with an offset", Standard: suite.CL30, Range: offset, Outputs: array(suite.Ulong, 5), Body: linear,
	}, &suite.Case{
		Name: "ids with a required group size", Range: plain, Attributes: "__attribute__((reqd_work_group_size(7, 5, 2)))",
		Outputs: array(suite.Ulong, 3*len(functions)), Body: fixed,
	})
}

// pattern returns bytes that differ from their neighbours, and make no NaN or infinity.
func pattern(size int) []byte {
	data := make([]byte, size)
	for n := range data {
		data[n] = byte(n*37+11) &^ 0x40
	}
	return data
}

func value(declaration string, size int) suite.Param {
	return suite.Param{Declaration: declaration, Arg: runner.Value(pattern(size))}
}

func argumentCases() []*suite.Case {
	structs, word := []string{source("arguments.cl")}, suite.Uint.By(1)
	return []*suite.Case{{
		Name: "scalar arguments",
		Params: []suite.Param{
			value("char c", 1), value("long l", 8), value("uchar u", 1), value("short s", 2), value("float f", 4), value("double d", 8),
		},
		Outputs: array(suite.Long, 6), Body: "R[0] = c; R[1] = l; R[2] = u; R[3] = s; R[4] = as_int(f); R[5] = as_long(d);",
	}, {
		Name:    "vector arguments",
		Params:  []suite.Param{value("char3 c", 4), value("float3 f", 16), value("short2 s", 4), value("long8 l", 64), value("uchar16 u", 16)},
		Outputs: out(suite.Int.By(8), suite.Long.By(8), suite.Uchar.By(16)),
		Body:    "*R = (int8)(convert_int3(c), as_int3(f), convert_int2(s)); *S = l; *T = u;",
	}, {
		Name: "struct arguments", Declarations: structs,
		Params:  []suite.Param{value("char before", 1), value("struct padded p", 24), value("struct tiny t", 3), value("int after", 4)},
		Outputs: array(suite.Long, 7), Body: "R[0] = before; R[1] = p.c; R[2] = p.l; R[3] = p.s; R[4] = t.a; R[5] = t.b[1]; R[6] = after;",
	}, {
		Name: "nested, packed and union arguments", Declarations: structs,
		Params:  []suite.Param{value("struct packed p", 7), value("struct nested n", 80), value("union either e", 8)},
		Outputs: array(suite.Long, 6), Body: "R[0] = p.i; R[1] = p.s; R[2] = n.v.z; R[3] = n.rows[i & 1].l; R[4] = n.last; R[5] = e.bytes[i & 7];",
	}, {
		Name:         "a union argument with padding",
		Declarations: []string{"union sparse { struct { uchar tag; ulong wide; } s; uint words[4]; };", "union lanes { uint3 three; uint four[4]; };"},
		Params:       []suite.Param{value("union sparse u", 16), value("union lanes v", 16)},
		Outputs:      array(suite.Uint, 2), Body: "union sparse own = u; own.words[i & 3] ^= 1; R[0] = own.words[i >> 2 & 3]; R[1] = v.four[i & 3];",
	}, {
		Name: "a struct argument is the work-item's own copy", Declarations: structs,
		Params: []suite.Param{value("struct nested n", 80)}, Inputs: in(word), Outputs: array(suite.Long, 2),
		Body: "n.rows[a & 1].l ^= a; R[0] = n.rows[0].l; R[1] = sum_of_rows(n);",
		// PoCL's work-items share the argument.
		StandIn: "struct nested m = n; m.rows[a & 1].l ^= a; R[0] = m.rows[0].l; R[1] = sum_of_rows(m);",
	}, {
		Name:    "constant and global pointer arguments",
		Params:  []suite.Param{{Declaration: "constant uint *table", Arg: runner.Buffer(pattern(64))}, {Declaration: "global uint *restrict sums", Arg: runner.Buffer(pattern(4 * suite.Items))}},
		Outputs: out(word), Body: "*R = table[i & 15]; sums[i] += table[3];",
	}, {
		Name:   "local pointer arguments",
		Range:  runner.Range{Global: []int{384}, Local: []int{192}},
		Params: []suite.Param{{Declaration: "local uint *words", Arg: runner.Local(4 * 193)}, {Declaration: "local uint4 *quads", Arg: runner.Local(16 * 192)}},
		Locals: "local uint own[192];", Inputs: in(word, suite.Uint.By(4)), Outputs: out(word, suite.Uint.By(4), word),
		Body: "size_t l = get_local_id(0); words[l] = a; quads[l] = b; own[l] = ~a; barrier(CLK_LOCAL_MEM_FENCE); " +
			"*R = words[191 - l]; *S = quads[191 - l]; *T = own[l ^ 1];",
	}}
}
