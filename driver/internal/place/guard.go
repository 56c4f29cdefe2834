package place

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/tricc/tricc/driver/plan"
)

// A Guard knows the files that some outputs would replace.
type Guard struct {
	dir string
	// Only files of one size and time are compared, so that many cost no more each than few.
	doomed map[likeness][]victim
}

type likeness struct{ size, modified int64 }

func likenessOf(info os.FileInfo) likeness { return likeness{info.Size(), info.ModTime().UnixNano()} }

type victim struct {
	output string
	info   os.FileInfo
}

// Written returns all that a plan writes outside its scratch folder.
func Written(p *plan.Plan) []plan.Output { return slices.Concat(Direct(p), p.Outputs) }

// Direct returns the files that jobs write straight to the user's folders, as under -save-temps.
func Direct(p *plan.Plan) (outputs []plan.Output) {
	for _, path := range p.Writes {
		outputs = append(outputs, plan.Output{To: path})
	}
	for _, job := range p.Jobs {
		for _, path := range job.Outputs {
			if !IsScratch(path) {
				outputs = append(outputs, plan.Output{To: path})
			}
		}
	}
	return outputs
}

// NewGuard looks at the places of some outputs, whose paths start from dir. It refuses a folder, and
// one place for two.
func NewGuard(dir string, outputs []plan.Output) (Guard, error) {
	g := Guard{dir, map[likeness][]victim{}}
	var files []string
	for _, output := range outputs {
		if output.To == plan.Stdout {
			continue
		}
		path := Of(dir, output.To)
		switch info, err := os.Stat(path); {
		case err != nil:
		case info.IsDir():
			return g, fmt.Errorf("%s is a folder; name the file to write in it", output.To)
		case !info.Mode().IsRegular():
			continue
		default:
			g.doomed[likenessOf(info)] = append(g.doomed[likenessOf(info)], victim{output.To, info})
		}
		if !isInherited(path) {
			files = append(files, output.To)
		}
	}
	return g, g.checkApart(files)
}

// checkApart resolves the folders only of files that have one name.
func (g Guard) checkApart(outputs []string) error {
	if len(outputs) < 2 {
		return nil
	}
	first, byPlace := map[string]string{}, map[string]string{}
	placeOf := func(output string) string {
		folder, name := filepath.Split(Of(g.dir, output))
		return foldCase(filepath.Join(canonical(folder), name))
	}
	for _, output := range outputs {
		name := foldCase(filepath.Base(Of(g.dir, output)))
		namesake, isTaken := first[name]
		if !isTaken {
			first[name] = output
			continue
		}
		byPlace[placeOf(namesake)] = namesake
		if other, twice := byPlace[placeOf(output)]; twice {
			if other != output {
				output += ", which is also " + other + ","
			}
			return fmt.Errorf("%s would be written twice; give each output a name of its own, or build the files one by one", output)
		}
		byPlace[placeOf(output)] = output
	}
	return nil
}

// IsIdle reports that the outputs replace nothing.
func (g Guard) IsIdle() bool { return len(g.doomed) == 0 }

// Spare fails if one of some files would be replaced, by whatever links it is reached.
func (g Guard) Spare(inputs ...string) error {
	if g.IsIdle() {
		return nil
	}
	for _, input := range inputs {
		info, err := os.Stat(In(g.dir, input))
		if err != nil {
			continue
		}
		for _, v := range g.doomed[likenessOf(info)] {
			if os.SameFile(info, v.info) {
				return fmt.Errorf("the output %s is also the input %s; no file that is also an input is replaced, so name another", v.output, input)
			}
		}
	}
	return nil
}

// CheckMarks fails if an output that may replace only tricc's own files would replace another.
func CheckMarks(dir string, outputs []plan.Output) error {
	for _, output := range outputs {
		path := Of(dir, output.To)
		if output.Marks == nil || output.To == plan.Stdout || IsStream(path) {
			continue
		}
		file, err := os.Open(path)
		if os.IsNotExist(err) {
			continue
		}
		var start []byte
		if err == nil {
			start, err = io.ReadAll(io.LimitReader(file, plan.MarkSize))
			file.Close()
		}
		if err != nil {
			return fmt.Errorf("cannot tell whether tricc wrote %s: %w", output.To, err)
		}
		if !output.MayReplace(start) {
			return fmt.Errorf("%s exists, and tricc did not write it; remove it, or give the output another name, as with -o", output.To)
		}
	}
	return nil
}
