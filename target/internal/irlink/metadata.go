package irlink

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/tricc/tricc/target/internal/ir"
)

// A nodeList holds the nodes under a name, each once.
type nodeList struct {
	nodes []*ir.Node
	has   map[*ir.Node]bool
}

func (l *Linker) listNamed(name string) *nodeList {
	if l.named[name] == nil {
		name = l.text(name)
		l.named[name], l.out.Named = &nodeList{has: map[*ir.Node]bool{}}, append(l.out.Named, ir.NamedMetadata{Name: name})
	}
	return l.named[name]
}

func (list *nodeList) add(n *ir.Node) {
	if !list.has[n] {
		list.has[n], list.nodes = true, append(list.nodes, n)
	}
}

func (u *unit) addNamedMetadata() {
	for _, named := range u.in.Named {
		list, nodes := u.listNamed(named.Name), mapped(named.Nodes, u.node)
		if named.Name == ir.ModuleFlags {
			u.drain() // which fills the nodes that are distinct
			u.addFlags(nodes)
			continue
		}
		for _, n := range nodes {
			list.add(n)
		}
	}
}

// A behaviour says how the values of a flag are merged; see https://llvm.org/docs/LangRef.html#module-flags-metadata.
type behaviour int64

const (
	mustAgree behaviour = iota + 1
	firstWins
	requires
	overrides
	appends
	appendsUnique
	largest
	smallest
)

type flag struct {
	behaviour
	// mark is the behaviour as a constant.
	mark, name, value ir.Value
	// members are those of the values so far, if they are appended.
	members []ir.Value
	file    string
	// modules counts those that have the flag.
	modules int
}

type flags struct {
	list   []*flag
	byName map[ir.Value]*flag
	// modules counts those that have any flag.
	modules int
}

func (u *unit) addFlags(nodes []*ir.Node) {
	u.flags.modules++
	for _, n := range nodes {
		if len(n.Elems) != 3 || n.Text(1) == "" {
			u.fail("%s: a module flag needs a behaviour, a name and a value", u.file)
			continue
		}
		number, _ := ir.IntValue(n.Elems[0])
		f := &flag{behaviour: behaviour(number), mark: n.Elems[0], name: n.Elems[1], value: n.Elems[2], file: u.file, modules: 1}
		if list, isList := f.value.(*ir.Node); isList {
			f.members = slices.Clone(list.Elems)
		}
		if old := u.flags.byName[f.name]; old != nil && f.behaviour != requires {
			u.mergeFlag(old, f)
			continue
		}
		if u.flags.list = append(u.flags.list, f); f.behaviour != requires {
			u.flags.byName[f.name] = f
		}
	}
}

func (l *Linker) mergeFlag(old, f *flag) {
	old.modules++
	f.modules = old.modules
	// A flag that only warns goes along with a limit.
	how := max(old.behaviour, f.behaviour)
	agrees := old.behaviour == f.behaviour || min(old.behaviour, f.behaviour) == firstWins && how >= largest
	a, _ := ir.IntValue(old.value)
	b, _ := ir.IntValue(f.value)
	switch {
	case !agrees && old.behaviour == overrides:
	case !agrees && f.behaviour == overrides:
		*old = *f
	case !agrees:
		l.fail("%s and %s merge the module flag %q in different ways; compile both with the same compiler", old.file, f.file, f.name)
	case (how == mustAgree || how == overrides) && old.value != f.value:
		l.fail("%s and %s were compiled with options that clash: %q is %s in the one, and %s in the other; compile both with the same",
			old.file, f.file, f.name, describe(old.value), describe(f.value))
	case how == appends, how == appendsUnique:
		old.members = append(old.members, f.members...)
	case how == largest, how == smallest:
		if how == f.behaviour {
			old.behaviour, old.mark = how, f.mark
		}
		if a != b && (uint64(b) > uint64(a)) == (how == largest) {
			old.value = f.value
		}
	}
}

func describe(v ir.Value) string {
	if number, ok := ir.IntValue(v); ok {
		return strconv.FormatInt(number, 10)
	}
	switch v := v.(type) {
	case ir.MetaString:
		return strconv.Quote(string(v))
	case *ir.Node:
		return fmt.Sprint("a list of ", len(v.Elems))
	}
	return "a constant"
}

func (l *Linker) finishFlags() {
	for _, f := range l.flags.list {
		switch {
		case f.behaviour == smallest && f.modules < l.flags.modules && f.value != nil:
			f.value = l.shareConst(*ir.NewZero(f.value.Type()))
		case f.behaviour == appendsUnique:
			isListed := map[ir.Value]bool{}
			f.members = slices.DeleteFunc(f.members, func(v ir.Value) (isRepeat bool) {
				isRepeat, isListed[v] = isListed[v], true
				return isRepeat
			})
			fallthrough
		case f.behaviour == appends:
			f.value = l.shareNode(ir.Node{Elems: f.members})
		}
		l.listNamed(ir.ModuleFlags).add(l.shareNode(ir.Node{Elems: []ir.Value{f.mark, f.name, f.value}}))
	}
	for _, f := range l.flags.list {
		if f.behaviour != requires || len(f.members) != 2 {
			continue
		}
		if other := l.flags.byName[f.members[0]]; other == nil || other.value != f.members[1] {
			l.fail("%s needs the module flag %q to be %s; compile all with the same options", f.file, f.members[0], describe(f.members[1]))
		}
	}
}
