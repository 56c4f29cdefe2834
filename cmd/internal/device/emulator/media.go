package emulator

import "math"

func byteDifferences(a, b, c int64) int64 { return differences(a, b, 8) + c }

// maskedDifferences leaves out the bytes that are zero in the reference.
func maskedDifferences(a, reference, c int64) int64 {
	return byteDifferences(eachByte(a, reference, 0, func(a, b, _ int64) int64 { return choose(b == 0, 0, a) }), reference, c)
}

// slidingDifferences compares a word with four that are each a byte further along, and keeps a sum of 16 bits for each.
func slidingDifferences(compare integerFunction) builder {
	return integer(func(bytes, reference, sums int64) (result int64) {
		for i := range 4 {
			result |= compare(bytes>>(8*i), reference, sums>>(16*i)) & 0xffff << (16 * i)
		}
		return result
	})
}

// insertByte rounds a float to the nearest byte, and puts that into a word.
func insertByte(d *decoder) action {
	return vector(func(d *decoder) func(*wave, *batch) {
		widen := d.floatSources()
		return func(w *wave, x *batch) {
			widen(w, x)
			for lane := range x.results[:x.count] {
				value, place, word := x.floats(lane)
				shift := uint64(place) & 3 * 8
				x.results[lane] = uint64(word)&^(255<<shift) | format{'u', 8}.encode(math.RoundToEven(value))<<shift
			}
		}
	})(d)
}
