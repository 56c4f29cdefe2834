package spirv

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tricc/tricc/target/spirv/spec"
)

// Environment is a version of OpenCL, as a consumer of SPIR-V.
type Environment uint8

// The environments.
const (
	OpenCL12 Environment = 12
	OpenCL20 Environment = 20
	OpenCL21 Environment = 21
	OpenCL22 Environment = 22
	OpenCL30 Environment = 30
)

var environments = [...]Environment{OpenCL12, OpenCL20, OpenCL21, OpenCL22, OpenCL30}

// ParseEnvironment reads a name such as "opencl1.2".
func ParseEnvironment(name string) (Environment, error) {
	for _, e := range environments {
		if name == e.String() {
			return e, nil
		}
	}
	if strings.HasPrefix(name, "vulkan") {
		return 0, fmt.Errorf("%q is a target, as in --target=%[1]s; the environments are %v", name, environments)
	}
	return 0, fmt.Errorf("unknown environment %q: the environments are %v", name, environments)
}

// String returns the name that ParseEnvironment reads.
func (e Environment) String() string { return fmt.Sprintf("opencl%d.%d", e/10, e%10) }

// MaxVersion returns the last version of SPIR-V that e takes. An OpenCL 3.0
// device may take any, and lists them in CL_DEVICE_IL_VERSION.
func (e Environment) MaxVersion() spec.Version {
	switch {
	case e >= OpenCL30:
		return spec.Latest
	case e == OpenCL22:
		return spec.Version12
	}
	return spec.Version10
}

// Check reports each thing that m declares and e does not allow: its version,
// models, capabilities, extensions and instruction sets. What e allows only
// through an OpenCL extension passes, and those extensions are returned.
func (e Environment) Check(m *Module) (deviceExtensions []string, err error) {
	if err := m.Check(); err != nil {
		return nil, err
	}
	if addressing, memory := m.Models(); !m.IsKernel() ||
		addressing != spec.AddressingModelPhysical32 && addressing != spec.AddressingModelPhysical64 {
		return nil, fmt.Errorf("%v does not allow the addressing model %v with the memory model %v", e, addressing, memory)
	}
	features := m.Index().features()
	var faults []error
	judge := func(what string, since Environment, through string, needs func(feature) bool) {
		if since != 0 && since <= e {
			deviceExtensions = append(deviceExtensions, through)
			return
		}
		if i := slices.IndexFunc(features, needs); i >= 0 {
			what += ", which " + features[i].String() + " needs"
		}
		if since != 0 {
			what += "; " + since.String() + " does"
		}
		faults = append(faults, fmt.Errorf("%v does not allow %s", e, what))
	}
	var since Environment
	if i := slices.IndexFunc(environments[:], func(e Environment) bool { return e.MaxVersion() >= m.Version }); i >= 0 {
		since = environments[i]
	}
	judge("SPIR-V "+m.Version.String(), since, "", func(f feature) bool { return f.Since == m.Version })
	for _, c := range m.capabilities() {
		a := lookUp(openCLCapabilities[:], c)
		judge("capability "+c.String(), a.since, a.through, func(f feature) bool { return slices.Contains(f.Capabilities, c) })
	}
	for _, name := range m.extensions() {
		a := lookUp(openCLExtensions[:], name)
		judge("extension "+name, a.since, a.through, func(f feature) bool { return slices.Contains(f.Extensions, name) })
	}
	for _, in := range m.Imports {
		if name, _ := CutString(in.Operands); in.Op == spec.OpExtInstImport && spec.SetNamed(name) != spec.SetNonSemantic {
			a := lookUp(openCLSets[:], name)
			judge("instruction set "+name, a.since, a.through, func(feature) bool { return false })
		}
	}
	if len(faults) > 0 {
		return nil, errors.Join(faults...)
	}
	slices.Sort(deviceExtensions)
	return slices.DeleteFunc(slices.Compact(deviceExtensions), func(name string) bool { return name == "" }), nil
}
