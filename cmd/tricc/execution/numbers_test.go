package execution

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tricc/tricc/cmd/internal/device/runner"
)

// A dialectWay builds k.cu as CUDA or HIP.
type dialectWay struct {
	name    string
	device  func(*testing.T) device
	command string
	always  bool
}

const (
	byCUDASDK = "TRICC_CLANG=clang-22 CUDA_HOME=$tools/cuda-sdk CUDA_PATH=$tools/cuda tricc --device-headers=sdk -o k.ptx "
	byHIPSDK  = withClang22 + "--device-headers=sdk -x hip --rocm-device-lib-path=$tools/rocm/lib/amdgcn/bitcode -o k.hsaco "
)

var dialectWays = []dialectWay{
	{"cuda-nvidia", nvidia, withClang22 + "-march=sm_80 -o k.ptx", true},
	{"hip-amd-libclc", emulated, withClang22 + "-mcpu=gfx1100 --device-libs=libclc -x hip -o k.hsaco", true},
	{"cuda-amd", emulated, withClang22 + "-mcpu=gfx90a --rocm-path=$tools/rocm -o k.hsaco", false},
	{"hip-nvidia-libdevice", nvidia, withClang22 + "-march=sm_90 --cuda-path=$tools/cuda -x hip -o k.ptx", false},
	{"cuda-nvidia-15", nvidia, "TRICC_ROOTS=$tools/libclc-15/usr " + withClang15 + "-march=sm_70 -o k.ptx", false},
	{"hip-amd-19-O0", emulated, withClang19 + "-mcpu=gfx1100 --rocm-path=$tools/rocm -O0 -x hip -o k.hsaco", false},
	{"cuda-amd-23", emulated, withClang23 + "-mcpu=gfx1100 --rocm-path=$tools/rocm -o k.hsaco", false},
	{"cuda-sdk", nvidia, byCUDASDK + "-march=sm_80", false},
	{"hip-sdk", emulated, byHIPSDK + "-mcpu=gfx1100", false},
}

// These have no textures.
var spirvDialectWays = []dialectWay{
	{"cuda-spirv", openCL, withClang22 + toSPIRV + "-D__TRICC_NO_FMA_F16", false}, // PoCL has no functions of half
	{"hip-vulkan", vulkanDevice, withClang22 + toVulkan + "-x hip", false},
}

func eachDialectWay(t *testing.T, check func(*testing.T, dialectWay), more ...dialectWay) {
	t.Helper()
	for _, way := range slices.Concat(dialectWays, more) {
		if way.always || readSettings(t).full {
			t.Run(way.name, func(t *testing.T) {
				t.Parallel()
				check(t, way)
			})
		}
	}
}

// A floatFormat counts exponents as frexp does.
type floatFormat struct {
	digits, leastExponent int
	greatest              float64
}

var (
	halfFormat   = floatFormat{11, -13, 65504}
	bfloatFormat = floatFormat{8, -125, 0x1.fep127}
	singleFormat = floatFormat{24, -125, math.MaxFloat32}
	doubleFormat = floatFormat{53, -1021, math.MaxFloat64}
)

var directions = map[string]big.RoundingMode{"_rn": big.ToNearestEven, "_rz": big.ToZero, "_ru": big.ToPositiveInf, "_rd": big.ToNegativeInf}

// exactly has room for any sum of products of doubles.
func exactly(x float64) *big.Float { return new(big.Float).SetPrec(4400).SetFloat64(x) }

func (f floatFormat) round(x *big.Float, mode big.RoundingMode) float64 {
	if x.IsInf() || x.Sign() == 0 {
		y, _ := x.Float64()
		return y
	}
	// Adding a power of two leaves just the digits that the format has.
	shift := new(big.Float).SetMantExp(big.NewFloat(float64(x.Sign())), max(x.MantExp(nil), f.leastExponent))
	sum := new(big.Float).SetPrec(uint(f.digits+1)).SetMode(mode).Add(x, shift)
	y, _ := sum.Sub(sum, shift).Float64()
	y = math.Copysign(y, float64(x.Sign()))
	if math.Abs(y) <= f.greatest {
		return y
	}
	if mode == big.ToZero || mode == big.ToPositiveInf && y < 0 || mode == big.ToNegativeInf && y > 0 {
		return math.Copysign(f.greatest, y)
	}
	return math.Inf(x.Sign())
}

func (f floatFormat) directed(x float64, mode big.RoundingMode) float64 {
	if math.IsNaN(x) {
		return x
	}
	return f.round(big.NewFloat(x), mode)
}

func (f floatFormat) nearest(x float64) float64 { return f.directed(x, big.ToNearestEven) }

func isFinite(all ...float64) bool {
	return !slices.ContainsFunc(all, func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) })
}

func (f floatFormat) fused(a, b, c float64, mode big.RoundingMode) float64 {
	if !isFinite(a, b, c) {
		return math.FMA(a, b, c)
	}
	if (a == 0 || b == 0) && c == 0 && mode == big.ToNegativeInf {
		return -(-a*b - c) // Package big adds zeros alike in every mode.
	}
	sum := exactly(a).SetMode(mode)
	return f.round(sum.Add(sum.Mul(sum, exactly(b)), exactly(c)), mode)
}

// sample is an edge, any number, or one with few digits near 1, which makes for ties.
func (f floatFormat) sample(r *rand.Rand) float64 {
	sign, most := float64(1-2*r.IntN(2)), math.Ilogb(f.greatest)
	switch least := f.leastExponent - f.digits; r.IntN(8) {
	case 0:
		return sign * []float64{0, 1, 0.5, math.Inf(1), math.NaN(), f.greatest, math.Ldexp(1, least)}[r.IntN(7)]
	case 1, 2:
		return f.nearest(sign * math.Ldexp(1+r.Float64(), least+r.IntN(most-least)))
	case 3, 4:
		return sign * math.Ldexp(float64(r.IntN(32)), r.IntN(10)-6)
	}
	return f.nearest(sign * math.Ldexp(r.Float64(), r.IntN(5)))
}

// A numberRow is the input of one thread. X has a, b and c, and with Y the pairs A, B and C.
type numberRow struct {
	X, Y  [3]float64
	Wide  float64 // d, and as a float f
	Whole int64   // n
}

func (f floatFormat) row(r *rand.Rand) (row numberRow) {
	for i := range row.X {
		row.X[i], row.Y[i] = f.sample(r), f.sample(r)
	}
	// These lie at a tie or just beside one.
	beside := float64(r.IntN(3) - 1)
	row.Wide = f.sample(r) * (1 + float64(r.IntN(2))*math.Ldexp(1, -f.digits)) * (1 + beside*math.Ldexp(1, -20*(1+r.IntN(2))))
	row.Whole = int64(r.IntN(1024)-512)<<r.IntN(54) + int64(beside)
	return row
}

// An expression is device code, and the values that it must have.
type expression struct {
	code string
	want func(numberRow) []float64
	// A result may be off by this share of itself, and by the slack.
	share, slack float64
}

func exact(code string, want func(numberRow) float64) expression {
	return expression{code: code, want: func(r numberRow) []float64 { return []float64{want(r)} }}
}

func ofScalars(code string, want func(a, b, c float64) float64) expression {
	return exact(code, func(r numberRow) float64 { return want(r.X[0], r.X[1], r.X[2]) })
}

func ofPairs(code string, want func(a, b, c float64) float64) expression {
	return expression{code: code, want: func(r numberRow) []float64 {
		return []float64{want(r.X[0], r.X[1], r.X[2]), want(r.Y[0], r.Y[1], r.Y[2])}
	}}
}

func (e expression) within(share, slack float64) expression {
	e.share, e.slack = share, slack
	return e
}

func (e expression) accepts(got, want float64) bool {
	isSame := math.Float64bits(got) == math.Float64bits(want) || math.IsNaN(got) && math.IsNaN(want)
	return isSame || e.share+e.slack > 0 && isFinite(want) && math.Abs(got-want) <= e.share*math.Abs(want)+e.slack
}

// An expressionGroup is a kernel. In its code, $ stands for the scalar type.
type expressionGroup struct {
	kernel, scalar string
	row            func(*rand.Rand) numberRow
	expressions    []expression
}

func (g expressionGroup) source() string {
	var text strings.Builder
	fmt.Fprintf(&text, `extern "C" __global__ void %s(const Row *rows, double *out, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  Row r = rows[i];
  $ a = ($)r.x[0], b = ($)r.x[1], c = ($)r.x[2];
  $2 A = {a, ($)r.y[0]}, B = {b, ($)r.y[1]}, C = {c, ($)r.y[2]};
  double d = r.wide;
  float f = d;
  long long n = r.whole;
  Output put{out + i * count};
`, g.kernel)
	for _, e := range g.expressions {
		fmt.Fprintf(&text, "  put(%s);\n", e.code)
	}
	return strings.ReplaceAll(text.String(), "$", g.scalar) + "}\n"
}

func (f floatFormat) isDenormal(x float64) bool {
	return x != 0 && math.Abs(x) < math.Ldexp(1, f.leastExponent-1)
}

// check passes over a case that has a flushed number among its inputs or results.
func (g expressionGroup) check(k kernels, random *rand.Rand, isFlushed func(float64) bool) {
	rows, count := eachThread(func(int32) numberRow { return g.row(random) }), 0
	for _, e := range g.expressions {
		count += len(e.want(rows[0]))
	}
	result := k.launch(g.kernel, runner.Buffer(runner.Bytes(rows)), make(runner.Buffer, 8*count*threads), byValue(int32(count)))
	got, failed := runner.Elements[float64](result.Memory[1]), map[string]bool{}
	for _, row := range rows {
		for _, e := range g.expressions {
			want := e.want(row)
			isJudged := !slices.ContainsFunc(slices.Concat(row.X[:], row.Y[:], []float64{row.Wide}, want), isFlushed)
			if isJudged && !slices.EqualFunc(got[:len(want)], want, e.accepts) && !failed[e.code] {
				failed[e.code] = true
				k.Errorf("%s: %s = %v, want %v, for %v", g.scalar, e.code, got[:len(want)], want, row)
			}
			got = got[len(want):]
		}
	}
}

// TestNumbers holds the prelude's narrow floats and mathematics against plain Go. What it builds, the SDKs must build too.
func TestNumbers(t *testing.T) {
	t.Parallel()
	groups := []expressionGroup{
		{"halves", "half", halfFormat.row, narrowExpressions(halfFormat)},
		{"bfloats", "bfloat16", bfloatFormat.row, narrowExpressions(bfloatFormat)},
		{"bytes", "float", floatFormat{4, -13, 0x1.ep16}.row, byteExpressions()},
		{"directed_floats", "float", singleFormat.row, directedExpressions(singleFormat, "f", "__fmaf")},
		{"directed_doubles", "double", doubleFormat.row, directedExpressions(doubleFormat, "d", "__fma")},
		{"special_floats", "float", singleFormat.specialRow, specialExpressions(singleFormat, "f")},
		{"special_doubles", "double", doubleFormat.specialRow, specialExpressions(doubleFormat, "")},
	}
	source := "#include \"expressions.h\"\n"
	for _, g := range groups {
		source += g.source()
	}
	eachDialectWay(t, func(t *testing.T, way dialectWay) {
		words := strings.Fields(way.command)
		b := build{steps: []string{way.command + " k.cu"}, files: filesIn(t, "testdata/numbers"), artifact: words[slices.Index(words, "-o")+1], quiet: true}
		if b.files["k.cu"] = []byte(source); b.artifact == "k.ptx" {
			b.steps = append(b.steps, "$tools/cuda/bin/ptxas -O0 -arch=sm_90 -o k.cubin k.ptx")
		}
		k := kernels{t, b.load(t, way.device(t))}
		if strings.HasSuffix(way.name, "sdk") {
			return // Their functions are not ours to judge.
		}
		random, rounds := rand.New(rand.NewPCG(1, 2)), 2
		if readSettings(t).full {
			rounds = 8
		}
		for _, g := range groups {
			// Vulkan may flush denormals, and lavapipe does. A narrow float is computed as a float.
			format := singleFormat
			if g.scalar == "double" {
				format = doubleFormat
			}
			isFlushed := func(x float64) bool { return strings.Contains(way.command, toVulkan) && format.isDenormal(x) }
			for i := 0; i < rounds && (i == 0 || !t.Failed()); i++ {
				g.check(k, random, isFlushed)
			}
		}
		sums := k.launch("sums", make(runner.Buffer, 4), make(runner.Buffer, 4), make(runner.Buffer, 4), make(runner.Buffer, 4)).Memory
		expectElements(k, "sums", slices.Concat(sums...), []uint16{0xd400, 0x5800, 0x5800, 0x5400, 0xc280, 0x4300, 0x4300, 0x4280}) // -64, 128, 128, 64
	}, spirvDialectWays...)
}
