package command

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tricc/tricc/driver/internal/args"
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
var containers = [...]string{"bundle", "offload"}

func (p *parser) offload(arg args.Arg, value string) (taken bool, err error) {
	o := &p.Offload
	switch arg.Name {
	case "--offload-arch=":
		o.Archs = append(o.Archs, arg.Values...)
	case "--no-offload-arch=":
		o.Archs = slices.DeleteFunc(o.Archs, func(arch string) bool { return value == "all" || slices.Contains(arg.Values, arch) })
	case "-Xarch_", "-Xarch_device", "-Xarch_host":
		name, _ := xarch(arg)
		o.Xarchs = append(o.Xarchs, name)
	case "--output-dir=", "--output-dir":
		o.OutputDir = value
	case "--container=":
		if o.Container = value; !slices.Contains(containers[:], value) {
			err = fmt.Errorf("--container= takes bundle or offload, not %q", value)
		}
	case "--embed=":
		if o.Embed = value; value != "c" && value != "go" {
			err = fmt.Errorf("--embed= takes c or go, not %q", value)
		}
	case "--embed-name=":
		o.EmbedName = value
	case "--embed-package=":
		o.EmbedPackage = value
	default:
		return false, nil
	}
	if value == "" && err == nil {
		err = fmt.Errorf("%s needs a value", arg.Raw[0])
	}
	return true, err
}

func xarch(arg args.Arg) (name, option string) {
	return strings.TrimPrefix(arg.Raw[0], "-Xarch_"), arg.Raw[1]
}

func (p *parser) finishOffload() error {
	o := &p.Offload
	if extension := strings.TrimPrefix(filepath.Ext(p.Output), "."); !o.Packs() && p.Mode == Link {
		if slices.Contains(containers[:], extension) {
			o.Container = extension
		} else if len(o.Archs) > 1 && p.Output != "" {
			o.Container = containers[0]
		}
	}
	if o.Container != "" {
		p.Runtime = cmp.Or(p.Runtime, target.HIPRuntime) // as both containers label AMD's code
	}
	switch promised := target.FormatOf(p.Output); {
	case len(o.Archs) > 0 && p.Processor != "":
		return fmt.Errorf("--offload-arch= names the processors, so add %s to its list, and leave out -mcpu= and -march=", p.Processor)
	case o.Container != "" && o.Embed != "":
		return errors.New("--embed= holds the artifacts themselves; leave out --container=")
	case o.Embed == "" && o.EmbedName+o.EmbedPackage != "":
		return errors.New("--embed-name= and --embed-package= need --embed=c or --embed=go")
	case !o.Several():
	case p.Output != "" && o.OutputDir != "":
		return errors.New("-o names one file and --output-dir= a folder for several; give only one of them")
	case p.Mode != Link && (o.Packs() || p.Output != "" && p.Mode != CheckSyntax):
		return errors.New("only linked artifacts go into one file; leave out -c and -S, or name a folder with --output-dir=")
	case p.Mode >= Preprocess:
		return errors.New("-E and -M work for one target at a time; name it with --target= or -mcpu=, or use -MD for a rule that covers all")
	case o.Embed == "c" && IsCFamily(promised): // the host's source
	case o.Packs() && promised != "":
		return fmt.Errorf("%s is a name for %s, which is for one target; name a .bundle, or a folder with --output-dir=", p.Output, promised)
	}
	return nil
}

// ForArch returns a command line in which each -Xarch_ option is applied or dropped.
func ForArch(words []string, applies func(name string) bool) ([]string, error) {
	list, err := args.Parse(words, ownOptions)
	var kept []string
	for _, arg := range list {
		switch {
		case strings.HasPrefix(arg.Name, "-Xarch_"):
			if name, option := xarch(arg); applies(name) {
				if err := checkXarch(arg, option); err != nil {
					return nil, err
				}
				kept = append(kept, option)
			}
		case arg.Name == "" && arg.Raw[0] != "-" && strings.HasPrefix(arg.Raw[0], "-"):
			kept = append(kept, "./"+arg.Raw[0])
		default:
			kept = append(kept, arg.Raw...)
		}
	}
	return kept, err
}

// checkXarch refuses what would make one target's command another kind of build than the others'.
func checkXarch(arg args.Arg, option string) error {
	list, err := args.Parse([]string{option}, ownOptions)
	if err != nil || len(list) == 0 {
		return fmt.Errorf("%s takes an option in one word, such as -DNAME or -Xclang=OPTION, not %q", arg.Raw[0], option)
	}
	var trial parser
	for _, reader := range [...]func(args.Arg, string) (bool, error){trial.action, trial.file, trial.offload, trial.dependency} {
		name := list[0].Name
		if taken, _ := reader(list[0], valueOf(list[0])); taken && name != "--no-verify" || slices.Contains([]string{"--target=", "-mcpu=", "-march=", "--profile="}, name) {
			return fmt.Errorf("%s concerns the whole command, and cannot follow %s", option, arg.Raw[0])
		}
	}
	return nil
}
