package launch

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/tricc/tricc/cmd/internal/device"
	"github.com/tricc/tricc/cmd/internal/device/runner"
	"github.com/tricc/tricc/cmd/internal/launch/compare"
	"github.com/tricc/tricc/cmd/internal/launch/layout"
)

// A report is all that a command has found. Its JSON is that of `tricc run --json`.
type report struct {
	OK          bool         `json:"ok"`
	Kernel      string       `json:"kernel"`
	Global      []int        `json:"global"`
	Local       []int        `json:"local"`
	Offset      []int        `json:"offset,omitempty"`
	Runs        []runReport  `json:"runs"`
	Differences []difference `json:"differences"`
	// Roundings are where only the tolerance has made results alike.
	Roundings []rounding `json:"roundings,omitempty"`
}

type runReport struct {
	Target string `json:"target"`
	// RetargetedTo is what SPIR-V was made into, for a device that does not take it.
	RetargetedTo string          `json:"retargeted_to,omitempty"`
	Device       device.Device   `json:"device"`
	Printed      string          `json:"printed,omitempty"`
	Times        []time.Duration `json:"times_ns,omitempty"`
	Arguments    []memoryReport  `json:"arguments,omitempty"`
	Error        string          `json:"error,omitempty"`
	Fault        *runner.Fault   `json:"fault,omitempty"`
}

// An argumentName is how a report refers to one.
type argumentName struct {
	Index int    `json:"argument"`
	Name  string `json:"name,omitempty"`
}

func (a argumentName) String() string {
	return (&runner.Region{Argument: &a.Index, Name: a.Name}).String()
}

type memoryReport struct {
	argumentName
	Type    string `json:"type"`
	Shape   []int  `json:"shape"`
	Changed bool   `json:"changed"`
	Values  values `json:"values,omitzero"`
}

// A comparison is that of one argument of a run with what was expected, or else with the first run's.
type comparison struct {
	*argumentName
	Target  string `json:"target"`
	Against string `json:"against"`
	// Elements counts those in question.
	Elements  int    `json:"elements,omitempty"`
	Of        int    `json:"of,omitempty"`
	Tolerance string `json:"tolerance,omitempty"`
}

const expected = "expected"

// A difference without an argument is one in what was printed.
type difference struct {
	comparison
	First *element `json:"first,omitempty"`
}

type element struct {
	Index int    `json:"index"`
	At    []int  `json:"at"`
	Got   values `json:"got"`
	Want  values `json:"want"`
}

type rounding struct {
	comparison
	Largest float64 `json:"largest"`
}

func (s *session) report(runs []*run) report {
	all := report{Kernel: runs[0].signature.Name(), Global: s.workItems.Global, Local: s.workItems.Local, Offset: s.workItems.Offset, Differences: []difference{}}
	var first *run
	for _, r := range runs {
		all.Runs = append(all.Runs, s.reportOf(r))
		if r.err != nil {
			continue
		}
		for _, e := range s.expectations {
			all.add(s, r, e.index, expected, e.bytes)
		}
		if first == nil {
			first = r
			continue
		}
		for i, a := range s.arguments {
			if a.HasMemory() {
				all.add(s, r, i, first.title(), first.result.Memory[i])
			}
		}
		if !compare.Printed(first.result.Printed, r.result.Printed, s.tolerance) {
			all.Differences = append(all.Differences, difference{comparison: comparison{Target: r.title(), Against: first.title()}})
		}
	}
	all.OK = len(all.Differences) == 0 && !slices.ContainsFunc(runs, func(r *run) bool { return r.err != nil })
	return all
}

func (s *session) reportOf(r *run) runReport {
	out := runReport{Target: r.title(), Device: r.device, Printed: r.result.Printed, Times: r.result.Times}
	if r.title() != nameOf(r.Image) {
		out.RetargetedTo = nameOf(r.Image)
	}
	if r.err != nil {
		out.Error = r.err.Error()
		out.Fault, _ = errors.AsType[*runner.Fault](r.err)
		return out
	}
	for i, a := range s.arguments {
		if a.HasMemory() {
			d := s.after(r, i)
			m := memoryReport{argumentName{i, r.signature.Parameters[i].Name}, d.Type.Name, d.Shape, !bytes.Equal(d.Bytes, a.Data.Bytes), values{}}
			if !s.Quiet {
				m.Values = values{d}
			}
			out.Arguments = append(out.Arguments, m)
		}
	}
	return out
}

// add compares an argument of a run with some bytes.
func (all *report) add(s *session, r *run, index int, against string, want []byte) {
	p, got := r.signature.Parameters[index], s.after(r, index)
	// What came as bytes is compared as what the kernel takes it for.
	if t := p.Element; got.Type.Size == 1 && t.Size > 1 && len(got.Bytes)%t.Size == 0 {
		got.Type, got.Shape = t, []int{len(got.Bytes) / t.Size}
	}
	reference := layout.Data{Type: got.Type, Bytes: want}
	o := compare.Data(reference, got.Bytes, s.tolerance)
	c := comparison{argumentName: &argumentName{index, p.Name}, Target: r.title(), Against: against, Of: got.Len()}
	switch {
	case o.Different > 0:
		if f := got.Type.Fields[o.Field]; f.Class == layout.Float {
			c.Tolerance = s.tolerance.Describe(f.Scalar)
		}
		one := func(d layout.Data) values {
			return values{layout.Data{Type: d.Type, Bytes: d.Bytes[o.First*d.Type.Size:][:d.Type.Size]}}
		}
		c.Elements = o.Different
		all.Differences = append(all.Differences, difference{c, &element{o.First, coordinates(o.First, got.Shape), one(got), one(reference)}})
	case o.Inexact > 0:
		c.Elements, c.Tolerance = o.Inexact, s.tolerance.Describe(o.Rounded)
		all.Roundings = append(all.Roundings, rounding{c, min(o.Largest, math.MaxFloat64)})
	}
}

func coordinates(index int, shape []int) []int {
	at := make([]int, len(shape))
	for d, length := range slices.Backward(shape) {
		at[d], index = index%length, index/length
	}
	return at
}

func (d difference) Error() string {
	if d.First == nil {
		return fmt.Sprintf("%s and %s disagree in what they print", d.Against, d.Target)
	}
	got, want := d.First.Got.Format(0), d.First.Want.Format(0)
	text := fmt.Sprintf("%s and %s disagree on %s: element %s is %s on %[1]s, but %[6]s on %[2]s", d.Against, d.Target, d.argumentName, sizes(d.First.At), want, got)
	if d.Against == expected {
		text = fmt.Sprintf("%s is not as expected on %s: element %s is %s, not %s", d.argumentName, d.Target, sizes(d.First.At), got, want)
	}
	text += fmt.Sprintf("; %d of %d differ", d.Elements, d.Of)
	if d.Tolerance != "" {
		text += " (--tolerance: " + d.Tolerance + ")"
	}
	return text
}

// values are a list of elements in JSON, or one element if they have no shape.
type values struct{ layout.Data }

// MarshalJSON writes as a string each number that a reader of doubles would lose.
func (v values) MarshalJSON() (text []byte, _ error) {
	brackets := func(wanted bool, inside func()) {
		if wanted {
			text = append(text, '[')
		}
		if inside(); wanted {
			text[len(text)-1] = ']'
			text = append(text, ',')
		}
	}
	fields := len(v.Type.Fields)
	brackets(v.Shape != nil, func() {
		for element := range v.Len() {
			brackets(fields > 1, func() {
				for i := range fields {
					s, bits := v.Get(element*fields + i)
					word, x := s.Format(bits), math.Abs(s.Float(bits))
					if math.IsNaN(x) || math.IsInf(x, 0) || s.Class != layout.Float && x >= 1<<53 {
						word = strconv.Quote(word)
					} else if word == "-0" {
						word = "-0.0"
					}
					text = append(append(text, word...), ',')
				}
			})
		}
	})
	return text[:len(text)-1], nil
}
