package cppscan

import (
	"bytes"
	"slices"
)

// A directive is what the start of a line says of the rest. It is read once for a line of any length.
type directive struct {
	// name is "" unless the line plainly starts with one, as in "# define". Macro is the word after it,
	// and parameters are what follows that at once in parentheses, with them.
	name, macro, parameters string
	// These are places in the line: of the macro, of what follows its parameters, of the first word
	// "define", and of the first end of a comment. Each is the line's length if it has no such thing.
	macroAt, bodyAt, defineAt, commentEndAt int
}

func readDirective(line []byte) directive {
	end := len(line)
	d := directive{macroAt: end, bodyAt: end, defineAt: end, commentEndAt: end}
	if before, _, found := bytes.Cut(line, []byte("*/")); found {
		d.commentEndAt = len(before)
	}
	for before, after := range occurrences(line, "define") {
		if !startsName(after) {
			d.defineAt = min(d.defineAt, len(before))
		}
	}
	rest, isDirective := bytes.CutPrefix(skipBlanks(line), []byte("#"))
	if !isDirective {
		return d
	}
	d.name, rest = cutName(skipBlanks(rest))
	d.macroAt = end - len(skipBlanks(rest))
	d.macro, rest = cutName(line[d.macroAt:])
	if bytes.HasPrefix(rest, []byte("(")) {
		_, body, _ := bytes.Cut(rest, []byte(")"))
		d.parameters, rest = string(rest[:len(rest)-len(body)]), body
	}
	d.bodyAt = end - len(skipBlanks(rest))
	return d
}

// mayDefine reports that what follows a start of the line may be in a macro's definition, which a
// comment can continue from an earlier line.
func (d directive) mayDefine(before []byte) bool {
	return d.defineAt < len(before) || d.commentEndAt < len(before) && d.name != "if" && d.name != "elif"
}

func (d directive) isObjectLike() bool {
	return d.name == "define" && d.macro != "" && d.parameters == ""
}

// namesOnly reports a start of the line after which a macro is named, and not expanded.
func (d directive) namesOnly(before []byte) bool {
	rest, isTested := bytes.CutSuffix(bytes.TrimRightFunc(before, func(r rune) bool { return isBlank(r) || r == '(' }), []byte("defined"))
	switch {
	case isTested:
		return !endsName(rest)
	case d.name == "endif":
		return len(before) < d.commentEndAt // a comment
	}
	return len(before) == d.macroAt && slices.Contains([]string{"ifdef", "ifndef", "elifdef", "elifndef", "define", "undef"}, d.name)
}

// passesOn reports the parts of the line "#define NAME(x) MACRO(x)" around MACRO.
func (d directive) passesOn(before, after []byte) bool {
	return d.name == "define" && len(before) == d.bodyAt && d.macro != "" &&
		d.parameters == string(bytes.TrimFunc(after, isBlank)) && len(wordsIn(after)) == 1
}
