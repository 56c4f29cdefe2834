package planner

import (
	"github.com/tricc/tricc/driver/internal/passes"
	"github.com/tricc/tricc/driver/plan"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/toolchains"
)

// ptxFiles tell the stages that make PTX what only the module's IR shows.
type ptxFiles struct{ needs, features, pause string }

// findNeeds has the last job, which prepares a module, write those files.
func (p *planner) findNeeds(subject string) ptxFiles {
	files := ptxFiles{p.temp(subject, "needs", ".json"), p.temp(subject, "features", ".txt"), p.temp(subject, "pause", ".txt")}
	job := p.lastJob()
	job.Outputs = append(job.Outputs, files.needs, files.features, files.pause)
	return files
}

// generatePTX plans both ways to generate code, of which the module decides on one, and returns the PTX.
func (p *planner) generatePTX(l lowering, stage toolchains.Stage, ir string) string {
	first, paused := len(p.plan.Jobs), ir
	for _, part := range stage.Paused {
		paused = p.run(part, l.subject, paused)
		if part.Out == target.MachineIR {
			paused = p.mend(l, paused, part.Out)
		}
	}
	path := p.run(stage, l.subject, ir)
	for i := first; i < len(p.plan.Jobs); i++ {
		job := &p.plan.Jobs[i]
		if job.Pass == "" {
			job.Features, job.Inputs = l.features, append(job.Inputs, l.features)
		}
		if job == p.lastJob() {
			job.Unless, job.Inputs = paused, append(job.Inputs, paused)
		} else {
			job.If, job.Inputs, job.Early = l.pause, append(job.Inputs, l.pause), false
		}
	}
	return path
}

// finishPTX returns the finished file.
func (p *planner) finishPTX(l lowering, path string) string {
	path = p.pass(&passes.FinishPTX{Target: p.tc.Target, Unchecked: p.NoVerify, Errata: p.tc.Errata.Passes()}, l.subject, target.PTX, path, l.needs)
	if l.to != target.Cubin && !p.NoVerify {
		if stage, installed := p.tc.JudgeAssembly(p.ctx, l.whole); installed {
			p.judgeAssembly(stage, l.subject)
		}
	}
	return path
}

// judgeAssembly has ptxas see what the last job finds to have the user's inline assembly. As a check
// it has no output, and so stays here when the other jobs go to a worker without ptxas.
func (p *planner) judgeAssembly(stage toolchains.Stage, subject string) {
	unjudged, finisher := p.temp(subject, "inline assembly", target.PTX.Extension()), p.lastJob()
	finisher.Outputs = append(finisher.Outputs, unjudged)
	inputs, unwanted := []string{unjudged}, p.unique(plan.Scratch+"judged", target.Cubin.Extension())
	p.add(plan.Job{
		Stage: stage.Name, Subject: subject, Tool: stage.Tool, Args: stage.Command(inputs, unwanted), Inputs: inputs,
		Failure: stage.Failure, Excuses: stage.Excuses, If: unjudged,
	})
}
