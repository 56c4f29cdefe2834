package driver

import (
	"context"
	"io"

	"github.com/tricc/tricc/driver/internal/environ"
	"github.com/tricc/tricc/driver/internal/resident"
	"github.com/tricc/tricc/toolchains"
)

// TryResident runs a tool in a resident compiler, or says why builds start a new process for it each time.
func (d *Driver) TryResident(ctx context.Context, tool toolchains.Tool) error {
	_, err := d.executors.residents(d.options.Dir).Run(ctx, resident.Command{
		Tool: tool, Args: []string{tool.Path, "--version"}, Env: environ.ForTool(d.options.Env), Dir: d.options.Dir, Stdout: io.Discard, Stderr: io.Discard,
	})
	return err
}
