package cppscan

import (
	"bytes"
	"iter"
	"strconv"
)

// A Name is an identifier, with the text of its line on either side and no blanks next to it.
type Name struct {
	Text          string
	Before, After []byte
}

// IsOnlyTested reports the name of a macro whose value does not matter, as in "#ifdef NAME".
func (n Name) IsOnlyTested() bool {
	return endsWith(bytes.TrimSuffix(n.Before, []byte("(")), "defined", "ifdef", "ifndef")
}

// NamesWith yields the identifiers outside comments that start with a prefix.
func (f File) NamesWith(prefix string) iter.Seq[Name] {
	return func(yield func(Name) bool) {
		if !bytes.Contains(f.Text, []byte(prefix)) {
			return
		}
		for line := range LinesWith(withoutComments(f.Text), prefix) {
			for before, after := range occurrences(line, prefix) {
				rest, after := cutName(after)
				if !endsName(before) && !yield(Name{prefix + rest, bytes.TrimRightFunc(before, isBlank), skipBlanks(after)}) {
					return
				}
			}
		}
	}
}

// Unexpand splits the output of clang's -frewrite-includes wherever it enters or leaves a file. It leaves out the
// headers that are to be skipped, with all that they include.
func Unexpand(expanded []byte, skip func(path string) bool) (pieces []File) {
	var name string
	var start, at, skipped int // the last counts the open files, from the outermost one to skip
	cut := func() {
		if skipped == 0 {
			pieces = append(pieces, NewFile(name, expanded[start:at]))
		}
	}
	for line := range bytes.Lines(expanded) {
		next, flags := readMarker(line)
		enters, leaves := bytes.HasPrefix(flags, []byte(" 1")), bytes.HasPrefix(flags, []byte(" 2"))
		if next != "" && (enters || leaves || next != name) {
			cut()
			name, start = next, at+len(line)
		}
		if enters && (skipped > 0 || skip(name)) {
			skipped++
		} else if leaves && skipped > 0 {
			skipped--
		}
		at += len(line)
	}
	cut()
	return pieces
}

// readMarker takes a line such as `# 12 "name" 2`, and gives no name for any other.
func readMarker(line []byte) (name string, flags []byte) {
	rest, isDirective := bytes.CutPrefix(line, []byte("# "))
	if !isDirective {
		return "", nil
	}
	rest = bytes.TrimLeft(rest, "0123456789 ")
	quoted, err := strconv.QuotedPrefix(string(rest))
	if err != nil {
		return "", nil
	}
	name, _ = strconv.Unquote(quoted)
	return name, rest[len(quoted):]
}
