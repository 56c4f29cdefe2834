package command

import (
	"slices"
	"strings"

	"github.com/tricc/tricc/driver/internal/args"
	"github.com/tricc/tricc/driver/plan"
)

// An Option is one option or input of a command line, with its row of the table.
type Option struct {
	args.Arg
	spec *spec
	// inner is what follows -Xarch_, if that is a whole option.
	inner Options
	// isTyped tells it from what a vendor's option was translated into.
	isTyped bool
}

// Options are a parsed command line, or a part of one. Layers are joined as slices are.
type Options []Option

// with appends what has been parsed.
func (list Options) with(parsed []args.Arg) Options {
	for _, arg := range parsed {
		switch value := arg.Value(); {
		case arg.Name == "" && value != "-" && strings.HasPrefix(value, "-"): // after "--"
			list = append(list, newOption("", "./"+value))
		case arg.Name == "-Wp," && len(arg.Values) == 2 && (value == "-MD" || value == "-MMD"): // as Linux and automake write
			list = append(list, newOption(value), newOption("-MF", arg.Values[1]))
		default:
			list = append(list, Option{Arg: arg, spec: specOf(arg)})
		}
	}
	return list
}

// newOption makes an option that was not typed, or with no name an input.
func newOption(name string, values ...string) Option {
	arg := args.Arg{Name: name, Values: values, Raw: values}
	if name != "" {
		arg.Raw = append([]string{name}, values...)
	}
	return Option{Arg: arg, spec: specOf(arg)}
}

func (o Option) String() string { return args.Quote(o.Raw) }

// enables tells an option from its opposite.
func (o Option) enables() bool { return !strings.HasPrefix(o.Name, "-fno-") }

// Words returns the option as it was typed, with the role of its value.
func (o Option) Words() plan.Words {
	words, value := plan.Literals(o.Raw...), o.Value()
	switch last := &words[len(words)-1]; {
	case len(o.inner) == 1 && o.inner[0].isTyped:
		*last = o.inner[0].Words()[0]
	case o.Name == "" && len(value) > 1 && value[0] == '@':
		*last = plan.Word{Prefix: "@", Value: value[1:], Role: plan.InputFile}
	case o.spec.role != plan.Literal && value != "" && !o.isIndirect():
		*last = plan.Word{Prefix: strings.TrimSuffix(last.Value, value), Value: value, Role: o.spec.role}
	}
	return words
}

// isIndirect reports a value that does not mean what it says: a folder under clang's sysroot, or a response
// file. That is so even in -D@file, as clang parts the two for its front end.
func (o Option) isIndirect() bool {
	value := o.Value()
	return strings.HasPrefix(value, "@") || o.spec.role == plan.SearchDir && (value == "" || value[0] == '=' || strings.HasPrefix(value, "$SYSROOT"))
}

// is reports whether the option has a flag, with the value that it was given.
func (o Option) is(flag flags) bool {
	if o.spec.wraps != 0 {
		return toolFlags(o.spec.wraps, o.Value())&flag != 0
	}
	return o.spec.flags&flag != 0 && !o.isIndirect()
}

// toolFlags returns the flags of one word for a tool.
func toolFlags(tool Tools, word string) flags {
	const digits = "0123456789"
	// A value in a word of its own is a number, or one of HLSL's registers.
	if tool == Ptxas && strings.Trim(word, digits) == "" || tool == Glslc && strings.Trim(strings.TrimLeft(word, "btsu"), digits) == "" {
		return hermetic
	}
	name, _, _ := strings.Cut(word, "=")
	if strings.HasPrefix(name, "--") {
		name = name[1:]
	}
	for _, row := range &toolOptions {
		if row.tool == tool && slices.Contains(row.names, name) {
			return row.flags
		}
	}
	return 0
}

// Words returns the options as they were typed.
func (list Options) Words() (words plan.Words) {
	for _, o := range list {
		words = append(words, o.Words()...)
	}
	return words
}

// MapPaths returns the options as they were typed, with a change to each path.
func (list Options) MapPaths(change func(path string, role plan.Role) string) []string {
	return list.Words().MapPaths(change).Strings()
}

// NeedsTrust reports an option that could run a program or choose a file to write.
func (o Option) NeedsTrust() bool {
	if !o.is(untrusted) {
		return true
	}
	if o.is(freeText) {
		// Another release of clang might take a dash for the start of another option, such as -include-pch.
		return o.Value() == "" || strings.ContainsAny(o.Value()[:1], "-=")
	}
	// A triple or a name becomes a part of paths.
	return slices.ContainsFunc(o.Values, func(value string) bool { return strings.Trim(value, letters+"0123456789-+=_.:#,") != "" })
}

const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
