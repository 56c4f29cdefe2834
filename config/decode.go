package config

import (
	"encoding"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/BurntSushi/toml"

	"github.com/tricc/tricc/triples/nearest"
)

// decode reads a file's text. It first holds the text against the fields of [layer], because the
// TOML package alone would take "Target" for "target", pass over `tools = "x"`, and speak of Go types.
func decode(path, text string) (layer, error) {
	l := layer{origin: path}
	var root toml.Primitive
	meta, err := toml.Decode(text, &root)
	if err == nil {
		err = checker{&meta}.check(nil, root, reflect.TypeFor[layer]())
	}
	if err == nil {
		err = meta.PrimitiveDecode(root, &l)
	}
	fault, ok := errors.AsType[toml.ParseError](err)
	switch {
	case err == nil:
		return l, nil
	case !ok:
		return layer{}, fmt.Errorf("%s: %w", path, err)
	case fault.Position.Line == 0:
		return layer{}, fmt.Errorf("%s: %s", path, fault.Message)
	}
	return layer{}, fmt.Errorf("%s:%d: %s", path, fault.Position.Line, fault.Message)
}

// A checker compares undecoded values with the types that they are meant for.
type checker struct {
	meta *toml.MetaData
}

func (c checker) check(key toml.Key, value toml.Primitive, t reflect.Type) error {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	var plain any
	if err := c.meta.PrimitiveDecode(value, &plain); err != nil {
		return err
	}
	wanted := kindOf(t)
	if got := kindOf(reflect.TypeOf(plain)); got != wanted {
		return c.at(value, fmt.Errorf("%s must be %s, not %s", key, wanted, got))
	}
	switch wanted {
	case aTable:
		return c.checkTable(key, value, t)
	case aList:
		return c.checkList(key, value, t.Elem())
	}
	return c.meta.PrimitiveDecode(value, reflect.New(t).Interface())
}

func (c checker) checkList(key toml.Key, list toml.Primitive, t reflect.Type) error {
	var entries []toml.Primitive
	var plain []any
	if err := errors.Join(c.meta.PrimitiveDecode(list, &entries), c.meta.PrimitiveDecode(list, &plain)); err != nil {
		return err
	}
	for i, entry := range entries {
		if got, wanted := kindOf(reflect.TypeOf(plain[i])), kindOf(t); got != wanted {
			return c.at(list, fmt.Errorf("entry %d of %s must be %s, not %s", i+1, key, wanted, got))
		}
		err := c.check(key, entry, t)
		// Of a key that several entries have, the TOML package knows only the last line.
		if fault, ok := errors.AsType[toml.ParseError](err); ok && i < len(entries)-1 {
			return fmt.Errorf("entry %d of %s: %s", i+1, key, fault.Message)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c checker) checkTable(key toml.Key, table toml.Primitive, t reflect.Type) error {
	var entries map[string]toml.Primitive
	if err := c.meta.PrimitiveDecode(table, &entries); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		entryType, err := typeOfKey(key, name, t)
		if err != nil {
			return c.at(entries[name], err)
		}
		if err := c.check(slices.Concat(key, toml.Key{name}), entries[name], entryType); err != nil {
			return err
		}
	}
	return nil
}

// typeOfKey returns the type of an entry in a table of type t.
func typeOfKey(table toml.Key, name string, t reflect.Type) (reflect.Type, error) {
	if t.Kind() == reflect.Map {
		return t.Elem(), nil
	}
	fields := fieldsOf(t)
	if field, ok := fields[name]; ok {
		return field, nil
	}
	names := slices.Sorted(maps.Keys(fields))
	hint := nearest.Hint(name, names)
	// In [build], "target" is more likely meant for "targets".
	switch _, general := fieldsOf(reflect.TypeFor[layer]())[name]; {
	case general && fields[name+"s"] == nil:
		hint = "; a general setting must come before the first [table]"
	case len(table) == 2 && strings.IndexAny(name, "0123456789") == 0:
		hint = fmt.Sprintf("; a name with a dot needs quotes, as in [%s]", toml.Key{table[0], table[1] + "." + name})
	case len(table) == 2 && table[0] == "library" && fieldsOf(reflect.TypeFor[libTable]())[name] != nil:
		hint = fmt.Sprintf("; a library that tricc builds is written [%s]", toml.Key{"lib", table[1]})
	case hint == "":
		hint = "; the keys here are " + strings.Join(names, ", ")
	}
	return nil, fmt.Errorf("unknown key %s%s", slices.Concat(table, toml.Key{name}), hint)
}

func fieldsOf(t reflect.Type) map[string]reflect.Type {
	fields := map[string]reflect.Type{}
	for _, field := range reflect.VisibleFields(t) {
		if name := field.Tag.Get("toml"); name != "" && name != "-" {
			fields[name] = field.Type
		}
	}
	return fields
}

// at gives err the line of a value, which the TOML package tells only of a value that is refused.
func (c checker) at(value toml.Primitive, err error) error {
	located := c.meta.PrimitiveDecode(value, &refusal{err})
	// A table that is only implied, as "a" is by [a.b], has no line of its own.
	var entries map[string]toml.Primitive
	if fault, _ := errors.AsType[toml.ParseError](located); fault.Position.Line == 0 &&
		c.meta.PrimitiveDecode(value, &entries) == nil && len(entries) > 0 {
		return c.at(entries[slices.Min(slices.Collect(maps.Keys(entries)))], err)
	}
	return located
}

type refusal struct{ err error }

func (r *refusal) UnmarshalTOML(any) error { return r.err }

// A valueKind is a type as TOML's users know it.
type valueKind string

const (
	aString  valueKind = "a string"
	aBoolean valueKind = "true or false"
	aNumber  valueKind = "a number"
	aDate    valueKind = "a date"
	aList    valueKind = "a list in [brackets]"
	aTable   valueKind = "a table"
)

func kindOf(t reflect.Type) valueKind {
	switch {
	case t == reflect.TypeFor[time.Time]():
		return aDate
	case t.Kind() == reflect.String, reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]()):
		return aString
	case t.Kind() == reflect.Bool:
		return aBoolean
	case t.Kind() == reflect.Slice:
		return aList
	case t.Kind() == reflect.Map, t.Kind() == reflect.Struct:
		return aTable
	}
	return aNumber
}
