// Package target describes what code is compiled for: a triple together with a
// processor, its pointer width, address spaces and calling conventions.
//
// It holds facts only, and never starts a compiler or looks at the machine.
package target

import (
	"errors"
	"fmt"

	"github.com/tricc/tricc/triples"
)

// Query asks for a target.
type Query struct {
	// Triple is usually the result of [triples.Resolve].
	Triple triples.Triple `json:"triple"`
	// Processor is an AMD target ID (gfx90a:xnack+, fiji, gfx11-generic) or an
	// NVIDIA processor (sm_80, compute_80). Those two families need one, and
	// the others take none.
	Processor string `json:"processor,omitempty"`
}

// Target is a checked Query with everything that follows from it. Targets can
// be compared with ==.
type Target struct {
	Triple    triples.Triple `json:"triple"`
	Family    Family         `json:"family"`
	Processor Processor      `json:"processor,omitzero"` // zero if the family has none
	SRAMECC   Setting        `json:"sramecc,omitempty"`
	XNACK     Setting        `json:"xnack,omitempty"`
	// PointerBits is the width of a global pointer, and of size_t. On AMD,
	// local and private pointers have 32 bits.
	PointerBits int           `json:"pointer_bits"`
	Spaces      AddressSpaces `json:"address_spaces"`
}

// Resolve checks a query and fills in the facts of its target.
func Resolve(q Query) (Target, error) {
	if q.Triple == (triples.Triple{}) {
		return Target{}, errors.New("no target triple given")
	}
	family, ok := FamilyOf(q.Triple)
	if !ok {
		return Target{}, fmt.Errorf("target %s is not supported; use spirv64, amdgcn or nvptx64", q.Triple)
	}
	if q.Triple.Arch == triples.AMDGPU {
		return Target{}, fmt.Errorf("target %s may imply a processor; pass it through triples.Resolve first", q.Triple)
	}
	id, err := processorFor(q, family)
	if err != nil {
		return Target{}, err
	}
	return Target{
		Triple:      q.Triple,
		Family:      family,
		Processor:   id.processor,
		SRAMECC:     id.sramecc,
		XNACK:       id.xnack,
		PointerBits: pointerBits(q.Triple.Arch),
		Spaces:      abiOf(family).spaces,
	}, nil
}

// processorFor reads the query's processor and checks that it suits the family.
func processorFor(q Query, family Family) (targetID, error) {
	own, needsOne := vendorOf(family)
	if q.Processor == "" {
		if needsOne {
			return targetID{}, fmt.Errorf("target %s needs a processor, such as -mcpu=%s", q.Triple, own.example)
		}
		return targetID{}, nil
	}

	p, found := findProcessor(q.Processor)
	if found && p.Family == family {
		return parseFeatures(q.Processor, p)
	}
	hint := "leave the processor out"
	if needsOne {
		hint = "name an " + own.name + " processor such as " + own.example
	}
	switch other, _ := vendorOf(p.Family); {
	case found:
		return targetID{}, fmt.Errorf("%q is an %s processor, but the target is %s; use --target=%s, or %s",
			q.Processor, other.name, q.Triple, other.triple, hint)
	case needsOne:
		return targetID{}, unknownProcessor(q.Processor, own)
	default:
		return targetID{}, fmt.Errorf("target %s takes no processor, but %q was given; %s", q.Triple, q.Processor, hint)
	}
}

// TripleFor returns the triple that a processor or target ID implies.
func TripleFor(processor string) (triples.Triple, error) {
	p, found := findProcessor(processor)
	if !found {
		return triples.Triple{}, unknownProcessor(processor, vendors[:]...)
	}
	if _, err := parseFeatures(processor, p); err != nil {
		return triples.Triple{}, err
	}
	v, _ := vendorOf(p.Family)
	return v.triple, nil
}

// String returns the triple and any target ID: "amdgcn-amd-amdhsa (gfx90a)".
func (t Target) String() string {
	if id := t.TargetID(); id != "" {
		return t.Triple.String() + " (" + id + ")"
	}
	return t.Triple.String()
}
