//go:build !linux || !(amd64 || arm64)

package resident

import (
	"context"
	"errors"

	"github.com/tricc/tricc/toolchains"
)

type state struct{}

// Check says why a tool has no server.
func (*Pool) Check(context.Context, toolchains.Tool, []string) error {
	return errors.New("it needs Linux on x86-64 or AArch64")
}

// Run runs nothing.
func (p *Pool) Run(ctx context.Context, c Command) (Exit, error) {
	return Exit{}, p.Check(ctx, c.Tool, c.Env)
}
