package passes

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/tricc/tricc/driver/internal/cppscan"
	"github.com/tricc/tricc/driver/internal/depfile"
	"github.com/tricc/tricc/driver/internal/xslices"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/archive"
	"github.com/tricc/tricc/target/codeobject"
	"github.com/tricc/tricc/target/transform"
)

// CollectObjects puts the ELF objects that a link takes into one archive, so that later jobs have one input. Its first input
// is a list from [Select]. The second output is empty unless [JoinObjects] needs the archive disassembled.
type CollectObjects struct {
	// Names are those of the other inputs. The first Listed of them are taken only if the list has them.
	Names  []string `json:"names"`
	Listed int      `json:"listed"`
}

func (c *CollectObjects) run(job files) error {
	objects, err := c.read(job.inputs)
	if err != nil {
		return err
	}
	if len(objects) == 0 {
		return noKernel(job.subject)
	}
	var calls []byte
	if codeobject.MayCall(objects) {
		calls = []byte("a kernel may call another object\n")
	}
	return errors.Join(job.write(archive.Write(membersOf(objects)), nil), os.WriteFile(job.outputs[1], calls, 0o666))
}

func (c *CollectObjects) read(inputs []string) (objects []*codeobject.Object, _ error) {
	isNeeded, err := readList(inputs[0])
	if err != nil {
		return nil, err
	}
	for i, name := range c.Names {
		if path := inputs[1+i]; i >= c.Listed || isNeeded(path) {
			data, err := os.ReadFile(path)
			if err != nil {
				return nil, err
			}
			object, err := codeobject.Read(name, data)
			if err != nil {
				return nil, named(name, err)
			}
			objects = append(objects, object)
		}
	}
	return objects, nil
}

func membersOf(objects []*codeobject.Object) []archive.Member {
	return xslices.Map(objects, func(o *codeobject.Object) archive.Member { return archive.Member{Name: o.Name, Data: o.Data} })
}

func readObjects(path string, data []byte) ([]*codeobject.Object, error) {
	members, err := archive.Read(path, data)
	if err != nil {
		return nil, err
	}
	objects := make([]*codeobject.Object, len(members))
	for i, member := range members {
		objects[i], err = codeobject.Read(member.Name, member.Data)
		if err != nil {
			return nil, named(member.Name, err)
		}
	}
	return objects, nil
}

// KeepExports leaves a module of IR only the exports that some machine code names. Its inputs are the module, and
// then as for [CollectObjects].
type KeepExports struct {
	CollectObjects
	Target target.Target `json:"target"`
	// WaveSize is recorded in the module, which may have no kernel to tell it.
	WaveSize int `json:"wave_size"`
}

func (k *KeepExports) run(job files) error {
	objects, err := k.read(job.inputs[1:])
	if err != nil {
		return err
	}
	symbols := slices.Concat(xslices.Map(objects, (*codeobject.Object).Symbols)...)
	return job.rewrite(func(text string) (string, error) {
		return transform.KeepExports(fmt.Sprintf("%s\nmodule asm \".set %s, %d\"\n", text, codeobject.WaveSymbol, k.WaveSize), k.Target, symbols)
	})
}

// JoinObjects runs [codeobject.Join] on an archive from [CollectObjects], and links it. Its second input is the disassembly.
type JoinObjects struct {
	Target target.Target `json:"target"`
	Linking
}

func (j *JoinObjects) run(job files) error {
	data, err := os.ReadFile(job.inputs[0])
	if err != nil {
		return err
	}
	objects, err := readObjects(job.inputs[0], data)
	if err != nil {
		return err
	}
	listing, err := readText(job.inputs[1])
	if err != nil {
		return err
	}
	undescribed, err := codeobject.Join(objects, j.Target, listing)
	if err != nil {
		return err
	}
	if undescribed != nil {
		job.note(fmt.Sprintf("no .amdgpu_metadata describes %s, so HSA's runtime can launch it, but not HIP or OpenCL", strings.Join(undescribed, " or ")))
	}
	return j.link(job, membersOf(objects))
}

// ListAssembled writes a rule, as a compiler does for headers, with the files that some assembly reads.
type ListAssembled struct {
	Dir     depfile.Word `json:"dir,omitempty"`
	Folders []string     `json:"folders,omitempty"`
}

func (l *ListAssembled) run(job files) error {
	return job.rewrite(func(text string) (string, error) {
		paths, _ := cppscan.ReadByAssembler(asBytes(text), string(l.Dir), l.Folders)
		escaped := xslices.Map(paths, strings.NewReplacer(" ", `\ `, "#", `\#`, "$", "$$").Replace)
		return "files: " + strings.Join(escaped, " ") + "\n", nil
	})
}
