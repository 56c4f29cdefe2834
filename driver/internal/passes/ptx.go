package passes

import (
	"os"

	"github.com/tricc/tricc/driver/internal/xslices"
	"github.com/tricc/tricc/target/archive"
	"github.com/tricc/tricc/target/transform"
)

// FinishPTX runs [transform.FinishPTX] on its first input, which may be an archive with the PTX of a module's parts.
// The second is the summary from [Prepare].
// A second output, if any, gets the PTX too if only ptxas can judge it, and is empty otherwise.
type FinishPTX transform.PTXOptions

func (f *FinishPTX) run(job files) error {
	summary, err := readSummary(job.inputs[1])
	if err != nil {
		return err
	}
	var unjudged string
	err = job.rewrite(func(text string) (string, error) {
		text, err := joinPTX(job.inputs[0], text, summary)
		if err != nil {
			return "", err
		}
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

func joinPTX(path, text string, summary transform.Summary) (string, error) {
	if !archive.Is(asBytes(text)) {
		return text, nil
	}
	members, err := archive.Read(path, asBytes(text))
	if err != nil {
		return "", err
	}
	return transform.JoinPTX(xslices.Map(members, func(m archive.Member) string { return string(m.Data) }), kernelsOf(summary))
}

// FixFileTimes runs [transform.FixFileTimes].
type FixFileTimes struct{}

func (*FixFileTimes) run(job files) error {
	return job.rewrite(func(text string) (string, error) { return transform.FixFileTimes(text), nil })
}
