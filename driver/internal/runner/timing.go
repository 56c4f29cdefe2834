package runner

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"text/tabwriter"
	"time"
)

// timing says when a task ran. A tool's processor time includes any early start.
type timing struct {
	began, ended time.Time
	processor    time.Duration
}

// peakMemory works on Linux only. The portable count includes whatever started this process.
func peakMemory() (kilobytes int, ok bool) {
	status, _ := os.ReadFile("/proc/self/status")
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	_, err := fmt.Sscan(rest, &kilobytes)
	return kilobytes, err == nil
}

// IsTimed reports a run whose jobs are measured, and so must really run, and here.
func (r *Run) IsTimed() bool { return r.Plan.TimeReport || r.Plan.TimeTrace != "" }

// reportTimes serves -ftime-report and -ftime-trace.
func (r *Run) reportTimes(tasks []*Task, began time.Time) error {
	tasks = slices.DeleteFunc(tasks, func(t *Task) bool { return t.began.IsZero() }) // skipped
	name := func(t *Task) string {
		if t.Part != nil {
			return fmt.Sprintf("%s: %s, part %d", t.Subject, t.Stage, t.Part.Number)
		}
		return t.Subject + ": " + t.Stage
	}
	if r.Plan.TimeReport {
		milliseconds := func(d time.Duration) string { return fmt.Sprintf("%.1f", d.Seconds()*1000) }
		table := tabwriter.NewWriter(r.Stderr, 0, 0, 2, ' ', tabwriter.AlignRight)
		fmt.Fprintln(table, "start ms\twall ms\ttool CPU ms\t  job")
		for _, t := range tasks {
			fmt.Fprintf(table, "%s\t%s\t%s\t  %s (%s)\n", milliseconds(t.began.Sub(began)), milliseconds(t.ended.Sub(t.began)),
				milliseconds(t.processor), name(t), cmp.Or(t.Tool.String(), "tricc"))
		}
		fmt.Fprintf(table, "\t%s\t\t  all jobs\n", milliseconds(time.Since(began)))
		if err := table.Flush(); err != nil {
			return err
		}
		if kilobytes, ok := peakMemory(); ok {
			fmt.Fprintf(r.Stderr, "tricc's own memory: %.1f MB at most\n", float64(kilobytes)/1024)
		}
	}
	if r.Plan.TimeTrace == "" {
		return nil
	}
	// This is the Trace Event Format, which clang writes too, and Perfetto shows.
	type event struct {
		Name     string `json:"name"`
		Category string `json:"cat"`
		Phase    string `json:"ph"`
		Start    int64  `json:"ts"`
		Duration int64  `json:"dur"`
		Process  int    `json:"pid"`
		Thread   int    `json:"tid"`
	}
	var events []event
	var busyUntil []time.Time
	for _, t := range tasks {
		row := slices.IndexFunc(busyUntil, func(end time.Time) bool { return !end.After(t.began) })
		if row < 0 {
			row, busyUntil = len(busyUntil), append(busyUntil, t.ended)
		}
		busyUntil[row] = t.ended
		events = append(events, event{name(t), cmp.Or(string(t.Tool.Name), "tricc"), "X", t.began.Sub(began).Microseconds(), t.ended.Sub(t.began).Microseconds(), 1, row})
	}
	data, err := json.Marshal(map[string][]event{"traceEvents": events})
	if err != nil {
		return err
	}
	return os.WriteFile(r.Path(r.Plan.TimeTrace), append(data, '\n'), 0o666)
}
