package link

import (
	"fmt"
	"slices"

	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv"
)

// A type that refers to itself cannot be interned from its leaves up. It is
// compared as a whole instead, by a listing of all that it reaches.

// maxListed bounds the words of all listings together. Beyond it types are not
// merged, and their copies are bridged by casts like any others that differ.
const maxListed = 1 << 20

// shape lists the graph below a pointer type, with ids replaced by their places
// in parts. It returns no parts for a graph that cannot be merged.
func (g *merger) shape(pointer spirv.ID) (listing string, parts []spirv.ID) {
	var text []byte
	parts, places := []spirv.ID{pointer}, map[spirv.ID]spirv.ID{pointer: 0}
	for i := 0; i < len(parts); i++ {
		def, decorations := g.x.Def(parts[i]), g.x.Decorations(parts[i])
		if g.listed += 1 + len(def.Operands) + len(decorations); g.listed > maxListed || !g.canIntern(def) {
			return "", nil
		}
		def.Operands = slices.Clone(def.Operands)
		for id := range g.x.Uses(&def) {
			if _, seen := places[*id]; !seen {
				places[*id], parts = spirv.ID(len(parts)), append(parts, *id)
			}
			*id = places[*id]
		}
		var sorted []string
		for _, d := range decorations {
			g.listed += len(d.Operands)
			sorted = append(sorted, fmt.Sprintf("%d %t %d %d", d.Kind, d.OfMember, d.Member, d.Operands))
		}
		slices.Sort(sorted)
		text = fmt.Appendf(text, "%d %d %d %s\n", def.Op, def.Type, def.Operands, sorted)
	}
	return string(text), parts
}

// shareRecursiveType maps a forward pointer, and all below it, to an equal type
// of an earlier input, and reports whether there is one.
func (g *merger) shareRecursiveType(pointer spirv.ID) bool {
	if g.origin[pointer] == shared {
		return true
	}
	listing, parts := g.shape(pointer)
	twins, found := g.shapes[listing]
	if !found {
		return false
	}
	for i, part := range parts {
		if g.ids[part] != 0 && g.ids[part] != twins[i] {
			return false
		}
	}
	for i, part := range parts {
		g.ids[part], g.origin[part] = twins[i], shared
	}
	return true
}

// recordShapes takes every pointer, since another input may break the same cycle
// at a different one.
func (g *merger) recordShapes(pointers []spirv.ID) {
	for _, pointer := range pointers {
		listing, parts := g.shape(pointer)
		if _, known := g.shapes[listing]; known || parts == nil {
			continue
		}
		g.shapes[listing] = xslices.Map(parts, g.id)
	}
}
