package embed

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/tricc/tricc/driver/internal/xslices"
)

// Go returns a file of package pkg, whose identifiers are named after name. It is laid out as gofmt
// would, and so keeps what varies out of the columns that gofmt aligns.
func Go(name, pkg string, images []Image) []byte {
	prefix := goPrefix(name)
	private := strings.ToLower(prefix[:1]) + prefix[1:]
	var table, ruleTable strings.Builder
	for i, image := range images {
		kernels := xslices.Map(image.Kernels, strconv.QuoteToASCII)
		fmt.Fprintf(&table, "\t{Target: %+q, Triple: %+q, Processor: %+q, Format: %+q, Kernels: []string{%s}, Data: %sData%d},\n",
			image.Name(), image.Triple, image.Processor, image.Format, strings.Join(kernels, ", "), private, i)
	}
	for _, r := range rules(images) {
		fmt.Fprintf(&ruleTable, "\t\t{%+q, %+q, %+q, %t, %d, %d, %d},\n", r.Prefix, r.Needs[0], r.Needs[1], r.Whole, r.Min, r.Max, r.Image)
	}
	fill := strings.NewReplacer("$package", goPackage(pkg), "$Name", prefix, "$images\n", table.String(), "$rules\n", ruleTable.String())
	out := []byte(fill.Replace(goStart))
	for i, image := range images {
		out = fmt.Appendf(out, "\nconst %sData%d = %+q\n", private, i, image.Data)
	}
	return out
}

const goStart = goMark + `

package $package

import "strings"

// $NameImage is a program built for one target.
type $NameImage struct {
	Target    string // the processor, or else the short triple: "gfx90a", "spirv64"
	Triple    string
	Processor string // "" for portable code
	Format    string // "SPIR-V", "AMD code object", "PTX", "cubin"
	Kernels   []string
	Data      string
}

// Bytes returns a copy of Data to hand to a runtime. It is aligned to 8 bytes, and the NUL that PTX
// needs follows it, just past its length.
func (image *$NameImage) Bytes() []byte {
	return append(make([]byte, 0, len(image.Data)&^7+8), image.Data...)
}

// $NameImages has an image for each target.
var $NameImages = []$NameImage{
$images
}

// $NameSelect returns the best image for a device such as "gfx90a:sramecc+:xnack-", "sm_86" or "spirv64":
// one for the very processor, or else for a compatible one, or else portable SPIR-V, or else nil.
func $NameSelect(device string) *$NameImage {
	// The first rule that matches decides.
	for _, rule := range [...]struct {
		prefix, needs, alsoNeeds string
		whole                    bool
		lowest, highest, image   int
	}{
$rules
	} {
		if !strings.HasPrefix(device, rule.prefix) {
			continue
		}
		rest, number := device[len(rule.prefix):], 0
		if rule.whole && rest != "" && rest[0] != ':' {
			continue
		}
		for i := 0; i < 4 && i < len(rest) && '0' <= rest[i] && rest[i] <= '9'; i++ {
			number = number*10 + int(rest[i]-'0')
		}
		if rule.lowest <= number && number <= rule.highest && strings.Contains(device, rule.needs) && strings.Contains(device, rule.alsoNeeds) {
			if rule.image < 0 {
				break
			}
			return &$NameImages[rule.image]
		}
	}
	return nil
}
`
