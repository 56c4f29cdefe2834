package passes

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"github.com/tricc/tricc/target/prepare"
	"github.com/tricc/tricc/target/ptx"
)

// Prepare runs package prepare on its first input. Any others are the device libraries.
// For NVIDIA, three more outputs get the module's needs, the target features that those call for, and
// the errata for which the code generator must pause.
type Prepare prepare.Options

func (*Prepare) name() string { return "prepare" }

func (p *Prepare) run(job files) error {
	p.Libraries, p.Needs = job.inputs[1:], &ptx.Needs{}
	err := job.rewrite(func(text string) (string, error) { return prepare.Module(text, prepare.Options(*p)) })
	if err != nil || len(job.outputs) == 1 {
		return err
	}
	needs, err := json.Marshal(p.Needs)
	var features string
	if p.Needs.Version.Compare(p.Target.Processor.OldestPTX()) > 0 {
		features = ptx.Feature(p.Needs.Version)
	}
	var pause []byte
	for _, id := range p.Needs.Pause {
		pause = fmt.Appendln(pause, id)
	}
	for i, data := range [][]byte{needs, []byte(features), pause} {
		err = errors.Join(err, os.WriteFile(job.outputs[1+i], data, 0o666))
	}
	return err
}
