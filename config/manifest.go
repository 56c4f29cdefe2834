package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const defaultOutputDir = "build"

// A Manifest is what a project asks `tricc build` to make. Its relative paths start from the folder of its file.
type Manifest struct {
	File      File
	OutputDir string
	// Container and Embed are values for the options of those names, or "".
	Container, Embed string
	// Kernels and Libraries are in the order of their names.
	Kernels   []Kernel
	Libraries []Library
}

// A Product is what kernels and libraries have in common.
type Product struct {
	Name                    string
	Sources, Targets, Flags []string
	// Libraries name those that it uses: the project's own, or else installed ones.
	Libraries []string
}

// A Kernel is some sources that are linked together, once for each target and variant.
type Kernel struct {
	Product
	// Variants are in the order of their names. If the file has none, there is one without a name.
	Variants []Variant
}

// A Variant is a set of defines, each spelt as after -D.
type Variant struct {
	Name    string
	Defines []string
}

// A Library is some sources that are joined with -r, once for each target.
type Library struct {
	Product
	Headers []Header
}

// A Header is one that a library's users include by Name, and find in Folder.
type Header struct{ Folder, Name string }

// Path is where the project has the header.
func (h Header) Path() string { return filepath.Join(h.Folder, h.Name) }

type buildTable struct {
	Targets   []string `toml:"targets"`
	OutputDir string   `toml:"output-dir"`
	Container string   `toml:"container"`
	Embed     string   `toml:"embed"`
}

type productTable struct {
	Sources   []string `toml:"sources"`
	Targets   []string `toml:"targets"`
	Flags     []string `toml:"flags"`
	Libraries []string `toml:"libraries"`
}

type kernelTable struct {
	productTable
	Variants map[string][]string `toml:"variants"`
}

type libTable struct {
	productTable
	Headers []string `toml:"headers"`
}

// LoadManifest is [Load], and also returns the manifest in the nearest tricc.toml.
func LoadManifest(dir string, env []string) (Config, Manifest, error) {
	config, l, err := load(dir, env)
	if err != nil {
		return Config{}, Manifest{}, err
	}
	const example = "\n    [build]\n    targets = [\"spirv64\", \"gfx90a\", \"sm_80\"]\n\n    [kernel.blur]\n    sources = [\"blur.cl\"]"
	file := config.Files[len(config.Files)-1]
	switch {
	case !file.Found:
		return Config{}, Manifest{}, fmt.Errorf("there is no %s in %s or above it; write one such as:%s", projectFileName, filepath.Dir(file.Path), example)
	case len(l.Kernels)+len(l.Libs) == 0:
		return Config{}, Manifest{}, fmt.Errorf("%s has no kernels or libraries; add some, as in:%s", file.Path, example)
	}
	manifest, err := l.manifest(file, environment(env).home())
	if err != nil {
		return Config{}, Manifest{}, fmt.Errorf("%s: %w", file.Path, err)
	}
	return config, manifest, nil
}

func (l layer) manifest(file File, home string) (Manifest, error) {
	// The tools run in the project's folder, so that outputs do not depend on where that lies.
	a := anchor{home: home, keepRelative: true}
	build := cmp.Or(l.Build, &buildTable{})
	p := Manifest{File: file, OutputDir: a.path(cmp.Or(build.OutputDir, defaultOutputDir)), Container: build.Container, Embed: build.Embed}
	switch {
	case !slices.Contains([]string{"", "bundle", "offload", "fatbin"}, p.Container):
		return p, fmt.Errorf(`build.container is "bundle", "offload" or "fatbin", not %q`, p.Container)
	case !slices.Contains([]string{"", "c", "go"}, p.Embed):
		return p, fmt.Errorf(`build.embed is "c" or "go", not %q`, p.Embed)
	}
	for _, name := range slices.Sorted(maps.Keys(l.Kernels)) {
		table := l.Kernels[name]
		if table.Targets == nil {
			table.Targets = build.Targets
		}
		kernel, err := table.kernel(name, &a)
		if err != nil {
			return p, fmt.Errorf("kernel %q: %w", name, err)
		}
		p.Kernels = append(p.Kernels, kernel)
	}
	for _, name := range slices.Sorted(maps.Keys(l.Libs)) {
		library, err := l.Libs[name].library(name, &a)
		if err != nil {
			return p, fmt.Errorf("lib %q: %w", name, err)
		}
		p.Libraries = append(p.Libraries, library)
	}
	if a.homeless {
		return p, errHomeless
	}
	return p, nil
}

func (t productTable) product(name string, a *anchor) (Product, error) {
	p := Product{Name: name, Targets: t.Targets, Flags: a.flags(t.Flags), Libraries: t.Libraries}
	switch {
	case !isName(name):
		return p, errBadName
	case len(t.Sources) == 0:
		return p, fmt.Errorf("it has no sources; add sources = [%q]", name+".cl")
	case len(t.Targets) == 0:
		return p, errors.New(`it has no targets; add targets = ["spirv64", "gfx90a"] to it, or to [build]`)
	}
	for _, target := range t.Targets {
		if target == "" || strings.ContainsAny(target, ", ") {
			return p, fmt.Errorf("each entry of targets is one processor or triple, not %q", target)
		}
	}
	for _, source := range t.Sources {
		// Clang hands a source's bare name to its front end, which would read options from that file.
		if source == "" || strings.HasPrefix(filepath.Base(source), "@") {
			return p, fmt.Errorf("a source's name can neither be empty nor start with @, as %q does", source)
		}
		source = a.path(source)
		if source[0] == '-' || source[0] == '@' {
			source = "./" + source
		}
		p.Sources = append(p.Sources, source)
	}
	for _, library := range t.Libraries {
		if !isName(library) {
			return p, fmt.Errorf(`each entry of libraries is a name, such as "ease" for libease, not %q`, library)
		}
	}
	return p, nil
}

func (t libTable) library(name string, a *anchor) (l Library, err error) {
	if t.Targets == nil {
		t.Targets = []string{"spirv64", "amdgcn", "nvptx64"}
		if slices.ContainsFunc(t.Sources, func(source string) bool { return slices.Contains([]string{".cu", ".hip"}, filepath.Ext(source)) }) {
			t.Targets = t.Targets[1:]
		}
	}
	if l.Product, err = t.product(name, a); err != nil {
		return l, err
	}
	for _, path := range t.Headers {
		if path == "" || strings.ContainsAny(path, "\r\n") {
			return l, fmt.Errorf("each entry of headers is the path of one file, not %q", path)
		}
		l.Headers = append(l.Headers, headerAt(filepath.Clean(path), a))
	}
	return l, nil
}

// headerAt names a header by what follows the last include/ in its path, or else by its last part.
func headerAt(path string, a *anchor) Header {
	const include = "/include/"
	name := filepath.Base(path)
	if at := strings.LastIndex("/"+filepath.ToSlash(path), include); at >= 0 {
		name = path[at+len(include)-1:]
	}
	return Header{a.path(filepath.Clean(strings.TrimSuffix(path, name))), name}
}

func (t kernelTable) kernel(name string, a *anchor) (k Kernel, err error) {
	if k.Product, err = t.product(name, a); err != nil {
		return k, err
	}
	for _, name := range slices.Sorted(maps.Keys(t.Variants)) {
		if !isName(name) {
			return k, fmt.Errorf("variant %q: %w", name, errBadName)
		}
		for _, define := range t.Variants[name] {
			if !isDefine(define) {
				return k, fmt.Errorf(`variant %q: a define is written "NAME" or "NAME=VALUE", on one line and without -D, not %q`, name, define)
			}
		}
		k.Variants = append(k.Variants, Variant{name, t.Variants[name]})
	}
	if k.Variants == nil {
		k.Variants = []Variant{{}}
	}
	return k, nil
}

var errBadName = errors.New("files are named after it, so use only letters, digits and _, and after the first also . - +")

func isWordPart(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) || r == '_' }

func isName(name string) bool {
	first, _ := utf8.DecodeRuneInString(name)
	return isWordPart(first) && !strings.ContainsFunc(name, func(r rune) bool {
		return !isWordPart(r) && !unicode.IsMark(r) && !strings.ContainsRune(".-+", r)
	})
}

// isDefine also takes a macro with parameters, as in "F(x)=x".
func isDefine(define string) bool {
	rest := strings.TrimLeftFunc(define, isWordPart)
	return rest != define && (rest == "" || rest[0] == '=' || rest[0] == '(') && !strings.ContainsAny(rest, "\x00\r\n")
}
