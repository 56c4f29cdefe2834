// Command tricc-run is the part of tricc that runs kernels. `tricc run` starts it, with the same arguments.
package main

import (
	"context"
	"errors"
	"io"
	"log"

	"github.com/tricc/tricc/cmd/internal/cli"
	"github.com/tricc/tricc/cmd/internal/device"
)

func main() {
	device.ServeIfWorker()
	// As in tricc: net/http may log the credentials of a remote cache.
	log.SetOutput(io.Discard)
	cli.CompanionMain(run)
}

func run(_ context.Context, _ []string) error {
	return errors.ErrUnsupported
}
