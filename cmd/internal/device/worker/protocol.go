package worker

import (
	"bufio"
	"cmp"
	"encoding/gob"
	"errors"
	"io"
	"net"
	"slices"

	"github.com/tricc/tricc/cmd/internal/device/runner"
)

// A request has a program to replace the last one, or a launch in that. With neither, it asks for the devices.
type request struct {
	Device  int
	Program *runner.Program
	Launch  *runner.Launch
}

type reply struct {
	Devices []runner.Device
	Result  runner.Result
	// PrintedTo is the length of the child's standard output before it began to repeat the launch.
	PrintedTo int64
	Failure   *failure
}

// A message has the bytes of its buffers sent after it as they are. Gob would copy them several times over.
type message interface {
	// bulk visits each buffer, and puts what is returned in its place.
	bulk(visit func([]byte) []byte)
}

func (r *request) bulk(visit func([]byte) []byte) {
	if r.Launch == nil {
		return
	}
	launch := *r.Launch
	launch.Args = slices.Clone(launch.Args) // which are the caller's
	for i, arg := range launch.Args {
		switch arg := arg.(type) {
		case runner.Buffer:
			launch.Args[i] = runner.Buffer(visit(arg))
		case runner.Image:
			arg.Pixels = visit(arg.Pixels)
			launch.Args[i] = arg
		}
	}
	r.Launch = &launch
}

func (r *reply) bulk(visit func([]byte) []byte) {
	for i, data := range r.Result.Memory {
		r.Result.Memory[i] = visit(data)
	}
}

// A link is one end of the two pipes between a parent and a child.
type link struct {
	out     io.Writer
	in      *bufio.Reader // from which gob then takes no more than it needs
	encoder *gob.Encoder
	decoder *gob.Decoder
}

func newLink(in io.Reader, out io.Writer) link {
	registerArgs()
	buffered := bufio.NewReader(in)
	return link{out, buffered, gob.NewEncoder(out), gob.NewDecoder(buffered)}
}

// send takes the buffers out of the message.
func (l link) send(m message) error {
	var buffers net.Buffers
	lengths := []int{}
	m.bulk(func(data []byte) []byte {
		buffers, lengths = append(buffers, data), append(lengths, len(data))
		return nil
	})
	if err := cmp.Or(l.encoder.Encode(m), l.encoder.Encode(lengths)); err != nil {
		return err
	}
	_, err := buffers.WriteTo(l.out)
	return err
}

func (l link) receive(m message) error {
	var lengths []int
	err := l.decoder.Decode(m)
	if err == nil {
		err = l.decoder.Decode(&lengths)
	}
	m.bulk(func(data []byte) []byte {
		if err != nil {
			return nil
		}
		if lengths[0] > 0 {
			data = make([]byte, lengths[0])
			_, err = io.ReadFull(l.in, data)
		}
		lengths = lengths[1:]
		return data
	})
	return err
}

func registerArgs() {
	for _, arg := range []runner.Arg{runner.Buffer{}, runner.Value{}, runner.Local(0), runner.Image{}, runner.Sampler{}} {
		gob.Register(arg)
	}
}

// A failure is an error in a form that crosses between processes.
type failure struct {
	Message     string
	Unsupported bool
}

func (f *failure) Error() string { return f.Message }

func (f *failure) Is(target error) bool {
	return f.Unsupported && target == errors.ErrUnsupported
}
