package cache

import (
	"context"
	"debug/elf"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/tricc/tricc/driver/internal/stamp"
	"github.com/tricc/tricc/driver/internal/store"
)

// A program is a tool together with the shared libraries that hold its code. Debian's clang is a
// small stub, and the compiler is in libLLVM and libclang-cpp.
type program struct {
	digest digest
	// files are those, and the places where another copy of a library would be preferred.
	files []snapshot
}

func (p *program) code(c *codec) {
	c.digest(&p.digest)
	list(c, &p.files, func(f *snapshot, c *codec) {
		c.text(&f.path)
		c.numbers(&f.Device, &f.Inode, &f.Kind, &f.Size, &f.Modified, &f.Changed)
	})
}

func (b *Build) tool(ctx context.Context, path string) (program, error) {
	var identify func() (program, error)
	b.update(func() {
		if identify = b.tools[path]; identify == nil {
			identify = sync.OnceValues(func() (program, error) { return b.identify(ctx, b.disk.resolve(path)) })
			b.tools[path] = identify
		}
	})
	return identify()
}

// identify remembers its answer for as long as the stamps of the program's files stay the same.
func (b *Build) identify(ctx context.Context, path string) (p program, err error) {
	libraryPath := lookUp(b.Env, "LD_LIBRARY_PATH")
	key := store.NewHasher(append([]string{"program", string(quick), path}, libraryPath...)...).Key()
	isStale := func(f snapshot) bool { return stamp.Of(f.path) != f.Stamp }
	if value, ok := b.Store.Get(key); ok && decode(value, p.code) && !slices.ContainsFunc(p.files, isStale) {
		return p, nil
	}

	errWrapper := fmt.Errorf("%s is a wrapper, and tricc cannot tell what it runs; name the real program instead", path)
	if store.IsWrapper(path) {
		return p, errWrapper
	}
	// Reading some hundred megabytes is worth while only if it need not be done again.
	if !b.Store.Writable() {
		return p, errUnwritable
	}
	libraries, rivals, err := sharedLibraries(ctx, path, ToolEnvironment(b.Env))
	if err != nil {
		return p, fmt.Errorf("cannot list the libraries of %s: %w", path, err)
	}
	p = program{}
	h, size := store.NewHasher(), int64(0)
	for _, path := range append([]string{path}, libraries...) {
		file, err := b.disk.snapshotBy(quick, path)
		if err != nil {
			return p, err
		}
		h.Bytes(file.digest[:])
		p.files, size = append(p.files, file), size+file.Size
	}
	const smallestTool = 512 << 10
	if size < smallestTool {
		return p, errWrapper
	}
	for _, path := range rivals {
		p.files = append(p.files, snapshot{path: path, Stamp: stamp.Of(path)})
	}
	if p.digest = h.Key(); !slices.ContainsFunc(p.files, func(f snapshot) bool { return !f.Vouches(f.path) }) {
		b.Store.Put(key, encode(p.code))
	}
	return p, nil
}

// sharedLibraries asks a program's own loader for the libraries of LLVM and SPIR-V that it would
// load. Rivals are the files whose coming or change could alter that answer.
func sharedLibraries(ctx context.Context, path string, env []string) (libraries, rivals []string, err error) {
	// The loader finds $ORIGIN from the name that it is given.
	if path, err = filepath.EvalSymlinks(path); err != nil {
		return nil, nil, err
	}
	loader, folders := LoaderOf(path)
	if loader == "" {
		return nil, nil, nil
	}
	cmd := exec.CommandContext(ctx, loader, "--list", path)
	cmd.Env = env
	listing, err := cmd.Output()
	if err != nil {
		return nil, nil, err
	}
	for _, value := range lookUp(env, "LD_LIBRARY_PATH") {
		folders = append(folders, filepath.SplitList(value)...)
	}
	rivals = []string{"/etc/ld.so.cache"}
	for line := range strings.Lines(string(listing)) {
		// libLLVM.so.22.1 => /lib/libLLVM.so.22.1 (0x00007fc358400000)
		name, rest, _ := strings.Cut(strings.TrimSpace(line), " => ")
		end := strings.LastIndex(rest, " (")
		if end < 0 || !holdsCompiler(name) {
			continue
		}
		libraries = append(libraries, rest[:end])
		for _, folder := range folders {
			rivals = append(rivals, filepath.Join(folder, name))
		}
	}
	return libraries, rivals, nil
}

// holdsCompiler leaves out the system's libraries, so that machines with the same compiler agree.
func holdsCompiler(library string) bool {
	return slices.ContainsFunc([]string{"llvm", "clang", "lld", "spirv", "shaderc", "glslang"}, func(part string) bool {
		return strings.Contains(strings.ToLower(library), part)
	})
}

// LoaderOf returns the program that starts another, or "" if that is static or is not ELF. Folders are
// those that the other names for its libraries.
func LoaderOf(path string) (loader string, folders []string) {
	file, err := elf.Open(path)
	if err != nil {
		return "", nil
	}
	defer file.Close()
	for _, segment := range file.Progs {
		if segment.Type == elf.PT_INTERP {
			name, _ := io.ReadAll(segment.Open())
			loader = strings.TrimRight(string(name), "\x00")
		}
	}
	origin := strings.NewReplacer("$ORIGIN", filepath.Dir(path), "${ORIGIN}", filepath.Dir(path))
	for _, tag := range [...]elf.DynTag{elf.DT_RPATH, elf.DT_RUNPATH} {
		lists, _ := file.DynString(tag)
		folders = append(folders, filepath.SplitList(origin.Replace(strings.Join(lists, ":")))...)
	}
	return loader, folders
}
