package execution

import (
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/tricc/tricc/cmd/internal/device/runner"
)

// TestInt128 divides and converts numbers of every length, and compares the results with math/big's.
func TestInt128(t *testing.T) {
	t.Parallel()
	type wide struct{ Low, High uint64 }
	type result struct {
		Quotient, Rest, SignedQuotient, SignedRest, FromDouble, SignedFromFloat wide
		Double, SignedDouble                                                    float64
		Float, SignedFloat                                                      float32
		_                                                                       uint64
	}
	one, modulus := big.NewInt(1), new(big.Int).Lsh(big.NewInt(1), 128)
	pack := func(n *big.Int) wide {
		n = new(big.Int).Mod(n, modulus)
		return wide{n.Uint64(), new(big.Int).Rsh(n, 64).Uint64()}
	}
	signed := func(n *big.Int) *big.Int {
		return new(big.Int).Sub(n, new(big.Int).Lsh(big.NewInt(int64(n.Bit(127))), 128))
	}
	whole := func(x float64) wide {
		n, _ := big.NewFloat(x).Int(nil)
		return pack(n)
	}
	random := rand.New(rand.NewPCG(1, 2))
	number := func(bits int) *big.Int {
		n := new(big.Int).Lsh(new(big.Int).SetUint64(random.Uint64()|1<<63), 64)
		return n.Rsh(n.Or(n, new(big.Int).SetUint64(random.Uint64())), uint(128-bits))
	}
	var inputs [][2]wide
	var want []result
	for i := range threads {
		x, y := number(128-i), number(1+random.IntN(128))
		switch half := new(big.Int).Lsh(one, uint(max(0, x.BitLen()-[]int{25, 54}[i/4%2]))); i % 4 {
		case 1:
			x.Sub(modulus, x)
		case 2: // just above halfway between two floats, or two doubles
			x.Or(x.Or(x.Lsh(one, uint(x.BitLen()-1)), half), one)
		}
		var r result
		r.Quotient, r.Rest = pack(new(big.Int).Quo(x, y)), pack(new(big.Int).Rem(x, y))
		r.SignedQuotient, r.SignedRest = pack(new(big.Int).Quo(signed(x), signed(y))), pack(new(big.Int).Rem(signed(x), signed(y)))
		r.Double, _ = new(big.Float).SetInt(x).Float64()
		r.Float, _ = new(big.Float).SetInt(x).Float32()
		r.SignedDouble, _ = new(big.Float).SetInt(signed(x)).Float64()
		r.SignedFloat, _ = new(big.Float).SetInt(signed(x)).Float32()
		r.FromDouble, r.SignedFromFloat = whole(r.Double*0.75), whole(float64(r.SignedFloat*0.75))
		inputs, want = append(inputs, [2]wide{pack(x), pack(y)}), append(want, r)
	}
	for name, c := range map[string]struct {
		device  func(*testing.T) device
		command string
	}{
		"nvidia":    {nvidia, withClang22 + forNVIDIA},
		"nvidia-15": {nvidia, withRelease(15) + forNVIDIA},
		"amd":       {emulated, withClang22 + forAMD},
		"vulkan":    {vulkanDevice, forVulkan64 + "-o k.spv "},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			k := loadKernels(t, c.device(t), "testdata/languages", c.command+"int128.c")
			got := runner.Elements[result](k.launch("k", runner.Buffer(runner.Bytes(inputs)), make(runner.Buffer, len(runner.Bytes(want)))).Memory[1])
			for i := range want {
				if got[i] != want[i] {
					t.Fatalf("for %x:\n got %x\nwant %x", inputs[i], got[i], want[i])
				}
			}
		})
	}
}
