// Command tricc-run is the part of tricc that runs kernels. `tricc run` starts it, with the same arguments.
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"slices"
	"strings"

	"github.com/tricc/tricc/cmd/internal/cli"
	"github.com/tricc/tricc/cmd/internal/device"
	"github.com/tricc/tricc/cmd/internal/launch"
	"github.com/tricc/tricc/driver"
)

func main() {
	device.ServeIfWorker()
	// As in tricc: net/http may log the credentials of a remote cache.
	log.SetOutput(io.Discard)
	cli.CompanionMain(run)
}

func run(ctx context.Context, args []string) error {
	if choice, ok := cli.ReadDoctorRun(args); ok {
		return doctor(ctx, choice)
	}
	d, err := cli.NewDriver()
	if err != nil {
		return err
	}
	machine := newMachine(d)
	defer machine.Close()
	if slices.Equal(args, []string{cli.ListGPUs}) {
		processors, err := machine.GPUs(ctx)
		fmt.Println(strings.Join(processors, "\n"))
		return err
	}
	return launch.Run(ctx, launch.Host{Driver: d, Machine: machine, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}, args)
}

func newMachine(d *driver.Driver) *device.Machine {
	return &device.Machine{Env: os.Environ(), Disassembler: func(ctx context.Context) (string, error) { return d.Tool(ctx, "llvm-objdump") }}
}
