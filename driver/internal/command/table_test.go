package command

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tricc/tricc/driver/plan"
)

// use parses an option with a value, if it takes one.
func use(name, value string) (Option, error) {
	words := []string{name, value}
	if strings.HasSuffix(name, "=") || name == "-Wl," {
		words = []string{name + value}
	}
	options, err := Split(words)
	if err != nil {
		return Option{}, err
	}
	return options[0], nil
}

// A misspelt name, an alias, or a name that an earlier row takes would never match.
func TestEveryNameLeadsToItsRow(t *testing.T) {
	for s := range specs {
		for _, name := range s.names {
			if strings.HasSuffix(name, "*") {
				continue
			}
			if o, err := use(name, "value"); err != nil || o.spec != s {
				t.Errorf("%s leads to the row of %s: %v", name, o.Name, err)
			}
		}
	}
}

func TestEveryPathIsAWordWithItsRole(t *testing.T) {
	for s := range specs {
		for _, name := range s.names {
			o, _ := use(name, "some/path")
			if s.role == plan.Literal || o.Value() == "" {
				continue
			}
			got := Options{o}.MapPaths(func(path string, role plan.Role) string {
				if role != s.role {
					t.Errorf("%s has role %d, want %d", name, role, s.role)
				}
				return "/moved/" + path
			})
			if want := strings.Replace(strings.Join(o.Raw, " "), "some", "/moved/some", 1); strings.Join(got, " ") != want {
				t.Errorf("got %q, want %s", got, want)
			}
		}
	}
}

func TestFlagsSuitTheirRows(t *testing.T) {
	for s := range specs {
		if s.flags&(pure|untrusted) != 0 && (s.role == plan.OutputFile || s.role == plan.InstallDir || s.role == plan.InputFile) {
			t.Errorf("%q use a file or a program, and so are neither pure nor for an untrusted file", s.names)
		}
	}
}

// namedIn returns the options in a page's code spans.
func namedIn(t *testing.T, page string, keep func(line string) bool) (options []string) {
	text, err := os.ReadFile("../../../docs/" + page)
	if err != nil {
		t.Fatal(err)
	}
	span, option := regexp.MustCompile("`-[^`]*`"), regexp.MustCompile("[` ](-[-\\w#+]+[=,*]?)")
	for line := range strings.Lines(string(text)) {
		for _, match := range option.FindAllStringSubmatch(strings.Join(span.FindAllString(line, -1), " "), -1) {
			if keep(line) {
				options = append(options, match[1])
			}
		}
	}
	return options
}

func TestManualIsInStep(t *testing.T) {
	named := namedIn(t, "command-line.md", func(string) bool { return true })
	for s := range specs {
		isNamed := func(word string) bool { return strings.HasPrefix(word, s.names[0]) && len(word) <= len(s.names[0])+1 }
		if (s.help != "" || s.shape != 0) && s.names[0] != "-Xarch_" && !slices.ContainsFunc(named, isNamed) {
			t.Errorf("command-line.md lacks %s", s.names[0])
		}
	}
	for _, name := range namedIn(t, "command-line.md", func(line string) bool { return strings.HasPrefix(line, "| `-") }) {
		if o, err := use(name, "value"); !strings.HasSuffix(name, "*") && (err != nil || o.spec.refusal != "") {
			t.Errorf("command-line.md offers %s, which tricc refuses: %v", name, err)
		}
	}

	named = namedIn(t, "configuration.md", func(line string) bool { return strings.HasPrefix(line, "| a ") })
	for s := range specs {
		for _, name := range s.names {
			if isRead := s.role != plan.Literal && s.role != plan.OutputFile && s.role != plan.PrefixMap; isRead && name != "" && !slices.Contains(named, name) {
				t.Errorf("configuration.md lacks %s among the paths", name)
			}
		}
	}
}
