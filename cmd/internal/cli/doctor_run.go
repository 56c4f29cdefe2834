package cli

import (
	"errors"
	"strconv"

	"github.com/spf13/cobra"
)

// A DoctorRun is the options of `tricc doctor --run`, which the companion carries out.
type DoctorRun struct {
	Device, Cases string
	JSON          bool
}

const doctorRunWord = "--doctor-run"

type doctorRunFlags struct {
	DoctorRun
	run bool
	cmd *cobra.Command
}

func declareDoctorRun(cmd *cobra.Command) *doctorRunFlags {
	f := &doctorRunFlags{cmd: cmd}
	cmd.Flags().BoolVar(&f.run, "run", false, "run a sample of the conformance cases on this machine's devices, which takes a few minutes")
	cmd.Flags().StringVar(&f.Device, "device", "", "with --run, the `ID` of a device, or a runtime: opencl, cuda, hip, vulkan or simulator")
	cmd.Flags().StringVar(&f.Cases, "cases", "", "with --run, only those whose names contain `TEXT`")
	return f
}

func (f *doctorRunFlags) isWanted() bool { return f.run || f.DoctorRun != DoctorRun{} }

func (f *doctorRunFlags) handOver() error {
	if !f.run {
		return errors.New("--device and --cases are for `tricc doctor --run`")
	}
	f.JSON, _ = f.cmd.Flags().GetBool("json")
	return handOver([]string{doctorRunWord, f.Device, f.Cases, strconv.FormatBool(f.JSON)})
}

// ReadDoctorRun reports whether the companion's arguments are those of `tricc doctor --run`.
func ReadDoctorRun(args []string) (DoctorRun, bool) {
	if len(args) != 4 || args[0] != doctorRunWord {
		return DoctorRun{}, false
	}
	return DoctorRun{args[1], args[2], args[3] == "true"}, true
}
