// Package ir holds LLVM IR in memory, and parses, verifies and prints its text as releases 15 to
// 23 write it. The specification is https://llvm.org/docs/LangRef.html.
//
// A module is plain data. There are no parent pointers or use lists to keep up: a pass edits
// slices and fields, and then updates the uses with one call of ReplaceUses.
//
// Attributes and instructions that a later release adds pass through, the latter as [OpOpaque].
// What no GPU can run is refused by name: exception handling, computed gotos,
// indirect functions and scalable vectors.
//
// A module is not safe for concurrent use, not even for printing.
package ir

import "github.com/tricc/tricc/target/internal/xslices"

// The limits of what [Parse] accepts.
const (
	maxText         = 1 << 30 // bytes of input
	MaxNesting      = 1024    // levels of types, constants, aliases and inline metadata
	maxStructs      = 1 << 17 // named structs, which bounds a walk through typed pointers
	maxIntBits      = 1 << 23 // as in LLVM
	maxDigits       = 10000   // of an integer literal
	maxVectorLength = 1 << 16
	MaxTypeSize     = 1 << 48 // bytes
	MaxAlign        = 1 << 32 // as in LLVM
	maxSpace        = 1<<24 - 1
	maxLayout       = 1024 // bytes of a data layout
	maxTypeAlias    = 1024 // bytes of text that the name of a type other than a struct stands for
)

// A Value is an operand: an *[Inst], *[Param], *[Block], *[Global], *[Function], *[Const] or
// *[Asm], or metadata: a *[Node], [MetaString] or [Literal].
type Value interface {
	Type() *Type
}

// TypesOf returns the type of each value.
func TypesOf(values []Value) []*Type { return xslices.Map(values, Value.Type) }

// A place is where something is, in the text and in the latest roster to list it.
type place struct {
	offset, index int32
}

// A roster numbers things as a map would, but several times faster.
type roster []*place

func (r *roster) add(p *place) {
	p.index = int32(len(*r))
	*r = append(*r, p)
}

func (r roster) has(p *place) bool { return int(p.index) < len(r) && r[p.index] == p }
