package remoteexec

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
)

// A message is the magic, the digest of the rest, the digest of the sender's tricc, and parts that
// each follow their length: JSON, and then the contents of each file. All releases start one alike,
// so that any two can tell that they differ.
const magic = "tricc job\n"

// The faults of a message.
var (
	errDamaged    = errors.New("the message is damaged, or is not from tricc")
	errOtherTricc = errors.New("the message is from a different tricc")
)

// A Message is a request or a reply.
type Message interface{ files() []File }

func (o *Request) files() []File { return o.Files }
func (r *Reply) files() []File   { return r.Files }

// Encode returns a message as it is sent by the tricc with that digest.
func Encode(m Message, tricc Digest) []byte {
	head, err := json.Marshal(m)
	if err != nil {
		panic(err) // it is plain data
	}
	data := append(append([]byte(magic), make([]byte, sha256.Size)...), tricc[:]...)
	data = append(binary.AppendUvarint(data, uint64(len(head))), head...)
	for _, file := range m.files() {
		data = append(binary.AppendUvarint(data, uint64(len(file.Data))), file.Data...)
	}
	sum := sha256.Sum256(data[len(magic)+sha256.Size:])
	copy(data[len(magic):], sum[:])
	return data
}

// digestOf returns that of a message which [Encode] has written, or [Decode] accepted.
func digestOf(data []byte) Digest { return Digest(data[len(magic):]) }

// Decode reads a message, if it is whole and from the tricc with that digest.
func Decode(data []byte, m Message, tricc Digest) error {
	rest, ok := bytes.CutPrefix(data, []byte(magic))
	if !ok || len(rest) < sha256.Size || sha256.Sum256(rest[sha256.Size:]) != digestOf(data) {
		return errDamaged
	}
	rest, ok = bytes.CutPrefix(rest[sha256.Size:], tricc[:])
	if !ok {
		return errOtherTricc
	}
	next := func() (part []byte) {
		size, n := binary.Uvarint(rest)
		ok = ok && n > 0 && size <= uint64(len(rest)-n)
		if ok {
			part, rest = rest[n:][:size], rest[n:][size:]
		}
		return part
	}
	if json.Unmarshal(next(), m) != nil {
		return errDamaged
	}
	files := m.files()
	for i := range files {
		files[i].Data = next()
	}
	if !ok {
		return errDamaged
	}
	return nil
}
