package ptx

import "slices"

// A meeting is an instruction that waits for other threads: those of its block, or some of its warp.
type meeting struct {
	*instruction
	// mask gives the lanes that must come, and is nil for a barrier of the block.
	mask func(*thread) uint32
	// offer is what each thread brings, and finish is given every offer, with nil for a thread that is not there.
	offer  operand
	finish func(t *thread, offers []*uint64)
}

func decodeMeeting(in *instruction) action {
	m := &meeting{instruction: in, finish: func(*thread, []*uint64) {}}
	lanes := func(t *thread) uint32 { return uint32(t.get(in.operands[len(in.operands)-1])) }
	switch in.opcode {
	case "bar", "barrier":
		in.take("sync")
		if in.take("aligned"); in.has("warp") {
			m.mask = lanes
		} else if in.has("red") && len(in.operands) == 3 {
			m.offer, m.finish = in.operands[2], vote(in)
		} else if len(in.operands) != 1 {
			return nil
		}
	case "vote":
		in.take("sync")
		m.mask, m.offer, m.finish = lanes, in.operands[1], vote(in)
	case "shfl":
		in.take("sync")
		m.mask, m.offer, m.finish = lanes, in.operands[1], shuffle(in)
	case "activemask":
		in.modifiers = append(in.modifiers, "ballot")
		m.mask, m.offer, m.finish = func(*thread) uint32 { return 0 }, operand{constant: 1}, vote(in)
	default:
		return nil
	}
	return func(t *thread) {
		if t.waiting = m; !t.meets(t) {
			panic(faultf("the lane is not in its own mask"))
		}
	}
}

func vote(in *instruction) func(*thread, []*uint64) {
	in.take("pred", "b32", "u32")
	kind := in.take("all", "and", "any", "or", "popc", "ballot")
	return func(t *thread, offers []*uint64) {
		var present, count, ballot uint64
		for lane, offer := range offers {
			if offer != nil {
				present, count, ballot = present+1, count+*offer&1, ballot|*offer&1<<lane
			}
		}
		all, some := bit(count == present), bit(count > 0)
		t.set(in.operands[0], map[string]uint64{"all": all, "and": all, "any": some, "or": some, "popc": count, "ballot": ballot}[kind])
	}
}

func shuffle(in *instruction) func(*thread, []*uint64) {
	in.take("b32")
	mode, to := in.take("up", "down", "bfly", "idx"), in.operands[0].elements()
	return func(t *thread, offers []*uint64) {
		lane, b, c := int(t.lane()), int(t.get(in.operands[2])%warpSize), int(t.get(in.operands[3])&0x1F1F)
		segment := c >> 8
		first, bound := lane&segment, lane&segment|c&31&^segment
		source := map[string]int{"up": lane - b, "down": lane + b, "bfly": lane ^ b, "idx": first | b&^segment}[mode]
		isInRange := source == bound || source > bound == (mode == "up")
		if !isInRange {
			source = lane
		}
		if t.set(to[0], junkWord); source < len(offers) && offers[source] != nil {
			t.set(to[0], *offers[source])
		}
		if len(to) > 1 {
			t.set(to[1], bit(isInRange))
		}
	}
}

// holdMeetings lets go the threads that have nobody left to wait for, and reports whether there were any.
func holdMeetings(block []*thread) (held bool) {
	for warp := range slices.Chunk(block, warpSize) {
		for _, t := range warp {
			if m := t.waiting; m != nil && m.mask != nil {
				held = hold(warp, t, func(lane int) bool { return m.mask(t)>>lane&1 != 0 }) || held
			}
		}
	}
	first := slices.IndexFunc(block, func(t *thread) bool { return t.waiting != nil && t.waiting.mask == nil })
	return held || first >= 0 && hold(block, block[first], func(int) bool { return true })
}

// hold ends the meeting that one thread is at, if all that it needs have come or exited.
func hold(threads []*thread, host *thread, isNeeded func(int) bool) bool {
	offers := make([]*uint64, len(threads))
	for i, t := range threads {
		if t.meets(host) {
			offers[i] = new(t.get(t.waiting.offer))
		} else if isNeeded(i) && !t.hasExited() {
			return false
		}
	}
	for i, t := range threads {
		if offers[i] != nil {
			t.waiting.finish(t, offers)
			t.waiting, t.path = nil, host.path
		}
	}
	return true
}

// meets lets lanes that name each other meet at different instructions of one kind. Any others must be at the same one.
// From sm_70, lanes that have parted need not be active together again, and here they are not.
func (t *thread) meets(host *thread) bool {
	mine, theirs := t.waiting, host.waiting
	switch {
	case mine == nil || theirs.mask == nil:
		return mine == theirs
	case theirs.mask(host) == 0:
		return mine == theirs && (theirs.module.capability < 70 || t.path == host.path)
	}
	return mine.spelling == theirs.spelling && mine.mask(t) == theirs.mask(host) && mine.mask(t)>>t.lane()&1 != 0
}
