package command

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tricc/tricc/driver/internal/args"
	"github.com/tricc/tricc/driver/internal/depfile"
)

// dependency takes the -M options.
func (p *parser) dependency(arg args.Arg, value string) (bool, error) {
	d := &p.Dependencies
	name := arg.Name
	// Linux's build system and automake spell the options so.
	if name == "-Wp," && (value == "-MD" || value == "-MMD") && len(arg.Values) == 2 {
		name, d.File = value, arg.Values[1]
	}
	switch name {
	case "-M", "-MM", "-MD", "-MMD":
		p.ruleRequests = append(p.ruleRequests, name)
		return true, nil
	case "-MF":
		d.File = value
	case "-MT", "-MQ":
		d.Targets = append(d.Targets, depfile.Target{Name: depfile.Word(value), Verbatim: name == "-MT"})
	case "--depfile-format=":
		d.List = value == "list"
		if !d.List && value != "make" {
			return true, fmt.Errorf("--depfile-format= takes make or list, not %q", value)
		}
	case "-MP":
		d.Phony = true
	case "-MG":
		d.AllowMissing = true
	case "-MV":
		return true, errors.New("-MV is not supported; tricc writes dependencies for make and Ninja only")
	default:
		return false, nil
	}
	p.ruleOnly = append(p.ruleOnly, args.Quote(arg.Raw))
	return true, nil
}

// finishDependencies ranks the options that ask for a rule as clang does, whatever their order.
func (p *parser) finishDependencies() {
	for _, option := range [...]struct {
		name       string
		mode       Mode
		skipSystem bool
	}{{"-MM", ListDependencies, true}, {"-M", ListDependencies, false}, {"-MMD", Link, true}, {"-MD", Link, false}} {
		if slices.Contains(p.ruleRequests, option.name) {
			p.stopAt(option.mode)
			p.Dependencies.Wanted, p.Dependencies.SkipSystem = true, option.skipSystem
			return
		}
	}
	p.warnUnused(p.ruleOnly, "neither -MD nor -MMD asks for dependencies")
}
