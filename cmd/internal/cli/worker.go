package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/tricc/tricc/config"
	"github.com/tricc/tricc/driver"
)

// isWorker reports that distccd has started this process. Whoever can reach that chooses the command
// line, so nothing in it can be the sign. Both distccd and the client set the variable for a compiler.
func isWorker() bool {
	if os.Getenv("_DISTCC_SAFEGUARD") == "" {
		return false
	}
	parent, _ := os.ReadFile(fmt.Sprintf("/proc/%d/comm", os.Getppid()))
	return string(parent) != "distcc\n"
}

// work answers the request of another tricc, and does nothing else. In place of the two files that the
// sender named, distccd has put temporary ones.
func work(ctx context.Context, args []string) error {
	if len(args) != 4 || args[0] != "-c" || !strings.HasSuffix(args[1], ".i") || args[2] != "-o" {
		return errors.New("under distccd, tricc takes only the requests of another tricc; run tricc without distcc, and set TRICC_WORKERS")
	}
	request, err := os.ReadFile(args[1])
	if err != nil {
		return err
	}
	// Others can write a tricc.toml in distccd's folder.
	settings, err := config.Load(string(filepath.Separator), os.Environ())
	if err != nil {
		return err
	}
	settings.Settings.Flags = nil // they are for this machine's own builds
	d, err := driver.New(driver.Options{Settings: settings.Settings, Env: os.Environ()})
	if err != nil {
		return err
	}
	reply, err := d.Serve(ctx, request)
	if err != nil {
		return err
	}
	return os.WriteFile(args[3], reply, 0o666)
}
