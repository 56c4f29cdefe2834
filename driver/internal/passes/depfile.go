package passes

import (
	"encoding/json"
	"os"

	"github.com/tricc/tricc/driver/internal/depfile"
	"github.com/tricc/tricc/driver/plan"
	"github.com/tricc/tricc/toolchains"
)

// Depfile writes a rule, with the headers in the compiler's rules, which are its inputs, added.
type Depfile depfile.Rule

func (d *Depfile) run(job files) error {
	var headers []string
	for _, path := range job.inputs {
		rule, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		headers = append(headers, depfile.ListedBy(toolchains.Clang, string(rule), string(d.Dir))...)
	}
	text, err := d.render(headers)
	return job.write(asBytes(text), err)
}

func (d *Depfile) render(headers []string) (string, error) {
	d.Others = append(depfile.Words(headers), d.Others...)
	return depfile.Rule(*d).Text()
}

// IsDepfile reports a job of [Depfile].
func IsDepfile(job plan.Job) bool { return job.Pass == nameOf((*Depfile)(nil)) }

// RenderDepfile returns what a job of [Depfile] writes, given the headers that its inputs list.
func RenderDepfile(job plan.Job, headers []string) ([]byte, error) {
	var d Depfile
	if err := json.Unmarshal(job.Options, &d); err != nil {
		return nil, err
	}
	text, err := d.render(headers)
	return []byte(text), err
}
