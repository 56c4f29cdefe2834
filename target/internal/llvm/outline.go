package llvm

import (
	"slices"
	"strings"
)

// EntityKind is the class of a top-level entity.
type EntityKind uint8

// The kinds.
const (
	OtherEntity     EntityKind = iota // a type, comdat or line of module assembly
	TargetEntity                      // named "triple" or "datalayout"
	FunctionEntity                    // with or without a body
	VariableEntity                    // or an alias
	AttributeEntity                   // a group, named by its number
	MetadataEntity
)

// An Entity is one top-level definition or declaration.
type Entity struct {
	Kind EntityKind
	Name string
	Text string
	// Uses holds the functions and variables that Text names, in order and with repeats.
	Uses []string
}

// An Outline is a module as a list of entities, in their order.
type Outline []*Entity

// ReadOutline splits a module. It checks only that brackets and strings are closed.
func ReadOutline(text string) (Outline, error) {
	var outline Outline
	var open *Entity
	var start, end, depth int
	finish := func() {
		if open != nil {
			open.Text = text[start:end]
			outline = append(outline, open)
		}
	}
	l := NewLexer(text)
	for {
		if depth > 0 {
			l.skipPlain()
		}
		t := l.Next()
		if t.Kind == EOF {
			break
		}
		if ahead := l; depth == 0 {
			if entity := beginEntity(t, ahead.Next()); entity != nil {
				finish()
				open, start, end = entity, t.Start, t.End
				continue
			}
		}
		depth += t.nesting()
		switch {
		case t.Kind == Unclosed:
			return nil, ErrorAt(text, t.Start, "a string or comment is not closed")
		case open == nil || depth < 0:
			return nil, ErrorAt(text, t.Start, "unexpected %q", t.Text)
		case t.Kind == GlobalName && open.Kind == FunctionEntity && open.Name == "":
			open.Name = t.Value()
		case t.Kind == GlobalName:
			open.Uses = append(open.Uses, t.Value())
		}
		end = t.End
	}
	if depth > 0 {
		return nil, ErrorAt(text, start, "a bracket is not closed")
	}
	finish()
	return outline, nil
}

func beginEntity(t, following Token) *Entity {
	switch {
	case t.Is("define"), t.Is("declare"):
		return &Entity{Kind: FunctionEntity}
	case t.Is("target") && following.Kind == Word:
		return &Entity{Kind: TargetEntity, Name: following.Text}
	case t.Is("attributes"):
		return &Entity{Kind: AttributeEntity, Name: following.Text}
	case t.Is("source_filename"), t.Is("module"), t.Is("uselistorder"), t.Is("uselistorder_bb"):
		return &Entity{}
	case !following.Is("="):
		return nil
	case t.Kind == GlobalName:
		return &Entity{Kind: VariableEntity, Name: t.Value()}
	case t.Kind == MetaName:
		return &Entity{Kind: MetadataEntity, Name: t.Value()}
	case t.Kind == LocalName, t.Kind == ComdatName, t.Kind == SummaryName:
		return &Entity{Name: t.Value()}
	}
	return nil
}

// String returns the module's text.
func (o Outline) String() string {
	lines := make([]string, len(o)+1)
	for i, e := range o {
		lines[i] = e.Text
	}
	return strings.Join(lines, "\n")
}

// Find returns the entity of that kind and name, or nil.
func (o Outline) Find(kind EntityKind, name string) *Entity {
	if i := slices.IndexFunc(o, func(e *Entity) bool { return e.Kind == kind && e.Name == name }); i >= 0 {
		return o[i]
	}
	return nil
}

// Triple returns the module's target triple, or "".
func (o Outline) Triple() string {
	if e := o.Find(TargetEntity, "triple"); e != nil {
		tokens := Tokens(e.Text)
		return tokens[len(tokens)-1].Value()
	}
	return ""
}

// Globals indexes the functions and variables by name.
func (o Outline) Globals() map[string]*Entity {
	globals := map[string]*Entity{}
	for _, e := range o {
		if e.IsGlobal() {
			globals[e.Name] = e
		}
	}
	return globals
}

// Rename gives a declaration another name, or drops it if the module already has that name.
func (o Outline) Rename(from, to string) Outline {
	if o.Find(FunctionEntity, to) != nil {
		o = slices.DeleteFunc(o, func(e *Entity) bool { return e.IsGlobal() && e.Name == from })
	}
	for _, e := range o {
		if e.IsGlobal() && e.Name == from {
			e.Name = to
		} else if !slices.Contains(e.Uses, from) {
			continue
		}
		var edits []Edit
		for _, t := range Tokens(e.Text) {
			if t.Kind == GlobalName && t.Value() == from {
				edits = append(edits, Edit{t.Start, t.End, "@" + Quote(to)})
			}
		}
		e.Apply(edits)
	}
	return o
}

// An Edit replaces a range of an entity's text.
type Edit struct {
	Start, End int
	Text       string
}

// Apply makes edits that are in order and do not overlap.
func (e *Entity) Apply(edits []Edit) {
	var text strings.Builder
	at := 0
	for _, edit := range edits {
		text.WriteString(e.Text[at:edit.Start])
		text.WriteString(edit.Text)
		at = edit.End
	}
	text.WriteString(e.Text[at:])
	e.Text, e.Uses = text.String(), nil
	for _, t := range Tokens(e.Text) {
		if t.Kind == GlobalName {
			e.Uses = append(e.Uses, t.Value())
		}
	}
	if e.IsGlobal() {
		e.Uses = e.Uses[1:]
	}
}
