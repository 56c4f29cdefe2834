package execution

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tricc/tricc/cmd/internal/conformance/suite"
)

// A recording is a folder that stands in for the compilers and the reference on a machine that has a GPU and neither.
var recordTo, replayFrom = os.Getenv("TRICC_TEST_RECORD"), os.Getenv("TRICC_TEST_REPLAY")

// remembered returns what work does, which must depend on nothing but the key.
func remembered[T any](t *testing.T, key string, work func() (T, error)) (T, error) {
	t.Helper()
	if replayFrom != "" {
		return replay[T](replayFrom, key)
	}
	value, err := work()
	if err == nil {
		record(t, recordTo, key, value)
	}
	return value, err
}

func recordName(key string) string { return fmt.Sprintf("%.16x", sha256.Sum256([]byte(key))) }

func record[T any](t *testing.T, folder, key string, value T) {
	t.Helper()
	if folder == "" {
		return
	}
	var data bytes.Buffer
	err := errors.Join(gob.NewEncoder(&data).Encode(value), os.MkdirAll(folder, 0o777))
	if err := errors.Join(err, os.WriteFile(filepath.Join(folder, recordName(key)), data.Bytes(), 0o666)); err != nil {
		t.Fatal(err)
	}
}

func replay[T any](folder, key string) (value T, err error) {
	data, err := os.ReadFile(filepath.Join(folder, recordName(key)))
	if err != nil {
		return value, fmt.Errorf("not recorded; record the same tests with the same TRICC_TEST_ variables: %w", err)
	}
	return value, gob.NewDecoder(bytes.NewReader(data)).Decode(&value)
}

// The interpreter takes the GPU's place.
func TestReplayNeedsNoTool(t *testing.T) {
	t.Parallel()
	openCL(t)
	folder := t.TempDir()
	expect := func(want string, env ...string) {
		t.Helper()
		process := exec.CommandContext(t.Context(), os.Args[0], "-test.v", "-test.run=^TestConformance$/launch/^ptx$")
		process.Env = slices.Concat(env, []string{"TRICC_TEST_CASES=struct arguments"})
		if output, _ := process.CombinedOutput(); !strings.Contains(string(output), want) {
			t.Fatalf("want %q in:\n%s", want, output)
		}
	}
	const passed = "--- PASS: TestConformance/launch/ptx"
	expect("not recorded", "TRICC_TEST_REPLAY="+folder)
	expect(passed, append(os.Environ(), "TRICC_TEST_RECORD="+folder)...)
	expect(passed, "TRICC_TEST_REPLAY="+folder)

	outcome, err := replay[suite.Outcome](folder, "struct arguments")
	if err != nil {
		t.Fatal(err)
	}
	outcome.Outputs[0][0]++
	record(t, folder, "struct arguments", outcome)
	expect("R of work-item 0, lane 0", "TRICC_TEST_REPLAY="+folder)
}
