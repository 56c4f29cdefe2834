package cli

import (
	"context"
	"errors"
	"os/exec"
	"strings"
)

// ListGPUs is the first word with which the companion prints the processor of each GPU, or else why there is none.
const ListGPUs = "--list-gpus"

// gpus is [driver.Options.GPUs]. The answer is never kept, since a folder may outlast a GPU or be shared among machines.
func gpus() ([]string, error) {
	cmd, err := companion(context.Background(), ListGPUs)
	if err != nil {
		return nil, err
	}
	listed, err := cmd.Output()
	if exit := (*exec.ExitError)(nil); errors.As(err, &exit) && len(exit.Stderr) > 0 {
		err = errors.New(strings.TrimPrefix(strings.TrimRight(string(exit.Stderr), "\n"), "tricc: error: "))
	}
	if err != nil {
		return nil, err
	}
	return strings.Fields(string(listed)), nil
}
