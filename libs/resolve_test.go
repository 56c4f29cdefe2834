package libs_test

import (
	"os"
	"testing"

	"github.com/tricc/tricc/libs"
)

func files(names ...string) []libs.FileRule {
	var rules []libs.FileRule
	for _, name := range names {
		rules = append(rules, libs.FileRule{Names: []string{name}})
	}
	return rules
}

// query prefers a vendor's library of two files to a free one that needs the supplement.
func (tr tree) query() libs.Query {
	return libs.Query{
		Sets: []libs.Set{{Name: "vendor", Libraries: []string{"vendor"}}, {Name: "free", Libraries: []string{"holes", "free"}}},
		Libraries: map[string]libs.Library{
			"vendor": {Pinned: []string{"{rocm-path}/bc"}, Folders: []string{"bc", "lib/bc"}, Files: files("a.bc", "b.bc"), Install: "buy it"},
			"holes":  {Supplement: "amdgcn-builtins"},
			"free": {
				Folders: []string{"free"}, PkgConfig: "free", Install: "install free-{llvm}",
				Files: []libs.FileRule{{Names: []string{"{processor}.bc", "any.bc"}, Why: "for {processor}"}},
			},
		},
		Facts:    libs.Facts{libs.Processor: {"gfx90a"}, libs.LLVM: {"19"}},
		Prefixes: []string{tr.path("opt"), tr.path("usr")},
		LLVM:     19,
	}
}

func (tr tree) resolve(q libs.Query) libs.Selection {
	tr.t.Helper()
	selection, err := libs.Resolve(q)
	if err != nil {
		tr.t.Fatal(err)
	}
	return selection
}

func TestFirstCompleteSetIsChosen(t *testing.T) {
	tr := newTree(t)
	tr.install(19, "opt/bc/a.bc", "usr/bc/b.bc", "usr/free/any.bc")
	got := tr.resolve(tr.query())
	wantEqual(t, "set", got.Set.Name, "free")
	wantEqual(t, "files", tr.names(got.Files), []string{"[amdgcn-builtins]", "usr/free/any.bc"})
	wantEqual(t, "last file", got.Files[1], libs.File{Library: "free", Path: tr.path("usr/free/any.bc"), Linked: true, Why: "for gfx90a", LLVM: 19})
	wantEqual(t, "trace", tr.trace(got.Tried), []string{
		"vendor opt/bc rejected lacks b.bc", "vendor opt/lib/bc absent", "vendor usr/bc absent", "vendor usr/lib/bc absent",
		"free opt/free absent", "free usr/free found",
	})

	tr.install(15, "usr/bc/a.bc")
	wantEqual(t, "files once the vendor's are whole", tr.names(tr.resolve(tr.query()).Files), []string{"usr/bc/a.bc", "usr/bc/b.bc"})
}

func TestEarlierPrefixBeatsBetterName(t *testing.T) {
	tr := newTree(t)
	tr.install(19, "opt/free/any.bc", "usr/free/gfx90a.bc")
	wantEqual(t, "file", tr.names(tr.resolve(tr.query()).Files)[1], "opt/free/any.bc")
	tr.install(19, "opt/free/gfx90a.bc")
	wantEqual(t, "file", tr.names(tr.resolve(tr.query()).Files)[1], "opt/free/gfx90a.bc")
}

func TestUnreadableFilesArePassedOver(t *testing.T) {
	tr := newTree(t)
	tr.install(20, "opt/bc/a.bc", "opt/bc/b.bc", "usr/free/gfx90a.bc")
	tr.write("opt/lib/bc/a.bc", "version https://git-lfs.github.com/spec/v1")
	tr.write("usr/bc/a.bc", bitcodeOf(19)[:20])
	tr.write("usr/lib/bc/a.bc/in-a-folder", "")
	tr.install(19, "usr/free/any.bc")
	if err := os.Symlink("gone", tr.path("opt/free")); err != nil {
		t.Fatal(err)
	}
	got := tr.resolve(tr.query())
	wantEqual(t, "file", tr.names(got.Files)[1], "usr/free/any.bc")
	wantEqual(t, "trace", tr.trace(got.Tried), []string{
		"vendor opt/bc rejected has a.bc, but LLVM 20 wrote it, and clang 19 cannot read newer bitcode",
		"vendor opt/lib/bc rejected has a.bc, but not LLVM bitcode",
		"vendor usr/bc rejected has a.bc, but truncated bitcode: the data at offset 12 runs past the end, at offset 20",
		"vendor usr/lib/bc absent", "free opt/free absent", "free usr/free found",
	})
}

func TestFailureListsPlacesAndHints(t *testing.T) {
	tr := newTree(t)
	tr.install(22, "usr/free/any.bc")
	got, err := libs.Resolve(tr.query())
	tr.wantError(err, `found no usable vendor or free
  vendor: not in opt/bc, opt/lib/bc, usr/bc, usr/lib/bc
  to get vendor: buy it
  free: usr/free has any.bc, but LLVM 22 wrote it, and clang 19 cannot read newer bitcode
  free: not in opt/free
  to get free: install free-19`)
	wantEqual(t, "places tried", len(got.Tried), 6)
	wantEqual(t, "files", got.Files, nil)
}

func TestPinnedFolderHasNoFallback(t *testing.T) {
	tr := newTree(t)
	tr.install(19, "usr/bc/a.bc", "usr/bc/b.bc", "usr/free/any.bc")
	q := tr.query()
	q.Facts[libs.ROCmPath] = []string{tr.path("mine")}
	got, err := libs.Resolve(q)
	tr.wantError(err, "found no usable vendor\n  vendor: not in mine/bc\n")
	wantEqual(t, "trace", tr.trace(got.Tried), []string{"vendor mine/bc absent"})

	tr.install(19, "mine/bc/a.bc", "mine/bc/b.bc")
	wantEqual(t, "files", tr.names(tr.resolve(q).Files), []string{"mine/bc/a.bc", "mine/bc/b.bc"})
}

func TestEachPlaceIsTriedOnce(t *testing.T) {
	tr := newTree(t)
	q := tr.query()
	q.Sets = []libs.Set{{Name: "one", Libraries: []string{"x"}}, {Name: "two", Libraries: []string{"holes", "x"}}}
	q.Libraries["x"] = libs.Library{Folders: []string{tr.path("usr/x"), "x/", "{cuda-path}"}, Files: files("x.bc")}
	got, err := libs.Resolve(q)
	tr.wantError(err, "found no usable x\n")
	wantEqual(t, "trace", tr.trace(got.Tried), []string{"x usr/x absent", "x opt/x absent"})
}

func TestFilesAgreeOnAFactWithSeveralValues(t *testing.T) {
	tr := newTree(t)
	tr.install(19, "usr/bc/a5.bc", "usr/bc/a4.bc", "usr/bc/b6.bc", "usr/bc/b5.bc")
	q := tr.query()
	q.Facts[libs.CodeObjectVersion] = []string{"6", "5", "4"}
	q.Libraries["vendor"] = libs.Library{Folders: []string{"bc"}, Files: files("a{code-object-version}.bc", "b{code-object-version}.bc")}
	got := tr.resolve(q)
	wantEqual(t, "files", tr.names(got.Files), []string{"usr/bc/a5.bc", "usr/bc/b5.bc"})
	wantEqual(t, "version", got.Facts[libs.CodeObjectVersion], []string{"5"})
	wantEqual(t, "the query's versions", q.Facts[libs.CodeObjectVersion], []string{"6", "5", "4"})
}

func TestPkgConfigNamesAFolder(t *testing.T) {
	tr := newTree(t)
	t.Chdir(tr.root)
	tr.install(19, "elsewhere/any.bc", "@options/any.bc")
	tr.write("opt/lib/pkgconfig/free.pc", "libexecdir=@options\n")
	tr.write("usr/share/pkgconfig/free.pc", "# a comment\r\nprefix = ${pcfiledir}/../../..\r\nlibexecdir=${prefix}/elsewhere\r\n\r\nName: free\r\n")
	wantEqual(t, "file", tr.names(tr.resolve(tr.query()).Files)[1], "elsewhere/any.bc")
}

func TestNoSetsNeedNothing(t *testing.T) {
	wantEqual(t, "selection", newTree(t).resolve(libs.Query{}), libs.Selection{})
}

func TestCheck(t *testing.T) {
	folders := []string{"lib"}
	for want, library := range map[string]libs.Library{
		`no unit "amdgcn-builtin"; did you mean "amdgcn-builtins"?`: {Supplement: "amdgcn-builtin"},
		"needs both folders and files":                              {Files: files("a.bc")},
		"both folders and files":                                    {Folders: folders},
		"at least one name":                                         {Folders: folders, Files: []libs.FileRule{{}}},
		"a file that is not optional":                               {Folders: folders, Files: []libs.FileRule{{Names: []string{"a.bc"}, Optional: true}}},
		`unknown fact {procesor}; did you mean "processor"?`:        {Folders: folders, Files: files("{arch}/{procesor}.bc")},
		"unknown fact {root}":                                       {Pinned: []string{"{root}"}, Files: files("a.bc")},
		`not the path "../x"`:                                       {Folders: folders, Files: files("a.bc"), PkgConfig: "../x"},
	} {
		newTree(t).wantError(library.Check(), want)
	}
	for name, library := range newTree(t).query().Libraries {
		if err := library.Check(); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}
