package idiom

import "github.com/tricc/tricc/cmd/internal/conformance/suite"

// A family is idioms on one subject, for the types that it fits.
type family struct {
	weight int
	fits   func(suite.Type) bool
	groups bool // it needs [Features.Groups]
	idioms []string
}

func anything(suite.Type) bool     { return true }
func scalars(t suite.Type) bool    { return t.Width == 1 }
func vectors(t suite.Type) bool    { return t.Width > 1 }
func floats(t suite.Type) bool     { return t.Scalar.IsFloat() }
func integers(t suite.Type) bool   { return !floats(t) }
func oneFloat(t suite.Type) bool   { return floats(t) && scalars(t) }
func oneInteger(t suite.Type) bool { return integers(t) && scalars(t) }
func word(t suite.Type) bool       { return oneInteger(t) && t.Size() == 4 }
func twoWords(t suite.Type) bool   { return oneInteger(t) && t.Size() == 8 }
func wordOrTwo(t suite.Type) bool  { return word(t) || twoWords(t) }

// families has the idioms. Each has exactly the type T that is asked for, and can be an operand as it stands.
//
//	T        the type of the result; U and S are its unsigned and signed kin, W is twice as wide, E is its element, and V a vector of that
//	O, P     any integer types with T's lanes; H is one of 8 or 16 bits, and F and G are floating
//	to_T     a cast, or convert_T for a vector
//	<T>      an operand of that type; <T a> also names it, for <a> to repeat
//	<#>      a constant of type T; <#mask>, <#shift> and <#divisor> are of those kinds
//	<if>     a condition
//	<do>     a statement that sets $
//	'+ -'    one of those words
//	CMP      a comparison; LANE is one of T's lanes, and LANES their number
//
// An idiom that declares $ is a block. If it has two lines, the first goes before the kernel.
func families() []family {
	return []family{
		{weight: 14, fits: integers, idioms: []string{ // arithmetic and logic
			"(T)(<T> '+ - & | ^' <T>)", "(T)(<T> '+ - *' <T>)", "to_T(<U> '+ - *' <U>)", "(T)(<T> '+ - * ^' <#>)", "(T)(<#> - <T>)", "(T)('~ -'<T>)",
			"(T)(<T> '+ -' <T> '+ -' <T>)", "(T)(<T a> '+ - ^ |' (<a> '>> <<' <#shift>) '+ -' <#>)", "(T)(<T a> '+ -' (<a> '& |' <#mask>))",
			"(T)((<T> '& | ^' '~ +'<T>) '& | ^' <T>)", "(T)((<T a> '& | ^' <T b>) '& | ^' ('~ +'<a> '& | ^' <T>) '& | ^' <b>)",
			"(T)((<T> << <#shift>) '+ | ^ -' <T>)", "(T)((<T> '+ ^' <T>) '<< >>' <#shift>)", "(T)(<T a> & (<a> - (T)1))", "(T)(<T a> & -<a>)",
		}},
		{weight: 14, fits: integers, idioms: []string{ // masks, fields and shifts
			"(T)(<T> '& & | ^' <#mask>)", "(T)(<T> '>> >> <<' <#shift>)", "(T)(<T> '>> <<' <T>)", "(T)(<#> '>> <<' <T>)",
			"(T)((<T> '>> >> <<' <#shift>) & <#mask>)", "(T)((<T> '& |' <#mask>) '>> <<' <#shift>)", "to_T(to_S(<U> << <U>) >> <S>)",
			"(T)((T)(<T> << <#shift>) >> <#shift>)", "(T)((<T> & <#mask m>) '| | ^ +' (<T> & ~<m>))", "(T)((<T> & <T m>) | (<T> & ~<m>))",
			"(T)((<T> & <#mask>) | (<T> '<< >>' <#shift>))", "(T)((<T> >> <T>) & (((T)1 << <T>) - (T)1))", "(T)(<T> '>> <<' (<T> '& | + -' <#shift>))",
			"(T)(<T n> < <#shift> ? <T> '<< >>' <n> : (T)0)", "(T)((<T> << <T n>) | (<T> >> ((T)(8 * sizeof(E)) - <n>)))",
			"rotate(<T>, <'T #shift'>)", "bitselect(<T>, <T>, <'T #mask'>)", "to_T(<O> >> to_O(<#shift>))", "to_T(to_O(<T>) >> to_O(<#shift>))",
		}},
		{weight: 10, fits: integers, idioms: []string{ // mixed widths
			"to_T(<O>)", "to_T(<H>)", "to_T(to_O(<P>))", "to_T(to_H(<T>))", "convert_T_sat(<O>)", "(T)(to_T(<O>) '+ - & | ^' <T>)", "(T)(<T> '+ -' to_T(<H>))",
			"(T)(to_T(<H>) << <#shift>)", "to_T(<O> '+ - & | ^' <O>)", "to_T((to_W(<T>) '+ - *' to_W(<T>)) >> to_W(<#shift>))",
			"to_T((to_W(<T>) + to_W(<T>) + (W)1) >> (W)1)", "(T)(to_T(to_H(<O> >> (O)'8 8 16 24')) '+ - | ^ *' <T>)",
		}},
		{weight: 7, fits: integers, idioms: []string{ // products
			"(T)(to_T(<O>) * to_T(<'O P'>))", "(T)(to_T(<H>) * to_T(<'H O'>) '+ -' <T>)", "(T)((<T> & <#mask m>) * (<T> & <'m #mask'>) '+ + -' <T>)",
			"(T)((<T> >> <#shift n>) * (<T> >> <'n #shift'>) + to_T(<O>))", "(T)(<T> * <'T #'> '+ -' <T>)", "mul_hi(<T>, <'T #'>)", "to_T(mad_hi(<U>, <U>, <U>))",
			"(T)(to_T(<H>) * to_T(<H>))", "(T)((<T> & <#mask m>) * (<T> & <m>))",
		}},
		{weight: 7, fits: integers, idioms: []string{ // division
			"(T)(<T> '/ %' <T>)", "(T)(<T> '/ %' <#divisor>)", "(T)(to_T(<O>) '/ %' to_T(<'O P'>))", "(T)(to_T(<H>) '/ %' to_T(<H>))",
			"(T)((<T> >> <#shift n>) '/ %' (<T> >> <'n #shift'>))", "(T)((<T> & <#mask>) '/ %' (<T> & <#mask>))", "(T)((<T> >> <#shift>) '/ %' ((<T> & <#mask>) + (T)1))",
			"(T)(<T a> / <T b> '+ ^' <a> % <b>)", "(T)((<T> + <T b> - (T)1) / <b>)", "(T)(<T> '/ %' ((T)1 << <T>))", "to_T(<T> % <#divisor> == (T)0)",
		}},
		{weight: 6, fits: wordOrTwo, idioms: []string{ // division of what fits a float, or nearly
			"(T)((<T> >> '8 8 9 7 16') '/ %' (<T> '>> &' <'#shift #mask'> '| +' 1))", "(T)((<T> & '0xffffff 0x7fffff 0x1ffffff') '/ %' (<T> & '15 255 0xffff 0xffffff'))",
			"(T)((T)<H> '/ %' (T)<H>)", "(T)((T)<'short char int'> '/ %' ((T)<'short char int'> | 1))",
		}},
		{weight: 9, fits: integers, idioms: []string{ // limits, choices and counts
			"'min max'(<T>, <'T #'>)", "min(max(<T>, <#>), <#>)", "max(min(<T>, <#>), <#>)", "'min max'('min max'(<T>, <T>), <T>)",
			"max(min(<T a>, <T b>), min(max(<a>, <b>), <T>))", "to_T(min(max(<W>, to_W(<#>)), to_W(<#>)))", "to_T(abs(<S>))", "to_T(abs_diff(<T>, <T>))",
			"'add_sat sub_sat hadd rhadd'(<T>, <'T #'>)", "'clz ctz popcount'(<T>)", "(T)(<T a> != (T)0 ? 'clz ctz'(<a>) : <#>)",
			"(T)(<T a> CMP <T b> ? <a> - <b> : <b> - <a>)", "(T)(<T a> CMP <T b> ? <a> - <b> : (T)0)", "(T)(<T a> CMP (T)0 ? -<a> : <a>)",
			"(T)(<T a> < <# k> ? <k> : <a> > <# l> ? <l> : <a>)", "to_T(<O> CMP <O>)", "(T)(<T> '+ - & |' to_T(<O> CMP <O>))",
		}},
		{weight: 4, fits: oneInteger, idioms: []string{ // carries
			"(T)(<T> + ((U)(<U a> + <U>) < <a>))", "(T)(<T> '+ -' <T> '+ -' <if>)", "(T)((U)(<U a> + <U b>) < <a> ? ~0 : <a> + <b>)",
			"(T)(<U> - <U> - (<U> < <U>))", "(T)((<U a> + <U b>) '+ ^' ((U)(<a> + <b>) < <b>))", "(T)(<if> ? <#> : <#>)", "(T)-<if>",
			"T $; int $o = __builtin_'add sub mul'_overflow(<T>, <'T #'>, &$); $ = $o ? <#> : $;",
			"T $; int $o = __builtin_'add sub'_overflow(<T>, <T>, &$); $ ^= <T> + $o;",
		}},
		{weight: 8, fits: word, idioms: []string{ // bytes and shorts in a word
			"(T)(<uchar> | <uchar> << 8 | <uchar> << 16 | (uint)<uchar> << 24)", "(T)(<'ushort short uchar'> | <'uint int'> << '16 16 8 24')",
			"(T)((<T> >> '8 16 24' & 255) | (<T> '>> <<' '0 8 16' & 0xff00) | <T> << '16 24')", "(T)((<T> '>> <<' '8 16 24') | (<T> '>> <<' '8 16 24'))",
			"as_T(<'uchar4 char4 ushort2 short2'>)", "as_T(<uchar4>.'wzyx zyxw yxwz xxzz')", "(T)__builtin_'bswap32 bitreverse32'(<uint>)", "(T)__builtin_bswap16(<ushort>)",
			"(T)upsample(<'ushort short'>, <ushort>)", "(T)(upsample(<uint>, <uint>) >> (<'uint #shift'> & 31))", "(T)(<'long ulong'> >> '32 32 16 40 24')",
			"(T)mul24(<int> >> 8, <int> >> '8 16')", "(T)mad24(<uint> & 0xffffff, <uint> >> 8, <uint>)",
		}},
		{weight: 5, fits: wordOrTwo, idioms: []string{ // dot products, and what nearly is one
			"(T)(<H> * <H> + <H> * <H> '+ + -' <T>)", "(T)(<uchar> * <char> + <uchar> * <char> + <T>)", "(T)(<H> * <H> + <H> * <H> + <H> * <H> + <H> * <H>)",
			"(T)(<uchar4 a>.x * <uchar4 b>.'x x y' + <a>.y * <b>.y + <a>.z * <b>.'z z x' + <a>.w * <b>.w + <T>)",
			"(T)(<char4 a>.x * <'char4 uchar4' b>.x + <a>.'y z' * <b>.'y w' + <T>)", "(T)(<short2 a>.x * <short2 b>.'x y' + <a>.y * <b>.y + <T>)",
			"(T)(abs_diff(<uchar>, <uchar>) + abs_diff(<uchar>, <uchar>) + <T>)", "T $ = <H> * <H>; $ = $ '+ + -' ($ '>> << &' <#shift>) + <'T #'>;",
		}},
		{weight: 12, fits: twoWords, idioms: []string{ // halves of a long
			"(T)upsample(<'uint int'>, <uint>)", "as_T(<'uint2 int2 ushort4 uchar8'>)", "(T)((T)<'uint int'> * <'uint int'> + <'T uint int'>)",
			"(T)((T)(<uint> & <#mask m>) * (<uint> & <'m #mask'>) + <'T uint'>)", "(T)((T)(<int> >> '8 9 16') * (<int> >> '8 9 16') + <T>)",
			"(T)((T)<O> << 32 '| + ^' <'uint int T'>)", "(T)(<T> '+ -' <'uint int'>)", "(T)__builtin_'bswap64 bitreverse64'(<ulong>)",
			"T $ = upsample(<uint> + <uint>, <uint>); $ = (ulong)$ + <'uint ulong'> CMP (ulong)$ ? <T> : $;",
		}},
		{weight: 3, fits: integers, idioms: []string{ // from floats
			"to_T(<F>)", "convert_T_sat(<F>)", "to_T(<F> CMP <F>)", "to_T(to_F(<O>))", "to_T(to_O(<F>))", "min(max(to_T(<F>), <#>), <#>)",
		}},
		{weight: 20, fits: floats, idioms: []string{ // arithmetic, with the signs and constants that instructions take for free
			"(<T> '+ - *' <T>)", "(<T> '+ - *' <#>)", "(<#> '+ - -' <T>)", "((T)0 - <T>)", "(-<T>)", "fabs(<T>)", "(-fabs(<T>))", "(-(<T> '+ - *' <T>))", "(<T a> '+ - *' <a>)",
			"(<T> * <'T #'> '+ -' <T>)", "fma(<T>, <'T #'>, <'T T #'>)", "fma(-<T>, <T>, '- +'<T>)", "(-fma(<T>, <T>, <T>))", "((<T> '+ *' <T>) * (T)'2 4 0.5f')",
			"copysign(<'T #'>, <T>)", "copysign(<T>, to_T(<F>))", "'floor ceil trunc rint round'(<T>)", "(<T a> - 'floor trunc'(<a>))", "floor(<T> + (T)0.5f)",
		}},
		{weight: 20, fits: floats, idioms: []string{ // choices, where NaN and the sign of zero tell them from minima and clamps
			"(<T a> CMP <T b> ? <a> : <b>)", "(<T a> CMP <# k> ? <a> : <k>)", "(<T a> CMP <# k> ? <k> : <'a a T'>)", "(<T> CMP <# k> ? <T> : <k>)", "(!(<T a> CMP <'T #' b>) ? <a> : <b>)",
			"(<T a> CMP (T)0 ? '- +'<a> : '- +'<a>)", "(<T a> CMP <# k> ? -<a> : '- +'<k>)", "(<T a> < <'# T' k> || <a> > <k> ? <'T a'> : <k>)", "(<T a> '< <= ==' <# k> '|| &&' <a> '> >= !=' <k> ? <k> : <T>)",
			"(<T a> < <# k> ? <k> : <a> > <# l> ? <l> : <a>)", "(<T a> < (T)0 ? (T)0 : <a> > (T)1 ? (T)1 : <a>)", "('isnan isinf isfinite isnormal'(<T a>) ? <'a # T'> : <'a # T'>)",
			"(fabs(<T a>) CMP <#> ? <a> : <T>)", "(<T> CMP <T> ? -<T> : '- fabs'(<T>))", "'fmin fmax'(<T>, <'T #'>)", "fmin(fmax(<T>, <#>), <#>)", "fmax(fmin(<T>, <#>), <#>)",
			"fmin(fmax(<T>, (T)0), (T)1)", "'fmin fmax'('fmin fmax'(<T>, <T>), <T>)", "'fmin fmax'(<T a>, '- fabs'(<a>))", "fmax(fmin(<T a>, <T b>), fmin(fmax(<a>, <b>), <T>))",
		}},
		{weight: 10, fits: floats, idioms: []string{ // conversions
			"to_T(<F>)", "to_T(<F>)", "to_T(<O>)", "to_T(<H>)", "to_T(to_F(<T>))", "to_T(to_O(<T>))", "to_T(<F> '* + -' <F>)", "(to_T(<F>) '* + -' to_T(<'F G'>))",
			"fma(to_T(<F>), to_T(<F>), <T>)", "to_T(fma(to_F(<T>), to_F(<T>), <F>))", "to_T(<O> >> (O)'8 16 24' & (O)'127 255')", "to_T(-(<O> CMP <O>))", "to_T(<F> CMP <F>)",
			"as_T((U)(as_U(<T>) '& | ^' '~ +'((U)1 << (U)(8 * sizeof(E) - 1))))", "as_T((U)(as_U(<T>) '& | ^' <U>))", "(<T a> CMP (T)0 ? (T)0 : to_T(to_F(<a>)))",
		}},
		{weight: 3, fits: oneFloat, idioms: []string{
			"ldexp(<T>, <char>)", "ldexp(<T>, '1 -1 3 -20')", "fmod(<T>, <'T #'>)", "(T)__builtin_fmodf(<float>, <float>)", "(T)(<double> / <double>)", "(T)sqrt(<double>)",
			"(T)(<F a> CMP '0 0 1' ? '0 0 1' : (T)<a>)",
		}},
		{weight: 4, fits: anything, idioms: []string{ // choices of any type
			"(T)(<if> ? <T> : <'T #'>)", "(T)(<T a> CMP <'T #' b> ? <'a T'> : <'b T'>)", "(T)(<if> ? <T> : <if> ? <T> : <T>)",
		}},
		{weight: 4, fits: scalars, idioms: []string{"<V>.'x y'", "(T)(<V a>.x '+ - *' <a>.y)", "<V>[<uint> & 1]"}},
		{weight: 16, fits: vectors, idioms: []string{
			"((T)(<E>))", "((T)(<T>.LANE))", "T $ = <T>; $.LANE = <E>;", "T $ = <'T #'>; $[<uint> % LANES] = <E>;", "T $ = <T>; $.xy = <T>.'yx xx yy xy';",
			"T $ = <#>; $.x = <E>, $.y = <E>;", "T $ = <T>; $.xy = $.yx;", "T $ = <T>; $.LANE = -$.LANE;",
		}},
		{weight: 7, fits: anything, idioms: []string{"T $ = <'T #'>; <do>", "T $ = <T>; <do> <do>"}},
		{weight: 2, fits: anything, idioms: []string{ // by way of memory and calls
			"T $s[4] = {<T>, <#>, <T>, <#>}; $s[<uint> & 3] = <T>; T $ = $s[<uint> & 3];", "volatile T $v = <T>; T $ = $v;",
			"T $a = <T>, $b = <T>; *(<if> ? &$a : &$b) = <T>; T $ = $a;",
			"__attribute__((noinline)) T second@(O a, T b) { return b; }\nT $ = second@(<O>, <T>);",
			"typedef struct __attribute__(('packed unused')) { H a; T b; O c; } Record@; __attribute__((noinline)) Record@ copy@(Record@ r) { return r; }\n" +
				"T $ = copy@((Record@){<H>, <T>, <O>}).b;",
		}},
		{weight: 1, fits: oneInteger, idioms: []string{
			"union { ulong whole; O from[8 / sizeof(O)]; T into[8 / sizeof(T)]; } $u = {<ulong>}; $u.from[<uint> % (8 / sizeof(O))] = <O>; T $ = $u.into[<uint> % (8 / sizeof(T))];",
		}},
		{weight: 1, fits: anything, groups: true, idioms: []string{
			"local T $l[8]; $l[get_local_id(0)] = <T>; barrier(CLK_LOCAL_MEM_FENCE); T $ = $l['0 get_local_id(0)'];",
		}},
		{weight: 1, fits: wordOrTwo, groups: true, idioms: []string{
			"T $ = sub_group_broadcast(<T>, 0);", "T $; if (get_local_id(0) == 0) $ = <T>; $ = sub_group_broadcast($, 0);",
		}},
	}
}

// narrowings are operands of which a code generator knows some bits.
func narrowings() []string {
	return []string{"to_T(<H>)", "to_T(<O>)", "(T)(<T> & <#mask>)", "(T)(<T> >> <#shift>)"}
}

// conditions are 0 or 1.
func conditions() []string {
	return []string{
		"(<O> CMP <O>)", "(<F> CMP <F>)", "(<int> CMP <#>)", "(<O> CMP 0)", "!(<uint> & '1 2 4 0x80')", "!(<uint> & '1 2 4 0x80')", "((<uint> & 7) CMP 3)",
		"(<O> CMP <O> '&& || & | ^' <P> < <P>)", "(!(<uint a> & 1) '&& ||' (<a> & 6) CMP 2)",
	}
}

// assignments favour values that cost nothing, which a code generator is tempted to move across branches.
func assignments(t suite.Type) []string {
	all := []string{"$ = <T>;", "$ = <T>;", "$ = -<T>;", "$ = <#>;", "$ = -$;", "$ '+ - *'= <T>;", "{ volatile T kept = $; $ = kept; }"}
	if floats(t) {
		all = append(all, "$ = '+ -'fabs(<T>);", "$ = -<T>;")
	}
	if scalars(t) {
		all = append(all, "$ = <V>.'x y';", "$ = <V>.'x y';")
	}
	return all
}

func statements() []string {
	return []string{
		"if (<if>) { <do> }", "if (<if>) { <do> } else { <do> }", "if (<if>) { <do> } else { <do> }", "if (<if>) { <do> } else if (<if>) { <do> } else { <do> }",
		"switch (<uint> & 7) { case 0: <do> 'break; ;' case 1: case '2 5': <do> 'break; break; ;' default: <do> }",
		"switch (<'uint uchar long short'> & 3) { case 0: $ = <#>; break; case 1: $ = <#>; break; case 2: $ = <#>; break; case 3: $ = <'# T'>; }",
		"for (int n@ = <int> & 3; n@ < 4; n@++) { <do> }",
		"for (uint n@ = <uint> & 3; n@--;) { <do> if (<if>) { <do> 'break continue'; } $ += (T)(E)n@; }",
		"{ uchar n@ = <uchar> & 3; do { <do> } while (n@-- && <if>); }",
		"{ if (<if>) goto over@; <do> if (<if>) { over@: <do> } }",
		"{ uint n@ = <uint> & 3; if (<if>) goto inside@; while (n@) { n@--; <do> inside@: <do> } }",
	}
}

// inexact calls have an error, so nothing may use their results. A compiler rewrites those with simple constants.
func inexact() []string {
	return []string{
		"'pow powr'(<T>, <#>)", "'pow powr'(<T>, (T)'2 -1 0.5f -0.5f 1 0 3 -2')", "pow(<#>, <T>)", "'pown rootn'(<T>, '2 -2 1 -1 3 0 -3 4')", "'pown rootn'(<T>, '2 -2 1 -1 3 0 -3 4')",
		"(<'T #'> / <'T T #'>)", "((T)'1 -1' / sqrt(<T>))", "'sqrt rsqrt exp2 log2'(<T>)",
	}
}
