package pass

import (
	"slices"

	"github.com/tricc/tricc/target/internal/ir"
)

// mostSteps bounds the work of a rehearsal, which doubles with each loop of a nest.
const mostSteps = 1 << 19

// A script is what the rehearsals of a module share.
type script struct {
	module
	unknown  fact
	always   guard
	outlines map[*ir.Function]*outline
	calls    map[*ir.Function]int
	// roots are the functions to rehearse: those that others may call, and those of calls that are not followed.
	roots  []*ir.Function
	isRoot map[*ir.Function]bool
	// matters has the functions with an aggregate variable or a pragma, and those that call them.
	matters   map[*ir.Function]bool
	values    map[*ir.Inst]fact
	arguments map[*ir.Param]fact
}

func newScript(m module) *script {
	s := &script{
		module: m, unknown: fact{needs: &needs{}}, values: map[*ir.Inst]fact{}, arguments: map[*ir.Param]fact{},
		outlines: map[*ir.Function]*outline{}, calls: map[*ir.Function]int{}, isRoot: map[*ir.Function]bool{}, matters: map[*ir.Function]bool{},
	}
	var work []*ir.Function
	callers := map[*ir.Function][]*ir.Function{}
	for fn, in := range m.Instructions() {
		if callee := in.Callee(); callee != nil && callee.Blocks != nil {
			s.calls[callee]++
			callers[callee] = append(callers[callee], fn)
		} else if in.Op == ir.OpAlloca && in.Elem.IsAggregate() && m.Layout.Size(in.Elem) > 1 || in.Op == ir.OpBr && unrollHintOf(in) != nil {
			work = append(work, fn)
		}
	}
	for _, fn := range m.Kernels() {
		if slices.ContainsFunc(fn.Params, func(p *ir.Param) bool { return p.Attrs.Has("byval") }) {
			work = append(work, fn)
		}
	}
	for ; len(work) > 0; work = work[1:] {
		if !s.matters[work[0]] {
			s.matters[work[0]], work = true, append(work, callers[work[0]]...)
		}
	}
	for _, fn := range m.Functions {
		if !fn.Linkage.IsLocal() || s.calls[fn] == 0 {
			s.addRoot(fn)
		}
	}
	return s
}

func (s *script) addRoot(fn *ir.Function) {
	if s.matters[fn] && !s.isRoot[fn] && s.outline(fn) != nil {
		s.isRoot[fn], s.roots = true, append(s.roots, fn)
	}
}

func (s *script) rehearseAll() (all []*rehearsal) {
	for i := 0; i < len(s.roots); i++ {
		r := &rehearsal{script: s, root: s.roots[i], region: &region{}, regions: map[site]*region{}, allocated: map[site]*variable{}}
		if r.run(); r.steps <= mostSteps {
			r.rolledSize, all = r.size, append(all, r)
		}
	}
	return all
}

// An outline has a function's blocks in an order in which only back edges lead backwards.
type outline struct {
	blocks   []*ir.Block
	position map[*ir.Block]int
	loops    []*loop // at the position of each header
	isActive bool
}

// outline returns nil for a function that is not to grow, or cannot be followed.
func (s *script) outline(fn *ir.Function) *outline {
	if o, ok := s.outlines[fn]; ok || fn.Blocks == nil || slices.ContainsFunc([]string{"optnone", "optsize", "minsize"}, fn.Attrs.Has) {
		return o
	}
	nest, reducible := findLoops(fn)
	if s.outlines[fn] = nil; !reducible {
		return nil
	}
	o := &outline{blocks: nest.order, position: map[*ir.Block]int{}, loops: make([]*loop, len(nest.order))}
	for i, block := range nest.order {
		if o.position[block] = i; nest.innermost(block) == block {
			o.loops[i] = &loop{}
		}
		for _, header := range nest.around[block] {
			l := o.loops[o.position[header]]
			if l.end = i + 1; slices.Contains(block.Terminator().Successors(), header) {
				l.addLatch(block.Terminator())
			}
		}
	}
	s.outlines[fn] = o
	return o
}

// A rehearsal runs a function without its inputs, to see which values would be constant if calls were inlined and loops
// unrolled. It takes both ways of a branch that it cannot decide, and goes twice through a loop that stays rolled.
type rehearsal struct {
	*script
	root      *ir.Function
	regions   map[site]*region
	allocated map[site]*variable
	// These two have the same, in the order in which they were met.
	loops      []*region
	variables  []*variable
	rolledSize int

	region *region
	guard  *guard
	// steps serves as a clock too, and size counts the instructions that the optimiser would leave.
	steps, size int
}

// A site is an instruction or a loop's header, as reached through some calls and loops.
type site struct {
	within *region
	at     ir.Value
}

// A region is a loop or a call at one site.
type region struct {
	parent *region
	loop   *loop
	call   *ir.Inst
	size   int

	// bounds is what the loop's test needs, or nil if that depends on an input.
	bounds *needs
	// A region is needed if a variable would gain by its going, unrolled if it is so in the rehearsal, and cleared once it has its hint.
	isNeeded, isUnrolled, isCleared bool
	// isEndless is set for a loop that was not followed to its end.
	isEndless          bool
	trips, startOfTrip int
}

// A guard stands for the code that runs on one outcome of a branch that was not decided.
type guard struct {
	parent *guard
	depth  int
	needs  *needs
}

// meet returns the innermost guard that covers two others, and what it takes to tell those apart.
func meet(a, b *guard) (_ *guard, n *needs) {
	for a != b {
		if a.depth < b.depth {
			a, b = b, a
		}
		a, n = a.parent, n.with(a.needs)
	}
	return a, n
}

func (r *rehearsal) run() {
	r.guard, r.steps = &r.always, 0
	for _, p := range r.root.Params {
		if r.arguments[p] = r.unknown; p.Attrs.Has("byval") {
			r.arguments[p] = r.allocate(p, p.Attrs.Type("byval"))
			r.arguments[p].variable.blur(r.unknown.needs, r.steps)
		}
	}
	r.runFunction(r.outline(r.root))
	for _, v := range r.variables {
		v.cells = nil
	}
}

// repeatUnrolling rehearses again if there are loops to measure.
func (r *rehearsal) repeatUnrolling(picks func(*loop) bool) {
	for _, region := range r.loops {
		region.isUnrolled = picks(region.loop) && region.canUnroll()
	}
	if slices.ContainsFunc(r.loops, func(l *region) bool { return l.isUnrolled }) {
		r.run()
	}
	for _, region := range r.loops { // as some may not have been measured
		region.isEndless = region.isEndless || r.steps > mostSteps && region.loop.hint == ""
	}
}

func (r *rehearsal) enter(at ir.Value, l *loop, call *ir.Inst) *region {
	key := site{r.region, at}
	if r.regions[key] == nil {
		if r.regions[key] = (&region{parent: r.region, loop: l, call: call}); l != nil {
			r.loops = append(r.loops, r.regions[key])
		}
	}
	r.region = r.regions[key]
	return r.region
}

// An activation is the state of one run of a function.
type activation struct {
	*outline
	// arrivals has the guard under which each block is due to run, and then the return. Results is for phis, and under nil for the function.
	arrivals []*guard
	results  map[*ir.Inst]fact
}

func (r *rehearsal) runFunction(o *outline) fact {
	a := activation{o, make([]*guard, len(o.blocks)+1), map[*ir.Inst]fact{}}
	outer := r.guard
	a.arrivals[0], o.isActive = outer, true
	r.runBlocks(a, 0, len(o.blocks))
	r.guard, o.isActive = outer, false
	return a.results[nil]
}

func (r *rehearsal) runBlocks(a activation, from, to int) {
	for i := from; i < to && r.steps <= mostSteps; i++ {
		if l := a.loops[i]; l != nil && a.arrivals[i] != nil {
			r.runLoop(a, i)
			i = l.end - 1
		} else if a.arrivals[i] != nil {
			r.runBlock(a, i)
		}
	}
}

func (r *rehearsal) runLoop(a activation, header int) {
	l, start := a.loops[header], r.size
	region := r.enter(a.blocks[header], l, nil)
	for trip := 0; a.arrivals[header] != nil && (trip < 2 || region.isUnrolled) && r.steps <= mostSteps; trip++ {
		if !region.isUnrolled {
			r.size = start
		}
		region.startOfTrip, region.trips = r.steps, max(region.trips, trip)
		r.runBlock(a, header)
		r.runBlocks(a, header+1, l.end)
		if region.isUnrolled && a.arrivals[header] != nil && !region.affords(trip, r.size-start) {
			// It starts afresh as a rolled loop, to find the way out.
			region.isUnrolled, region.isEndless, l.affordableTrips, trip = false, true, max(trip, 1), 0
		}
	}
	a.arrivals[header], region.size, r.region = nil, max(region.size, r.size-start), region.parent
}

func (r *rehearsal) runBlock(a activation, at int) {
	block := a.blocks[at]
	r.guard, a.arrivals[at] = a.arrivals[at], nil
	for _, in := range block.Insts {
		r.steps++
		switch {
		case in.Op == ir.OpPhi:
			r.values[in] = a.results[in]
		case in.Op == ir.OpRet && len(in.Operands) > 0:
			r.deliver(a, len(a.blocks), r.guard, nil, r.fact(in.Operands[0]))
			a.arrive(len(a.blocks), r.guard)
		case in.Op.IsTerminator():
			r.branch(a, block, in)
		case in.Typ == ir.Void:
			r.evaluate(in)
		default:
			r.values[in] = r.evaluate(in)
		}
	}
}

func (r *rehearsal) branch(a activation, from *ir.Block, in *ir.Inst) {
	targets := in.Successors()
	if len(targets) < 2 {
		for _, to := range targets {
			r.follow(a, from, to, r.guard)
		}
		return
	}
	test := r.fact(in.Operands[0])
	if l := r.region; l.loop != nil && test.needs.has(l) && slices.ContainsFunc(targets, func(to *ir.Block) bool { return a.position[to] >= l.loop.end }) {
		l.bounds = l.bounds.with(test.needs)
	}
	if !test.isExact {
		r.size++
		for _, to := range targets {
			r.follow(a, from, to, &guard{r.guard, r.guard.depth + 1, test.needs})
		}
		return
	}
	taken := targets[0]
	if in.Op == ir.OpSwitch {
		for value, to := range in.Cases() {
			if r.fact(value).n == test.n {
				taken = to
			}
		}
	} else if test.n == 0 {
		taken = targets[1]
	}
	r.follow(a, from, taken, r.guard)
}

func (r *rehearsal) follow(a activation, from, to *ir.Block, g *guard) {
	at := a.position[to]
	for _, phi := range to.Phis() {
		f := r.unknown
		if i := slices.Index(phi.Operands, ir.Value(from)); i > 0 {
			f = r.fact(phi.Operands[i-1])
		}
		for l := r.region; l.loop != nil; l = l.parent {
			if l.loop == a.loops[at] {
				f = f.carriedBy(l)
			}
		}
		r.deliver(a, at, g, phi, f)
	}
	a.arrive(at, g)
}

// deliver gives a phi, or the function's result, the value that comes by one edge.
func (r *rehearsal) deliver(a activation, at int, g *guard, phi *ir.Inst, f fact) {
	if other := a.arrivals[at]; other != nil {
		_, choice := meet(other, g)
		f = r.either(a.results[phi], f, choice)
	}
	a.results[phi] = f
}

func (a activation) arrive(at int, g *guard) {
	if a.arrivals[at] != nil {
		g, _ = meet(a.arrivals[at], g)
	}
	a.arrivals[at] = g
}
