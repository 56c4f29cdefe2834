package cases

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/tricc/tricc/cmd/internal/conformance/suite"
)

func allCases() []*suite.Case {
	var all []*suite.Case
	for _, group := range Groups(0) {
		all = append(all, group.Cases()...)
	}
	return all
}

func TestNamesAreUnique(t *testing.T) {
	seen := make(map[string]bool)
	for _, c := range allCases() {
		if seen[c.Name] || c.Family == "" {
			t.Errorf("%s is there twice, or has no family", c.Name)
		}
		seen[c.Name] = true
	}
}

func TestEveryBuiltInOfOpenCL12IsCalled(t *testing.T) {
	clang, err := exec.LookPath("clang-22")
	if err != nil {
		t.Skip("clang-22 is missing")
	}
	preprocess := exec.Command(clang, "--target=spir64", "-cl-std=CL1.2", "-cl-no-stdinc", "-E", "-P", "-x", "cl", "-",
		"-Xclang", "-cl-ext=-all,+cl_khr_fp64,+cl_khr_fp16,+cl_khr_int64_base_atomics,+cl_khr_int64_extended_atomics")
	preprocess.Stdin = strings.NewReader("#include <opencl-c.h>")
	header, err := preprocess.Output()
	if err != nil {
		t.Fatal(err)
	}
	called, call := make(map[string]bool), regexp.MustCompile(`(\w+)\s*\(`)
	for _, c := range allCases() {
		for _, match := range call.FindAllStringSubmatch(c.Body, -1) {
			called[match[1]] = true
		}
	}
	declared := call.FindAllStringSubmatch(regexp.MustCompile(`__attribute__\s*\(\(.*?\)\)`).ReplaceAllString(string(header), ""), -1)
	if len(declared) < 5000 {
		t.Fatalf("only %d declarations were found", len(declared))
	}
	for _, match := range declared {
		if name := match[1]; !called[name] {
			t.Errorf("no case calls %s", name)
			called[name] = true
		}
	}
}
