package command

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tricc/tricc/target"
)

// Offload holds the options that build for several targets, and that say where the results go.
type Offload struct {
	// Archs are processors or triples, as typed.
	Archs []string
	// Xarchs are the names after -Xarch_.
	Xarchs    []string
	OutputDir string
	// At most one of Container and Embed is set.
	Container, Embed        string
	EmbedName, EmbedPackage string
}

// Packs reports that the artifacts go into one file.
func (o Offload) Packs() bool { return o.Container != "" || o.Embed != "" }

// Several reports a command whose results are named for their targets, or packed.
func (o Offload) Several() bool { return len(o.Archs) > 1 || o.OutputDir != "" || o.Packs() }

// Each container is named as the extension that asks for it.
const (
	bundle, offloadBinary = "bundle", "offload"
	// Fatbin is NVIDIA's.
	Fatbin = "fatbin"
)

// ErrOneFile is for -o with the objects of several targets.
var ErrOneFile = errors.New("only linked artifacts go into one file; leave out -c and -S, or name a folder with --output-dir=")

func (p *parser) finishOffload() error {
	o := &p.Offload
	if extension := strings.TrimPrefix(filepath.Ext(p.Output), "."); !o.Packs() && p.Mode == Link && !p.Library {
		if extension == bundle || extension == offloadBinary || extension == Fatbin {
			o.Container = extension
		} else if len(o.Archs) > 1 && p.Output != "" || p.BundleOutput != nil && *p.BundleOutput {
			o.Container = bundle
		}
	}
	if o.Container != "" {
		p.Runtime = cmp.Or(p.Runtime, target.HIPRuntime) // as the containers label AMD's code
	}
	switch promised := target.FormatOf(p.Output); {
	case len(o.Archs) > 0 && p.Processor != "":
		return fmt.Errorf("--offload-arch= names the processors, so add %s to its list, and leave out -mcpu= and -march=", p.Processor)
	case o.Container != "" && o.Embed != "":
		return errors.New("--embed= holds the artifacts themselves; leave out --container=")
	case o.Embed == "" && o.EmbedName+o.EmbedPackage != "":
		return errors.New("--embed-name= and --embed-package= need --embed=c or --embed=go")
	case p.Words != "" && o.Packs():
		return errors.New("a container or an embedding holds the module itself; leave out -mfmt= and --words=")
	case !o.Several():
	case p.Library && o.Packs():
		return errors.New("only linked artifacts go into one file; leave out -r, or name a folder for the libraries with --output-dir=")
	case p.Library && p.Output != "" && (o.OutputDir == "" || p.Output == "-" || p.Output != filepath.Base(p.Output)):
		return errors.New("each target has a library of its own; give their folder with --output-dir=, and only their name with -o, as in -o libease")
	case p.Library:
	case p.Output != "" && o.OutputDir != "":
		return errors.New("-o names one file and --output-dir= a folder for several; give only one of them")
	case p.Mode == Object && (p.DeviceOnly || p.Artifact != "") && !o.Packs(): // the planner knows which go into a bundle
	case p.Mode != Link && (o.Packs() || p.Output != "" && p.Mode != CheckSyntax):
		return ErrOneFile
	case p.Mode >= Preprocess:
		return errors.New("-E and -M work for one target at a time; name it with --target= or -mcpu=, or use -MD for a rule that covers all")
	case o.Embed == "c" && isCFamily(promised): // the host's source
	case o.Container == bundle && promised == target.CodeObject: // as from hipcc --genco; the planner checks the targets
	case o.Packs() && promised != "":
		return fmt.Errorf("%s is a name for %s, which is for one target; name a .bundle, or a folder with --output-dir=", p.Output, promised)
	}
	return nil
}

// xarch returns the name after -Xarch_.
func (o Option) xarch() string { return strings.TrimPrefix(o.Raw[0], "-Xarch_") }

// ForArch returns a line in which each -Xarch_ option is applied or dropped. It refuses what would make
// one target's command another kind of build than the others'.
func (l Line) ForArch(applies func(name string) bool) (Line, error) {
	var kept Options
	for _, o := range l.Options {
		switch {
		case !strings.HasPrefix(o.Name, "-Xarch_"):
			kept = append(kept, o)
		case !applies(o.xarch()):
		case len(o.inner) == 0:
			return l, fmt.Errorf("%s takes an option in one word, such as -DNAME or -Xclang=OPTION, not %q", o.Raw[0], o.Raw[1])
		case slices.ContainsFunc(o.inner, func(o Option) bool { return o.spec.flags&global != 0 }):
			return l, fmt.Errorf("%s concerns the whole command, and cannot follow %s", o.Raw[1], o.Raw[0])
		default:
			kept = append(kept, o.inner...)
		}
	}
	return Line{kept, l.ResponseFiles}, nil
}
