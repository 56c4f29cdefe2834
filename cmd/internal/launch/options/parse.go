package options

import (
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"github.com/tricc/tricc/triples/nearest"
)

// Parse takes the options of `tricc run` out of a command line, and returns the rest for the build.
func Parse(args []string) (o *Options, build []string, err error) {
	set := pflag.NewFlagSet("run", pflag.ContinueOnError)
	o = Declare(set)
	for i := 0; i < len(args); i++ {
		if args[i] == "--" {
			return o, append(build, args[i:]...), nil
		}
		name, value, hasValue := strings.Cut(args[i], "=")
		flag := set.Lookup(strings.TrimPrefix(name, "--"))
		switch {
		case name != "-shared" && set.Lookup(strings.TrimPrefix(name, "-")) != nil && name[0] == '-': // clang would read -local as a library
			return nil, nil, fmt.Errorf("%s has two dashes: -%[1]s", name)
		case flag == nil || !strings.HasPrefix(name, "--"):
			build = append(build, args[i])
			continue
		case hasValue:
		case flag.NoOptDefVal != "":
			value = flag.NoOptDefVal
		case i+1 == len(args) || strings.HasPrefix(args[i+1], "--"):
			return nil, nil, fmt.Errorf("%s needs a value", name)
		default:
			i++
			value = args[i]
		}
		if err := flag.Value.Set(value); err != nil {
			return nil, nil, fmt.Errorf("%s %s: %w", name, value, err)
		}
	}
	return o, build, nil
}

// Misspelt returns an error if one of a build's words is nearly an option of `tricc run`.
func Misspelt(build []string) error {
	set := pflag.NewFlagSet("run", pflag.ContinueOnError)
	Declare(set)
	var names []string
	set.VisitAll(func(f *pflag.Flag) { names = append(names, "--"+f.Name) })
	for _, word := range build {
		name, _, _ := strings.Cut(word, "=")
		if hint := nearest.Hint(name, names); strings.HasPrefix(name, "--") && hint != "" {
			return fmt.Errorf("unknown option %q%s", name, hint)
		}
	}
	return nil
}
