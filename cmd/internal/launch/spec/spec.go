// Package spec reads the text after --arg.
package spec

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/tricc/tricc/cmd/internal/device/runner"
	"github.com/tricc/tricc/cmd/internal/launch/layout"
)

// MaxBytes bounds a buffer or an image, of which a launch keeps several copies.
const MaxBytes = 4 << 30

// An Argument is what the user gives for one parameter.
type Argument struct {
	Text string
	// Arg has the same bytes as Data, which is empty for local memory, a sampler and a null pointer.
	Arg  runner.Arg
	Data layout.Data
	// File is the one that its values came from, if any.
	File string
}

// Parse reads an argument. Its index is the default seed, so that two random buffers differ.
func Parse(text string, index int) (Argument, error) {
	a := Argument{Text: text}
	head, values, hasValues := strings.Cut(strings.TrimSpace(text), "=")
	if strings.HasPrefix(head, "@") {
		head, values = "", strings.TrimSpace(text)
	}
	head, values = strings.TrimSpace(head), strings.TrimSpace(values)
	a.File = FileOf(values)
	var err error
	switch {
	case head == "sampler":
		a.Arg, err = parseSampler(values)
	case head == "null" && !hasValues:
		a.Arg = runner.Buffer{}
	case hasValues && values == "":
		err = errors.New("nothing follows its =")
	case head == "" && a.File != "":
		a.Data, err = readArray(a.File)
		a.Arg = runner.Buffer(a.Data.Bytes)
	case strings.HasPrefix(head, "local"):
		a.Arg, err = parseLocal(head, hasValues)
	case strings.HasPrefix(head, "image"):
		err = a.parseImage(head, values, index)
	default:
		err = a.parseNumbers(head, values, index)
	}
	return a, err
}

// FileOf returns the file that some values name, or "".
func FileOf(values string) string {
	if path, isFile := strings.CutPrefix(values, "@"); isFile {
		return path
	}
	return ""
}

func parseLocal(head string, hasValues bool) (runner.Local, error) {
	lengths, rest, err := parseLengths(strings.TrimPrefix(head, "local"))
	if err != nil || len(lengths) != 1 || rest != "" || hasValues {
		return 0, errors.New("local memory has a size in bytes and no values, as in local[256]")
	}
	return runner.Local(lengths[0]), nil
}

func (a *Argument) parseNumbers(head, values string, index int) error {
	if _, err := strconv.ParseFloat(strings.Split(head, ",")[0], 64); err == nil {
		return errors.New("a number needs its type, as in u32=6, f32=0.5 or f32[]=1,2")
	}
	t, rest, err := layout.Parse(head)
	if err != nil {
		return err
	}
	if rest == "" {
		if values == "" {
			return fmt.Errorf("give it a value, as in %s=1, or a length, as in %[1]s[64]", t.Name)
		}
		a.Data, err = Fill(t, []int{}, values, index)
		a.Arg = runner.Value(a.Data.Bytes)
		return err
	}
	shape, rest, err := parseLengths(rest)
	switch {
	case err != nil:
		return err
	case rest != "":
		return fmt.Errorf("%q cannot follow the length; write a buffer as in f32[64], f32[8,8] or f32[]=1,2", rest)
	case shape == nil && values == "":
		return fmt.Errorf("give it a length, as in %s[64], or values, as in %[1]s[]=1,2", t.Name)
	}
	a.Data, err = Fill(t, shape, values, index)
	a.Arg = runner.Buffer(a.Data.Bytes)
	return err
}

// parseLengths reads [], [N] or [N,M...] from the start of a text.
func parseLengths(text string) (lengths []int, rest string, err error) {
	inside, rest, closed := strings.Cut(text, "]")
	inside, opened := strings.CutPrefix(inside, "[")
	if !opened || !closed {
		return nil, "", errors.New("write its length in brackets, as in f32[64]")
	}
	if strings.TrimSpace(inside) == "" {
		return nil, rest, nil
	}
	for word := range strings.SplitSeq(inside, ",") {
		n, err := strconv.ParseUint(strings.TrimSpace(word), 10, 64)
		if errors.Is(err, strconv.ErrSyntax) || n == 0 {
			return nil, "", fmt.Errorf("a length is a whole number from 1 up, not %q", word)
		}
		if n > MaxBytes {
			return nil, "", errLarge
		}
		lengths = append(lengths, int(n))
	}
	return lengths, rest, nil
}

var errLarge = fmt.Errorf("an argument may have %d GiB at most", MaxBytes>>30)

// String is the text, cut short if it is long.
func (a Argument) String() string {
	const most = 60
	if text := []rune(a.Text); len(text) > most && a.File == "" {
		return string(text[:most]) + "..."
	}
	return a.Text
}

// HasMemory reports a buffer or an image.
func (a Argument) HasMemory() bool { return len(a.Data.Shape) > 0 }
