package spec

import (
	"bytes"
	"fmt"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tricc/tricc/cmd/internal/launch/layout"
)

// separatorIn returns what parts the numbers on a line of a file, or "" if its name does not promise numbers as text.
func separatorIn(path string, t layout.Type) string {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".csv":
		return ","
	case ".tsv":
		return "\t"
	case ".txt":
		if t.Size > 1 { // to a buffer of bytes, a text is its characters
			return " "
		}
	}
	return ""
}

// readText holds the rows of a table to one length, since an empty cell would move every number after it.
func readText(t layout.Type, shape []int, file []byte, isTable bool) (layout.Data, error) {
	file, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), file)
	if err != nil {
		return layout.Data{}, err
	}
	var words []string
	number, columns := 0, 0
	for line := range strings.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(file))) {
		number++
		line, _, _ = strings.Cut(line, "#")
		row, err := wordsOf(line)
		for i := 0; i < len(row) && err == nil; i++ {
			if _, err = t.Fields[(len(words)+i)%len(t.Fields)].Parse(row[i]); err != nil && (words == nil || strings.Contains(row[i], ";")) {
				err = fmt.Errorf("%w; part numbers by commas or spaces, and put # before a heading", err)
			}
		}
		if words == nil {
			columns = len(row)
		} else if err == nil && isTable && len(row) != 0 && len(row) != columns {
			err = fmt.Errorf("the count of its numbers is %d, but that of the first row is %d; fill every cell, and put # before a heading", len(row), columns)
		}
		if err != nil {
			return layout.Data{}, fmt.Errorf("line %d: %w", number, err)
		}
		words = append(words, row...)
	}
	return list(t, shape, words, false)
}

// isNumbersAsText is as good as never true of raw numbers that are wider than a byte.
func isNumbersAsText(file []byte) bool {
	return len(bytes.Trim(file, "0123456789+-.eE,; \t\r\n\uFEFF")) == 0 && len(bytes.FieldsFunc(file, func(r rune) bool { return r < '-' })) > 1 && len(file) >= 8
}

// writeText gives a line to each element, or with several dimensions to each run of the last.
func writeText(d layout.Data, separator string) (text []byte) {
	columns := len(d.Type.Fields)
	if last := len(d.Shape) - 1; last > 0 {
		columns *= d.Shape[last]
	}
	for i := range d.Numbers() {
		s, bits := d.Get(i)
		end := separator
		if (i+1)%columns == 0 {
			end = "\n"
		}
		text = append(append(text, s.Format(bits)...), end...)
	}
	return text
}
