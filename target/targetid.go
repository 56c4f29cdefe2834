package target

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tricc/tricc/triples/nearest"
)

// Setting is the state that code requires of a feature in an AMD target ID.
type Setting string

// The settings. Code built for Any loads under both of the others.
const (
	Any Setting = ""
	On  Setting = "on"
	Off Setting = "off"
)

// A targetID is a parsed processor(:feature[+-])*.
type targetID struct {
	processor      Processor
	sramecc, xnack Setting
}

type feature struct {
	name      string
	supported bool
	setting   *Setting
}

// features lists the features in their canonical, alphabetical order.
func (id *targetID) features() []feature {
	return []feature{
		{"sramecc", id.processor.HasSRAMECC, &id.sramecc},
		{"xnack", id.processor.HasXNACK, &id.xnack},
	}
}

// TargetID returns the processor's main name followed by the features that are
// set, in canonical order: "gfx90a:sramecc-:xnack+". It is "" for a target
// without a processor.
func (t Target) TargetID() string {
	id := targetID{t.Processor, t.SRAMECC, t.XNACK}
	s := t.Processor.Name
	for _, f := range id.features() {
		switch *f.setting {
		case On:
			s += ":" + f.name + "+"
		case Off:
			s += ":" + f.name + "-"
		}
	}
	return s
}

// MinLLVM returns the first major release whose clang knows the processor and the features that are set.
func (t Target) MinLLVM() int {
	if t.SRAMECC != Any && strings.HasPrefix(t.Processor.Name, "gfx125") {
		return 23
	}
	return t.Processor.MinLLVM
}

// parseFeatures reads what follows the name of p in the target ID s.
func parseFeatures(s string, p Processor) (targetID, error) {
	id := targetID{processor: p}
	for _, word := range strings.Split(s, ":")[1:] {
		if err := id.set(word); err != nil {
			return targetID{}, fmt.Errorf("target ID %q: %w", s, err)
		}
	}
	return id, nil
}

func (id *targetID) set(word string) error {
	name, setting := word, Any
	if n, ok := strings.CutSuffix(word, "+"); ok {
		name, setting = n, On
	} else if n, ok := strings.CutSuffix(word, "-"); ok {
		name, setting = n, Off
	}

	var supported []string
	for _, f := range id.features() {
		if f.supported {
			supported = append(supported, f.name)
		}
		switch {
		case f.name != name:
		case !f.supported:
			return fmt.Errorf("%s does not support %s; leave out %q", id.processor.Name, name, ":"+word)
		case setting == Any:
			return fmt.Errorf("%s needs a sign; write %[1]s+ or %[1]s-", name)
		case *f.setting != Any:
			return fmt.Errorf("%s is given twice; keep one", name)
		default:
			*f.setting = setting
			return nil
		}
	}
	takes := fmt.Sprintf("; %s takes %s", id.processor.Name, cmp.Or(strings.Join(supported, " and "), "none"))
	return fmt.Errorf("unknown feature %q%s", name, cmp.Or(nearest.Hint(name, supported), takes))
}
