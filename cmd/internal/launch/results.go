package launch

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/tricc/tricc/cmd/internal/launch/layout"
	"github.com/tricc/tricc/cmd/internal/launch/signature"
	"github.com/tricc/tricc/cmd/internal/launch/spec"
	"github.com/tricc/tricc/driver/plan"
)

// A save is one --save.
type save struct {
	index int
	path  string
}

// An expectation is one --expect.
type expectation struct {
	index int
	bytes []byte
}

// subject reads INDEX=REST, where a name may stand for the index.
func (s *session) subject(option, text string, sig signature.Signature) (index int, rest string, err error) {
	word, rest, _ := strings.Cut(text, "=")
	index, err = strconv.Atoi(word)
	if err != nil {
		index = slices.IndexFunc(sig.Parameters, func(p signature.Parameter) bool { return p.Name == word && word != "" })
	}
	switch {
	case rest == "":
		return 0, "", fmt.Errorf("%s %s: write the index of an argument and then =, as in --save 1=out.npy or --expect 1=2,4,6", option, text)
	case index < 0 || index >= len(s.arguments):
		return 0, "", fmt.Errorf("%s %s: there is no argument %s; they count from 0:\n%s", option, text, word, sig)
	case !s.arguments[index].HasMemory():
		return 0, "", fmt.Errorf("%s %s: argument %d, %s, is neither a buffer nor an image, and so has no result:\n%s", option, text, index, s.arguments[index], sig)
	}
	return index, rest, nil
}

// savedPaths are known before the indexes are.
func (s *session) savedPaths() (paths []string) {
	for _, text := range s.Saves {
		if _, path, _ := strings.Cut(text, "="); path != "" && path != plan.Stdout {
			paths = append(paths, path)
		}
	}
	return paths
}

// readSaves lets a result replace the file that the same argument came from, but no other that the command reads.
func (s *session) readSaves(sig signature.Signature) error {
	for _, text := range s.Saves {
		index, path, err := s.subject("--save", text, sig)
		if err != nil {
			return err
		}
		reads := slices.Clone(s.outline.Inputs)
		for i, a := range s.arguments {
			if i != index && !isSameFile(a.File, s.arguments[index].File) {
				reads = append(reads, a.File)
			}
		}
		for _, expected := range s.Expectations {
			_, values, _ := strings.Cut(expected, "=")
			reads = append(reads, spec.FileOf(values))
		}
		if i := slices.IndexFunc(reads, func(read string) bool { return isSameFile(read, path) }); i >= 0 {
			return fmt.Errorf("--save %s would replace %s, which this command reads; name another file", text, reads[i])
		}
		s.saves = append(s.saves, save{index, path})
	}
	return nil
}

func isSameFile(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return cmp.Or(errFirst, errSecond) == nil && first.Mode().IsRegular() && os.SameFile(first, second)
}

func (s *session) readExpectations(sig signature.Signature) error {
	for _, text := range s.Expectations {
		index, values, err := s.subject("--expect", text, sig)
		if err != nil {
			return err
		}
		given := s.arguments[index].Data
		expected, err := spec.Fill(given.Type, given.Shape, values, index)
		if err != nil {
			return fmt.Errorf("--expect %s: %w", spec.Argument{Text: text}, err)
		}
		s.expectations = append(s.expectations, expectation{index, expected.Bytes})
	}
	return nil
}

// after returns an argument as a run has left it.
func (s *session) after(r *run, index int) layout.Data {
	d := s.arguments[index].Data
	d.Bytes = r.result.Memory[index]
	return d
}

// save writes as a build does: every file or none, each by a rename.
func (s *session) save(ctx context.Context, r *run) error {
	var p plan.Plan
	for i, each := range s.saves {
		file := plan.File{Path: plan.Scratch + strconv.Itoa(i), Data: spec.Encode(s.after(r, each.index), each.path)}
		p.Files, p.Outputs = append(p.Files, file), append(p.Outputs, plan.Output{From: file.Path, To: each.path})
	}
	if p.Files == nil {
		return nil
	}
	_, err := s.Driver.Run(ctx, &p)
	return err
}
