package inspect

import (
	"os"
	"reflect"
	"strings"
	"testing"
)

func TestEveryFieldIsDocumented(t *testing.T) {
	page, err := os.ReadFile("../../docs/inspect.md")
	if err != nil {
		t.Fatal(err)
	}
	_, schema, _ := strings.Cut(string(page), "\n## JSON\n")
	for _, part := range []any{Program{}, Kernel{}, Registers{}, Argument{}, Binding{}, Member{}, Dimension{}, SpecConstant{}, Import{}, Tie{}, ArchiveMember{}} {
		for _, field := range reflect.VisibleFields(reflect.TypeOf(part)) {
			if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); !field.Anonymous && !strings.Contains(schema, "`"+name+"`") {
				t.Errorf("the page lacks %T.%s", part, field.Name)
			}
		}
	}
}
