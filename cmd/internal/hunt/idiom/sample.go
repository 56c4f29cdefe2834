package idiom

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tricc/tricc/cmd/internal/conformance/suite"
)

// Words spells rows of input as a sample's "run:" does. What the program does not read is 0.
func (p Program) Words(rows []byte) string {
	var read [RowBytes / 4]bool
	for _, n := range p.nodes() {
		if f := n.field; f != nil {
			for i := f.offset; i < f.offset+f.t.Size() && i < RowBytes; i++ {
				read[i/4] = true
			}
		}
	}
	var words []string
	for i := range len(rows) / 4 {
		words = append(words, "0")
		if read[i%len(read)] {
			words[i] = spellWord(get(rows[4*i:], suite.Uint).Bits)
		}
	}
	for len(words) > len(rows)/4-len(read)+1 && words[len(words)-1] == "0" {
		words = words[:len(words)-1]
	}
	return strings.Join(words, " ")
}

// Outcome spells rows of results in the same way. Words that are untouched in both rows and other are left open.
func (p Program) Outcome(rows, other []byte) string {
	var words []string
	for i := 0; i < len(rows); i += 4 {
		s, at := p.Results[i/RowBytes%len(p.Results)].store, i%RowBytes
		word, lane := spellWord(get(rows[i:], suite.Uint).Bits), s.stored.Scalar
		isNaN := func(offset int) bool {
			return offset%RowBytes < s.stored.Width*lane.Size() && math.IsNaN(get(rows[offset-offset%lane.Size():], lane).Float())
		}
		switch {
		case isNaN(i) && (lane == suite.Float || lane == suite.Double && at%8 == 4):
			word = "nan"
		case isNaN(i) || isNaN(i+2), at >= s.extent() && slices.Equal(rows[i:i+4], other[i:i+4]), s.padded && at >= 3*lane.Size() && at < s.extent():
			word = "_"
		}
		words = append(words, word)
	}
	return strings.TrimRight(strings.Join(words, " "), " _")
}

func spellWord(bits uint64) string {
	if bits < 256 {
		return strconv.FormatUint(bits, 10)
	}
	return fmt.Sprintf("%#x", bits)
}
