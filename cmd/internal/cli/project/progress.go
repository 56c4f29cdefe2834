package project

import (
	"fmt"
	"io"
	"strings"

	"github.com/tricc/tricc/driver/plan"
	"github.com/tricc/tricc/toolchains"
)

// Progress tells of a build as it runs. Outputs are reported in a fixed order, however their jobs overlap.
type Progress struct {
	Stream io.Writer
	// Bar redraws one line, for a terminal. Without it, each output has a line of its own.
	Bar bool

	steps []*step
	// reported counts the steps whose outcome has been told.
	reported int
	// done counts those that have one, and failed those for which it is a failure.
	done, failed int
}

const (
	barWidth  = 24
	clearLine = "\r\x1b[K"
	// A bar that wrapped could not be drawn over.
	wrapOff, wrapOn = "\x1b[?7l", "\x1b[?7h"
)

func (p *Progress) start(steps []*step) {
	p.steps, p.reported, p.done, p.failed = steps, 0, 0, 0
	for _, s := range steps {
		p.count(s)
	}
}

func (p *Progress) count(s *step) {
	if s.State != Planned {
		p.done++
	}
	if s.State == Failed {
		p.failed++
	}
}

func (p *Progress) finish(s *step) {
	p.count(s)
	p.update()
}

func (p *Progress) stop() {
	if p.Bar {
		fmt.Fprint(p.Stream, clearLine)
	}
}

func (p *Progress) update() {
	var text strings.Builder
	if p.Bar {
		text.WriteString(clearLine)
	}
	for ; p.reported < len(p.steps) && p.steps[p.reported].State != Planned; p.reported++ {
		if s := p.steps[p.reported]; !p.Bar || s.Messages != "" {
			fmt.Fprintf(&text, "[%d/%d] %s: %s\n%s", p.reported+1, len(p.steps), s, s.State.Label(), s.Details())
		}
	}
	if p.Bar && p.reported < len(p.steps) {
		text.WriteString(wrapOff + p.bar() + wrapOn)
	}
	fmt.Fprint(p.Stream, text.String())
}

func (p *Progress) bar() string {
	bar := fmt.Sprintf("[%-*s] %d/%d", barWidth, strings.Repeat("#", barWidth*p.done/len(p.steps)), p.done, len(p.steps))
	if p.failed > 0 {
		bar += fmt.Sprintf(", %d failed", p.failed)
	}
	return fmt.Sprintf("%s  %s", bar, p.steps[p.reported])
}

// Label spells a state for people, so that a failure stands out.
func (s State) Label() string {
	if s == Failed {
		return "FAILED"
	}
	return string(s)
}

// Details returns the messages, and before those of a failure the command that repeats it.
func (o Output) Details() string {
	if o.State != Failed {
		return o.Messages
	}
	return o.CommandLine() + "\n" + o.Messages
}

// CommandLine spells the command for a POSIX shell.
func (o Output) CommandLine() string {
	return plan.Job{Tool: toolchains.Tool{Path: o.Command[0]}, Args: plan.Literals(o.Command[1:]...)}.String()
}
