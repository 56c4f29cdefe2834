package cases

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tricc/tricc/cmd/internal/conformance/suite"
)

func atomicCases() []*suite.Case {
	return slices.Concat(legacyAtomics(), c11Atomics(), fences())
}

var atomicIntegers = []suite.Scalar{suite.Int, suite.Uint, suite.Long, suite.Ulong}

const int64Atomics = `#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable`

// newAtomicCase applies an operation to the work-item's own cell, p, which starts as a. It keeps the
// value returned and the value left. The operation's further values are b and c.
func newAtomicCase(name string, s suite.Scalar, sp space, cell, operation string) *suite.Case {
	t := s.By(1)
	c := &suite.Case{Name: name, Declarations: []string{int64Atomics}, Inputs: in(t, t, t), Outputs: out(t, t, t)}
	if strings.Contains(name, "compare") || strings.Contains(name, "cmpxchg") {
		c.Inputs[0].Draw, c.Inputs[1].Draw = suite.Whole(-1, 1), suite.Whole(-1, 1)
	}
	value := fmt.Sprintf("*(%s %s *)p", sp.name, s)
	if sp == genericSpace {
		// Private memory has no atomics.
		c.Locals, _ = localSpace.point(cell, 1, "")
		c.Body = fmt.Sprintf("%s *p = @tile + get_local_id(0); if (i & 1) p = (global %[1]s *)S;", cell)
	} else {
		c.Locals, c.Body = sp.point(cell, 1, "S")
	}
	c.Body += fmt.Sprintf(" %s = a; %s *S = %[1]s;", value, operation)
	return c
}

func legacyAtomics() []*suite.Case {
	var cases []*suite.Case
	for _, row := range []struct {
		verbs, operands string
		commutes        bool
	}{
		{"add sub min max and or xor", ", b", true},
		{"inc dec", "", true},
		{"xchg", ", b", false},
		{"cmpxchg", ", b, c", false},
	} {
		for verb := range strings.FieldsSeq(row.verbs) {
			for _, function := range []string{"atomic_" + verb, "atom_" + verb} {
				types := atomicIntegers
				if function == "atomic_xchg" {
					types = []suite.Scalar{suite.Int, suite.Uint, suite.Float}
				} else if strings.HasPrefix(function, "atomic_") {
					types = types[:2]
				}
				for _, s := range types {
					for _, sp := range []space{globalSpace, localSpace} {
						operation := fmt.Sprintf("*R = %s(p%s);", function, row.operands)
						if row.commutes { // so all work-items can contend for one cell
							operation += fmt.Sprintf(" %s(T - i%s);", function, row.operands)
						}
						c := newAtomicCase(fmt.Sprintf("%s(%s %s*)", function, sp.name, s), s, sp, s.String(), operation)
						c.Family = function
						cases = append(cases, c)
					}
				}
			}
		}
	}
	return cases
}

func c11Atomics() []*suite.Case {
	everyAtomic := slices.Concat(atomicIntegers, []suite.Scalar{suite.Float, suite.Double})
	const anyOrder = "relaxed acquire release acq_rel seq_cst"
	var cases []*suite.Case
	for _, row := range []struct {
		verbs, orders string
		over          []suite.Scalar
		operation     string // $o is the order and scope; a comma in an order is before that on failure
	}{
		{"fetch_add fetch_sub fetch_or fetch_xor fetch_and fetch_min fetch_max", anyOrder, atomicIntegers, "*R = $f(p, b$o);"},
		{"exchange", anyOrder, everyAtomic, "*R = $f(p, b$o);"},
		{"load", "relaxed acquire seq_cst", everyAtomic, "*R = $f(p$o);"},
		{"store", "relaxed release seq_cst", everyAtomic, "$f(p, b$o);"},
		{"init", "", everyAtomic, "$f(p, b);"},
		{"compare_exchange_strong", "relaxed,relaxed acq_rel,acquire seq_cst,seq_cst", everyAtomic, "*R = $f(p, &b, c$o); *T = b;"},
		// A weak exchange may fail for no reason, and then leaves b as it was.
		{"compare_exchange_weak", "relaxed,relaxed release,relaxed", atomicIntegers, "bool done; *T = b; while (!(done = $f(p, &b, c$o)) && b == *T) {} *R = done; *T = b;"},
		{"flag_test_and_set", anyOrder, atomicIntegers[:1], "atomic_flag_clear(p); *R = $f(p$o); *T = $f(p$o); atomic_flag_clear(p);"},
		{"flag_clear", "relaxed release seq_cst", atomicIntegers[:1], "$f(p$o); *R = atomic_flag_test_and_set(p); $f(p$o);"},
	} {
		for verb := range strings.FieldsSeq(row.verbs) {
			for _, ordering := range orderings(row.orders) {
				function := "atomic_" + verb
				if ordering != "" {
					function += "_explicit"
				}
				operation := strings.NewReplacer("$f", function, "$o", ordering).Replace(row.operation)
				for _, s := range row.over {
					cell := "atomic_" + s.String()
					if strings.HasPrefix(verb, "flag") {
						cell = "atomic_flag"
					}
					for _, sp := range []space{globalSpace, localSpace, genericSpace} {
						c := newAtomicCase(fmt.Sprintf("%s(%s %s*%s)", function, sp.name, cell, ordering), s, sp, cell, operation)
						c.Family, c.Standard = function, suite.CL30
						cases = append(cases, c)
					}
				}
			}
		}
	}
	return cases
}

// orderings returns the further arguments of each form of a function. Scopes take turns.
func orderings(orders string) []string {
	forms := []string{""}
	for n, order := range strings.Fields(orders) {
		scope := []string{", memory_scope_work_group", "", ", memory_scope_device"}[n%3]
		forms = append(forms, ", memory_order_"+strings.ReplaceAll(order, ",", ", memory_order_")+scope)
	}
	return forms
}

// fences shows that each form builds and runs. Only the barriers have an effect that one can see.
func fences() []*suite.Case {
	var cases []*suite.Case
	for _, row := range []struct {
		call     string
		standard suite.Standard
		partner  string // the work-item whose value may be read afterwards
	}{
		{"mem_fence($m)", suite.CL12, "l"},
		{"read_mem_fence($m)", suite.CL12, "l"},
		{"write_mem_fence($m)", suite.CL12, "l"},
		{"atomic_work_item_fence($m, memory_order_acquire, memory_scope_work_group)", suite.CL30, "l"},
		{"atomic_work_item_fence($m, memory_order_release, memory_scope_device)", suite.CL30, "l"},
		{"atomic_work_item_fence($m, memory_order_seq_cst, memory_scope_sub_group)", suite.CL30, "l"},
		{"barrier($m)", suite.CL12, "(l ^ 33)"},
		{"work_group_barrier($m)", suite.CL30, "(l ^ 33)"},
		{"work_group_barrier($m, memory_scope_work_group)", suite.CL30, "(l ^ 33)"},
		{"sub_group_barrier($m)", suite.CL30, "(l ^ 1)"},
		{"sub_group_barrier($m, memory_scope_sub_group)", suite.CL30, "(l ^ 1)"},
	} {
		for _, memory := range []struct{ flags, cells string }{
			{"CLK_LOCAL_MEM_FENCE", "@tile"},
			{"CLK_GLOBAL_MEM_FENCE", "(S - l)"},
			{"CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE", "@tile"},
		} {
			call, word := strings.ReplaceAll(row.call, "$m", memory.flags), suite.Int.By(1)
			function, _, _ := strings.Cut(call, "(")
			cases = append(cases, &suite.Case{
				Name: call, Family: function, Standard: row.standard, Inputs: in(word), Outputs: out(word, word),
				Locals: fmt.Sprintf("local int @tile[%d];", suite.GroupSize),
				Body:   fmt.Sprintf("size_t l = get_local_id(0); %s[l] = a; %s; *R = %[1]s[%[3]s];", memory.cells, call, row.partner),
			})
		}
	}
	return cases
}
