package irlink

import (
	"hash/maphash"
	"slices"
	"strings"

	"github.com/tricc/tricc/target/internal/ir"
)

// shared holds one of each thing that has no identity, by its hash. Equal nodes and constants are then the same pointer.
type shared struct {
	seed    maphash.Seed
	strings map[string]string
	attrs   map[uint64]ir.Attrs
	consts  map[uint64]*ir.Const
	nodes   map[uint64]*ir.Node
}

// text returns a string that keeps no module's text in memory.
func (l *Linker) text(s string) string {
	const table = 1 << 16 // which is not worth having twice
	if s == "" {
		return ""
	}
	if len(s) >= table {
		return s
	}
	kept, isKnown := l.shared.strings[s]
	if !isKnown {
		kept = strings.Clone(s)
		l.shared.strings[kept] = kept
	}
	return kept
}

func (l *Linker) texts(list []string) []string { return mapped(list, l.text) }

func hash[T comparable](seed maphash.Seed, sum uint64, list []T) uint64 {
	for _, item := range list {
		sum = 31*sum + maphash.Comparable(seed, item)
	}
	return sum
}

func (l *Linker) shareAttrs(attrs ir.Attrs) ir.Attrs {
	sum := hash(l.shared.seed, 0, attrs)
	kept := l.shared.attrs[sum]
	if !slices.Equal(kept, attrs) {
		kept = make(ir.Attrs, len(attrs))
		for i, a := range attrs {
			kept[i] = ir.Attr{Key: l.text(a.Key), Value: l.text(a.Value), Type: a.Type, Quoted: a.Quoted}
		}
		l.shared.attrs[sum] = kept
	}
	return kept
}

func (l *Linker) shareConst(c ir.Const) *ir.Const {
	type head struct {
		typ  *ir.Type
		kind ir.ConstKind
		bits uint64
	}
	own := head{c.Typ, c.Kind, c.Bits}
	sum := hash(l.shared.seed, maphash.Comparable(l.shared.seed, own)+maphash.String(l.shared.seed, c.Bytes), c.Elems)
	kept := l.shared.consts[sum]
	if kept == nil || own != (head{kept.Typ, kept.Kind, kept.Bits}) || c.Wide != nil || kept.Bytes != c.Bytes || !slices.Equal(kept.Elems, c.Elems) {
		kept = new(c)
		l.shared.consts[sum] = kept
	}
	return kept
}

func (l *Linker) shareNode(n ir.Node) *ir.Node {
	sum := hash(l.shared.seed, hash(l.shared.seed, maphash.String(l.shared.seed, n.Kind), n.Labels), n.Elems)
	kept := l.shared.nodes[sum]
	if kept == nil || kept.Kind != n.Kind || !slices.Equal(kept.Labels, n.Labels) || !slices.Equal(kept.Elems, n.Elems) {
		kept = new(n)
		l.shared.nodes[sum] = kept
	}
	return kept
}
