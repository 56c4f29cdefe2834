package sanitizer

import (
	"slices"
	"sort"

	"github.com/tricc/tricc/cmd/internal/device/runner"
)

// A Region is one buffer or variable.
type Region struct {
	Start uint64
	Data  []byte
	// Name and Argument are as in [runner.Region].
	Name     string
	Argument *int
	ReadOnly bool
	// written shadows local memory, and is nil for any other.
	written []bool
}

// Junk is in each byte that nothing has written. As a number of any type, it is neither small nor round.
const Junk = 0xA5

// Fill makes all of some memory junk.
func Fill(data []byte) {
	if len(data) > 0 {
		data[0] = Junk
	}
	for n := 1; n < len(data); n *= 2 {
		copy(data[n:], data[:n])
	}
}

// A Space is the regions of an address space. They lie far apart where the simulator can choose, so that a stray
// address finds nothing, and is still nearest to the region that it strayed from.
type Space struct {
	// Regions are in the order of their addresses, which count as signed: one may be just before a region at 0.
	Regions []Region
	// Gap is what Append leaves. An address further than half of it from all regions belongs to none.
	Gap uint64
}

// GlobalGap keeps any 32-bit index of an element of 32 bytes near its buffer.
const GlobalGap = 1 << 38

// Append puts a region after the last, but not before its own Start, and returns its address.
func (s *Space) Append(r Region) uint64 {
	if n := len(s.Regions); n > 0 {
		const alignment = 4096
		end := s.Regions[n-1].end() + s.Gap
		r.Start = max(r.Start, (end+alignment-1)&^(alignment-1))
	}
	s.Regions = append(s.Regions, r)
	return r.Start
}

// Insert puts a region at its Start.
func (s *Space) Insert(r Region) { s.Regions = slices.Insert(s.Regions, s.after(r.Start), r) }

// AddBuffer appends a copy of an argument's bytes. With none it is a null pointer, as on the devices.
func (s *Space) AddBuffer(argument int, contents []byte) (address uint64, data []byte) {
	if data = slices.Clone(contents); len(data) == 0 {
		return 0, data
	}
	return s.Append(Region{Start: s.Gap, Data: data, Argument: &argument}), data
}

// Clone copies all that a kernel can change.
func (s Space) Clone() Space {
	s.Regions = slices.Clone(s.Regions)
	for i, r := range s.Regions {
		if !r.ReadOnly {
			s.Regions[i].Data, s.Regions[i].written = slices.Clone(r.Data), nil
		}
	}
	return s
}

// Forget makes local memory as a work-group finds it: nothing is written.
func (s *Space) Forget() {
	for i := range s.Regions {
		r := &s.Regions[i]
		if r.written == nil {
			r.written = make([]bool, len(r.Data))
		}
		clear(r.written)
	}
}

func (r *Region) end() uint64 { return r.Start + uint64(len(r.Data)) }

// after is the index of the first region that starts after an address.
func (s *Space) after(address uint64) int {
	return sort.Search(len(s.Regions), func(i int) bool { return int64(s.Regions[i].Start) > int64(address) })
}

// At returns the region that starts at an address, or nil.
func (s *Space) At(address uint64) *Region {
	if i := s.after(address) - 1; i >= 0 && s.Regions[i].Start == address {
		return &s.Regions[i]
	}
	return nil
}

// nearest returns nil if all regions are far away.
func (s *Space) nearest(address uint64) (r *Region) {
	i, distance := s.after(address), s.Gap/2
	if i < len(s.Regions) && s.Regions[i].Start-address < distance {
		r, distance = &s.Regions[i], s.Regions[i].Start-address
	}
	if i > 0 && int64(address-s.Regions[i-1].end()) <= int64(distance) {
		r = &s.Regions[i-1]
	}
	return r
}

func (s *Space) fault(kind runner.FaultKind, address uint64, size int, isWrite bool) *runner.Fault {
	access := &runner.Access{Write: isWrite, Bytes: size, Offset: int64(address)}
	if r := s.nearest(address); r != nil {
		access.Offset, access.Region = int64(address-r.Start), &runner.Region{Argument: r.Argument, Name: r.Name, Bytes: len(r.Data)}
	}
	return &runner.Fault{Kind: kind, Access: access}
}

// A Site is an instruction that reads or writes, with what has been seen of it.
type Site struct {
	// Align is what the hardware wants an address to be a multiple of: a power of two, or 0 for any.
	Align uint64
	// Widened says that a compiler may have made this load wider than its source's, whatever its alignment.
	Widened bool

	region int         // the index of the one that it last used
	readIn *experiment // the last in which it read local memory that was all written
}

func (at *Site) isAligned(address uint64) bool { return at.Align == 0 || address&(at.Align-1) == 0 }

// find returns the region in which an access starts.
func (s *Space) find(at *Site, address uint64, size int, isWrite bool) (r *Region, offset int) {
	if at.region >= len(s.Regions) || address-s.Regions[at.region].Start >= uint64(len(s.Regions[at.region].Data)) {
		i := s.after(address) - 1
		if i < 0 || address-s.Regions[i].Start >= uint64(len(s.Regions[i].Data)) {
			panic(s.fault(runner.OutOfBounds, address, size, isWrite))
		}
		at.region = i
	}
	if !at.isAligned(address) {
		panic(s.fault(runner.Misaligned, address, size, isWrite))
	}
	r = &s.Regions[at.region]
	return r, int(address - r.Start)
}

// Read returns the bytes of a load.
func (w *Watch) Read(s *Space, at *Site, address uint64, size int) []byte {
	if at.region < len(s.Regions) { // Most loads are in the buffer that they were in before.
		r := &s.Regions[at.region]
		if offset := address - r.Start; offset < uint64(len(r.Data)) && int(offset)+size <= len(r.Data) && r.written == nil && at.isAligned(address) {
			return r.Data[offset:][:size]
		}
	}
	r, offset := s.find(at, address, size, false)
	end := offset + size
	if end > len(r.Data) || r.written != nil && slices.Contains(r.written[offset:end], false) {
		return w.readDoubtful(s, at, r, offset, size)
	}
	if r.written != nil && at.readIn != w.experiment {
		at.readIn = w.experiment
	}
	return r.Data[offset:end]
}

// Write returns the bytes that a store must set.
func (w *Watch) Write(s *Space, at *Site, address uint64, size int) []byte {
	r, offset := s.find(at, address, size, true)
	end := offset + size
	switch {
	case end > len(r.Data):
		panic(s.fault(runner.OutOfBounds, address, size, true))
	case r.ReadOnly:
		f := s.fault(runner.Forbidden, address, size, true)
		f.Detail = "that memory is constant"
		panic(f)
	case r.written != nil:
		for i := range r.written[offset:end] {
			r.written[offset+i] = true
		}
	}
	return r.Data[offset:end]
}

// Update returns the bytes that an atomic operation reads and then sets.
func (w *Watch) Update(s *Space, at *Site, address uint64, size int) []byte {
	if r, offset := s.find(at, address, size, true); r.written != nil && offset+size <= len(r.Data) {
		copy(r.Data[offset:], w.Read(s, at, address, size))
	}
	return w.Write(s, at, address, size)
}
