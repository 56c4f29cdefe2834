// Command tricc builds kernels into files that a GPU runtime loads. It takes clang's options;
// "tricc --help" has examples.
//
// Two services of the runtime are of no use to a process that lasts for milliseconds.
//
//go:debug decoratemappings=0
//go:debug updatemaxprocs=0
package main

import (
	"io"
	"log"

	"github.com/tricc/tricc/cmd/internal/cli"
)

func main() {
	// net/http logs what a server says out of turn, which may be the credentials that it was sent.
	log.SetOutput(io.Discard)
	cli.Main()
}
