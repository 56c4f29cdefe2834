package command

import (
	"slices"
	"strings"

	"github.com/tricc/tricc/target"
)

// IsNative reports a command for this machine's own processors.
func (c *Command) IsNative() bool {
	return c.Processor == target.Native || slices.ContainsFunc(c.Offload.Archs, isNative)
}

func isNative(name string) bool {
	return strings.TrimSuffix(name, target.Cubin.Extension()) == target.Native
}

// WithNative has some processors for "native". As in clang, --offload-arch= gets all, and -mcpu= the first.
func (l Line) WithNative(processors []string) Line {
	options := slices.Clone(l.Options)
	for i, o := range options {
		isList := o.Name == "--offload-arch=" || o.Name == "--no-offload-arch="
		if !isList && o.Name != "-mcpu=" && o.Name != "-march=" || !slices.ContainsFunc(o.Values, isNative) {
			continue
		}
		var values []string
		for _, value := range o.Values {
			switch {
			case !isNative(value):
				values = append(values, value)
			case !isList:
				values = append(values, processors[0])
			default:
				for _, p := range processors {
					values = append(values, p+strings.TrimPrefix(value, target.Native))
				}
			}
		}
		options[i].Values, options[i].Raw = values, []string{o.Name + strings.Join(values, ",")}
	}
	return Line{options, l.ResponseFiles}
}
