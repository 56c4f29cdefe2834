//go:build linux && (amd64 || arm64)

package resident

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/tricc/tricc/driver/internal/environ"
	"github.com/tricc/tricc/driver/internal/scratch"
	"github.com/tricc/tricc/driver/internal/store"
	"github.com/tricc/tricc/toolchains"
)

var (
	//go:embed server/libc.h
	libcSource string
	//go:embed server/job.c
	jobSource string
	//go:embed server/pages.c
	pagesSource string
	//go:embed server/server.c
	loopSource string
)

var errNoCompiler = errors.New("no clang has built the server yet")

// serverSource joins the server's files, after the facts that it shares with its client.
func serverSource() []byte {
	return fmt.Appendf(nil, `#define PRIVILEGES "\n%s:"
#define PLACES "%s"
enum { LISTENER = %d, MAX_REQUEST = %d, MAX_FILES = %d, IDLE_MILLISECONDS = %d };
%s%s%s%s`,
		strings.Join(privilegeFields[:], `:", "\n`), strings.Join(places[:], `", "`),
		listenerFile, maxRequest, maxFiles, idleTime.Milliseconds(), libcSource, jobSource, pagesSource, loopSource)
}

// library returns the server as a shared object. Every tool takes the same, which the first clang builds.
func (p *Pool) library(ctx context.Context, c Command) ([]byte, error) {
	source := serverSource()
	key := store.NewHasher("resident's library", runtime.GOARCH, fmt.Sprint(os.Geteuid()), string(source)).Key()
	if library, ok := p.Store.GetOwn(key); ok {
		return library, nil
	}
	if c.Tool.Name != toolchains.Clang {
		return nil, errNoCompiler
	}
	library, err := compile(ctx, c, source)
	if err == nil {
		p.Store.PutOwn(key, library)
	}
	return library, err
}

func compile(ctx context.Context, c Command, source []byte) ([]byte, error) {
	folder, err := scratch.NewFolder(environ.Get(c.Env, "TMPDIR"))
	if err != nil {
		return nil, err
	}
	defer folder.Remove()
	triple := map[string]string{"amd64": "x86_64", "arm64": "aarch64"}[runtime.GOARCH] + "-linux-gnu"
	output := filepath.Join(folder.Path, "server.so")
	// A user's options for clang, such as -march=native, are not for a library that is kept. Clang 15 lacks --no-default-config.
	env := append(slices.Clip(c.Env), "CLANG_NO_DEFAULT_CONFIG=1")
	var said []byte
	for _, linker := range [...]string{"-fuse-ld=lld", "-fuse-ld=ld"} {
		cmd := exec.CommandContext(ctx, c.Tool.Path, "--target="+triple, linker, "-std=gnu11", "-O1", "-w", "-ffreestanding", "-fno-stack-protector",
			"-fvisibility=hidden", "-fPIC", "-shared", "-nostdinc", "-nostdlib", "-Wl,-z,now,-z,noexecstack", "-xc", "-", "-o", output)
		cmd.Dir, cmd.Env, cmd.Stdin = folder.Path, env, strings.NewReader(string(source))
		if said, err = cmd.CombinedOutput(); err == nil {
			return os.ReadFile(output)
		}
	}
	line, _, _ := strings.Cut(string(said), "\n")
	return nil, fmt.Errorf("%s cannot build a library for this machine, for which it needs lld or ld: %w: %s", c.Tool.Path, err, line)
}
