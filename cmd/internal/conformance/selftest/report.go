package selftest

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/tricc/tricc/cmd/internal/device"
	"github.com/tricc/tricc/cmd/internal/device/runner"
)

// A Report is the result of a test. Its JSON is that of `tricc doctor --run --json`.
type Report struct {
	Verdicts []Verdict `json:"verdicts,omitempty"`
	// Unavailable are the devices and runtimes that have a problem.
	Unavailable []device.Device `json:"unavailable,omitempty"`
}

// A Verdict is on one device.
type Verdict struct {
	Device device.Device `json:"device"`
	Target string        `json:"target"`
	// Problem is what kept every case from running.
	Problem  string    `json:"problem,omitempty"`
	Passed   int       `json:"passed"`
	Failed   int       `json:"failed"`
	Failures []Failure `json:"failures,omitempty"`
	// LeftOut counts the cases that the device is not expected to run, by the reason.
	LeftOut map[string]int `json:"left_out,omitempty"`
}

// A Failure is of one case, or of several that could not be told apart.
type Failure struct {
	Name  string `json:"name"`
	Error string `json:"error"`
}

// add counts what a simulator lacks as a gap, since that says nothing of the machine, and so a feature that Vulkan leaves optional.
func (v *Verdict) add(name string, cases int, err error) {
	if errors.Is(err, errors.ErrUnsupported) && v.Device.Runtime == device.Simulator {
		v.LeftOut["it lacks an instruction"] += cases
		return
	}
	if _, lack, _ := strings.Cut(err.Error(), errors.ErrUnsupported.Error()+": "); errors.Is(err, errors.ErrUnsupported) && v.Device.Runtime == device.Vulkan {
		v.LeftOut[lack] += cases
		return
	}
	v.Failed, v.Failures = v.Failed+cases, append(v.Failures, Failure{name, err.Error()})
}

func (v Verdict) fails() bool { return v.Problem != "" || v.Failed > 0 }

// Err is nil if some case has passed, and none has failed.
func (r Report) Err() error {
	var failing []string
	for _, v := range r.Verdicts {
		if v.fails() && !slices.Contains(failing, v.Device.ID) {
			failing = append(failing, v.Device.ID)
		}
	}
	if failing != nil {
		return fmt.Errorf("the test failed on %s", strings.Join(failing, " and "))
	}
	if !slices.ContainsFunc(r.Verdicts, func(v Verdict) bool { return v.Passed > 0 }) {
		return errors.New("no case was run")
	}
	return nil
}

// Print writes the report for a person.
func (r Report) Print(w io.Writer) {
	for _, v := range r.Verdicts {
		v.print(w)
	}
	for _, d := range r.Unavailable {
		fmt.Fprintf(w, "%s: not tested: %s\n", d, d.Problem)
	}
	if !slices.ContainsFunc(r.Verdicts, func(v Verdict) bool { return v.Device.Kind == runner.GPU || v.Device.Kind == runner.IntegratedGPU }) {
		fmt.Fprintln(w, "No GPU was tested.")
	}
}

func (v Verdict) print(w io.Writer) {
	const shown = 10
	state := fmt.Sprintf("works: %d passed", v.Passed)
	switch {
	case v.Problem != "":
		state = "DOES NOT WORK"
	case v.Failed > 0:
		state = fmt.Sprintf("%d FAILED, %d passed", v.Failed, v.Passed)
	case v.Passed == 0:
		state = "not tested"
	}
	fmt.Fprintf(w, "%s, %s: %s\n", v.Device, v.Target, state)
	if v.Problem != "" {
		indent(w, "  ", v.Problem)
		return
	}
	for _, f := range v.Failures[:min(len(v.Failures), shown)] {
		indent(w, "  ", f.Name+":")
		indent(w, "    ", f.Error)
	}
	if more := len(v.Failures) - shown; more > 0 {
		fmt.Fprintf(w, "  and %d more, which --json shows\n", more)
	}
	for _, why := range slices.Sorted(maps.Keys(v.LeftOut)) {
		indent(w, "  ", fmt.Sprintf("%d left out: %s", v.LeftOut[why], why))
	}
}

func indent(w io.Writer, margin, text string) {
	const most = 12
	lines := strings.Split(strings.TrimSpace(text), "\n")
	if len(lines) > most {
		lines = append(lines[:most], "...")
	}
	for _, line := range lines {
		fmt.Fprintln(w, margin+line)
	}
}
