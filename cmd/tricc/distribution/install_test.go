//go:build linux

package distribution

import (
	"debug/elf"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tricc/tricc/cmd/internal/judge"
)

func TestInstalling(t *testing.T) {
	need(t, "git", "make", "clang-22", "/usr/lib/clc/nvptx64--nvidiacl.bc", "/usr/lib/*/amdgcn/bitcode/ocml.bc")
	work := t.TempDir()
	clone, prefix := filepath.Join(work, "clone"), filepath.Join(work, "prefix")
	copyWorkingTree(t, filepath.Join(work, "origin"))
	home := shell{t: t, dir: work}.with("GIT_CONFIG_GLOBAL=/dev/null", "TRICC_CACHE_DIR="+filepath.Join(work, "cache"),
		"POCL_CACHE_DIR="+filepath.Join(work, "pocl"), "OCL_ICD_VENDORS="+inTools("pocl/etc/OpenCL/vendors"), "OPENCL="+inTools("pocl"))
	home.run(`cd origin; git init -q; git add .; git -c user.name=test -c user.email=test@example.com commit -qm all`)
	home.run(`git clone -q "file://$PWD/origin" clone; make -C clone install PREFIX="$1"`, prefix)

	// user works in a copy of the examples, with only the system's programs and those in bin.
	user := func(t *testing.T, bin string) shell {
		s := shell{t, t.TempDir(), home.env}.with("PATH=" + bin + ":/usr/bin:/bin")
		s.run(`cp -r "$1"/examples/. .`, clone)
		s.expect("tricc --version", `^tricc version \d+\.\d+\.\d+`, `^Compiler: clang \d+`)
		return s
	}

	t.Run("from a clone", func(t *testing.T) {
		s := user(t, filepath.Join(prefix, "bin"))
		s.expect("tricc -print-file-name=tricc.mk", "^"+regexp.QuoteMeta(prefix)+"/share/tricc/tricc.mk$")
		s.expect("tricc -print-file-name=toolchain.cmake", "^"+regexp.QuoteMeta(prefix)+"/share/tricc/toolchain/toolchain.cmake$")
		s.run(`grep -e --target=amdgcn "$1"/share/meson/cross/tricc-amdgcn`, prefix)
		mainJob(s)
	})

	t.Run("a lone binary", func(t *testing.T) {
		bin := t.TempDir()
		shell{t, clone, nil}.run(`cp bin/tricc "$1"`, bin)
		s := user(t, bin)
		need(t, "cc", "cmake", "ninja", inTools("pocl/lib/libpocl.so"))
		s.expect("make -j2 -C make; make -q -C make; make/host", rightNumbers()...)
		s.expect(`cmake -S cmake -B build -G Ninja -DCMAKE_PREFIX_PATH="$OPENCL"; cmake --build build; build/host`, rightNumbers()...)

		s.expect("! tricc run saxpy.cl 2>&1", "needs the program tricc-run, .*make install")

		s.run("sed -i 's/0.7152f/0.7f/' colour.cl")
		s.expect("cmake --build build; ! build/host", `^tonemap: result \d+ is .*, and should be`)
	})

	t.Run("by go install", func(t *testing.T) {
		bin := t.TempDir()
		shell{t, clone, home.env}.with("GOBIN=" + bin).run("CGO_ENABLED=0 go install ./cmd/tricc ./cmd/tricc-run")
		checkStatic(t, filepath.Join(bin, "tricc"))
		mainJob(user(t, bin))
	})

	t.Run("from the package", func(t *testing.T) {
		need(t, "dpkg", "apt-get", "man", "bash", inTools("nfpm-*/nfpm"))
		builder := shell{t, clone, home.env}
		builder.run("make dist PLATFORMS=linux/" + runtime.GOARCH + "; cd dist; sha256sum -c SHA256SUMS")
		// With an empty status file, apt takes the machine for a bare one.
		builder.expect("apt-get --simulate --no-install-recommends -o Dir::State::status=/dev/null -o Dir::Cache::pkgcache= install ./dist/*.deb",
			"^Inst tricc ", "^Inst clang-22 ", "^Inst llvm-22 ", "^Inst libclc-22 ", "^Inst rocm-device-libs ", "^Inst spirv-tools ")

		root, unpacked := t.TempDir(), t.TempDir()
		builder.run(`dpkg -x dist/*.deb "$1"; tar -xzf dist/*.tar.gz --strip-components=1 -C "$2"`, root, unpacked)
		checkStatic(t, filepath.Join(root, "usr/bin/tricc"))
		list := func(folder string) string { return builder.in(folder).run("find . -type f -printf '%m %p\n' | sort") }
		asDebian := strings.NewReplacer("tricc.1", "tricc.1.gz", "site-functions", "vendor-completions")
		if diff := cmp.Diff(list(prefix)+asDebian.Replace(list(prefix)), list(unpacked)+list(filepath.Join(root, "usr"))); diff != "" {
			t.Errorf("the archive and the package differ from make install (-want +got):\n%s", diff)
		}

		s := user(t, filepath.Join(root, "usr/bin"))
		s.expect("tricc --version", `^tricc version \S+ \(commit `+builder.run("git rev-parse HEAD")[:12]+`\)$`)
		s.expect("unset MANPATH; man tricc", "--offload-arch=LIST")
		s.with("ROOT="+root).expect(`bash -c '. "$ROOT"/usr/share/bash-completion/completions/tricc; complete -p tricc'`, "-F .* tricc$")
		mainJob(s)
		need(t, "cc", "cmake", inTools("pocl/lib/libpocl.so"))
		s.expect(`sed -i /execute_process/d cmake/CMakeLists.txt
			cmake -S cmake -B build -G 'Unix Makefiles' -DCMAKE_PREFIX_PATH="$OPENCL"; cmake --build build; build/host`, rightNumbers()...)
	})
}

func rightNumbers() []string {
	return []string{
		"^embedded for spirv64: 3 kernels", "^embedded for gfx90a: 3 kernels", "^embedded for sm_80: 3 kernels",
		`^saxpy: .* the last is 10244\.5$`, "^reduce: .* 8390656$", "^tonemap: all 4096 pixels are right$",
	}
}

// mainJob runs the README's first commands.
func mainJob(s shell) {
	tools := judge.Tools(os.Getenv("TRICC_TEST_TOOLS"))
	s.run(`tricc --target=spirv64 tonemap.cl colour.cl -o k.spv
		tricc --target=amdgcn -mcpu=gfx90a tonemap.cl colour.cl -o k.hsaco
		tricc --target=nvptx64 -march=sm_80 tonemap.cl colour.cl -o k.ptx`)
	for _, extension := range []string{".spv", ".hsaco", ".ptx"} {
		need(s.t, tools.Programs(extension)...)
		contents, err := tools.Examine(s.t.Context(), filepath.Join(s.dir, "k"+extension))
		if err != nil || contents.Usable() != nil || !slices.Equal(contents.Kernels, []string{"tonemap"}) {
			s.t.Errorf("k%s has the kernels %q and lacks %q: %v", extension, contents.Kernels, contents.Undefined, err)
		}
	}
	s.expect(`tricc run saxpy.cl --offload-arch=gfx90a,sm_80 --global 3 --arg f32=2 --arg 'f32[]=1,2,3' --arg 'f32[]=10,20,30' --arg u32=3`,
		`f32\[3\]: 12 24 36$`, "targets agree")
}

func checkStatic(t *testing.T, path string) {
	program, err := elf.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer program.Close()
	if slices.ContainsFunc(program.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP }) {
		t.Errorf("%s needs a dynamic loader", path)
	}
}
