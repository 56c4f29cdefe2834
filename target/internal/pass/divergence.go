package pass

import (
	"math/big"
	"slices"
	"strings"

	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
)

// A divergence tells at which branches of a kernel, whose variables may still be in memory, the threads of a work-group part.
type divergence struct {
	// sources are the functions whose result may differ between threads that pass the same arguments.
	sources map[*ir.Symbol]*ir.Symbol
	// isCautious counts what cannot be followed as differing. Without it, only what is computed from a source does.
	isCautious bool
	varies     map[ir.Value]bool
	// bits numbers the variables, for the sets of those whose contents differ.
	bits map[*ir.Inst]int
	// escaped is the set of those that cannot be followed.
	escaped *big.Int
	// isApart has the blocks that lie between such a branch and the place where its ways meet.
	isApart map[*ir.Block]bool
}

func (m module) divergenceSources() map[*ir.Symbol]*ir.Symbol {
	return m.usersOf(func(fn *ir.Function) bool {
		if o, ok := builtins.Recognize(fn.Name); ok && fn.Blocks == nil {
			isOwnID := o.Form == builtins.Variable && strings.HasSuffix(o.Name, "_id") && o.Name != "get_group_id"
			return isOwnID || involvesSubGroup(o) || slices.Contains([]builtins.Form{builtins.Atomic, builtins.LegacyAtomic, builtins.Clock}, o.Form)
		}
		return slices.ContainsFunc(slices.Collect(fn.Instructions()), isRacy)
	})
}

func isRacy(in *ir.Inst) bool {
	return in.Ordering != ir.NotAtomic && in.Op != ir.OpFence || in.Op == ir.OpLoad && in.Flags.Has(ir.Volatile)
}

// variableOf returns the alloca that an address is computed from, or nil.
func variableOf(address ir.Value) *ir.Inst {
	in := ir.Definition(address)
	for in != nil && isAddressStep(in) {
		in = ir.Definition(in.Operands[0])
	}
	if in == nil || in.Op != ir.OpAlloca {
		return nil
	}
	return in
}

func isAddressStep(in *ir.Inst) bool {
	return in.Op == ir.OpAddrSpaceCast || in.Op == ir.OpGetElementPtr || in.Op == ir.OpBitCast && in.Typ.Kind == ir.PointerKind
}

func findDivergence(fn *ir.Function, sources map[*ir.Symbol]*ir.Symbol, isCautious bool) divergence {
	d := divergence{sources, isCautious, map[ir.Value]bool{}, map[*ir.Inst]int{}, new(big.Int), map[*ir.Block]bool{}}
	joins, isSplit, isJoin := postDominators(fn), map[*ir.Block]bool{}, map[*ir.Block]bool{}
	order, atStart := fn.ReversePostOrder(), map[*ir.Block]*big.Int{}
	for _, block := range order {
		atStart[block] = new(big.Int)
	}
	for known, grew := -1, false; grew || known != len(d.varies); {
		known, grew = len(d.varies), false
		for _, block := range order {
			held := new(big.Int).Set(atStart[block])
			for _, in := range block.Insts {
				d.follow(in, held, d.isApart[block] || in.Op == ir.OpPhi && isJoin[block])
			}
			last := block.Terminator()
			for _, next := range last.Successors() {
				if both := new(big.Int).Or(atStart[next], held); both.Cmp(atStart[next]) != 0 {
					atStart[next], grew = both, true
				}
			}
			if d.varies[last] && !d.isApart[block] && len(last.Successors()) > 1 && !isSplit[block] {
				isSplit[block], isJoin[joins[block]], grew = true, true, true
				for _, inside := range blocksBefore(joins[block], block) {
					d.isApart[inside] = true
				}
			}
		}
	}
	return d
}

// follow notes what an instruction makes differ, and updates the set of variables that do. One that only some threads may run is apart.
func (d divergence) follow(in *ir.Inst, held *big.Int, isApart bool) {
	addresses, written := 0, -1 // a bit for each operand that is only looked through; the one that is stored to
	switch {
	case in.Op == ir.OpAlloca:
		if _, has := d.bits[in]; !has {
			d.bits[in] = len(d.bits)
		}
		return
	case in.Op == ir.OpLoad, isAddressStep(in):
		addresses = 1
	case in.Op == ir.OpStore:
		addresses, written = 2, 1
	case callsIntrinsic(in, "memcpy", "memmove", "memset", "lifetime"):
		addresses, written = 6, 1
	}
	varies := isApart && !isAddressStep(in) || isRacy(in) || in.Callee() != nil && d.sources[&in.Callee().Symbol] != nil
	for i, operand := range in.Operands {
		varies = varies || d.varies[operand]
		switch variable := variableOf(operand); {
		case variable == nil, i == written:
		case addresses>>i&1 != 0:
			varies = varies || !isAddressStep(in) && held.Bit(d.bits[variable])|d.escaped.Bit(d.bits[variable]) != 0
		case d.isCautious:
			varies = true
			d.escaped.SetBit(d.escaped, d.bits[variable], 1)
		}
	}
	if varies {
		d.varies[in] = true
	}
	if written < 0 {
		return
	}
	switch variable := variableOf(in.Operands[written]); {
	case variable == nil:
	case varies:
		held.SetBit(held, d.bits[variable], 1)
	case in.Op == ir.OpStore && in.Operands[0].Type() == variable.Elem: // as when C's one counter serves several loops
		held.SetBit(held, d.bits[variable], 0)
	}
}

// reaches reports whether only some threads may come to one of the instructions that are picked.
func (d divergence) reaches(picks func(*ir.Inst) bool) bool {
	for block := range d.isApart {
		if slices.ContainsFunc(block.Insts, picks) {
			return true
		}
	}
	return false
}

// blocksBefore returns those that can follow a block before another, which may be nil.
func blocksBefore(end, start *ir.Block) []*ir.Block {
	found, seen := []*ir.Block{start}, map[*ir.Block]bool{end: true}
	for i := 0; i < len(found); i++ {
		for _, next := range found[i].Terminator().Successors() {
			if !seen[next] {
				found, seen[next] = append(found, next), true
			}
		}
	}
	return found[1:]
}

// postDominators gives each block the first that all its ways to a return pass through, or nil.
func postDominators(fn *ir.Function) map[*ir.Block]*ir.Block {
	before := map[*ir.Block][]*ir.Block{}
	for _, block := range fn.Blocks {
		for _, next := range waysOn(block) {
			before[next] = append(before[next], block)
		}
	}
	var order []*ir.Block
	number := map[*ir.Block]int{}
	var visit func(block *ir.Block)
	visit = func(block *ir.Block) {
		number[block] = -1
		for _, from := range before[block] {
			if _, seen := number[from]; !seen {
				visit(from)
			}
		}
		number[block], order = len(order), append(order, block)
	}
	visit(nil)

	joins := map[*ir.Block]*ir.Block{nil: nil}
	for changed := true; changed; {
		changed = false
		for _, block := range slices.Backward(order[:len(order)-1]) {
			known := slices.DeleteFunc(waysOn(block), func(next *ir.Block) bool { _, has := joins[next]; return !has })
			join := known[0]
			for _, other := range known[1:] {
				for join != other {
					if number[join] < number[other] {
						join = joins[join]
					} else {
						other = joins[other]
					}
				}
			}
			if old, had := joins[block]; !had || old != join {
				joins[block], changed = join, true
			}
		}
	}
	return joins
}

// waysOn has nil for a return.
func waysOn(block *ir.Block) []*ir.Block {
	if block.Terminator().Op == ir.OpRet {
		return []*ir.Block{nil}
	}
	return block.Terminator().Successors()
}
