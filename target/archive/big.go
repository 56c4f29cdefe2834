package archive

import (
	"errors"
	"strconv"
	"strings"
)

// AIX's big format chains its members by their offsets. Its headers are rows of padded numbers.
const (
	bigMagic = "<bigaf>\n"
	bigField = 20

	// The file's header has the offsets of three tables, the first and the last member, and the free list.
	bigFirst    = len(bigMagic) + 3*bigField
	bigLast     = bigFirst + bigField
	bigFileSize = bigLast + 2*bigField

	// A member's header starts with its size and the next one's offset, and ends with its name's length.
	bigNameLength = 3*bigField + 4*12
	bigHeaderSize = bigNameLength + 4
)

var errBigDamaged = errors.New("the file is truncated or damaged")

// readBigMember reads the file's header, or the member at the offset, and moves on to the next.
func (r *reader) readBigMember() (err error) {
	number := func(at, width int) int {
		n, failure := strconv.ParseUint(strings.TrimSpace(string(r.data[at:at+width])), 10, 62)
		if failure != nil || n > uint64(len(r.data)) {
			err = errBigDamaged
		}
		return int(n)
	}
	at := r.offset
	if len(r.data) < max(bigFileSize, at+bigHeaderSize) {
		return errBigDamaged
	}
	last, next := number(bigLast, bigField), number(bigFirst, bigField)
	if at > len(bigMagic) {
		nameLength, size := number(at+bigNameLength, 4), number(at, bigField)
		name := at + bigHeaderSize
		body := name + nameLength + nameLength%2 + len(headerMark)
		// A member takes room, so a chain with more of them than the file holds is a loop.
		if err != nil || body+size > len(r.data) || len(r.members) > len(r.data)/bigHeaderSize {
			return errBigDamaged
		}
		r.members = append(r.members, Member{Name: string(r.data[name : name+nameLength]), Data: r.data[body : body+size : body+size]})
		next = number(at+bigField, bigField)
	}
	switch {
	case at == last || last == 0:
		r.offset = len(r.data)
	case next < bigFileSize || next == len(r.data):
		return errBigDamaged
	default:
		r.offset = next
	}
	return err
}
