package link

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/spec"
)

// A symbol is a function or a variable with linkage, or an entry point.
type symbol struct {
	name    string
	id      spirv.ID
	linkage spec.LinkageType
	model   spec.ExecutionModel // of an entry point
}

// A definition is the symbol that an alias stands for.
type definition struct {
	symbol
	sameType bool
}

// strength ranks the symbols of one name. The strongest stands for them all.
func (s symbol) strength() int {
	switch s.linkage {
	case spec.LinkageTypeExport:
		return 2
	case spec.LinkageTypeImport:
		return 0
	}
	return 1
}

// groupBy keeps the order of first appearance.
func groupBy[K comparable](symbols []symbol, key func(symbol) K) [][]symbol {
	var groups [][]symbol
	places := make(map[K]int)
	for _, s := range symbols {
		i, seen := places[key(s)]
		if !seen {
			i, places[key(s)], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], s)
	}
	return groups
}

func name(s symbol) string { return s.name }

func (l *linker) filesOf(symbols []symbol) []string {
	return xslices.Map(symbols, func(s symbol) string { return l.fileOf(s.id) })
}

// resolve fills in aliases and retyped.
func (l *linker) resolve() error {
	var faults []error
	kernels, clashed := make(map[string]symbol), make(map[string]bool)
	for _, group := range groupBy(l.kernels, func(s symbol) symbol { return symbol{name: s.name, model: s.model} }) {
		kernels[group[0].name] = group[0]
		if len(group) > 1 {
			faults, clashed[group[0].name] = append(faults, &DuplicateError{group[0].name, l.filesOf(group)}), true
		}
	}
	x := l.m.Index()
	for _, group := range groupBy(l.symbols, name) {
		winner := slices.MaxFunc(group, func(a, b symbol) int { return a.strength() - b.strength() })
		if kernel, ok := kernels[winner.name]; ok && winner.linkage == spec.LinkageTypeImport {
			winner = kernel // one kernel may call another
		}
		exports := slices.DeleteFunc(slices.Clone(group), func(s symbol) bool { return s.linkage != spec.LinkageTypeExport })
		if len(exports) > 1 && !clashed[winner.name] {
			faults = append(faults, &DuplicateError{winner.name, l.filesOf(exports)})
		}
		for _, s := range group {
			if s.id != winner.id {
				faults = append(faults, l.alias(x, s, winner))
			}
		}
	}
	return errors.Join(faults...)
}

func (l *linker) alias(x *spirv.Index, s, winner symbol) error {
	used, defined := x.Def(s.id), x.Def(winner.id)
	if used.Op != defined.Op {
		kind := func(op spec.Op) string { return xslices.Pick(op == spec.OpFunction, "function", "variable") }
		return l.mismatch(winner, s.id, "it is a %s, not a %s", kind(defined.Op), kind(used.Op))
	}
	sameType := used.Type == defined.Type && (used.Op != spec.OpFunction || used.ID(1) == defined.ID(1))
	l.aliases[s.id] = definition{winner, sameType}
	if !sameType {
		l.retyped[winner.id] = winner
	}
	return nil
}

func (l *linker) mismatch(s symbol, user spirv.ID, format string, args ...any) error {
	return &MismatchError{s.name, l.fileOf(user), l.fileOf(s.id), fmt.Sprintf(format, args...)}
}

// checkSpecIDs lets constants of one id differ in their defaults: each keeps its own.
func (l *linker) checkSpecIDs() error {
	var faults []error
	first := make(map[uint32]spirv.Inst)
	for _, in := range l.m.Annotations {
		if !in.Decorates(spec.DecorationSpecId) {
			continue
		}
		specID, def := in.Operands[2], l.b.Def(in.ID(0))
		if other, seen := first[specID]; !seen {
			first[specID] = def
		} else if other.Type != def.Type {
			faults = append(faults, fmt.Errorf("specialisation constant %d is %s in %s, but %s in %s: give one of them another id", specID,
				describeType(l.b.Index, other.Type), l.fileOf(other.Result), describeType(l.b.Index, def.Type), l.fileOf(def.Result)))
		}
	}
	return errors.Join(faults...)
}

// checkComplete reports the imports that dead-code removal has left.
func (l *linker) checkComplete() error {
	if len(l.m.EntryPoints) == 0 {
		return errors.New("no input has a kernel: add one that does, or make an object for a later link")
	}
	x := l.m.Index()
	var faults []error
	var neededBy map[spirv.ID]string
	for _, group := range groupBy(l.symbols, name) {
		s := group[0]
		if _, isAlias := l.aliases[s.id]; isAlias || s.linkage != spec.LinkageTypeImport || x.Def(s.id).Result == 0 {
			continue
		}
		if neededBy == nil {
			neededBy = l.firstKernels(x)
		}
		faults = append(faults, &UndefinedError{s.name, l.filesOf(group), neededBy[s.id]})
	}
	return errors.Join(faults...)
}

// firstKernels returns the name of the first entry point that reaches each id.
func (l *linker) firstKernels(x *spirv.Index) map[spirv.ID]string {
	funcs := make(map[spirv.ID]*spirv.Func)
	for i := range l.m.Funcs {
		funcs[l.m.Funcs[i].ID()] = &l.m.Funcs[i]
	}
	reached := make(map[spirv.ID]string)
	for _, entry := range l.m.EntryPoints {
		kernel := entry.Text(2)
		for work := []*spirv.Inst{&entry}; len(work) > 0; work = work[1:] {
			for id := range x.Uses(work[0]) {
				if _, seen := reached[*id]; seen {
					continue
				}
				reached[*id] = kernel
				if funcs[*id] != nil {
					work = slices.AppendSeq(work, funcs[*id].All())
				} else {
					work = append(work, new(x.Def(*id)))
				}
			}
		}
	}
	return reached
}

// removeLinkage leaves only that of built-in variables, which OpenCL's consumers expect.
func (l *linker) removeLinkage() {
	isSymbol := make(map[spirv.ID]bool)
	for _, s := range l.symbols {
		isSymbol[s.id] = true
	}
	l.m.Annotations = slices.DeleteFunc(l.m.Annotations, func(in spirv.Inst) bool { return isLinkage(in) && isSymbol[in.ID(0)] })
	if !slices.ContainsFunc(l.m.Annotations, isLinkage) { // Declare would leave it in a shader
		l.m.Capabilities = slices.DeleteFunc(l.m.Capabilities, func(in spirv.Inst) bool {
			return spec.Capability(in.Operands[0]) == spec.CapabilityLinkage
		})
	}
}

func (l *linker) weakenExports() {
	for _, in := range l.m.Annotations {
		if last := len(in.Operands) - 1; isLinkage(in) && spec.LinkageType(in.Operands[last]) == spec.LinkageTypeExport {
			in.Operands[last] = uint32(spec.LinkageTypeLinkOnceODR)
		}
	}
}

// separateNames renames each static function or variable whose name a kernel or another input
// has too. Khronos' translator, and so most runtimes, tell functions apart by name.
func (l *linker) separateNames() {
	const nobody = -1
	x := l.m.Index()
	owners := make(map[string]int) // the input that may use each name
	isPublic := make(map[spirv.ID]bool)
	for _, s := range l.symbols {
		if x.Def(s.id).Result != 0 {
			owners[s.name] = l.inputOf(s.id)
		}
	}
	for _, in := range l.m.Annotations {
		isPublic[in.ID(0)] = isPublic[in.ID(0)] || isLinkage(in)
	}
	for _, in := range l.m.EntryPoints {
		owners[in.Text(2)], isPublic[in.ID(1)] = nobody, true
	}
	for i, in := range l.m.Names {
		def := x.Def(in.ID(0))
		isGlobal := def.Op == spec.OpVariable && spec.StorageClass(def.Operands[0]) != spec.StorageClassFunction
		if in.Op != spec.OpName || def.Op != spec.OpFunction && !isGlobal || isPublic[def.Result] {
			continue
		}
		text, input := in.Text(1), l.inputOf(def.Result)
		for owner, taken := owners[text]; taken && owner != input; owner, taken = owners[text] {
			text = fmt.Sprintf("%s.%d", text, input)
		}
		owners[text], l.m.Names[i].Operands = input, spirv.AppendString(spirv.Words(def.Result), text)
	}
}
