package cache

import (
	"context"
	"debug/elf"
	"io"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tricc/tricc/driver/internal/environ"
	"github.com/tricc/tricc/driver/internal/stamp"
)

// A libraryFolder is one that the loader searches before the system's.
type libraryFolder struct {
	snapshot
	// rivals are its places for the libraries of a program. They need no look while its own stamp is the same.
	rivals []snapshot
}

// readLibraries asks a program's own loader for all that it would load, and notes the files whose
// coming or change could alter that answer.
func (c *Digester) readLibraries(ctx context.Context, p *program, path string) error {
	// The loader finds $ORIGIN from the name that it is given.
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	loader, folders := LoaderOf(path)
	if loader == "" {
		return nil
	}
	cmd := exec.CommandContext(ctx, loader, "--list", path)
	cmd.Dir, cmd.Env = c.disk.dir, environ.ForTool(c.env)
	listing, err := cmd.Output()
	if err != nil {
		return err
	}
	names := []string{"glibc-hwcaps"}
	for line := range strings.Lines(string(listing)) {
		// libLLVM.so.22.1 => /lib/libLLVM.so.22.1 (0x00007fc358400000), or only the part after the arrow
		name, file, isSought := strings.Cut(strings.TrimSpace(line[:max(strings.LastIndex(line, " ("), 0)]), " => ")
		if isSought {
			names = append(names, name)
			p.files = append(p.files, c.look(file))
		} else if strings.Contains(name, "/") { // the kernel's has no file
			p.files = append(p.files, c.look(name))
		}
	}
	p.rivals = []snapshot{c.look("/etc/ld.so.cache"), c.look("/etc/ld.so.preload")}
	// The loader goes on without a library that it cannot preload.
	for _, name := range strings.FieldsFunc(environ.Get(c.env, "LD_PRELOAD"), func(r rune) bool { return r == ':' || r == ' ' }) {
		if strings.Contains(name, "/") {
			p.rivals = append(p.rivals, c.look(name))
		} else {
			names = append(names, name)
		}
	}
	for _, path := range append(folders, filepath.SplitList(environ.Get(c.env, "LD_LIBRARY_PATH"))...) {
		folder := libraryFolder{snapshot: c.look(filepath.Clean(path))}
		if !folder.IsTrusted(c.disk.resolve(folder.path)) {
			folder.Stamp = stamp.Stamp{Kind: stamp.Link} // which no path leads to
		}
		for _, name := range names {
			folder.rivals = append(folder.rivals, c.look(filepath.Join(path, name)))
		}
		p.folders = append(p.folders, folder)
	}
	return nil
}

// isAside reports a library that LLVM loads for terminals, XML, compression or its analyser. No build
// that is kept uses those, so machines may differ in them.
func isAside(library string) bool {
	name, _, _ := strings.Cut(filepath.Base(library), ".so")
	return slices.Contains([]string{
		"libedit", "libtinfo", "libtinfow", "libncurses", "libncursesw", "libbsd", "libmd", "libffi", "libz3",
		"libxml2", "libicuuc", "libicudata", "libicui18n", "libiconv", "libz", "libzstd", "liblzma",
	}, name)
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
