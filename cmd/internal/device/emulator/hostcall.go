package emulator

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"regexp"
	"strings"

	"github.com/tricc/tricc/cmd/internal/device/runner"
	"github.com/tricc/tricc/target/cformat"
)

// hostcalls is the host's side of HIP's printf. A wave takes a packet from one stack, fills in
// eight words for each lane, puts it on another stack, and rings. This host sleeps until an interrupt.
type hostcalls struct {
	buffer, headers, words, doorbell, mailbox cells
	messages                                  [][]byte // by number
	rung                                      uint64
}

// cells is shared memory, in words of 64 bits.
type cells []byte

func (c cells) get(n uint64) uint64 { return binary.LittleEndian.Uint64(c[8*n:]) }
func (c cells) set(n, value uint64) { binary.LittleEndian.PutUint64(c[8*n:], value) }

const (
	packets       = 2 // a wave runs on until it has returned its own, so these get reused
	doorbellEvent = 0x45

	// The places in the buffer, the signal and a packet's header.
	submittedStack                         = 4
	signalValue                            = 1
	headerBelow, headerLanes, headerStatus = 0, 1, 2
	headerCells                            = 3
)

func (d *dispatch) addHostcallBuffer() (address uint64) {
	h := &d.hostcalls
	add := func(to *cells, words ...uint64) uint64 {
		*to = runner.Bytes(words)
		return d.memory.add("the buffer of printf", *to)
	}
	// A handle is an index under a tag, and is never 0. Packet 1 is on top of packet 0.
	headers := add(&h.headers, 0, 0, 0, packets, 0, 0)
	const userSignal = 1
	doorbell := add(&h.doorbell, userSignal, 0, add(&h.mailbox, 0), doorbellEvent)
	return add(&h.buffer, headers, add(&h.words, make([]uint64, packets*maxLanes*8)...), doorbell, 1, 0, packets-1)
}

func (d *dispatch) interrupt(event uint32) {
	h := &d.hostcalls
	if h.buffer == nil || event != doorbellEvent || h.mailbox.get(0) != doorbellEvent || h.doorbell.get(signalValue) == h.rung {
		panic(fault("the interrupt wakes no host"))
	}
	h.rung = h.doorbell.get(signalValue)
	h.mailbox.set(0, 0)
	for handle := h.buffer.get(submittedStack); handle != 0; {
		index := handle % packets
		header := h.headers[8*headerCells*index:]
		const printfService, pending = 2, 1 << 32
		if header.get(headerStatus) != printfService|pending {
			panic(fault("the packet is no request for printf"))
		}
		for mask := header.get(headerLanes); mask != 0; mask &= mask - 1 {
			d.receive(h.words[64*(index*maxLanes+uint64(bits.TrailingZeros64(mask))):])
		}
		header.set(headerStatus, printfService)
		handle = header.get(headerBelow)
	}
	h.buffer.set(submittedStack, 0)
}

// receive takes one lane's part of a message, and answers in the word that describes it.
func (d *dispatch) receive(request cells) {
	const begins, ends, countShift, numberShift = 1, 2, 5, 8
	h, descriptor := &d.hostcalls, request.get(0)
	if descriptor&begins != 0 {
		descriptor = descriptor&(1<<numberShift-1)&^begins | uint64(len(h.messages))<<numberShift
		h.messages = append(h.messages, nil)
	}
	message := &h.messages[descriptor>>numberShift]
	*message = append(*message, request[8:][:8*(descriptor>>countShift&7)]...)
	if descriptor&ends != 0 {
		text := printMessage((*message)[8:]) // after the word that picks the stream
		d.Print(text)
		descriptor = uint64(len(text))
	}
	request.set(0, descriptor)
}

var messageConversion = regexp.MustCompile(`%%|%[^diouxXfFeEgGaAcspn]*.`)

// printMessage prints as ROCclr 6.4 does, which steps over a string by the length of what it printed for it.
func printMessage(data []byte) string {
	cString := func() string { return string(data[:bytes.IndexByte(data, 0)]) }
	skip := func(length int) { data = data[min(len(data), length/8*8+8):] }
	format := cString()
	skip(len(format))
	return messageConversion.ReplaceAllStringFunc(format, func(conversion string) string {
		if conversion == "%%" {
			return "%"
		}
		var args []cformat.Argument
		for range strings.Count(conversion, "*") {
			args, data = append(args, cformat.Bits(cells(data).get(0))), data[8:]
		}
		isString := strings.HasSuffix(conversion, "s")
		if isString {
			args = append(args, cformat.Text(cString()))
		} else {
			args, data = append(args, cformat.Bits(cells(data).get(0))), data[8:]
		}
		text, err := cformat.Sprintf(conversion, args...)
		if err != nil {
			panic(fault(err.Error()))
		}
		if isString {
			skip(len(text))
		}
		return text
	})
}
