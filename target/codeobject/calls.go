package codeobject

import (
	"cmp"
	"debug/elf"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/xslices"
)

// useSources is the cure for all that only the code generator can get right.
const useSources = "link the sources, or bitcode from tricc -c or clang -flto, in place of machine code"

// MayCall reports whether a kernel might call code that was generated apart from it.
func MayCall(objects []*Object) bool {
	if len(objects) == 0 || len(objects) == 1 && !objects[0].isJoined() {
		return false
	}
	return slices.ContainsFunc(objects, func(o *Object) bool { return slices.ContainsFunc(slices.Concat(o.atoms()...), (*atom).isFunction) })
}

// HasDisassembler reports a processor whose code LLVM can list.
func HasDisassembler(p target.Processor) bool { return p.Generation() >= 8 }

// isJoined reports an object that another linker has made of several.
func (o *Object) isJoined() bool { return len(o.metadata) > 1 }

// A call is a kernel that reaches code which was generated apart from it, with all the functions that it reaches.
type call struct {
	*kernel
	code      *atom
	functions []*atom
}

// coverCalls gives each kernel the registers and stack for all that it reaches, or says why it cannot.
func coverCalls(objects []*Object, p target.Processor, listing string) error {
	g := newGraph(objects)
	if HasDisassembler(p) {
		if err := g.readListing(objects, listing); err != nil {
			return err
		}
	}
	g.addHiddenCalls(objects)
	var calls []call
	// bound has the functions that may find a variable where a kernel of their own object keeps it.
	bound := map[*atom]bool{}
	for _, o := range objects {
		g.shareWaveSizes(o)
		codeOf := map[string]*atom{}
		for a := range g.atomsOf(o) {
			codeOf[a.symbol.Name] = a
		}
		for _, k := range o.kernels {
			if code := codeOf[k.name]; code != nil {
				calls = append(calls, call{k, code, reach(code)})
				for _, f := range calls[len(calls)-1].functions {
					bound[f] = bound[f] || f.object == o && f.usesLocalMemory && k.get(localSize) > 0
				}
			}
		}
	}
	var failures []error
	for _, c := range calls {
		first := slices.IndexFunc(c.functions, func(f *atom) bool { return f.object != c.object || c.object.isJoined() })
		if first < 0 {
			continue
		}
		if err := c.cover(p, bound); err != nil {
			callee := c.functions[first]
			verb := xslices.Pick(callee.isStored, "may call", "calls")
			failures = append(failures, fmt.Errorf("kernel %s of %s %s %s, but %w", builtins.SourceName(c.name), c.object.Name, verb, callee, err))
		}
	}
	return errors.Join(failures...)
}

// addHiddenCalls adds those that no relocation shows.
func (g *graph) addHiddenCalls(objects []*Object) {
	all, stored := &atom{}, &atom{uses: slices.DeleteFunc(slices.Collect(g.atomsOf(objects...)), func(a *atom) bool { return !a.isStored })}
	for _, o := range objects {
		own := &atom{uses: slices.DeleteFunc(slices.Collect(g.atomsOf(o)), func(a *atom) bool { return !a.isFunction() })}
		all.uses = append(all.uses, own)
		for a := range g.atomsOf(o) {
			// Assembly that gives no sizes may also jump or run on into other code.
			if a.isCode && (a.callsNearby || a.symbol.Size == 0) {
				a.uses = append(a.uses, own)
			}
			// Such a kernel can only have read the address from memory.
			if a.isKernel && a.calls && len(reach(a)) == 0 {
				a.uses = append(a.uses, all)
			}
			if a.isKernel && a.calls {
				a.uses = append(a.uses, stored)
			}
		}
	}
}

func (c call) cover(p target.Processor, bound map[*atom]bool) error {
	if !HasDisassembler(p) {
		return fmt.Errorf("LLVM has no disassembler for %s, to tell which registers that needs; %s", p.Name, useSources)
	}
	// The sum of all frames holds whichever way pointers to functions are passed. The kernel's part is for arguments.
	var used registers
	stack := c.code.extent
	for _, f := range c.functions {
		isForeign := f.object != c.object
		frame, isKnown := f.frame(p, c.waveSize())
		if err := f.checkWaves(p, c.waveSize()); err != nil {
			return err
		}
		switch {
		case !isKnown:
			return fmt.Errorf("nothing records how much stack %s needs; compile it with -fstack-size-section, set %s%s in its assembly, or %s", f, f.symbol.Name, stackSuffix, useSources)
		case f.switchesBanks:
			return fmt.Errorf("%s has more than 256 vector registers, which cannot be counted; %s", f, useSources)
		case isForeign && bound[f]:
			return fmt.Errorf("%s may use local memory that only the kernels of its own object have; %s", f, useSources)
		case isForeign && f.object.prints() && !strings.Contains(string(c.fields[".args"]), "hidden_printf_buffer"):
			return fmt.Errorf("%s calls printf, for which the kernel has no buffer; %s", f.object.Name, useSources)
		}
		used.cover(f.registers)
		stack += frame
	}
	return cmp.Or(c.reserveRegisters(p, used), c.reserveStack(stack))
}

func (a *atom) String() string {
	return cmp.Or(builtins.SourceName(a.symbol.Name), "code") + " of " + a.object.Name
}

// stackSuffix ends the symbol in which LLVM's assembly gives the stack of a function with its callees.
const stackSuffix = ".private_seg_size"

// frame returns a bound on the stack that a function needs for each work-item.
func (a *atom) frame(p target.Processor, waveSize int) (size int, isKnown bool) {
	size = a.bump + a.extent
	if !a.countsLanes(p) {
		size = blocks(a.bump, waveSize) + a.extent
	}
	// A function that calls no other need not move the stack pointer, and may then index an array beyond it.
	switch {
	case a.bump > 0 || !a.escapes:
		return size, true
	case a.recordedFrame != nil:
		return max(size, *a.recordedFrame), true
	}
	return 0, false
}

// countsLanes reports a stack pointer that counts the bytes of a work-item. Before CDNA 3 and RDNA 3, LLVM's counts
// those of a whole wave, unless it is told otherwise.
func (a *atom) countsLanes(p target.Processor) bool {
	return a.addressesLanes || isCDNA3OrLater(p) || p.Generation() >= 11
}

// readStatedStacks takes the symbols for stacks. A static function has none, but counts for those that call it.
func (g *graph) readStatedStacks(o *Object) {
	stated, largest := map[string]*int{}, 0
	for _, s := range o.symbols {
		if name, ok := strings.CutSuffix(s.Name, stackSuffix); ok && s.Section == elf.SHN_ABS {
			stated[name] = new(int(uint32(s.Value)))
			largest = max(largest, *stated[name])
		}
	}
	isStatic := func(a *atom) bool { return elf.ST_BIND(a.symbol.Info) == elf.STB_LOCAL }
	code := slices.DeleteFunc(slices.Collect(g.atomsOf(o)), func(a *atom) bool { return !a.isCode })
	hasAll := len(stated) > 0 && !slices.ContainsFunc(code, func(a *atom) bool { return !isStatic(a) && stated[a.symbol.Name] == nil })
	for _, a := range code {
		a.recordedFrame = stated[a.symbol.Name]
		if a.recordedFrame == nil && hasAll {
			a.recordedFrame = &largest
		}
	}
}
