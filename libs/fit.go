package libs

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/archive"
	"github.com/tricc/tricc/target/bitcode"
	"github.com/tricc/tricc/target/inspect"
	"github.com/tricc/tricc/triples"
)

// A misfit is a sound file that the target cannot use.
type misfit struct {
	path, reason string
	// builtFor names the target that can, if that is a GPU.
	builtFor string
}

func (m misfit) Error() string { return m.path + " " + m.reason }

func forHost(path string) misfit { return misfit{path: path, reason: "is for the host"} }

// headSize is enough to tell the target of most libraries, and the link reads the one that it takes.
const headSize = 256 << 10

// judge says by its content whom a file serves. It fails with a [misfit] if that is not the target.
func (p Path) judge(path string) (fit string, err error) {
	data, isWhole, err := readHead(path)
	if err == nil && !isWhole && !archive.Is(data) {
		if fit, err := p.judgeObject(path, path, target.FormatOf(path), data); err == nil || errors.As(err, new(misfit)) {
			return fit, err
		}
	}
	if err == nil && !isWhole {
		data, err = os.ReadFile(path)
	}
	switch {
	case err != nil:
		return "", err
	case archive.Is(data):
		return p.judgeArchive(path, data)
	}
	return p.judgeObject(path, path, target.FormatOf(path), data)
}

func readHead(path string) (head []byte, isWhole bool, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, false, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, false, err
	}
	head = make([]byte, min(info.Size(), headSize))
	_, err = io.ReadFull(file, head)
	return head, info.Size() <= headSize, err
}

// judgeArchive takes an archive to fit if any member does. The link then speaks of those that do not.
func (p Path) judgeArchive(path string, data []byte) (fit string, err error) {
	members, err := archive.Read(path, data)
	if err != nil {
		return "", err
	}
	var damage, unfit error
	for _, member := range members {
		switch fit, err := p.judgeObject(path, path+"("+member.Name+")", target.FormatOf(member.Name), member.Data); {
		case err == nil:
			return fit, nil
		case errors.As(err, new(misfit)):
			unfit = cmp.Or(unfit, err)
		default:
			damage = cmp.Or(damage, err)
		}
	}
	// A host's archive may hold anything besides its objects.
	if errors.Is(unfit, forHost(path)) {
		return "", unfit
	}
	return "which is empty", cmp.Or(damage, unfit)
}

func (p Path) judgeObject(path, name string, promised target.Format, data []byte) (fit string, err error) {
	object, err := inspect.ReadTarget(data)
	isHosts := errors.Is(err, inspect.ErrHost)
	isUnknown := isHosts || errors.Is(err, inspect.ErrFormat)
	switch {
	case isUnknown && (promised.IsSource() || promised == target.IR || promised == target.Assembly):
		return "which is compiled for the target", nil
	case isHosts && (bitcode.Is(data) || promised != target.Bitcode && promised != target.SPIRVFile):
		return "", forHost(path)
	case isUnknown:
		return "", fmt.Errorf("%s does not start like bitcode, SPIR-V, a GPU's object or an archive; build it again", name)
	case err != nil:
		return "", fmt.Errorf("%s: %w; build it again", name, err)
	}
	// Stock clang spells a triple as it was typed.
	if resolved, err := triples.Resolve(object.Triple.String()); err == nil {
		object.Triple = resolved.Triple
	}
	switch builtFor := cmp.Or(object.Processor, object.Triple.String()); {
	case object.Format == target.CodeObject && !object.Relocatable, object.Format == target.PTX, object.Format == target.Cubin:
		return "", misfit{path: path, reason: "is ready to be loaded, and is no library; build one with -r"}
	case !object.LinksFor(p.Target):
		reason := "is for " + builtFor
		if i := slices.IndexFunc(object.Ties, func(tie inspect.Tie) bool { return tie.Cause != "" }); i >= 0 {
			reason += fmt.Sprintf(", as %s uses %s", object.Ties[i].Source, object.Ties[i].Cause)
		}
		return "", misfit{path, reason, builtFor}
	case object.LLVM > p.LLVM:
		reason := fmt.Sprintf("was written by LLVM %d, which clang %d cannot read; set TRICC_CLANG to clang-%[1]d", object.LLVM, p.LLVM)
		return "", misfit{path: path, reason: reason}
	}
	return "for " + cmp.Or(object.Targets(), "any target"), nil
}
