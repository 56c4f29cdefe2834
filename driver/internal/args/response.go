package args

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Files that each name the next twice grow exponentially without forming a
// loop, so one command line's response files are bounded as a whole.
const (
	maxResponseBytes = 16 << 20
	maxResponseFiles = 4096
)

// Expand replaces each word of the form @file with the words in that file, and
// also returns the paths of the files it read. As in clang, a relative name is
// looked up in dir even when another response file mentions it. nvcc's --options-file is the same.
//
// Unlike clang, it takes a missing file or an unclosed quote for an error.
func Expand(words []string, dir string) (expanded []string, files []string, err error) {
	e := expander{dir: dir, words: make([]string, 0, len(words)), isListed: map[string]bool{}}
	if err := e.expand(words, nil); err != nil {
		return nil, nil, err
	}
	return e.words, e.files, nil
}

type expander struct {
	dir       string
	words     []string
	files     []string
	isListed  map[string]bool
	filesRead int
	bytesRead int
}

// A responseFile is a file whose expansion is under way.
type responseFile struct {
	word string
	info fs.FileInfo
}

func (e *expander) expand(words []string, chain []responseFile) error {
	for _, word := range withOptionsFiles(words) {
		if len(word) < 2 || word[0] != '@' {
			e.words = append(e.words, word)
			continue
		}
		inner, info, err := e.read(word[1:])
		if err != nil {
			if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
				err = pathErr.Err
			}
			return fmt.Errorf("cannot read response file %s: %w", describeChain(chain, word), err)
		}
		if slices.ContainsFunc(chain, func(f responseFile) bool { return os.SameFile(f.info, info) }) {
			return fmt.Errorf("response file includes itself: %s", describeChain(chain, word))
		}
		if err := e.expand(inner, append(chain, responseFile{word, info})); err != nil {
			return err
		}
	}
	return nil
}

func describeChain(chain []responseFile, last string) string {
	var b strings.Builder
	for _, f := range chain {
		b.WriteString(f.word + " -> ")
	}
	return b.String() + last
}

// read returns the words of one file, which may be a pipe.
func (e *expander) read(path string) ([]string, fs.FileInfo, error) {
	e.filesRead++
	if e.filesRead > maxResponseFiles {
		return nil, nil, fmt.Errorf("more than %d response files in all", maxResponseFiles)
	}
	if !filepath.IsAbs(path) && e.dir != "" {
		// Not filepath.Join, which would fold "link/.." without following the link.
		path = strings.TrimSuffix(e.dir, string(filepath.Separator)) + string(filepath.Separator) + path
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, nil, err
	}
	data, err := io.ReadAll(io.LimitReader(f, int64(maxResponseBytes-e.bytesRead+1)))
	if err != nil {
		return nil, nil, err
	}
	e.bytesRead += len(data)
	if e.bytesRead > maxResponseBytes {
		return nil, nil, fmt.Errorf("response files hold more than %d MiB in all", maxResponseBytes>>20)
	}
	if !e.isListed[path] {
		e.files, e.isListed[path] = append(e.files, path), true
	}

	// Without a byte-order mark the bytes stay as they are: paths need not be UTF-8.
	data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, nil, err
	}
	if bytes.IndexByte(data, 0) >= 0 {
		return nil, nil, errors.New("it holds a NUL byte; save it as UTF-8, or as UTF-16 with a byte-order mark")
	}
	words, err := Split(string(data))
	return words, info, err
}

// Line returns the line of a response file that holds a word.
func Line(word string) string {
	return `"` + strings.ReplaceAll(strings.ReplaceAll(word, `\`, `\\`), `"`, `\"`) + "\"\n"
}

// Split applies GNU response-file quoting, which also reads what clang prints for -###: either kind
// of quote protects white space, and a backslash protects the next byte, inside quotes too.
//
// A pair of quotes alone is an empty word. Clang up to 22 drops it, which makes
// the option before it swallow the word after.
func Split(text string) ([]string, error) {
	var (
		words   []string
		word    []byte
		inWord  bool
		quote   byte
		quoteAt int
	)
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && i+1 < len(text):
			i++
			word, inWord = append(word, text[i]), true
		case quote != 0 && c == quote:
			quote = 0
		case quote != 0:
			word = append(word, c)
		case c == '"' || c == '\'':
			quote, quoteAt, inWord = c, i, true
		case c != ' ' && c != '\t' && c != '\r' && c != '\n':
			word, inWord = append(word, c), true
		case inWord:
			words = append(words, string(word))
			word, inWord = word[:0], false
		}
	}
	if quote != 0 {
		line := 1 + strings.Count(text[:quoteAt], "\n")
		return nil, fmt.Errorf("the %c on line %d is never closed; write \\%[1]c for the character itself", quote, line)
	}
	if inWord {
		words = append(words, string(word))
	}
	return words, nil
}
