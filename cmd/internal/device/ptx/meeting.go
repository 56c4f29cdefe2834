package ptx

import (
	"github.com/tricc/tricc/cmd/internal/device/runner"
	"github.com/tricc/tricc/cmd/internal/device/sanitizer"
)

const barriers = 16

// A meeting is an instruction that waits for other threads: those of its block, or some of its warp.
type meeting struct {
	*instruction
	isOfWarp bool
	// isAligned says that all must be at this very instruction.
	isAligned bool
	// deliver gives one member its result, which combine has made of all their offers.
	combine func(members []*thread) uint64
	deliver func(t *thread, members []*thread, combined uint64)
}

// An arrival is what a thread brings to a meeting.
type arrival struct {
	meeting *meeting // nil unless it waits
	offer   uint64
	// mask has the lanes that must come, or is 0 for whichever are active together.
	mask uint32
	// count is the threads that must come to a barrier, or 0 for all.
	barrier, count int
}

// finish lets each member's own instruction say where its result goes.
func (m *meeting) finish(members []*thread) {
	var combined uint64
	if m.combine != nil {
		combined = m.combine(members)
	}
	for _, t := range members {
		if t.running = t; t.meeting.deliver != nil {
			t.meeting.deliver(t, members, combined)
		}
	}
}

// meets lets lanes that name each other meet at different instructions of one kind. Any others must be at the same one.
// From sm_70, lanes that have parted need not be active together again, and here they are not.
func (t *thread) meets(host *thread) bool {
	mine, theirs := t.meeting, host.meeting
	switch {
	case mine == nil || mine.isOfWarp != theirs.isOfWarp:
		return false
	case !theirs.isOfWarp:
		return t.barrier == host.barrier
	case host.mask == 0:
		return mine == theirs && (t.module.capability < 70 || t.path == host.path)
	}
	return t.mask == host.mask && (mine == theirs || !theirs.isAligned && mine.spelling == theirs.spelling)
}

func decodeMeeting(in *instruction) action {
	m := &meeting{instruction: in, isOfWarp: true}
	m.deliver = func(t *thread, _ []*thread, combined uint64) { t.set(in.operands[0], combined) }
	offer := func(t *thread) uint64 { return t.get(in.operands[1]) }
	switch in.opcode {
	case "bar", "barrier":
		if m.deliver = nil; !in.has("warp") {
			return decodeBarrier(m)
		}
		offer = func(*thread) uint64 { return 0 }
	case "vote":
		m.combine = vote(in)
		negation := bit(in.negates == 1)
		offer, in.negates = func(t *thread) uint64 { return t.get(in.operands[1]) ^ negation }, 0
	case "activemask":
		in.modifiers = append(in.modifiers, "ballot")
		m.combine, offer = vote(in), func(*thread) uint64 { return 1 }
	case "shfl":
		m.deliver = shuffle(in)
	case "match":
		m.deliver = match(in)
	case "redux":
		m.combine = reduction(in)
	case "elect":
		to := in.operands[0].parts
		m.deliver = func(t *thread, members []*thread, _ uint64) {
			t.set(to[0], uint64(members[0].lane()))
			t.set(to[1], bit(t == members[0]))
		}
	default:
		return nil
	}
	namesLanes, mask := in.has("sync"), in.operands[len(in.operands)-1]
	return func(t *thread) {
		t.arrival, t.yields = arrival{meeting: m, offer: offer(t)}, true
		if !namesLanes {
			return
		}
		if t.mask = uint32(t.get(mask)); t.mask>>t.lane()&1 == 0 {
			sanitizer.Fail(runner.Forbidden, "lane %d is not in its own mask, %#x", t.lane(), t.mask)
		}
	}
}

// decodeBarrier reads "result, barrier, count, condition", of which a reduction has the first and last, and any may lack the count.
func decodeBarrier(m *meeting) action {
	in, rest, offer := m.instruction, m.operands, func(*thread) uint64 { return 0 }
	in.take("cta")
	m.isOfWarp, m.isAligned = false, in.has("aligned") || in.opcode == "bar" || in.module.capability < 70
	switch in.take("sync", "red", "arrive") {
	case "red":
		m.combine, offer, rest = vote(in), in.takeCondition(), rest[1:len(rest)-1]
		m.deliver = func(t *thread, _ []*thread, combined uint64) { t.set(in.operands[0], combined) }
	case "arrive":
		m.isOfWarp = true
		m.combine = func(members []*thread) uint64 {
			members[0].arrived[members[0].barrier] += warpSize
			return 0
		}
	}
	id, count := rest[0], operand{}
	if len(rest) > 1 {
		count = rest[1]
	}
	return func(t *thread) {
		t.arrival = arrival{meeting: m, offer: offer(t), mask: ^uint32(0), barrier: int(t.get(id) % barriers), count: int(uint32(t.get(count)))}
		t.yields = true
	}
}

func vote(in *instruction) func([]*thread) uint64 {
	in.take("pred", "b32", "u32")
	kind := in.take("all", "and", "any", "or", "uni", "popc", "ballot")
	return func(members []*thread) uint64 {
		var count int
		var ballot uint64
		for _, t := range members {
			count, ballot = count+int(t.offer&1), ballot|t.offer&1<<t.lane()
		}
		switch kind {
		case "all", "and":
			return bit(count == len(members))
		case "any", "or":
			return bit(count > 0)
		case "uni":
			return bit(count == 0 || count == len(members))
		case "popc":
			return uint64(count)
		}
		return ballot
	}
}

func reduction(in *instruction) func([]*thread) uint64 {
	d := in.takeType()
	combine := integerOperation(&instruction{opcode: in.take("add", "min", "max", "and", "or", "xor")}, d)
	if combine == nil || d.kind == 'f' {
		lack("%s", in.spelling)
	}
	return func(members []*thread) uint64 {
		result := members[0].offer
		for _, t := range members[1:] {
			result = combine(result, t.offer, 0, 0)
		}
		return result
	}
}

func match(in *instruction) func(*thread, []*thread, uint64) {
	d, wantsAll, to := in.takeType(), in.take("any", "all") == "all", in.operands[0].elements()
	return func(t *thread, members []*thread, _ uint64) {
		var present, same uint64
		for _, other := range members {
			present, same = present|1<<other.lane(), same|bit(d.extend(other.offer) == d.extend(t.offer))<<other.lane()
		}
		if t.set(to[0], choose(wantsAll && same != present, 0, same)); len(to) > 1 {
			t.set(to[1], bit(same == present))
		}
	}
}

func shuffle(in *instruction) func(*thread, []*thread, uint64) {
	in.take("b32")
	mode, to := in.take("up", "down", "bfly", "idx"), in.operands[0].elements()
	return func(t *thread, members []*thread, _ uint64) {
		lane, b, c := int(t.lane()), int(t.get(in.operands[2])%warpSize), int(t.get(in.operands[3])&0x1F1F)
		segment := c >> 8
		source, bound := lane&segment|b&^segment, lane&segment|c&31&^segment
		switch mode {
		case "up":
			source = lane - b
		case "down":
			source = lane + b
		case "bfly":
			source = lane ^ b
		}
		isInRange := source == bound || source > bound == (mode == "up")
		if !isInRange {
			source = lane
		}
		// Members are in the order of their lanes, so none comes later than its number.
		i := min(source, len(members)-1)
		for i > 0 && int(members[i].lane()) > source {
			i--
		}
		if t.set(to[0], choose(int(members[i].lane()) == source, members[i].offer, junkWord)); len(to) > 1 {
			t.set(to[1], bit(isInRange))
		}
	}
}
