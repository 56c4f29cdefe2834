package command

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/tricc/tricc/driver/internal/args"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/errata"
	"github.com/tricc/tricc/target/spirv"
)

// target takes the options that choose the target and the toolchain, which spells them anew for each tool.
func (p *parser) target(arg args.Arg, value string) (taken bool, err error) {
	settings := &p.Toolchain
	switch arg.Name {
	case "--target=":
		p.Triple = value
	case "-mcpu=", "-march=":
		p.Processor = value
	case "--profile=":
		p.Profile = value
	case "--sysroot=":
		p.Sysroot = value
	case "--spirv-route=":
		err = settings.Route.UnmarshalText([]byte(value))
	case "--target-env=":
		p.Environment, err = spirv.ParseEnvironment(value)
	case "--spec-const=":
		err = p.specConstant(value)
	case "--no-cure=":
		var id errata.ID
		id, err = errata.Parse(value)
		settings.Uncured = append(settings.Uncured, id)
	case "--device-libs=":
		settings.LibrarySet = value
	case "--no-offloadlib", "--offloadlib":
		settings.NoLibraries = arg.Name == "--no-offloadlib"
		return true, nil
	case "--rocm-path=":
		settings.ROCmPath = value
	case "--rocm-device-lib-path=":
		settings.ROCmLibraryPath = value
	case "--cuda-path=":
		settings.CUDAPath = value
	case "--cuda-feature=":
		err = settings.PTXVersion.UnmarshalText(ptxVersionIn(value))
		if err != nil {
			err = fmt.Errorf("--cuda-feature= takes a PTX version such as +ptx70, not %q", value)
		}
	case "-mcode-object-version=":
		if settings.CodeObjectVersion, err = strconv.Atoi(value); err != nil {
			err = fmt.Errorf("-mcode-object-version= takes a number, not %q", value)
		}
	case "--runtime=":
		if p.Runtime = target.Runtime(value); p.Runtime != target.OpenCLRuntime && p.Runtime != target.HIPRuntime {
			err = fmt.Errorf("--runtime= takes %s or %s, not %q", target.OpenCLRuntime, target.HIPRuntime, value)
		}
	case "-mwavefrontsize64":
		settings.WaveSize = 64
		return true, nil
	case "-mno-wavefrontsize64":
		settings.WaveSize = 0
		return true, nil
	case "--libclc-lib=":
		err = errors.New("--libclc-lib= is not needed, as tricc finds libclc itself; add the prefix of another one to TRICC_ROOTS")
	case "--ptxas-path=":
		err = errors.New("--ptxas-path= is not supported; name the toolkit with --cuda-path=, or set tools.ptxas in a profile")
	default:
		return false, nil
	}
	// An unset variable in a Makefile must not quietly select the default.
	if value == "" && err == nil {
		err = fmt.Errorf("%s needs a value", arg.Raw[0])
	}
	return true, err
}

// specConstant takes "ID=VALUE". Only the constant's type can tell whether the value is good.
func (p *parser) specConstant(setting string) error {
	number, value, ok := strings.Cut(setting, "=")
	id, err := strconv.ParseUint(number, 10, 32)
	if !ok || err != nil {
		return fmt.Errorf("--spec-const= takes a constant's number and its value, as in --spec-const=7=-47, not %q", setting)
	}
	if p.SpecConstants == nil {
		p.SpecConstants = map[uint32]string{}
	}
	p.SpecConstants[uint32(id)] = value
	return nil
}

// ptxVersionIn turns "+ptx70" into "7.0".
func ptxVersionIn(feature string) []byte {
	digits, ok := strings.CutPrefix(feature, "+ptx")
	if !ok || len(digits) < 2 {
		return []byte(feature + "?")
	}
	return []byte(digits[:len(digits)-1] + "." + digits[len(digits)-1:])
}
