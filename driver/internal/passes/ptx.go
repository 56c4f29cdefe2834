package passes

import (
	"os"

	"github.com/tricc/tricc/target/transform"
)

// FinishPTX runs [transform.FinishPTX] on its first input. The second is the summary from [Prepare].
// A second output, if any, gets the PTX too if only ptxas can judge it, and is empty otherwise.
type FinishPTX transform.PTXOptions

func (f *FinishPTX) run(job files) error {
	summary, err := readSummary(job.inputs[1])
	if err != nil {
		return err
	}
	var unjudged string
	err = job.rewrite(func(text string) (string, error) {
		finished, err := transform.FinishPTX(text, summary, transform.PTXOptions(*f))
		if summary.Needs.Assembler {
			unjudged = finished
		}
		return finished, err
	})
	if err != nil || len(job.outputs) == 1 {
		return err
	}
	return os.WriteFile(job.outputs[1], []byte(unjudged), 0o666)
}

// FixFileTimes runs [transform.FixFileTimes].
type FixFileTimes struct{}

func (*FixFileTimes) run(job files) error {
	return job.rewrite(func(text string) (string, error) { return transform.FixFileTimes(text), nil })
}
