package passes

import (
	"encoding/json"
	"os"

	"github.com/tricc/tricc/target/ptx"
)

// FinishPTX runs package ptx on its first input. The second has the needs that [Prepare] found.
// A second output, if any, gets the PTX too if only ptxas can judge it, and is empty otherwise.
type FinishPTX ptx.Options

func (*FinishPTX) name() string { return "finish PTX" }

func (f *FinishPTX) run(job files) error {
	data, err := os.ReadFile(job.inputs[1])
	if err != nil {
		return err
	}
	var needs ptx.Needs
	if err := json.Unmarshal(data, &needs); err != nil {
		return err
	}
	var unjudged string
	err = job.rewrite(func(text string) (string, error) {
		finished, err := ptx.Finish(text, needs, ptx.Options(*f))
		if needs.Assembler {
			unjudged = finished
		}
		return finished, err
	})
	if err != nil || len(job.outputs) == 1 {
		return err
	}
	return os.WriteFile(job.outputs[1], []byte(unjudged), 0o666)
}
