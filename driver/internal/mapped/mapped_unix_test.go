//go:build unix

package mapped_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tricc/tricc/driver/internal/mapped"
)

func TestFileThatShrinksIsAnError(t *testing.T) {
	path := filepath.Join(t.TempDir(), "library")
	if err := os.WriteFile(path, bytes.Repeat([]byte{1}, 1<<18), 0o666); err != nil {
		t.Fatal(err)
	}
	err := mapped.File(path, func(data []byte) error {
		if err := os.Truncate(path, 0); err != nil {
			return err
		}
		t.Errorf("%d was read from beyond the end", data[len(data)-1])
		return nil
	})
	if err == nil || !strings.Contains(err.Error(), "cut short") {
		t.Errorf("the error is %v", err)
	}
}
