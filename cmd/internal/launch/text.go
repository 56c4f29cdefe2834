package launch

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/tricc/tricc/cmd/internal/launch/compare"
	"github.com/tricc/tricc/cmd/internal/launch/layout"
	"github.com/tricc/tricc/driver/plan"
)

func (s *session) show(all report) error {
	stream := s.Stdout
	if slices.ContainsFunc(s.saves, func(each save) bool { return each.path == plan.Stdout || each.path == "/dev/stdout" }) {
		stream = s.Stderr
	}
	if s.JSON {
		return writeJSON(stream, all)
	}
	w := bufio.NewWriter(stream)
	fmt.Fprintf(w, "kernel %s, global %s, local %s\n", all.Kernel, sizes(all.Global), sizes(all.Local))
	for _, r := range all.Runs {
		fmt.Fprintln(w, r)
	}
	s.writePrinted(w, all.Runs)
	if i := slices.IndexFunc(all.Runs, func(r runReport) bool { return r.Error == "" }); i >= 0 && !s.Quiet {
		for _, m := range all.Runs[i].Arguments {
			s.writeMemory(w, m, all.Runs[i].Target, !all.OK && len(all.Runs) > 1)
		}
	}
	s.writeVerdict(w, all)
	return w.Flush()
}

// writeJSON does not indent, which would give each number a line.
func writeJSON(w io.Writer, document any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(document)
}

func (r runReport) String() string {
	text := "  " + r.Target
	if r.RetargetedTo != "" {
		text += ", retargeted to " + r.RetargetedTo + ","
	}
	text += " on " + r.Device.String()
	times := slices.Sorted(slices.Values(r.Times))
	switch n := len(times); {
	case r.Error != "":
		return text + ": failed"
	case n == 1:
		return text + ": " + rounded(times[0])
	case n > 1:
		return fmt.Sprintf("%s: %s, the median of %d from %s to %s", text, rounded((times[(n-1)/2]+times[n/2])/2), n, rounded(times[0]), rounded(times[n-1]))
	}
	return text
}

// rounded has three digits.
func rounded(d time.Duration) string {
	unit := time.Duration(1)
	for d/unit >= 1000 {
		unit *= 10
	}
	return d.Round(unit).String()
}

// writePrinted shows once what all runs have printed alike.
func (s *session) writePrinted(w io.Writer, runs []runReport) {
	differs := slices.ContainsFunc(runs, func(r runReport) bool { return !compare.Printed(runs[0].Printed, r.Printed, s.tolerance) })
	for i, r := range runs {
		if differs {
			fmt.Fprintf(w, "%s printed:\n", r.Target)
		}
		if r.Printed != "" && (differs || i == 0) {
			fmt.Fprintln(w, strings.TrimSuffix(r.Printed, "\n"))
		}
	}
}

const lineWidth = 100

func (s *session) writeMemory(w io.Writer, m memoryReport, target string, namesTarget bool) {
	d := m.Values.Data
	fmt.Fprintf(w, "%s, %s[%s]", m.argumentName, m.Type, sizes(m.Shape))
	if namesTarget {
		fmt.Fprint(w, " on ", target)
	}
	if !m.Changed {
		fmt.Fprint(w, ", unchanged")
	}
	const mostOnOneLine = 16
	if d.Len() <= mostOnOneLine && len(m.Shape) == 1 {
		if line := strings.Join(formatted(d, 0, d.Len()), " "); len(line) <= lineWidth {
			fmt.Fprintf(w, ": %s\n", line)
			return
		}
	}
	if !m.Changed && !s.Full && d.Len() > mostOnOneLine {
		fmt.Fprintln(w)
		return
	}
	fmt.Fprintln(w, ":")
	writeRows(w, d, s.Full)
}

func formatted(d layout.Data, from, to int) (words []string) {
	for i := from; i < to; i++ {
		words = append(words, d.Format(i))
	}
	return words
}

// writeRows starts each with the index of its first element. Unless it is to be full, it leaves out all but the first rows and the last.
func writeRows(w io.Writer, d layout.Data, isFull bool) {
	const mostColumns, mostRows = 16, 16
	count, width := d.Len(), 0
	for i := range count {
		if isFull || i < mostColumns*mostRows || i >= count-mostColumns {
			width = max(width, len(d.Format(i)))
		}
	}
	// No row runs over the end of the last dimension.
	length, columns := d.Shape[len(d.Shape)-1], mostColumns
	for columns > 1 && min(columns, length)*(width+2) > lineWidth {
		columns /= 2
	}
	rowsInLength := (length + columns - 1) / columns
	rows, labelWidth := count/length*rowsInLength, len(sizes(coordinates(count-1, d.Shape)))+2
	for row := 0; row < rows; row++ {
		if !isFull && rows > mostRows && row == mostRows/2 {
			fmt.Fprintln(w, "  ... (--full shows all)")
			row = rows - 1
		}
		start := row / rowsInLength * length
		from := start + row%rowsInLength*columns
		fmt.Fprintf(w, "  %*s", labelWidth, "["+sizes(coordinates(from, d.Shape))+"]")
		for _, word := range formatted(d, from, min(from+columns, start+length)) {
			fmt.Fprintf(w, "  %*s", width, word)
		}
		fmt.Fprintln(w)
	}
}

func (s *session) writeVerdict(w io.Writer, all report) {
	if !all.OK {
		return
	}
	for _, r := range all.Roundings {
		against := strings.Replace(r.Against, expected, "what was expected", 1)
		fmt.Fprintf(w, "%s on %s is up to %.2g from %s in %d of %d, which is within --tolerance (%s)\n", r.argumentName, r.Target, r.Largest, against, r.Elements, r.Of, r.Tolerance)
	}
	if len(all.Runs) > 1 {
		fmt.Fprintf(w, "the %d targets agree\n", len(all.Runs))
	}
	if s.expectations != nil {
		fmt.Fprintln(w, "the results are as expected")
	}
}

// list is --list.
func (s *session) list(ctx context.Context) error {
	devices, err := s.Machine.Named(ctx, s.Device)
	if err != nil {
		return err
	}
	if s.JSON {
		return writeJSON(s.Stdout, map[string]any{"devices": devices})
	}
	columns := tabwriter.NewWriter(s.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(columns, "id\tkind\ttakes\tname")
	var problems []string
	for _, d := range devices {
		if d.Problem != "" {
			problems = append(problems, fmt.Sprintf("%s: %s", d, d.Problem))
			continue
		}
		var takes []string
		for _, t := range d.Takes {
			takes = append(takes, t.String())
		}
		fmt.Fprintf(columns, "%s\t%s\t%s\t%s\n", d.ID, d.Kind, strings.Join(takes, ", "), strings.TrimSuffix(d.Name+", "+d.Driver, ", "))
	}
	if problems != nil {
		fmt.Fprintf(columns, "\nnot available\n  %s\n", strings.Join(problems, "\n  "))
	}
	return columns.Flush()
}
