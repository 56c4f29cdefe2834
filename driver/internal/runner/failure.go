package runner

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"

	"github.com/tricc/tricc/driver/plan"
)

// ErrDiagnosed marks a failure that the tool has already explained to the user.
var ErrDiagnosed = errors.New("see its messages")

// An exitError is that of a tool that has run, as a process of tricc's or of a resident compiler's.
type exitError interface {
	error
	Exited() bool
	ExitCode() int
}

// crashMarks start the lines in which LLVM's tools ask for a bug report.
var crashMarks = [...]string{"PLEASE submit a bug report", "Stack dump", "fatal error: error in backend", "LLVM ERROR"}

// noRoom lists the ways in which a write fails through no fault of the tool, as the C library words them.
var noRoom = [...]struct {
	errno syscall.Errno
	text  string
}{
	{syscall.ENOSPC, "no space left on device"},
	{syscall.EDQUOT, "disk quota exceeded"},
	{syscall.EFBIG, "file too large"},
	{syscall.EFBIG, "file size limit exceeded"}, // the signal
}

func describe(job plan.Job) string {
	return fmt.Sprintf("%s: stage %q", job.Subject, job.Stage)
}

// forTarget says which of several targets has failed, which a compiler's own messages do not.
func forTarget(job plan.Job, err error) error {
	switch {
	case job.Target == "":
		return err
	case errors.Is(err, ErrDiagnosed):
		return fmt.Errorf("for %s: %s failed", job.Target, describe(job))
	}
	return fmt.Errorf("for %s: %w", job.Target, err)
}

// explainFailure returns as much of a failed tool's messages as helps, and the error.
func (w *Workspace) explainFailure(job plan.Job, err error, messages string) (shown string, _ error) {
	var exit exitError
	if !errors.As(err, &exit) {
		return "", fmt.Errorf("%s: cannot run %s: %w", describe(job), job.Tool.Path, err)
	}
	if errno, found := lackOfRoom(messages + "\n" + exit.Error()); found {
		return "", fmt.Errorf("%s: %w", describe(job), errno)
	}
	if reason, before, crashed := crash(exit, messages); crashed {
		if w.verbose {
			before = messages
		}
		return before, fmt.Errorf("%s: %s (%s) crashed: %s\n  to pack the build for a bug report, add --reproduce=crash.tar; -v -save-temps prints the command and keeps its input",
			describe(job), job.Tool, job.Tool.Path, reason)
	}
	switch text := strings.TrimSpace(messages); {
	case text == "":
		return "", fmt.Errorf("%s: %s failed without a message (%w); -v shows its command", describe(job), job.Tool, err)
	case job.Failure != "":
		return "", fmt.Errorf("%s: %s\n  %s says: %s", job.Subject, job.Failure, job.Tool, strings.ReplaceAll(text, "\n", "\n  "))
	}
	job.Hints = slices.DeleteFunc(slices.Clone(job.Hints), func(h plan.Hint) bool { return h.Mention != "" && !w.mentions(job, h.Mention) })
	return WithHints(job, messages), fmt.Errorf("%s: %s failed; %w", describe(job), job.Tool, ErrDiagnosed)
}

func (w *Workspace) mentions(job plan.Job, word string) bool {
	source, _ := os.ReadFile(w.Path(cmp.Or(job.Stdin, job.Subject))) // one that cannot be read gets no hint
	return strings.Contains(string(source), word)
}

// WithHints adds to a failed job's messages those of its hints that they call for.
func WithHints(job plan.Job, messages string) string {
	shown := messages
	for _, hint := range job.Hints {
		if hint.IsShownBy(messages) {
			shown += "tricc: note: " + hint.Text + "\n"
		}
	}
	return shown
}

// lackOfRoom looks at the ends of lines only, as the messages may quote any text of a source.
func lackOfRoom(messages string) (syscall.Errno, bool) {
	for line := range strings.Lines(strings.ToLower(messages)) {
		line = strings.TrimSuffix(strings.TrimRight(line, "'\r\n"), " (core dumped)")
		for _, cause := range noRoom {
			if strings.HasSuffix(line, ": "+cause.text) || strings.HasSuffix(line, "'"+cause.text) {
				return cause.errno, true
			}
		}
	}
	return 0, false
}

// crash tells whether a tool crashed, why, and what it said before its stack dump.
func crash(exit exitError, messages string) (reason, before string, crashed bool) {
	for line := range strings.Lines(messages) {
		for _, mark := range crashMarks {
			if rest, found := strings.CutPrefix(line, mark); found {
				reason, found = strings.CutPrefix(strings.TrimSpace(rest), ": ")
				if !found {
					reason = exit.Error()
				}
				return reason, before, true
			}
		}
		before = messages[:len(before)+len(line)]
	}
	// A shell reports its child's death by a signal as 128 and the signal's number.
	const firstSignalStatus, signals = 129, 32
	status := exit.ExitCode()
	return exit.Error(), before, !exit.Exited() || firstSignalStatus <= status && status < firstSignalStatus+signals
}

func explainFullDisk(err error) error {
	switch {
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT):
		return fmt.Errorf("%w; make room for temporary files, or set TMPDIR to another disk", err)
	case errors.Is(err, syscall.EFBIG):
		return fmt.Errorf("%w; raise the limit with ulimit -f", err)
	}
	return err
}
