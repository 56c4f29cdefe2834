package spirv

import (
	"strings"

	"github.com/tricc/tricc/target/internal/xslices"
)

// AppendString appends a string literal: the bytes of s, a NUL, and more NULs
// up to the end of the word. A NUL inside s ends the string there.
func AppendString(words []uint32, s string) []uint32 {
	s, _, _ = strings.Cut(s, "\x00")
	start := len(words)
	words = append(words, make([]uint32, len(s)/4+1)...)
	for i := range len(s) {
		words[start+i/4] |= uint32(s[i]) << (i % 4 * 8)
	}
	return words
}

// CutString reads the string literal at the start of words, and returns it
// and the words after it. A string without a NUL takes all the words.
func CutString(words []uint32) (s string, rest []uint32) {
	n, _ := stringWords(words)
	var text strings.Builder
	text.Grow(4 * n)
	for i := range 4 * n {
		c := byte(words[i/4] >> (i % 4 * 8))
		if c == 0 {
			break
		}
		text.WriteByte(c)
	}
	return text.String(), words[n:]
}

// stringWords returns the length of the string literal at the start of words.
func stringWords(words []uint32) (n int, ended bool) {
	for i, w := range words {
		if w&0xff == 0 || w&0xff00 == 0 || w&0xff0000 == 0 || w&0xff000000 == 0 {
			return i + 1, true
		}
	}
	return len(words), false
}

// AppendNumber appends the low width bits of value as a numeric literal: one
// word for every 32 bits, the lowest first. The rest of the last word repeats
// the sign bit for a signed integer type, and is zero for other types.
func AppendNumber(words []uint32, value uint64, width int, signed bool) []uint32 {
	spare := max(64-width, 0)
	value <<= spare
	fill := uint64(0)
	if signed && int64(value) < 0 {
		fill = ^fill
	}
	value = value>>spare | fill<<(64-spare)
	for range numberWords(width) {
		words = append(words, uint32(value))
		value = value>>32 | fill<<32
	}
	return words
}

// Number returns the numeric literal of the given width at the start of words,
// extended with zeros. Of a literal wider than 64 bits it returns the low 64.
func Number(words []uint32, width int) uint64 {
	var value uint64
	for i := range min(len(words), numberWords(width), 2) {
		value |= uint64(words[i]) << (32 * i)
	}
	return value & (1<<max(width, 0) - 1)
}

func numberWords(width int) int { return (width + 31) / 32 }

// Words returns ids as operand words.
func Words(ids ...ID) []uint32 { return xslices.Convert[uint32](ids) }
