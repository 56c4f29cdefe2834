package ir

import (
	"math"
	"math/big"
)

// ConstKind is the class of a constant.
type ConstKind uint8

// The kinds, with the fields of [Const] that each uses.
const (
	ConstInt       ConstKind = iota // Bits, Wide
	ConstFloat                      // Bits, Wide
	ConstNull                       // a pointer
	ConstZero                       // zeroinitializer, of no scalar type; for a token, none
	ConstUndef                      //
	ConstPoison                     //
	ConstAggregate                  // Elems, of a vector, array or struct
	ConstString                     // Bytes, of an array of i8
	ConstSplat                      // Elems[0] in every element of a vector
	ConstExpr                       // Expr
)

// A Const is a constant other than the address of a symbol. Constants are not interned.
type Const struct {
	Kind ConstKind
	Typ  *Type
	// Bits holds an integer, zero-extended, or the encoding of a float; of a wider type, the lowest 64 bits.
	Bits uint64
	// Wide is set if the type is wider than 64 bits: to the integer, signed, or to the encoding of the float.
	Wide  *big.Int
	Bytes string
	Elems []Value // each a *Const, *Global or *Function
	Expr  *Inst   // in no block, and with such operands
}

// Type returns the constant's type.
func (c *Const) Type() *Type { return c.Typ }

// NewInt returns an integer, truncated or sign-extended to the type.
func NewInt(t *Type, value int64) *Const {
	c := intConst(t, value)
	return &c
}

func intConst(t *Type, value int64) Const {
	if t.Bits > 64 {
		return Const{Kind: ConstInt, Typ: t, Bits: uint64(value), Wide: big.NewInt(value)}
	}
	return Const{Kind: ConstInt, Typ: t, Bits: uint64(value) & (math.MaxUint64 >> (64 - t.Bits))}
}

// NewBigInt is [NewInt] for values of any size.
func NewBigInt(t *Type, value *big.Int) *Const {
	c := NewInt(t, int64(lowBits(value)))
	if c.Wide != nil && c.Wide.Set(value).BitLen() >= t.Bits {
		modulus := new(big.Int).Lsh(big.NewInt(1), uint(t.Bits))
		if c.Wide.Mod(value, modulus).Bit(t.Bits-1) == 1 {
			c.Wide.Sub(c.Wide, modulus)
		}
	}
	return c
}

func lowBits(n *big.Int) uint64 {
	return new(big.Int).And(n, new(big.Int).SetUint64(math.MaxUint64)).Uint64()
}

// NewFloat returns the float that has an encoding in the type's own format: 0x3C00 for half's 1.
func NewFloat(t *Type, bits uint64) *Const {
	c := &Const{Kind: ConstFloat, Typ: t, Bits: bits}
	if t.Bits > 64 {
		c.Wide = new(big.Int).SetUint64(bits)
	}
	return c
}

// NewZero returns the constant whose bits are all zero: 0, 0.0, null or zeroinitializer.
func NewZero(t *Type) *Const {
	switch t.Kind {
	case IntKind:
		return NewInt(t, 0)
	case FloatKind:
		return NewFloat(t, 0)
	case PointerKind:
		return &Const{Kind: ConstNull, Typ: t}
	}
	return &Const{Kind: ConstZero, Typ: t}
}

// NewUndef returns undef.
func NewUndef(t *Type) *Const { return &Const{Kind: ConstUndef, Typ: t} }

// NewPoison returns poison.
func NewPoison(t *Type) *Const { return &Const{Kind: ConstPoison, Typ: t} }

// NewAggregate returns a vector, array or struct.
func NewAggregate(t *Type, elems ...Value) *Const {
	return &Const{Kind: ConstAggregate, Typ: t, Elems: elems}
}

// NewSplat returns the vector that has one value in every element.
func NewSplat(t *Type, elem Value) *Const {
	return &Const{Kind: ConstSplat, Typ: t, Elems: []Value{elem}}
}

// NewString returns an array of i8. It adds no NUL.
func NewString(types *Types, bytes string) *Const {
	return &Const{Kind: ConstString, Typ: types.Array(len(bytes), I8), Bytes: bytes}
}

// NewExpr returns a constant expression. Releases 15 to 22 all take getelementptr, add, sub, xor,
// trunc and the casts that involve pointers.
func NewExpr(in *Inst) *Const { return &Const{Kind: ConstExpr, Typ: in.Typ, Expr: in} }

// Int64 returns an integer as a signed number; of a wider type, its lowest 64 bits.
func (c *Const) Int64() int64 {
	unused := max(0, 64-c.Typ.Bits)
	return int64(c.Bits) << unused >> unused
}

// Unsigned returns a number's encoding, without a sign.
func (c *Const) Unsigned() *big.Int {
	if c.Wide == nil {
		return new(big.Int).SetUint64(c.Bits)
	}
	return new(big.Int).Mod(c.Wide, new(big.Int).Lsh(big.NewInt(1), uint(c.Typ.Bits)))
}

// Member returns a member of a vector, array or struct, however the whole is written.
// It returns nil for an expression.
func (c *Const) Member(i int) Value {
	switch c.Kind {
	case ConstAggregate:
		return c.Elems[i]
	case ConstSplat:
		return c.Elems[0]
	case ConstString:
		return NewInt(I8, int64(c.Bytes[i]))
	case ConstZero:
		return NewZero(c.Typ.Member(i))
	case ConstUndef, ConstPoison:
		return &Const{Kind: c.Kind, Typ: c.Typ.Member(i)}
	}
	return nil
}

// IntValue returns the signed value of an integer constant that fits 64 bits.
func IntValue(v Value) (value int64, ok bool) {
	c, ok := v.(*Const)
	if !ok || c.Kind != ConstInt || c.Wide != nil && !c.Wide.IsInt64() {
		return 0, false
	}
	return c.Int64(), true
}

// IsNull reports a constant that is all zeros, or such a one cast to another address space.
func IsNull(v Value) bool {
	c, ok := v.(*Const)
	return ok && (c.Kind == ConstNull || c.Kind == ConstZero || c.Kind == ConstExpr && c.Expr.Op == OpAddrSpaceCast && IsNull(c.Expr.Operands[0]))
}

// Parts returns the values that a constant is made of.
func (c *Const) Parts() []Value {
	if c.Expr != nil {
		return c.Expr.Operands
	}
	return c.Elems
}

// GlobalsIn returns the variables and aliases that some values are or are made of, in order and with repeats.
func GlobalsIn(values ...Value) (globals []*Global) {
	for _, v := range values {
		switch v := v.(type) {
		case *Global:
			globals = append(globals, v)
		case *Const:
			globals = append(globals, GlobalsIn(v.Parts()...)...)
		}
	}
	return globals
}
