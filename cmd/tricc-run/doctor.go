package main

import (
	"cmp"
	"context"
	"encoding/json"
	"os"

	"github.com/tricc/tricc/cmd/internal/cli"
	"github.com/tricc/tricc/cmd/internal/conformance/selftest"
	"github.com/tricc/tricc/config"
)

func doctor(ctx context.Context, choice cli.DoctorRun) error {
	loaded, err := config.Load("", os.Environ())
	if err != nil {
		return err
	}
	d, err := selftest.NewDriver(loaded.Settings, os.Environ())
	if err != nil {
		return err
	}
	machine := newMachine(d)
	defer machine.Close()
	report, err := selftest.Test{Driver: d, Machine: machine, Device: choice.Device, Cases: choice.Cases, Progress: os.Stderr}.Run(ctx)
	if err != nil {
		return err
	}
	if !choice.JSON {
		report.Print(os.Stdout)
		return report.Err()
	}
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return cmp.Or(encoder.Encode(report), report.Err())
}
