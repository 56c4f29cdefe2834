package spirv

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv/spec"
)

// Declare makes the head of a module agree with its contents. It sets the version,
// declares the capabilities and extensions that are needed and no others, lists
// each entry point's interface, and moves function declarations to the front.
//
// A version of 0 asks for the lowest that will do. Any other is exact, and it is
// an error if the module needs a later one; NoSignedWrap and NoUnsignedWrap are
// dropped rather than stand in the way. What a later version removed is replaced.
//
// An extension stands in for a later version only if m already declares it.
// A capability or extension whose uses cannot all be told, such as a vendor's,
// stays declared. A shader keeps all its declarations and at least its version,
// since their rules depend on the client API.
//
// If Declare fails, m is unchanged.
func (m *Module) Declare(version spec.Version) error {
	if err := m.CheckKnown(); err != nil {
		return err
	}
	if version != 0 && (version < spec.Version10 || version > spec.Latest) {
		return fmt.Errorf("there is no SPIR-V %v: the versions are %v to %v", version, spec.Version10, spec.Latest)
	}
	x := m.Index()
	d := declaration{capabilities: m.capabilities(), extensions: m.extensions(), features: x.features()}
	if m.IsKernel() {
		d.trimCapabilities()
	} else {
		d.features = slices.DeleteFunc(d.features, func(f feature) bool { return f.Until == 0 })
		d.features = append(d.features, feature{Availability: spec.Availability{Since: m.Version}, what: "the shader as written"})
	}
	version = cmp.Or(version, d.lowestVersion(m.Version))
	if err := d.checkVersion(version); err != nil {
		return err
	}
	entryPoints, err := x.interfaces(version)
	if err != nil {
		return err
	}
	if version < spec.Version14 && !slices.Contains(d.extensions, wrapExtension) {
		m.Annotations = slices.DeleteFunc(m.Annotations, isWrapHint)
	}
	if m.IsKernel() {
		d.trimExtensions(version)
	}
	m.Version, m.EntryPoints = version, entryPoints
	d.writeTo(m)
	m.replaceRemoved()
	m.orderFunctions()
	return nil
}

// orderFunctions puts the declarations first. An entry point goes last if a function is exported under
// its name, since Khronos' translator loses the kernel unless it has met that function before.
func (m *Module) orderFunctions() {
	exports := map[string]ID{}
	for _, in := range m.Annotations {
		if in.Decorates(spec.DecorationLinkageAttributes) {
			exports[in.Text(2)] = in.ID(0)
		}
	}
	late := map[ID]int{}
	for _, in := range m.EntryPoints {
		if name, _ := CutString(in.Operands[2:]); exports[name] != 0 && exports[name] != in.ID(1) {
			late[in.ID(1)] = 1
		}
	}
	rank := func(f *Func) int { return min(len(f.Blocks), 1) + late[f.ID()] }
	slices.SortStableFunc(m.Funcs, func(a, b Func) int { return rank(&a) - rank(&b) })
}

const wrapExtension = "SPV_KHR_no_integer_wrap_decoration"

func (m *Module) capabilities() []spec.Capability {
	var list []spec.Capability
	for _, in := range m.Capabilities {
		if in.Op == spec.OpCapability {
			list = append(list, spec.Capability(in.Operands[0]))
		}
	}
	slices.Sort(list)
	return slices.Compact(list)
}

func (m *Module) extensions() []string {
	var list []string
	for _, in := range m.Extensions {
		if in.Op == spec.OpExtension {
			list = append(list, in.Text(0))
		}
	}
	slices.Sort(list)
	return slices.Compact(list)
}

// A declaration starts as what a module declares, and ends as what it should.
type declaration struct {
	capabilities []spec.Capability
	extensions   []string
	features     []feature
}

func (d *declaration) trimCapabilities() {
	declared := slices.Clone(d.capabilities)
	d.capabilities = slices.DeleteFunc(d.capabilities, isTraceable)
	reasons := make(map[spec.Capability]string)
	// A feature with a choice waits, since another's capability may serve it too.
	for _, hasChoice := range []bool{false, true} {
		for _, f := range d.features {
			if len(f.Capabilities) == 0 || len(f.Capabilities) > 1 != hasChoice || hasChoice && slices.ContainsFunc(f.Capabilities, d.provides) {
				continue
			}
			if c := choose(f.Capabilities, declared); !slices.Contains(d.capabilities, c) {
				d.capabilities, reasons[c] = append(d.capabilities, c), ", for "+f.String()+","
			}
		}
	}
	slices.Sort(d.capabilities)
	for _, c := range d.capabilities {
		d.addCapabilityFeature(c, reasons[c])
	}
}

func (d *declaration) provides(c spec.Capability) bool {
	return slices.ContainsFunc(d.capabilities, func(have spec.Capability) bool { return have.Implies(c) })
}

// choose prefers a capability that was declared, then one that a kernel can have
// without an extension.
func choose(choices, declared []spec.Capability) spec.Capability {
	cost := func(c spec.Capability) int {
		switch {
		case slices.Contains(declared, c) && c != spec.CapabilityFloat16: // Float16Buffer asks less of a device
			return 0
		case c.Implies(spec.CapabilityShader):
			return 3
		case spec.KindCapability.Enumerant(uint32(c)).Since == spec.Never:
			return 2
		}
		return 1
	}
	return slices.MinFunc(choices, func(a, b spec.Capability) int { return cost(a) - cost(b) })
}

// addCapabilityFeature notes the version or extension that a capability needs in its turn.
func (d *declaration) addCapabilityFeature(c spec.Capability, reason string) {
	if e := spec.KindCapability.Enumerant(uint32(c)); e != nil {
		d.features = append(d.features, feature{Availability: e.Availability, what: "capability " + e.Name + reason})
		for _, implied := range e.Capabilities {
			d.addCapabilityFeature(implied, reason)
		}
	}
}

// extensionFor returns the declared extension that provides f, or "".
func (d *declaration) extensionFor(f feature) string {
	for _, name := range f.Extensions {
		if slices.Contains(d.extensions, name) {
			return name
		}
	}
	return ""
}

// since returns the first version that has f, given the declared extensions.
func (d *declaration) since(f feature) spec.Version {
	if f.Since == spec.Never || d.extensionFor(f) != "" {
		return spec.Version10
	}
	return f.Since
}

func (d *declaration) lowestVersion(current spec.Version) spec.Version {
	version := spec.Version10
	for _, f := range d.features {
		version = max(version, d.since(f))
	}
	if slices.ContainsFunc(d.extensions, func(name string) bool { return !isTraceableExtension(name) }) {
		return max(version, current) // the grammar does not say which version an extension builds on
	}
	return version
}

func (d *declaration) checkVersion(version spec.Version) error {
	for _, f := range d.features {
		switch {
		case f.optional:
		case d.since(f) > version:
			return fmt.Errorf("%v needs SPIR-V %v, but %v was asked for", f, f.Since, version)
		case f.Until != 0 && f.Until < version:
			return fmt.Errorf("%v was removed after SPIR-V %v, but the module must be %v", f, f.Until, version)
		}
	}
	return nil
}

func (d *declaration) trimExtensions(version spec.Version) {
	needed := slices.DeleteFunc(slices.Clone(d.extensions), isTraceableExtension)
	for _, f := range d.features {
		if name := d.extensionFor(f); name != "" && f.Since > version {
			needed = append(needed, name)
		} else if f.Since == spec.Never && len(f.Extensions) > 0 {
			needed = append(needed, f.Extensions[0])
		}
	}
	slices.Sort(needed)
	d.extensions = slices.Compact(needed)
}

func (d *declaration) writeTo(m *Module) {
	m.Capabilities = xslices.Map(d.capabilities, func(c spec.Capability) Inst { return Inst{Op: spec.OpCapability, Operands: []uint32{uint32(c)}} })
	m.Extensions = xslices.Map(d.extensions, func(name string) Inst { return Inst{Op: spec.OpExtension, Operands: AppendString(nil, name)} })
}

// replaceRemoved rewrites what the module's version no longer has.
func (m *Module) replaceRemoved() {
	for in := range m.All() {
		if next := successor(in.Op); next != in.Op && m.Version > in.Op.Info().Until {
			in.Op = next
		}
	}
	if m.Version < spec.Version16 {
		return
	}
	for _, f := range m.Funcs {
		for i := range f.Blocks {
			b := &f.Blocks[i]
			if last := b.Terminator(); last.Op == spec.OpBranchConditional && last.ID(1) == last.ID(2) {
				*last = Inst{Op: spec.OpBranch, Operands: last.Operands[1:2]}
				b.Insts = slices.DeleteFunc(b.Insts, func(in Inst) bool { return in.Op == spec.OpSelectionMerge })
			}
		}
	}
}
