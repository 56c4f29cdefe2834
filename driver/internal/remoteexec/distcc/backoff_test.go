package distcc

import (
	"maps"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestBackoffsEnd(t *testing.T) {
	c := Client{Dir: t.TempDir()}
	lost, differs := Backoff{Address: "a:1"}, Backoff{Address: "a:1", Lacking: "f00d"}
	if !c.Begin(lost) || !c.Begin(differs) || c.Begin(lost) {
		t.Fatal("a backoff must be new just once")
	}
	then := time.Now().Add(-2 * time.Minute)
	for _, b := range []Backoff{lost, differs} {
		if err := os.Chtimes(filepath.Join(c.backoffFolder(), b.name()), then, then); err != nil {
			t.Fatal(err)
		}
	}
	if got := c.Backoffs(); !maps.Equal(got, map[Backoff]bool{differs: true}) || !c.Begin(lost) {
		t.Errorf("after two minutes: got %v", got)
	}
	c.Reset(Host{Address: "a:1"})
	if len(c.Backoffs()) > 0 {
		t.Errorf("once reset: got %v", c.Backoffs())
	}
}
