package frontend

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tricc/tricc/driver/internal/headers"
	"github.com/tricc/tricc/driver/internal/pipeline"
	"github.com/tricc/tricc/driver/internal/xslices"
	"github.com/tricc/tricc/driver/plan"
	"github.com/tricc/tricc/target/errata"
)

// An extension is one of OpenCL's whose macros tricc looks after, as some release of clang does not.
// Clang declares the functions wherever the macro is defined.
type extension struct {
	name string
	// since is the first version of OpenCL C in which a profile's claim counts. The user may ask for it in any.
	since int
	// functions start the names of its own, and overloads those that it adds types to. A quote ends a whole name.
	functions, overloads string
	// mention is in the text of a source that wants those types, where a call may well fail for other reasons.
	mention string
	// features have macros that come with its own.
	features string
	// sinceClang is the first release that has the functions.
	sinceClang int
	// choosesPath is set where sources have definitions for just a few vendors, whom they tell by such macros.
	choosesPath bool
}

const (
	intelSubGroups = "cl_intel_subgroups"
	featurePrefix  = "__opencl_c_"
)

var extensions = [...]extension{
	{name: "cl_khr_subgroups", since: 200, functions: "get_sub_group_id get_sub_group_local_id get_sub_group_size get_max_sub_group_size get_num_sub_groups " +
		"sub_group_barrier sub_group_all sub_group_any sub_group_broadcast' sub_group_reduce_ sub_group_scan_"},
	{name: "cl_khr_subgroup_extended_types", since: 200, overloads: "sub_group_broadcast'"},
	{name: "cl_khr_subgroup_non_uniform_vote", since: 200, functions: "sub_group_elect sub_group_non_uniform_a"},
	{name: "cl_khr_subgroup_ballot", since: 200, functions: "sub_group_ballot sub_group_inverse_ballot sub_group_broadcast_first sub_group_non_uniform_broadcast " +
		"get_sub_group_eq_mask get_sub_group_ge_mask get_sub_group_gt_mask get_sub_group_le_mask get_sub_group_lt_mask"},
	{name: "cl_khr_subgroup_non_uniform_arithmetic", since: 200, functions: "sub_group_non_uniform_reduce_ sub_group_non_uniform_scan_"},
	{name: "cl_khr_subgroup_shuffle", since: 200, functions: "sub_group_shuffle' sub_group_shuffle_xor"},
	{name: "cl_khr_subgroup_shuffle_relative", since: 200, functions: "sub_group_shuffle_up sub_group_shuffle_down"},
	{name: "cl_khr_subgroup_clustered_reduce", since: 200, functions: "sub_group_clustered_reduce_"},
	{name: "cl_khr_subgroup_rotate", since: 200, functions: "sub_group_rotate sub_group_clustered_rotate"},
	{name: "cl_khr_extended_bit_ops", since: 200, functions: "bitfield_insert bitfield_extract_ bit_reverse'"},
	{name: "cl_khr_integer_dot_product", since: 200, functions: "dot_acc_sat dot_4x8packed_", overloads: "dot'", mention: "char4",
		features: "integer_dot_product_input_4x8bit integer_dot_product_input_4x8bit_packed"},
	{name: "cl_ext_float_atomics", since: 200, overloads: "atomic_fetch_",
		features: "ext_fp16_global_atomic_load_store ext_fp16_local_atomic_load_store " +
			"ext_fp16_global_atomic_add ext_fp16_local_atomic_add ext_fp16_global_atomic_min_max ext_fp16_local_atomic_min_max " +
			"ext_fp32_global_atomic_add ext_fp32_local_atomic_add ext_fp32_global_atomic_min_max ext_fp32_local_atomic_min_max " +
			"ext_fp64_global_atomic_add ext_fp64_local_atomic_add ext_fp64_global_atomic_min_max ext_fp64_local_atomic_min_max"},
	{name: "cl_khr_kernel_clock", since: 200, functions: "clock_read_", sinceClang: 19,
		features: "kernel_clock_scope_device kernel_clock_scope_work_group kernel_clock_scope_sub_group"},
	{name: "cl_intel_required_subgroup_size", since: 200, choosesPath: true},
	{name: intelSubGroups},
	{name: "cl_intel_subgroups_char"},
	{name: "cl_intel_subgroups_short"},
	{name: "cl_intel_subgroups_long"},
	{name: "cl_intel_subgroup_local_block_io"},
	{name: "cl_nv_compiler_options"},
	{name: "cl_nv_pragma_unroll"},
}

// offerExtensions makes the macros of extensions and features those of the target, as the user's
// options change them, and has a source that wants one which is off told how to get it.
func (d *dialect) offerExtensions(b *pipeline.Builder, version int, define func(macro string)) {
	claimed, choices := b.Tools.Extensions(), b.ExtensionChoices()
	d.args = d.args.Add("-Xclang", strings.Join(append([]string{"-cl-ext=-all"}, claimed...), ",+"))
	for _, name := range claimed {
		if version >= 300 && strings.HasPrefix(name, featurePrefix) && choices.Has(name, true) && b.Tools.Errata.Has(errata.FeatureMacros) {
			define(name)
		}
	}
	if version >= 200 {
		// Clang would pass over Qualcomm's attribute, and the kernel count on a size that it has not got.
		d.args = d.args.Add(`-Dqcom_reqd_sub_group_size(wave)=intel_reqd_sub_group_size(__builtin_strcmp(wave,"half")?128:64)`)
	}
	has := func(name string) bool { return choices.Has(name, slices.Contains(claimed, name)) }
	for _, e := range extensions {
		switch {
		case b.Tools.Compiler.Major < e.sinceClang:
			d.hint(e, fmt.Sprintf("clang %d or later", e.sinceClang))
		case !has(e.name):
			d.hint(e, "-cl-ext=+"+e.name)
		case version < e.since && !choices[e.name]:
			d.hint(e, "-cl-std=CL2.0 or -cl-std=CL3.0")
		default:
			define(e.name)
			for feature := range strings.FieldsSeq(e.features) {
				lacksType := strings.Contains(feature, "fp16") && !has("cl_khr_fp16") || strings.Contains(feature, "fp64") && !has("cl_khr_fp64")
				if isOn, isChosen := choices[featurePrefix+feature]; isOn || !isChosen && !lacksType {
					define(featurePrefix + feature)
				}
			}
		}
	}
}

// declareIntelSubGroups is for a source that has their macro. It may add overloads, and would then never be seen to lack the others.
func (d *dialect) declareIntelSubGroups(b *pipeline.Builder) {
	if b.ExtensionChoices().Has(intelSubGroups, slices.Contains(b.Tools.Extensions(), intelSubGroups)) {
		d.shipHeaders(b)
		d.args = d.args.Add("-include", headers.Root+"/opencl/intel_subgroups.h")
	}
}

func (d *dialect) hint(e extension, cure string) {
	if e.choosesPath {
		d.hints = append(d.hints, plan.Hint{
			Symptoms: []string{"undeclared identifier", "unknown type name"}, Mention: e.name,
			Text: fmt.Sprintf("the source tests for %s, and may have no path without it; that macro needs %s", e.name, cure),
		})
	}
	after := func(words, starts string) []string {
		return xslices.Map(strings.Fields(starts), func(start string) string { return words + start })
	}
	if e.functions != "" {
		d.hints = append(d.hints, plan.Hint{Symptoms: after("undeclared identifier '", e.functions), Text: fmt.Sprintf("the functions of %s need %s", e.name, cure)})
	}
	if e.overloads != "" {
		d.hints = append(d.hints, plan.Hint{Symptoms: after("call to '", e.overloads), Mention: e.mention, Text: fmt.Sprintf("the functions of %s need %s", e.name, cure)})
	}
}
