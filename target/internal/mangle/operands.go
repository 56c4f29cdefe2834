package mangle

import (
	"strconv"

	"github.com/ianlancetaylor/demangle"
)

// Operands returns the name of any function at the top level, and what it can tell of its parameters: a
// number, a vector or a named type, perhaps behind a pointer. Unlike [Parse] it takes templates and any
// parameter, and gives no qualifiers. A name that is not mangled has no parameters.
func Operands(symbol string) (name string, params []Type) {
	r := reader{rest: symbol}
	if !r.eat("_Z") {
		return symbol, nil
	}
	name = r.name()
	tree, _ := demangle.ToAST(symbol)
	if typed, ok := tree.(*demangle.Typed); ok {
		if function, ok := typed.Type.(*demangle.FunctionType); ok {
			for _, param := range function.Args {
				params = append(params, operand(param))
			}
		}
	}
	return name, params
}

// operand leaves the base empty if it is of another kind.
func operand(node demangle.AST) (t Type) {
	switch node := node.(type) {
	case *demangle.PointerType:
		if t = operand(node.Base); t.Pointer {
			t = Type{}
		}
		t.Pointer = true
	case *demangle.TemplateParam:
		if node.Template != nil && node.Index < len(node.Template.Args) {
			t = operand(node.Template.Args[node.Index])
		}
	case *demangle.TypeWithQualifiers:
		t = operand(node.Base)
	case *demangle.VendorQualifier:
		t = operand(node.Type)
	case *demangle.VectorType:
		t = operand(node.Base)
		t.Lanes, _ = strconv.Atoi(demangle.ASTToString(node.Dimension))
	case *demangle.Name:
		t.Base = Base(node.Name)
	case *demangle.BuiltinType, *demangle.BinaryFP:
		t.Base = map[string]Base{
			"char": Char, "signed char": Char, "unsigned char": UChar, "short": Short, "unsigned short": UShort,
			"int": Int, "unsigned int": UInt, "long": Long, "unsigned long": ULong, "long long": Long, "unsigned long long": ULong,
			"half": Half, "_Float16": Half, "float": Float, "double": Double,
		}[demangle.ASTToString(node)]
	}
	return t
}
