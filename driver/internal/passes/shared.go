package passes

import (
	"fmt"

	"github.com/tricc/tricc/target"
)

// ListKernels writes a line for each kernel of a module, and so nothing for a library, even one with a main to test it.
type ListKernels struct {
	Format target.Format `json:"format"`
	// Note is for the user, if there is a kernel.
	Note string `json:"note,omitempty"`
}

func (l *ListKernels) run(job files) error {
	symbols, err := symbolsOf(l.Format, job.inputs[0])
	var list []byte
	for _, s := range symbols {
		if s.Kernel && s.Defined && s.Name != target.MainKernel {
			list = fmt.Appendln(list, s.Name)
		}
	}
	if list != nil {
		job.note(l.Note)
	}
	return job.write(list, err)
}
