// Package npy reads and writes NumPy's files of one array, versions 1.0 to 3.0.
package npy

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tricc/tricc/cmd/internal/launch/layout"
)

const magic = "\x93NUMPY"

// Is reports whether a file starts as one of NumPy's.
func Is(file []byte) bool { return bytes.HasPrefix(file, []byte(magic)) }

var errHeader = errors.New("its header is damaged or cut short; write it again with numpy.save")

// Read returns an array in C's order and little-endian, however it was stored. It may change the file's bytes, and keep them.
func Read(file []byte) (layout.Data, error) {
	header, body, err := split(file)
	if err != nil {
		return layout.Data{}, err
	}
	description, hasType := header.get("descr")
	order, _ := header.get("fortran_order")
	lengths, hasShape := header.get("shape")
	shape, count, isShape := lengths.shape(math.MaxInt / layout.MaxSize)
	if !hasType || !hasShape || !isShape {
		return layout.Data{}, errHeader
	}
	var reader typeReader
	t, err := reader.read(description, 0)
	switch {
	case err != nil:
		return layout.Data{}, err
	case t.Fields == nil:
		return layout.Data{}, errors.New("its elements hold no number")
	case len(body) != count*t.Size:
		return layout.Data{}, fmt.Errorf("its header promises %d bytes of data, but it has %d; write it again, with one numpy.save", count*t.Size, len(body))
	}
	for at := 0; at < len(body) && reader.bigEndian != nil; at += t.Size {
		for _, f := range reader.bigEndian {
			slices.Reverse(body[at+f.Offset:][:f.Size])
		}
	}
	if order.word == "True" {
		body = transposed(body, shape, t.Size)
	}
	return layout.Data{Type: t, Shape: shape, Bytes: body}, nil
}

func split(file []byte) (header literal, body []byte, err error) {
	const versionEnd = len(magic) + 2
	if !Is(file) {
		return header, nil, errors.New("it does not start as NumPy's files do; write it with numpy.save, or give raw bytes another extension")
	}
	if len(file) < versionEnd+4 {
		return header, nil, errHeader
	}
	length := layout.Scalar{Class: layout.Unsigned, Size: 4}
	switch major := file[len(magic)]; major {
	case 1:
		length.Size = 2
	case 2, 3:
	default:
		return header, nil, fmt.Errorf("it is of version %d of NumPy's format, and only 1 to 3 are known", major)
	}
	size, rest := length.Load(file[versionEnd:]), file[versionEnd+length.Size:]
	if size > uint64(len(rest)) {
		return header, nil, errHeader
	}
	header, _, ok := parseLiteral(string(rest[:size]), 0)
	if !ok {
		return header, nil, errHeader
	}
	return header, rest[size:], nil
}

// A typeReader notes which numbers of an element have to be turned round.
type typeReader struct{ bigEndian []layout.Field }

func (r *typeReader) read(description literal, offset int) (layout.Type, error) {
	if description.word != "" {
		return r.readSimple(description.word, offset)
	}
	var t layout.Type
	// Each member is (name, type) or (name, type, shape). They follow each other, as padding is a member too.
	for _, member := range description.items {
		if len(member.items) < 2 {
			return t, errHeader
		}
		count, ok := 1, true
		if len(member.items) > 2 {
			_, count, ok = member.items[2].shape(layout.MaxSize)
		}
		for range count {
			m, err := r.read(member.items[1], offset+t.Size)
			if err != nil {
				return t, err
			}
			if t.Place(m, t.Size); m.Size == 0 || t.Size > layout.MaxSize {
				ok = false
				break
			}
		}
		if !ok {
			return t, fmt.Errorf("its elements must have 1 to %d bytes", layout.MaxSize)
		}
	}
	return layout.Spelt(t.Fields, t.Size), nil
}

func (r *typeReader) readSimple(name string, offset int) (t layout.Type, err error) {
	code := strings.TrimLeft(name, "<>|=") + " "
	class := code[0]
	size, _ := strconv.Atoi(strings.TrimSpace(code[1:]))
	switch isPower := size == 1 || size == 2 || size == 4 || size == 8; {
	case class == 'V' && size > 0 && size <= layout.MaxSize:
		t.Size = size
	case class == 'b' && size == 1:
		t = layout.Of(layout.Byte)
	case class == 'c' && (size == 8 || size == 16):
		t = layout.Vector(layout.Scalar{Class: layout.Float, Size: size / 2}, 2)
	case isPower && (class == 'i' || class == 'u' || class == 'f' && size > 1):
		t = layout.Of(layout.Scalar{Class: layout.Class(class), Size: size})
	default:
		return t, fmt.Errorf("no kernel takes its dtype, %q; convert it, as with .astype(numpy.float32)", name)
	}
	for _, f := range t.Fields {
		if f.Offset += offset; name[0] == '>' {
			r.bigEndian = append(r.bigEndian, f)
		}
	}
	return t, nil
}

// transposed turns Fortran's order, in which the first index runs fastest, into C's.
func transposed(body []byte, shape []int, size int) []byte {
	out := make([]byte, len(body))
	for from := range len(body) / size {
		to, rest := 0, from
		for _, length := range shape {
			to, rest = to*length+rest%length, rest/length
		}
		copy(out[to*size:], body[from*size:][:size])
	}
	return out
}

// Write returns the file that numpy.save would. The lanes of a vector become one more dimension.
func Write(d layout.Data) []byte {
	shape, body, first := slices.Clone(d.Shape), d.Bytes, d.Type.Fields[0]
	description := typeName(first.Scalar)
	if lanes := len(d.Type.Fields); d.Type.IsStruct() {
		description = members(d.Type)
	} else if lanes > 1 {
		shape, body = append(shape, lanes), make([]byte, 0, d.Numbers()*first.Size)
		for element := range slices.Chunk(d.Bytes, d.Type.Size) {
			body = append(body, element[:lanes*first.Size]...)
		}
	}
	tuple := strings.ReplaceAll(strings.Trim(fmt.Sprint(shape), "[]"), " ", ", ")
	if len(shape) == 1 {
		tuple += ","
	}
	header := fmt.Sprintf("{'descr': %s, 'fortran_order': False, 'shape': (%s), }", description, tuple)
	const alignment = 64
	version, lengthSize := byte(1), 2
	if len(header)+alignment > math.MaxUint16 {
		version, lengthSize = 2, 4
	}
	file := append([]byte(magic), version, 0)
	header += strings.Repeat(" ", alignment-(len(file)+lengthSize+len(header)+1)%alignment) + "\n"
	return slices.Concat(file, binary.LittleEndian.AppendUint32(nil, uint32(len(header)))[:lengthSize], []byte(header), body)
}

func typeName(s layout.Scalar) string {
	if s.Size == 1 {
		return fmt.Sprintf("'|%c1'", s.Class)
	}
	return fmt.Sprintf("'<%c%d'", s.Class, s.Size)
}

// members names a struct's numbers as NumPy does by default.
func members(t layout.Type) string {
	var list []string
	end := 0
	padTo := func(offset int) {
		if offset > end {
			list = append(list, fmt.Sprintf("('', '|V%d')", offset-end))
		}
	}
	for i, f := range t.Fields {
		padTo(f.Offset)
		list, end = append(list, fmt.Sprintf("('f%d', %s)", i, typeName(f.Scalar))), f.Offset+f.Size
	}
	padTo(t.Size)
	return "[" + strings.Join(list, ", ") + "]"
}
