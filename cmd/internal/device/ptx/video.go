package ptx

import "strings"

// decodeVideo has the instructions on the bytes or halves of a word, to which CUDA's __vadd4 and its like lead.
func decodeVideo(in *instruction) action {
	name, isVideo := strings.CutPrefix(in.opcode, "v")
	if !isVideo || !strings.HasSuffix(name, "2") && !strings.HasSuffix(name, "4") {
		return nil
	}
	name, lanes := name[:len(name)-1], int(name[len(name)-1]-'0')
	accumulates, saturates := in.has("add"), in.has("sat")
	compute := videoOperations[name]
	if name == "set" {
		outcomes := comparisons[in.take("eq", "ne", "lt", "le", "gt", "ge")]
		compute = func(a, b int64) int64 { return int64(bit(outcome(a, b)&outcomes != 0)) }
	}
	if compute == nil {
		return nil
	}
	right, left, result := in.takeType(), in.takeType(), dataType{}
	if name != "set" {
		result = in.takeType()
	}
	width := 32 / lanes
	right.bits, left.bits, result.bits = width, width, width
	return in.compute(func(a, b, sum, _ uint64) (packed uint64) {
		for shift := 0; shift < 32; shift += width {
			x := uint64(compute(int64(left.extend(a>>shift)), int64(right.extend(b>>shift))))
			sum, packed = sum+x, packed|lowBits(choose(saturates, result.clamp(x, true), x), width)<<shift
		}
		return choose(accumulates, sum, packed)
	})
}

var videoOperations = map[string]func(a, b int64) int64{
	"add":     func(a, b int64) int64 { return a + b },
	"sub":     func(a, b int64) int64 { return a - b },
	"avrg":    func(a, b int64) int64 { return (a + b + int64(bit(a+b >= 0))) >> 1 },
	"absdiff": func(a, b int64) int64 { return max(a-b, b-a) },
	"min":     func(a, b int64) int64 { return min(a, b) },
	"max":     func(a, b int64) int64 { return max(a, b) },
}
