// Package project builds the kernels and libraries that a tricc.toml lists, for each of their variants and targets.
package project

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tricc/tricc/config"
	"github.com/tricc/tricc/driver"
	"github.com/tricc/tricc/triples/nearest"
)

// A Choice narrows a build. An empty list chooses all. Names are of kernels and libraries.
type Choice struct{ Names, Variants, Targets []string }

// An Output is one file of a project: a library, an artifact, or one that holds the artifacts for all targets.
type Output struct {
	Kernel  string `json:"kernel,omitempty"`
	Library string `json:"library,omitempty"`
	Variant string `json:"variant,omitempty"`
	Kind    Kind   `json:"kind"`
	// Target is set for a library or an artifact, and spelt as the project does.
	Target string `json:"target,omitempty"`
	// Path and Command start from the project's folder. The command makes this file alone.
	Path    string   `json:"path,omitempty"`
	Command []string `json:"command"`
	State   State    `json:"state"`
	// Messages are the warnings and errors as they are shown, and Diagnostics as data.
	Messages    string              `json:"messages,omitempty"`
	Diagnostics []driver.Diagnostic `json:"diagnostics,omitempty"`
}

// Kind tells what an [Output] holds.
type Kind string

// The kinds. The last two are named as the keys that ask for them.
const (
	Library   Kind = "library"
	Artifact  Kind = "artifact"
	Container Kind = "container"
	Embed     Kind = "embed"
)

// State tells what has become of an [Output].
type State string

// The states.
const (
	Planned   State = "planned"
	Built     State = "built"
	Unchanged State = "unchanged"
	Failed    State = "failed"
	// Skipped is for a file that would lack one of its artifacts, or whose library has failed.
	Skipped State = "skipped"
)

func (s State) isMade() bool { return s == Built || s == Unchanged }

// Row names the library, or the kernel with its variant, as the file's name starts.
func (o Output) Row() string {
	switch {
	case o.Kind == Library:
		return "lib" + o.Library
	case o.Variant == "":
		return o.Kernel
	}
	return o.Kernel + "." + o.Variant
}

// Column names the target, or else the kind.
func (o Output) Column() string { return cmp.Or(o.Target, string(o.Kind)) }

func (o Output) String() string { return o.Row() + " " + o.Column() }

// check refuses a choice of what the project does not have.
func (c Choice) check(p config.Manifest) error {
	var names, variants, targets []string
	add := func(product config.Product) bool {
		names = append(names, product.Name)
		chosen := chooses(c.Names, product.Name)
		if chosen {
			targets = append(targets, product.Targets...)
		}
		return chosen
	}
	for _, k := range p.Kernels {
		if add(k.Product) {
			for _, v := range k.Variants {
				variants = append(variants, v.Name)
			}
		}
	}
	variants = slices.DeleteFunc(variants, func(name string) bool { return name == "" })
	noun, chosen := "kernel", "kernels"
	for _, l := range p.Libraries {
		add(l.Product)
		noun, chosen = "kernel or library", "kernels and libraries"
	}
	scope := p.File.Path + " has"
	if err := checkNames(scope, noun, c.Names, names); err != nil {
		return err
	}
	if len(c.Names) > 0 {
		scope = "the chosen " + chosen + " have"
	}
	return errors.Join(checkNames(scope, "variant", c.Variants, variants), checkNames(scope, "target", c.Targets, targets))
}

func checkNames(scope, noun string, chosen, known []string) error {
	known = slices.Compact(slices.Sorted(slices.Values(known)))
	for _, name := range chosen {
		if slices.Contains(known, name) {
			continue
		}
		hint := nearest.Hint(name, known)
		if hint == "" && len(known) > 0 {
			hint = ", only " + strings.Join(known, ", ")
		}
		return fmt.Errorf("%s no %s %q%s", scope, noun, name, hint)
	}
	return nil
}

func chooses(names []string, name string) bool {
	return len(names) == 0 || slices.Contains(names, name)
}
