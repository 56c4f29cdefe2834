package command

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tricc/tricc/driver/internal/args"
)

// A vendor is a compiler whose command lines tricc takes. Its options are translated as the words are parsed,
// so all that follows sees only tricc's own.
type vendor struct {
	options []vendorOption
	// finish completes a command line that is the vendor's.
	finish func(*translation)
	// anyDashes lets each option start with two, as in LLVM's own tools.
	anyDashes bool
}

// The first that a command line has a mark of is its vendor.
var vendors = [...]vendor{
	{options: hipccOptions[:], finish: (*translation).finishHipcc},
	{options: nvccOptions[:], finish: (*translation).finishNvcc},
	{options: glslcOptions[:], finish: (*translation).finishGlslc},
	{options: clspvOptions[:], anyDashes: true},
	{options: runtimeOptions[:]},
}

// A vendorOption says what one of a vendor's options is in tricc. With none of the last four fields, it does not concern device code.
type vendorOption struct {
	// names are its spellings, with a space between them. One that ends in "*" takes the rest of its word as the value.
	names string
	takes arity
	reach reach
	// isValue, if it is set, tells its value from that of an option of tricc's with the same name.
	isValue func(string) bool

	// as has tricc's words for each value, which takes the place of "%". translate is for what that cannot say.
	as        string
	translate func(t *translation, value string)
	// unused is the reason for a warning, and refusal follows the option's name in an error.
	unused, refusal string
}

type arity uint8

const (
	noValue arity = iota
	// A value follows "=", or is the next word. After one of [joiningNames] it may also follow at once.
	oneValue
	// commaList is one value that has several.
	commaList
	// attachedValue follows "=".
	attachedValue
	// truthValue may follow "=", and is otherwise "1".
	truthValue
)

var joiningNames = names{"-D", "-U", "-I", "-L", "-l", "-O", "-m", "-t", "-x"}

// A reach says on which command lines an option is the vendor's. Its zero value is for all.
type reach uint8

const (
	// A mark makes the whole command line the vendor's.
	mark reach = iota + 1
	// A shared option means something else to clang, or may, and so is the vendor's only beside a mark.
	shared
)

// A translation is a command line on its way into tricc's options.
type translation struct {
	options Options
	// vendor is the one whose shared options count, or nil. isMarked is set once a mark bears that out.
	vendor   *vendor
	isMarked bool
	// typed is the option at hand, and rest the words after it.
	typed, rest []string
	err         error

	nvcc  nvccLine
	glslc glslcLine
}

// Split parses words, and reads no response file.
func Split(words []string) (Options, error) {
	for i := range vendors {
		// What looks like a mark may be another option's value.
		if v := &vendors[i]; v.mayMark(words) {
			if t := translate(words, v); t.isMarked {
				return t.options, t.err
			}
		}
	}
	t := translate(words, nil)
	return t.options, t.err
}

func (v *vendor) mayMark(words []string) bool {
	for i := range v.options {
		for at := 0; v.options[i].reach == mark && at < len(words); at++ {
			if _, length := v.options[i].match(words[at:]); length > 0 {
				return true
			}
		}
	}
	return false
}

// translate goes on after a vendor's option that fails, as a later mark decides whether that was one.
func translate(words []string, v *vendor) *translation {
	t := &translation{vendor: v, rest: words}
	for len(t.rest) > 0 {
		if !t.takeVendorOption() {
			t.takeOwn()
		}
	}
	if t.err == nil && t.isMarked {
		v.finish(t)
	}
	if t.err == nil {
		t.finishNvccOptions()
	}
	if t.err != nil {
		t.options = nil
	}
	return t
}

func (t *translation) takeOwn() {
	list, rest, err := args.Next(t.rest, ownOptions)
	if err != nil {
		if t.err == nil { // the vendors' names are worth suggesting too
			_, _, better := args.Next(t.rest, allOptions)
			t.err = cmp.Or(better, err)
		}
		rest = t.rest[1:]
	}
	for _, o := range Options(nil).with(list) {
		o.isTyped = true
		if strings.HasPrefix(o.Name, "-Xarch_") {
			o.inner, _ = Split(o.Raw[1:]) // a fault counts only for the targets that it is meant for
		}
		t.options = append(t.options, o)
	}
	t.rest = rest
}

func allOptions(yield func(string, args.Shape) bool) {
	for name, shape := range ownOptions {
		if !yield(name, shape) {
			return
		}
	}
	for _, v := range &vendors {
		for _, o := range v.options {
			for name := range strings.FieldsSeq(o.names) {
				if o.reach != shared && o.refusal == "" && !strings.HasSuffix(name, "*") && (!yield(name, args.Flag) || o.takes != noValue && !yield(name+"=", args.Joined)) {
					return
				}
			}
		}
	}
}

func (t *translation) takeVendorOption() bool {
	o, owner, value, length := t.find()
	if length == 0 {
		return false
	}
	if length > len(t.rest) {
		t.fail("option %q needs a value", t.rest[0])
		t.rest = nil
		return true
	}
	t.typed, t.rest = t.rest[:length], t.rest[length:]
	switch {
	case o.reach == mark && owner != t.vendor:
		t.fail("%s belongs to another compiler's command line than the options beside it; keep to those of nvcc, of hipcc or of glslc", t.name())
	case o.reach == mark:
		t.isMarked = true
	}
	values := []string{value}
	if o.takes == commaList {
		values = args.SplitList(value)
	}
	for _, value := range values {
		t.apply(o, value)
	}
	return true
}

// find returns the option that the next words are, and how many those are. The line's own vendor comes first,
// and then the first row.
func (t *translation) find() (found *vendorOption, owner *vendor, value string, length int) {
	if !strings.HasPrefix(t.rest[0], "-") {
		return nil, nil, "", 0
	}
	for i := range vendors {
		v, words := &vendors[i], t.rest
		if v.anyDashes && strings.HasPrefix(words[0], "--") {
			words = append([]string{words[0][1:]}, words[1:min(len(words), 2)]...)
		}
		for j := range v.options {
			o := &v.options[j]
			if o.reach == shared && v != t.vendor {
				continue
			}
			if text, n := o.match(words); n > 0 && (found == nil || v == t.vendor && owner != v) {
				found, owner, value, length = o, v, text, n
			}
		}
	}
	return found, owner, value, length
}

// match returns the value and the number of words, which is 0 if they are another option, and too many if the value is missing.
func (o *vendorOption) match(words []string) (value string, length int) {
	for name := range strings.SplitSeq(o.names, " ") {
		name, isFamily := strings.CutSuffix(name, "*")
		switch rest, ok := strings.CutPrefix(words[0], name); {
		case ok && isFamily:
			return rest, 1
		case !ok, o.takes == noValue && rest != "", o.takes == attachedValue && rest == "":
			continue
		case o.takes == noValue:
			return "", 1
		case rest == "" && o.takes == truthValue:
			return "1", 1
		case rest == "" && len(words) > 1:
			value, length = words[1], 2
		case rest == "":
			length = 2
		case rest[0] == '=':
			value, length = rest[1:], 1
		case slices.Contains(joiningNames, name):
			value, length = rest, 1
		default:
			continue
		}
		if o.isValue == nil || o.isValue(value) {
			return value, length
		}
	}
	return "", 0
}

func (t *translation) apply(o *vendorOption, value string) {
	switch {
	case o.refusal != "":
		t.fail("%s %s", t.name(), o.refusal)
	case o.unused != "":
		t.warnUnused(o.unused)
	case o.translate != nil:
		o.translate(t, value)
	}
	words := strings.Fields(o.as)
	for i := range words {
		words[i] = strings.Replace(words[i], "%", value, 1)
	}
	t.add(words...)
}

// name is that of the option at hand, as it was typed.
func (t *translation) name() string {
	name, _, _ := strings.Cut(t.typed[0], "=")
	return name
}

// check keeps the first error of the command line.
func (t *translation) check(err error) { t.err = cmp.Or(t.err, err) }

func (t *translation) fail(format string, a ...any) { t.check(fmt.Errorf(format, a...)) }

// own parses tricc's words.
func (t *translation) own(words ...string) Options {
	list, err := args.Parse(words, ownOptions)
	t.check(err)
	return Options(nil).with(list)
}

func (t *translation) add(words ...string) { t.options = append(t.options, t.own(words...)...) }

// addDefaults puts options where those that were typed override them.
func (t *translation) addDefaults(words ...string) {
	t.options = slices.Concat(t.own(words...), t.options)
}

// idle is the row of a vendor's option that is only warned of. Its value is the reason.
var idle = spec{set: func(p *parser, o Option) { p.warnUnused(o, o.Value()) }}

func (t *translation) warnUnused(reason string) {
	t.options = append(t.options, Option{Arg: args.Arg{Name: t.name(), Values: []string{reason}, Raw: t.typed}, spec: &idle})
}

// last returns the value of the last of tricc's options that has one of some names.
func (t *translation) last(names ...string) (value string, found bool) {
	for _, o := range slices.Backward(t.options) {
		if slices.Contains(names, o.Name) {
			return o.Value(), true
		}
	}
	return "", false
}

func (t *translation) has(names ...string) bool {
	_, found := t.last(names...)
	return found
}

// readAs gives a language to the inputs whose names it suits, unless -x has given them one.
func (t *translation) readAs(language string, suits func(path string) bool) {
	var options Options
	isNamed := false
	for _, o := range t.options {
		switch {
		case o.Name == "-x":
			isNamed = o.Value() != "none"
		case o.Name == "" && !isNamed && suits(o.Value()):
			options = append(options, newOption("-x", language), o, newOption("-x", "none"))
			continue
		}
		options = append(options, o)
	}
	t.options = options
}

func isNumber(word string) bool { return word != "" && strings.Trim(word, "0123456789") == "" }
