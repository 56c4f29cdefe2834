package planner

import (
	"github.com/tricc/tricc/driver/internal/frontend"
	"github.com/tricc/tricc/driver/internal/passes"
	"github.com/tricc/tricc/target"
)

// noteProgram tells a user who seems to expect a program for the host that the artifact is none.
func (p *planner) noteProgram(artifact string, format target.Format, output string) {
	if frontend.NamesProgram(p.Builder) && !p.Shared && !p.Quiet && !p.NoVerify {
		p.RunPass(&passes.Verify{Format: format, Partial: true, Program: true}, output, "", artifact)
	}
}
