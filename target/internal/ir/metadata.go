package ir

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tricc/tricc/target/internal/ir/lex"
	"github.com/tricc/tricc/target/internal/xslices"
)

// A Node is a tuple, a specialised node or a debug record. Nodes may form cycles, and the fields
// of a specialised node are not checked, so its accessors give a zero for whatever is amiss.
// They also accept a nil node.
type Node struct {
	// Kind is empty for a tuple, else such as "DILocation" or "dbg_value", or [Wrapper].
	Kind     string
	Distinct bool
	// Elems holds metadata, constants and symbols, and nil for null. Only a wrapper, a DIArgList
	// or a debug record may hold the values of a function, and those need not dominate it.
	Elems []Value
	// Labels names the elements of a specialised node. It is nil if they have no names.
	Labels []string
	place
}

// Wrapper is the kind of node that passes its one element to a call: metadata i32 %x.
const Wrapper = "metadata"

// A MetaString is the metadata !"text".
type MetaString string

// A Literal is a field of a specialised node that is not metadata itself, as written:
// 12, true, DW_TAG_member, DIFlagVector | DIFlagPublic, or "text" with its quotes and escapes.
type Literal string

// Type returns [Metadata].
func (*Node) Type() *Type { return Metadata }

// Type returns [Metadata].
func (MetaString) Type() *Type { return Metadata }

// Type returns [Metadata].
func (Literal) Type() *Type { return Metadata }

// NewTuple returns the node !{elems}.
func NewTuple(elems ...Value) *Node { return &Node{Elems: elems} }

// StringLiteral returns the field that holds a string.
func StringLiteral(text string) Literal { return Literal(lex.Quote(text)) }

// Field returns the element with that label, or nil.
func (n *Node) Field(label string) Value {
	if n != nil {
		if i := slices.Index(n.Labels, label); i >= 0 {
			return n.Elems[i]
		}
	}
	return nil
}

// NodeField returns a field that is a node, such as "scope".
func (n *Node) NodeField(label string) *Node {
	field, _ := n.Field(label).(*Node)
	return field
}

// IntField returns a field that is a number, such as "line".
func (n *Node) IntField(label string) int64 {
	literal, _ := n.Field(label).(Literal)
	value, _ := strconv.ParseInt(string(literal), 10, 64)
	return value
}

// StringField returns a field that is a string, such as "filename".
func (n *Node) StringField(label string) string {
	literal, _ := n.Field(label).(Literal)
	lexer := lex.NewLexer(string(literal))
	if t := lexer.Next(); t.Kind == lex.String {
		return t.Value()
	}
	return ""
}

// Ints returns the elements of a tuple of integers, or nil if it has anything else.
func (n *Node) Ints() (numbers []int64) {
	for i := 0; n != nil && i < len(n.Elems); i++ {
		number, ok := IntValue(n.Elems[i])
		if !ok {
			return nil
		}
		numbers = append(numbers, number)
	}
	return numbers
}

// Text returns an element that is a string.
func (n *Node) Text(i int) string {
	if n == nil || i >= len(n.Elems) {
		return ""
	}
	text, _ := n.Elems[i].(MetaString)
	return string(text)
}

// Strings returns the elements of a tuple of strings.
func (n *Node) Strings() []string {
	if n == nil {
		return nil
	}
	return xslices.Make(len(n.Elems), n.Text)
}

// isLocal reports a node that belongs to one instruction.
func (n *Node) isLocal() bool {
	return n.Kind == Wrapper || n.Kind == "DIArgList" || isRecord(n.Kind)
}

// isInline reports a node that is printed where it is used, rather than under a number.
func (n *Node) isInline() bool { return n.isLocal() || n.Kind == "DIExpression" && !n.Distinct }

func isRecord(kind string) bool { return strings.HasPrefix(kind, "dbg_") }

// An Attachment is metadata on an instruction or a symbol: !dbg !7.
type Attachment struct {
	Kind string
	Node *Node
}

// Attachments is a list of attachments. On a variable, a kind may repeat.
type Attachments []Attachment

// Get returns the first node of a kind, or nil.
func (as Attachments) Get(kind string) *Node {
	for _, a := range as {
		if a.Kind == kind {
			return a.Node
		}
	}
	return nil
}

// NamedMetadata is a list of nodes that a module has under a name.
type NamedMetadata struct {
	Name  string
	Nodes []*Node
}

// Metadata returns the nodes under a name, such as "llvm.module.flags".
func (m *Module) Metadata(name string) []*Node {
	for _, named := range m.Named {
		if named.Name == name {
			return named.Nodes
		}
	}
	return nil
}

// SetMetadata replaces the nodes under a name. With none, it removes the name.
func (m *Module) SetMetadata(name string, nodes ...*Node) {
	m.Named = slices.DeleteFunc(m.Named, func(named NamedMetadata) bool { return named.Name == name })
	m.AddMetadata(name, nodes...)
}

// AddMetadata appends to the nodes under a name.
func (m *Module) AddMetadata(name string, nodes ...*Node) {
	if i := slices.IndexFunc(m.Named, func(named NamedMetadata) bool { return named.Name == name }); i >= 0 {
		m.Named[i].Nodes = append(m.Named[i].Nodes, nodes...)
	} else if len(nodes) > 0 {
		m.Named = append(m.Named, NamedMetadata{Name: name, Nodes: nodes})
	}
}

// ModuleFlags names the metadata whose nodes each have a behaviour, a name and a value.
const ModuleFlags = "llvm.module.flags"

// ModuleFlag returns the node of the flag with a name, or nil.
func (m *Module) ModuleFlag(name string) *Node {
	for _, flag := range m.Metadata(ModuleFlags) {
		if len(flag.Elems) == 3 && flag.Elems[1] == MetaString(name) {
			return flag
		}
	}
	return nil
}

// A nodeQueue lists nodes as they are met, each once. Walking it takes the place of recursion,
// for a chain of nodes can be as long as the module.
type nodeQueue struct {
	nodes []*Node
	met   roster
}

func (q *nodeQueue) add(n *Node) {
	if !q.met.has(&n.place) {
		q.met.add(&n.place)
		q.nodes = append(q.nodes, n)
	}
}

func (q *nodeQueue) addAttached(as Attachments) {
	for _, a := range as {
		q.add(a.Node)
	}
}

func (q *nodeQueue) addNamed(m *Module) {
	for _, named := range m.Named {
		for _, n := range named.Nodes {
			q.add(n)
		}
	}
}

// drain visits every node, those that the visits add included.
func (q *nodeQueue) drain(visit func(*Node)) {
	for i := 0; i < len(q.nodes); i++ {
		visit(q.nodes[i])
	}
}
