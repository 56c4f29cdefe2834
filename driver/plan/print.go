package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tricc/tricc/driver/internal/args"
)

// String lists the jobs and outputs, a line each.
func (p *Plan) String() string {
	var text strings.Builder
	for _, job := range p.Jobs {
		fmt.Fprintln(&text, job)
	}
	for _, output := range p.Outputs {
		fmt.Fprintf(&text, "# in tricc: publish %s -> %s\n", quote(output.From), quote(output.To))
	}
	return text.String()
}

// String returns a tool's command line, or a comment that describes a pass.
func (j Job) String() string {
	if j.Pass == "" {
		line := quote(j.Tool.Path) + " " + quote(j.Args.Strings()...)
		if j.Stdin != "" {
			line += " < " + quote(j.Stdin)
		}
		if j.Stdout != "" {
			line += " > " + quote(j.Stdout)
		}
		if j.Features != "" {
			line += " # and any features in " + quote(j.Features)
		}
		for _, retry := range j.Retries {
			line += fmt.Sprintf(" # after %q, again with %s", retry.Symptom, quote(slices.Concat(retry.First, retry.Last).Strings()...))
		}
		return line + j.condition()
	}
	line := "# in tricc: " + j.Pass + " " + quote(j.Inputs...)
	if len(j.Outputs) > 0 {
		line += " -> " + quote(j.Outputs...)
	}
	return line + " " + string(j.Options) + j.condition()
}

func (j Job) condition() (text string) {
	if j.If != "" {
		text = " # unless " + quote(j.If) + " is empty"
	}
	if j.Unless != "" {
		text += " # if " + quote(j.Unless) + " is empty"
	}
	if j.Each != nil {
		text += " # or for each part in " + quote(j.Each.Archive)
	}
	return text
}

func quote(words ...string) string { return args.Quote(words) }

// Remarks returns the plan's warnings and notes as the user sees them.
func (p *Plan) Remarks() string {
	var text strings.Builder
	for _, warning := range p.Warnings {
		text.WriteString("tricc: warning: " + warning + "\n")
	}
	for _, note := range p.Notes {
		text.WriteString("tricc: note: " + note + "\n")
	}
	return text.String()
}
