//go:build linux

package runner_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tricc/tricc/driver/internal/passes"
	"github.com/tricc/tricc/driver/internal/runner"
	"github.com/tricc/tricc/driver/plan"
	"github.com/tricc/tricc/toolchains"
)

// The jobs are shell scripts that meet at named pipes, so a schedule that is wrong hangs until the
// deadline, and none of the tests depends on how long anything takes.

func shell(script string) plan.Job {
	return plan.Job{Stage: "test", Subject: "subject", Tool: toolchains.Tool{Name: "sh", Path: "/bin/sh"}, Args: plan.Literals("-c", script)}
}

func folderWithPipes(t *testing.T, names ...string) string {
	t.Helper()
	dir := t.TempDir()
	for _, name := range names {
		if err := syscall.Mkfifo(filepath.Join(dir, name), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func runPlan(ctx context.Context, p *plan.Plan, env ...string) (stderr string, err error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	var shown bytes.Buffer
	err = runner.Runner{Env: append(env, "PATH=/usr/bin:/bin"), Stdout: &shown, Stderr: &shown}.Run(ctx, p, runner.Local{})
	return shown.String(), err
}

func TestMessagesComeInPlanOrder(t *testing.T) {
	shown, err := runPlan(t.Context(), &plan.Plan{Dir: folderWithPipes(t, "turn"), Parallel: 2, Jobs: []plan.Job{
		shell("cat turn; echo first >&2"),
		shell("echo second >&2; exit 1"),
		shell("echo third >&2; : >turn"),
	}})
	if shown != "first\nsecond\nthird\n" || !errors.Is(err, runner.ErrDiagnosed) {
		t.Errorf("got %q and %v", shown, err)
	}
}

func TestFailureStopsOnlyWhatDependsOnIt(t *testing.T) {
	const file = plan.Scratch + "file"
	writer, check, reader := shell(`: >"$0"`), shell("echo refused >&2; exit 1"), shell("echo read >&2")
	writer.Args, writer.Outputs, check.Inputs, reader.Inputs = writer.Args.AddPath(plan.OutputFile, file), []string{file}, []string{file}, []string{file}
	shown, err := runPlan(t.Context(), &plan.Plan{Parallel: 4, Jobs: []plan.Job{writer, check, reader, shell("echo other >&2")}})
	if shown != "refused\nother\n" || err == nil {
		t.Errorf("got %q and %v", shown, err)
	}
}

func TestToolStartsBeforeItsInputExists(t *testing.T) {
	const file = plan.Scratch + "file"
	for outcome, want := range map[string]string{`head -c 300000 /dev/zero >"$0"`: "300000\n", "echo failed >&2; exit 1": "failed\n"} {
		producer, consumer := shell("cat started; "+outcome), shell(": >started; wc -c >&2")
		producer.Args, producer.Outputs = producer.Args.AddPath(plan.OutputFile, file), []string{file}
		consumer.Inputs, consumer.Stdin, consumer.Early = []string{file}, file, true
		shown, err := runPlan(t.Context(), &plan.Plan{Dir: folderWithPipes(t, "started"), Parallel: 2, Jobs: []plan.Job{producer, consumer}})
		if shown != want || (err != nil) != (want == "failed\n") {
			t.Errorf("got %q and %v, want %q", shown, err, want)
		}
	}
}

// crowd returns jobs that each say how many were running beside it.
func crowd() []plan.Job {
	return slices.Repeat([]plan.Job{shell(": >running.$$; sleep 0.02; ls running.* 2>/dev/null | wc -l >&2; rm running.$$")}, 12)
}

func peak(shown string) string { return slices.Max(strings.Fields(shown)) }

func TestLimitHolds(t *testing.T) {
	for _, c := range []struct {
		parallel  int
		makeflags string
		most      string
	}{
		{1, "", "1"},
		{3, "", "3"},
		{8, " -j1", "1"},
		{8, " -j4 --jobserver-auth=3,4", "1"}, // a recipe without "+"
		{8, " -j4 --jobserver-auth=fifo:/dev/null", "1"},
	} {
		shown, err := runPlan(t.Context(), &plan.Plan{Dir: t.TempDir(), Parallel: c.parallel, Jobs: crowd()}, "MAKEFLAGS="+c.makeflags)
		if err != nil || peak(shown) > c.most {
			t.Errorf("-j%d and MAKEFLAGS=%q: %s at once, %v", c.parallel, c.makeflags, peak(shown), err)
		}
	}
}

func TestTokensAreUsedAndReturned(t *testing.T) {
	for _, style := range []string{"fifo", "pipe"} {
		for _, ending := range []string{"success", "failure", "cancel"} {
			t.Run(style+" "+ending, func(t *testing.T) {
				dir := folderWithPipes(t, "tokens", "a", "b", "all")
				reader, writer, address := tokenPipe(t, style, filepath.Join(dir, "tokens"))
				if _, err := writer.WriteString("xy"); err != nil {
					t.Fatal(err)
				}
				ctx, cancel := context.WithCancel(t.Context())
				defer cancel()
				last := map[string]string{"success": "true", "failure": "false", "cancel": ": >all; sleep 60"}[ending]
				if ending == "cancel" {
					go func() { _, _ = os.ReadFile(filepath.Join(dir, "all")); cancel() }()
				}
				// The first three can end only together, which takes both tokens.
				jobs := append([]plan.Job{shell("cat a; : >b; " + last), shell("cat b"), shell(": >a")}, crowd()...)
				shown, err := runPlan(ctx, &plan.Plan{Dir: dir, Parallel: 8, Jobs: jobs}, "MAKEFLAGS= -j3 --jobserver-auth="+address)
				if (err == nil) != (ending == "success") || errors.Is(err, context.DeadlineExceeded) || shown != "" && peak(shown) > "3" {
					t.Errorf("shown %q, and returned %v", shown, err)
				}
				if _, err := writer.WriteString("."); err != nil {
					t.Fatal(err)
				}
				back := make([]byte, 8)
				n, _ := reader.Read(back)
				if slices.Sort(back[:n]); string(back[:n]) != ".xy" {
					t.Errorf("the pipe holds %q", back[:n])
				}
			})
		}
	}
}

func tokenPipe(t *testing.T, style, path string) (reader, writer *os.File, address string) {
	t.Helper()
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { reader.Close(); writer.Close() })
	if style == "pipe" {
		return reader, writer, fmt.Sprintf("%d,%d", reader.Fd(), writer.Fd())
	}
	named, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { named.Close() })
	return named, named, "fifo:" + path
}

// Each file goes through two jobs that do next to nothing, so the second is ready ahead of all other files' first.
func BenchmarkGrowthOfSchedules(b *testing.B) {
	for _, n := range []int{2000, 20000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			p := &plan.Plan{}
			for i := range n {
				check := passes.Job(&passes.Select{}, "subject", []string{fmt.Sprint(i)})
				p.Jobs = append(p.Jobs, check, check)
			}
			for b.Loop() {
				if _, err := runPlan(b.Context(), p); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
