package cli

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/tricc/tricc/driver"
)

// The companion alone links what runs kernels, so that tricc stays static and quick to start.
const (
	companionName = "tricc-run"
	// callerVariable tells the companion which release of tricc has started it.
	callerVariable = "_TRICC_CALLER"
	companionCure  = "install both from the same release: with `make install`, or with `go install ./cmd/tricc ./cmd/tricc-run` in a checkout"
)

// companion returns the command that starts tricc-run: the one beside this program, or else the one on PATH.
func companion(ctx context.Context, args ...string) (*exec.Cmd, error) {
	self, err := os.Executable()
	if err == nil {
		self, err = filepath.EvalSymlinks(self)
	}
	if err != nil {
		return nil, err
	}
	path, err := exec.LookPath(filepath.Join(filepath.Dir(self), companionName))
	if err != nil {
		path, err = exec.LookPath(companionName)
	}
	if err != nil {
		return nil, fmt.Errorf("this needs the program %s, which is neither beside %s nor on PATH; %s", companionName, self, companionCure)
	}
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.Env = append(os.Environ(), callerVariable+"="+driver.Version)
	return cmd, nil
}

// handOver has the companion take the place of this process. It returns only if that fails.
func handOver(args []string) error {
	cmd, err := companion(context.Background(), args...)
	if err != nil {
		return err
	}
	return fmt.Errorf("cannot start %s: %w; %s", cmd.Path, become(cmd), companionCure)
}

// CompanionMain is [Main] for tricc-run, which so ends as tricc does on an error or a signal.
func CompanionMain(run func(ctx context.Context, args []string) error) {
	exitAfter(func(ctx context.Context, g *guard) error {
		g.watch()
		if caller := os.Getenv(callerVariable); caller != "" && caller != driver.Version {
			return fmt.Errorf("tricc is of release %s, but %s is of %s; %s", caller, os.Args[0], driver.Version, companionCure)
		}
		return run(ctx, os.Args[1:])
	})
}
