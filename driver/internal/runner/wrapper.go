package runner

import (
	"os"
	"path/filepath"
	"slices"
)

// IsWrapper reports a script, or a well-known program that runs some other one. Others show only as they run.
func IsWrapper(path string) bool {
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil || slices.Contains([]string{"ccache", "sccache", "distcc", "icecc"}, filepath.Base(resolved)) {
		return true
	}
	file, err := os.Open(path)
	if err != nil {
		return true
	}
	defer file.Close()
	var start [2]byte
	_, err = file.Read(start[:])
	return err != nil || string(start[:]) == "#!"
}
