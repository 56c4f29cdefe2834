// Package cli is the tricc command: it joins the process to packages config and driver.
package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tricc/tricc/cmd/internal/cli/project"
	"github.com/tricc/tricc/config"
	"github.com/tricc/tricc/driver"
)

// Main runs the command and ends the process.
func Main() {
	growStack(len(os.Args))
	exitAfter(func(ctx context.Context, g *guard) error { return run(ctx, g, filepath.Base(os.Args[0]), os.Args[1:]) })
}

func exitAfter(command func(context.Context, *guard) error) {
	ctx, g := newGuard()
	err := command(ctx, g)
	dieOfSignal(ctx)
	if err != nil {
		fmt.Fprint(os.Stderr, project.FormatError(err))
		os.Exit(1)
	}
	os.Exit(0)
}

// growStack has the stack moved once, while it is shallow. Doubling it as calls get deeper reads the
// tables of every function on it.
//
//go:noinline
func growStack(i int) byte {
	var frame [24 << 10]byte
	return frame[i%len(frame)]
}

// run looks at the first word only: cobra's grammar would misread a compiler's options.
func run(ctx context.Context, g *guard, program string, args []string) error {
	if isWorker() {
		g.watch()
		return work(ctx, args)
	}
	if triple, ok := strings.CutSuffix(strings.TrimSuffix(program, ".exe"), "-tricc"); ok && namesTarget(triple) {
		implied := "--target=" + triple
		if len(args) > 0 && (args[0] == "libs" || args[0] == "run") {
			args = slices.Insert(slices.Clone(args), 1, implied)
		} else if len(args) == 0 || !isSubcommand(args[0]) {
			args = append([]string{implied}, args...)
		}
	}
	if len(args) > 0 && isSubcommand(args[0]) {
		g.watch()
		root := rootCommand()
		root.SetArgs(args)
		return root.ExecuteContext(ctx)
	}
	if err := checkMisplacedSubcommand(args); err != nil {
		return err
	}
	options, err := driverOptions(os.Stdin, os.Stderr)
	if err != nil {
		return err
	}
	options.Begin = func(isBrief bool) {
		if isBrief {
			g.ignore()
		} else {
			g.watch()
			putOffCollection()
			relaxTimers()
		}
	}
	d, err := driver.New(options)
	if err != nil {
		return err
	}
	return d.Execute(ctx, driver.Request{Args: args})
}

// NewDriver returns the driver that the command builds with: that of this process and its settings.
func NewDriver() (*driver.Driver, error) { return newDriver(os.Stdin, os.Stderr) }

func newDriver(stdin io.Reader, stderr io.Writer) (*driver.Driver, error) {
	options, err := driverOptions(stdin, stderr)
	if err != nil {
		return nil, err
	}
	return driver.New(options)
}

func driverOptions(stdin io.Reader, stderr io.Writer) (driver.Options, error) {
	settings, err := config.Load("", os.Environ())
	program, _ := os.Executable() // PATH will do instead
	return driver.Options{
		Settings: settings.Settings, Env: os.Environ(), Program: program, GPUs: gpus,
		Stdin: stdin, Stdout: os.Stdout, Stderr: stderr, Color: wantsColor(stderr),
	}, err
}

func wantsColor(stream io.Writer) bool { return isTerminal(stream) && os.Getenv("NO_COLOR") == "" }

func isTerminal(stream io.Writer) bool {
	file, ok := stream.(*os.File)
	if !ok || os.Getenv("TERM") == "" || os.Getenv("TERM") == "dumb" {
		return false
	}
	info, err := file.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice != 0
}
