package cli

import (
	"context"
	"fmt"
	"io"

	"github.com/tricc/tricc/driver"
	"github.com/tricc/tricc/toolchains"
)

type residentCheck struct {
	InUse  bool   `json:"in_use"`
	Reason string `json:"reason,omitempty"`
}

// checkResident tries the first clang that a check has planned with.
func checkResident(ctx context.Context, d *driver.Driver, checks []check) *residentCheck {
	for _, c := range checks {
		if c.plan == nil {
			continue
		}
		for _, job := range c.plan.Jobs {
			if job.Tool.Name != toolchains.Clang {
				continue
			}
			if err := d.TryResident(ctx, job.Tool); err != nil {
				return &residentCheck{Reason: err.Error()}
			}
			return &residentCheck{InUse: true}
		}
	}
	return nil
}

func (c residentCheck) print(w io.Writer) {
	if c.InUse {
		fmt.Fprintln(w, "resident compiler: in use")
		return
	}
	fmt.Fprintln(w, "resident compiler: not in use, so builds are slower")
	printIndented(w, c.Reason)
}
