package planner

import (
	"github.com/tricc/tricc/driver/internal/passes"
	"github.com/tricc/tricc/driver/plan"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/errata"
	"github.com/tricc/tricc/toolchains"
)

// ptxFiles tell the stages that make PTX what only the module's IR shows.
type ptxFiles struct{ needs, features string }

// findNeeds has the last job, which prepares a module, write those files.
func (p *planner) findNeeds(subject string) ptxFiles {
	files := ptxFiles{p.temp(subject, "needs", ".json"), p.temp(subject, "features", ".txt")}
	job := p.lastJob()
	job.Outputs = append(job.Outputs, files.needs, files.features)
	return files
}

// finishPTX follows the job that has generated some, and returns the finished file.
func (p *planner) finishPTX(l lowering, path string) string {
	generator := p.lastJob()
	generator.Features, generator.Inputs = l.features, append(generator.Inputs, l.features)
	if p.tc.Errata.Has(errata.RotateCount) {
		path = p.pass(&passes.MaskRotations{}, l.subject, target.PTX, path)
	}
	path = p.pass(&passes.FinishPTX{Target: p.tc.Target, Unchecked: p.NoVerify}, l.subject, target.PTX, path, l.needs)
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
		Failure: stage.Failure, Excuses: stage.Excuses, SkipsEmpty: true,
	})
}
