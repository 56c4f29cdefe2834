package execution

import (
	"math"
	"strings"
	"testing"

	"github.com/tricc/tricc/cmd/internal/device/runner"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/reflection"
)

func vulkanMaths(step, source string) build {
	return build{steps: []string{step + " k.cl -o k.spv"}, files: map[string][]byte{"k.cl": []byte(source)}, artifact: "k.spv", quiet: true}
}

// Without the optimiser, nothing hides a double among the library's constants.
func TestVulkanMathsOfFloatsNeedsNoWideType(t *testing.T) {
	t.Parallel()
	source := "kernel void k(global float *p, global int *n) { float x = p[1], y = p[2]; *p = fma(x, y, x) / rootn(x, *n) + pown(x, *n) + remquo(x, y, n) + lgamma_r(x, n)"
	for name := range strings.FieldsSeq("acosh acospi asinh asinpi atanh atanpi cbrt ceil cos erf erfc exp exp2 exp10 expm1 log log2 log10 round rsqrt sinh sqrt tan tanh tanpi tgamma") {
		source += " + " + name + "(x)"
	}
	for name := range strings.FieldsSeq("atan2pi fdim hypot maxmag nextafter pow powr") {
		source += " + " + name + "(x, y)"
	}
	artifact, err := vulkanMaths(forVulkan32+"-O0", source+"; }").run(t.Context(), t)
	if err != nil {
		t.Fatal(err)
	}
	module, err := spirv.Decode(artifact)
	if err != nil {
		t.Fatal(err)
	}
	for _, need := range reflection.NeedsOf(module) {
		if need.Kind == reflection.Feature {
			t.Errorf("the module needs %s", need.Name)
		}
	}
}

// The conformance suite has none of these: it allows a float's quotient and root their ulps, and calls no intrinsic.
func TestVulkanRoundsCorrectly(t *testing.T) {
	t.Parallel()
	const source = `#pragma OPENCL EXTENSION cl_khr_fp16 : enable
		kernel void k(global float *quotient, global float *root, global float *fraction, global int *exponent, global float *coarse) {
			int i = get_global_id(0), e;
			float x = quotient[i];
			quotient[i] = x / root[i], root[i] = sqrt(x);
			fraction[i] = __builtin_frexpf(x, &e), exponent[i] = e;
			coarse[i] = (half)(short)(4097 + 4 * i);
		}`
	x := func(i int32) float32 { return float32(i*i*i) * 1.37e30 }
	y := func(i int32) float32 { return float32(math.Ldexp(1.1+float64(i)/256, int(i%128))) }
	blank := func() runner.Buffer { return make(runner.Buffer, 4*threads) }
	k := kernels{t, vulkanMaths(withClang22+"--target=spirv64-unknown-vulkan1.3 -cl-fp32-correctly-rounded-divide-sqrt", source).load(t, vulkanDevice(t))}
	got := k.launch("k", runner.Buffer(runner.Bytes(eachThread(x))), runner.Buffer(runner.Bytes(eachThread(y))), blank(), blank(), blank()).Memory
	expectElements(k, "quotient", got[0], eachThread(func(i int32) float32 { return x(i) / y(i) }))
	expectElements(k, "root", got[1], eachThread(func(i int32) float32 { return float32(math.Sqrt(float64(x(i)))) }))
	expectElements(k, "fraction", got[2], eachThread(func(i int32) float32 { m, _ := math.Frexp(float64(x(i))); return float32(m) }))
	expectElements(k, "exponent", got[3], eachThread(func(i int32) int32 { _, e := math.Frexp(float64(x(i))); return int32(e) }))
	expectElements(k, "coarse", got[4], eachThread(func(i int32) float32 { return float32(4096 + 4*i) }))
}
