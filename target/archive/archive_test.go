package archive

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

func run(t *testing.T, dir string, words ...string) {
	t.Helper()
	if words[0] == "llvm-ar-23" { // it needs the C library that it was unpacked with
		root := filepath.Join(os.Getenv("TRICC_TEST_TOOLS"), "llvm-23/usr/lib")
		loaders, _ := filepath.Glob(root + "/*/ld-linux*")
		if loaders != nil {
			words = append([]string{loaders[0], "--library-path", filepath.Dir(loaders[0]), root + "/llvm-23/bin/llvm-ar"}, words[1:]...)
		}
	}
	if _, err := exec.LookPath(words[0]); err != nil {
		t.Skipf("%s is not installed", words[0])
	}
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %v\n%s", cmd, err, out)
	}
}

func load(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// build runs an archiver in a new folder, and returns the archive's path and
// the files that went into it. The last is an object, so there are symbols.
func build(t *testing.T, archiver string) (string, []Member) {
	t.Helper()
	dir := t.TempDir()
	if err := os.Mkdir(filepath.Join(dir, "lib"), 0o777); err != nil {
		t.Fatal(err)
	}
	members := []Member{
		{Name: "odd.c", Data: []byte("int symbol=1;")},
		{Name: "empty"},
		{Name: "fifteen_letters", Data: []byte("ab")},
		{Name: "a long name with spaces é.bc", Data: []byte("`\n/\n\x00")},
	}
	if strings.HasSuffix(archiver, "zos") { // llvm-ar 23 miscounts a name beyond ASCII, and cannot read that itself
		members[3].Name = "a long name with spaces.bc"
	}
	words := append(strings.Fields(archiver), "lib/x.a")
	for _, m := range members {
		if err := os.WriteFile(filepath.Join(dir, m.Name), m.Data, 0o666); err != nil {
			t.Fatal(err)
		}
		words = append(words, m.Name)
	}
	run(t, dir, "clang-22", "--target=x86_64-linux-gnu", "-c", "odd.c")
	run(t, dir, append(words, "odd.o")...)
	return filepath.Join(dir, "lib/x.a"), append(members, Member{Name: "odd.o", Data: load(t, filepath.Join(dir, "odd.o"))})
}

func TestRealArchives(t *testing.T) {
	for _, archiver := range []string{
		"ar rcs", "ar rcS", "ar rcsT",
		"llvm-ar-22 rcs --format=gnu", "llvm-ar-22 rcs --format=bsd", "llvm-ar-22 rcs --thin",
		"llvm-ar-22 rcs --format=coff", "llvm-ar-22 rcs --format=bigarchive", "llvm-ar-22 rcs --thin --format=coff",
		"ar rcs --record-libdeps=-lm", "ar rcsT --record-libdeps=-lm", "llvm-ar-23 rcs --format=zos",
		"env SYM64_THRESHOLD=0 llvm-ar-22 rcs --format=gnu",
	} {
		t.Run(archiver, func(t *testing.T) {
			path, want := build(t, archiver)
			data := load(t, path)
			if bytes.HasPrefix(data, []byte(thinMagic)) {
				for i := range want {
					want[i].Name = "../" + want[i].Name
					want[i].Path = filepath.Dir(path) + "/" + want[i].Name
				}
			}
			got, err := Read(path, data)
			if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); err != nil || diff != "" || !Is(data) {
				t.Errorf("error %v, Is %v, members (-want +got):\n%s", err, Is(data), diff)
			}
		})
	}
}

func TestEveryTruncationIsAnError(t *testing.T) {
	for _, archiver := range []string{"ar rcs", "llvm-ar-22 rcs --thin", "llvm-ar-22 rcs --format=bsd", "llvm-ar-22 rcs --format=coff"} {
		path, _ := build(t, archiver)
		data := load(t, path)
		for n := len(magic) + 1; n < len(data); n++ {
			if _, err := Read(path, data[:n]); err == nil || !strings.Contains(err.Error(), "truncated") {
				t.Errorf("%s, %d of %d bytes: got error %v", archiver, n, len(data), err)
			}
		}
	}
}

// Only tables follow the members of a big archive.
func TestTruncatedBigArchiveLosesNoMember(t *testing.T) {
	path, want := build(t, "llvm-ar-22 rcs --format=bigarchive")
	data := load(t, path)
	for n := len(bigMagic) + 1; n < len(data); n++ {
		if got, err := Read(path, data[:n]); err == nil && !cmp.Equal(got, want, cmpopts.EquateEmpty()) {
			t.Errorf("%d of %d bytes: got %d members and no error", n, len(data), len(got))
		}
	}
}

func member(name, body string) string {
	return fmt.Sprintf("%-48s%-10d`\n%s%s", name, len(body), body, "\n"[:len(body)%2])
}

func TestBadArchives(t *testing.T) {
	for data, want := range map[string]string{
		"\x7fELF":                                       "x.a: not an archive",
		magic + strings.Repeat("x", 60):                 "at offset 8: the header is damaged",
		magic + member("/", "\x00\x00\x00\x09"):         "the symbol table is damaged",
		magic + member("__.SYMDEF", "\x09\x00\x00\x00"): "the symbol table is damaged",
		magic + member("/5", ""):                        "not in the name table",
		magic + member("//", "ab") + member("/0", ""):   "at offset 70: its name has no end",
		magic + member("#1/9", "ab"):                    "the length of its name is damaged",
		thinMagic + member("gone.o/", ""):               "gone.o: no such file",
		thinMagic + member("./", ""):                    "is not a regular file",
		thinMagic + member("/0:68", ""):                 "it lies in another archive",
	} {
		if _, err := Read(filepath.Join(t.TempDir(), "x.a"), []byte(data)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got error %v, want %q", data, err, want)
		}
	}
}

// Thin archives are left out, because their names would open arbitrary files.
func FuzzRead(f *testing.F) {
	f.Add(member("/", "\x00\x00\x00\x01\x00\x00\x00\x08") + member("//", "long/\n") + member("/0", "abc"))
	f.Add(member("__.SYMDEF", "\x08\x00\x00\x00\x00\x00\x00\x00\x08\x00\x00\x00") + member("#1/4", "name and body"))
	f.Fuzz(func(t *testing.T, body string) {
		members, _ := Read("x.a", []byte(magic+body))
		size := 0
		for _, m := range members {
			size += headerSize + len(m.Data)
		}
		if size > len(body) {
			t.Errorf("%d bytes of members in %d bytes", size, len(body))
		}
	})
}

func BenchmarkGrowthInMembers(b *testing.B) {
	for _, n := range []int{10000, 100000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			var names, members strings.Builder
			for i := range n {
				members.WriteString(member(fmt.Sprint("/", names.Len()), "body"))
				fmt.Fprintf(&names, "a_member_with_a_long_name_%d.o/\n", i)
			}
			data := []byte(magic + member("//", names.String()) + members.String())
			for b.Loop() {
				if got, err := Read("x.a", data); err != nil || len(got) != n {
					b.Fatal(len(got), err)
				}
			}
		})
	}
}
