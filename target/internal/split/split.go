// Package split divides a whole program into parts that are compiled apart, so that an edit costs only the
// kernels that it touches.
//
// A part has some kernels and all that they reach, and needs nothing of another part. Which kernels share one
// depends on the module alone, and a part's text on nothing outside it. Where a division might change what the
// program does, there is none.
package split

import (
	"bytes"
	"crypto/sha256"
	"slices"

	"github.com/tricc/tricc/target/internal/ir"
)

// The limits on weight, as [program.weigh] measures it.
const (
	// heaviestPart bounds what an edit costs. Each part also has a cost of its own, which a first build pays.
	heaviestPart = 3000
	// lightestSplit is that of the smallest module that is worth dividing.
	lightestSplit = 5 * heaviestPart
	// mostLimits keeps the parts of a larger module few, and so the share of their own costs small.
	mostLimits = 16
)

// divide returns the units of each part, or nil. It changes nothing.
func (p *program) divide() (parts [][]*unit) {
	total := 0
	for _, kernel := range p.Kernels() {
		total += p.weigh(kernel)
	}
	if total < lightestSplit || !p.analyse() {
		return nil
	}
	// A power of two, so that an edit seldom changes it.
	limit := heaviestPart
	for total >= mostLimits*limit {
		limit *= 2
	}
	var light, data []*unit
	for _, u := range p.units() {
		switch {
		case u.weight == 0: // a new kernel may come with some, which would touch other leaves
			data = append(data, u)
		case u.weight > limit/2: // it would only drive its neighbours in the trie apart
			parts = append(parts, []*unit{u})
		default:
			light = append(light, u)
		}
	}
	parts = slices.Concat(parts, leaves(light, limit, 0), leaves(data, limit, 0))
	slices.SortStableFunc(parts, func(a, b []*unit) int { return weightOf(b) - weightOf(a) })
	if weightOf(parts[0]) > total-total/4 { // nothing is gained
		return nil
	}
	return parts
}

// A unit is some roots, which are kernels or variables, that must be in one part.
type unit struct {
	// roots are in the order of their keys, and key is the first one's.
	roots  []*ir.Symbol
	key    key
	weight int
}

// A key is the digest of a root's name, which an edit elsewhere does not change as it would its place.
type key [sha256.Size]byte

func keyOf(s *ir.Symbol) key { return sha256.Sum256([]byte(s.Name)) }

func (k key) compare(other key) int { return bytes.Compare(k[:], other[:]) }

func (k key) hasBit(i int) bool { return k[i/8]<<(i%8)&0x80 != 0 }

func weightOf(units []*unit) (sum int) {
	for _, u := range units {
		sum += u.weight
	}
	return sum
}

// leaves groups units, which are sorted and agree in so many bits of their keys, by a trie. A new or heavier
// unit changes its own leaf, or divides it, and no other.
func leaves(units []*unit, limit, bits int) [][]*unit {
	if len(units) == 0 {
		return nil
	}
	if weightOf(units) <= limit || bits == 8*len(key{}) {
		return [][]*unit{units}
	}
	zeros := 0
	for zeros < len(units) && !units[zeros].key.hasBit(bits) {
		zeros++
	}
	return append(leaves(units[:zeros], limit, bits+1), leaves(units[zeros:], limit, bits+1)...)
}

// units joins the roots that reach the same tie, and sorts them by their keys.
func (p *program) units() (units []*unit) {
	// A forest, in which each root has an earlier one as its parent, or itself.
	parents := make([]int, len(p.roots))
	find := func(i int) int {
		for ; parents[i] != i; i = parents[i] {
			parents[i] = parents[parents[i]]
		}
		return i
	}
	firstTied := map[tie]int{}
	for i, root := range p.roots {
		parents[i] = i
		for _, s := range p.reach(root) {
			t, isTied := p.ties[s]
			if first, isTaken := firstTied[t]; isTied && isTaken {
				a, b := find(first), find(i)
				parents[max(a, b)] = min(a, b)
			} else if isTied {
				firstTied[t] = i
			}
		}
	}
	unitOf := make([]*unit, len(p.roots))
	for i, root := range p.roots {
		if find(i) == i {
			unitOf[i] = &unit{key: keyOf(root)}
			units = append(units, unitOf[i])
		}
		u := unitOf[find(i)]
		u.roots, u.weight = append(u.roots, root), u.weight+p.weights[p.functions[root]]
	}
	return units
}
