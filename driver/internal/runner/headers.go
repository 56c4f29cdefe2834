package runner

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tricc/tricc/driver/internal/depfile"
	"github.com/tricc/tricc/driver/internal/environ"
	"github.com/tricc/tricc/driver/internal/scratch"
	"github.com/tricc/tricc/driver/internal/xslices"
	"github.com/tricc/tricc/driver/plan"
	"github.com/tricc/tricc/toolchains"
)

// HeadersOf preprocesses the sources of a plan, and returns the files that were read, as the compiler spells them.
func HeadersOf(ctx context.Context, p *plan.Plan, env []string) ([]string, error) {
	lists, err := scratch.NewFolder(environ.Get(env, "TMPDIR"))
	if err != nil {
		return nil, err
	}
	defer lists.Remove()
	list := func(index int, extension string) string {
		return filepath.Join(lists.Path, strconv.Itoa(index)+extension)
	}

	scan := plan.Plan{Dir: p.Dir, Files: p.Files, Parallel: p.Parallel}
	for _, job := range p.Jobs {
		if !job.ReadsSource {
			continue
		}
		n := len(scan.Jobs)
		if job.Tool.Name == toolchains.GLSLC {
			scan.Jobs = append(scan.Jobs, plan.Job{Tool: job.Tool, Stdin: job.Stdin, Opaque: "-MF", Args: job.Args.Add("-E", "-MF", list(n, ".d"), "-o", list(n, ".out"))})
			continue
		}
		job.Args = discarding(job.Args, p.Writes)
		if job.HasHostCode { // which may do without a header
			job.Args = job.Args.Add("-MG")
		}
		// The rule also has what __has_include and #embed found, but a missing header or a crash
		// leaves none. The log is written line by line.
		scan.Jobs = append(scan.Jobs, plan.Job{Tool: job.Tool, Stdin: job.Stdin, Opaque: "-MF", Args: job.Args.Add(
			"-M", "-MT", "headers", "-MF", list(n, ".d"), "-o", list(n, ".out"), "-Xclang", "-sys-header-deps",
			"-Xclang", "-header-include-file", "-Xclang", list(n, ".log"), "-Xclang", "-fshow-skipped-includes",
		)})
	}
	// The build itself will report what fails.
	_ = Runner{Env: env, Stdout: io.Discard, Stderr: io.Discard}.Run(ctx, &scan, Local{})

	var headers []string
	for _, job := range p.Jobs {
		headers = append(headers, job.Included...)
	}
	for n, job := range scan.Jobs {
		rule, _ := os.ReadFile(list(n, ".d"))
		headers = append(headers, depfile.ListedBy(job.Tool.Name, string(rule), p.Dir)...)
		log, _ := os.ReadFile(list(n, ".log"))
		for line := range strings.Lines(string(log)) {
			headers = append(headers, strings.NewReplacer(`\\`, `\`, `\"`, `"`, "\n", "").Replace(line))
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(headers))), context.Cause(ctx)
}

// discarding returns options that name the null device in place of some files, which may be headers too.
// Those options have no row, so their words have no roles.
func discarding(options plan.Words, files []string) plan.Words {
	return xslices.Map(options, func(word plan.Word) plan.Word {
		for _, file := range files {
			if text := word.String(); text == file || strings.HasSuffix(text, "="+file) {
				return plan.Word{Value: strings.TrimSuffix(text, file) + os.DevNull}
			}
		}
		return word
	})
}
