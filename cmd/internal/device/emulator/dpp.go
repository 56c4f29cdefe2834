package emulator

// What sourceLane returns in place of a lane.
const (
	skipLane = -1 - iota // the result is not written
	zeroLane             // the source reads as 0
)

// sourceLane returns the function that says whose first source a lane reads: its own, unless the
// instruction has a "data-parallel primitive". It is nil for one that is not known.
func sourceLane(in *instruction) func(w *wave, lane int) int {
	if !in.has("row_mask") {
		return func(_ *wave, lane int) int { return lane }
	}
	pattern := lanePattern(in)
	if pattern == nil {
		return nil
	}
	rows, banks, zeroes := in.number("row_mask"), in.number("bank_mask"), in.has("bound_ctrl")
	return func(w *wave, lane int) int {
		from, exists := pattern(lane)
		switch {
		case rows>>(lane/16)&1 == 0 || banks>>(lane/4%4)&1 == 0:
			return skipLane
		case exists && w.mask(execRegister)>>from&1 != 0:
			return from
		case zeroes:
			return zeroLane
		}
		return skipLane
	}
}

// lanePattern works in rows of 16 lanes.
func lanePattern(in *instruction) func(lane int) (from int, exists bool) {
	switch left, right := in.number("row_shl"), in.number("row_shr"); {
	case left+right > 0:
		return func(lane int) (int, bool) { return lane + left - right, lane%16+left < 16 && lane%16 >= right }
	case in.has("wave_shl"):
		return func(lane int) (int, bool) { return lane + 1, lane < lanes-1 }
	case in.has("wave_shr"):
		return func(lane int) (int, bool) { return lane - 1, lane > 0 }
	case in.has("row_mirror"):
		return func(lane int) (int, bool) { return lane ^ 15, true }
	case in.number("row_bcast") == 15:
		return func(lane int) (int, bool) { return lane&^15 - 1, lane >= 16 }
	case in.number("row_bcast") == 31:
		return func(lane int) (int, bool) { return 31, lane >= 32 }
	}
	return nil
}
