package driver_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tricc/tricc/driver"
	"github.com/tricc/tricc/driver/internal/cache"
	"github.com/tricc/tricc/driver/internal/remoteexec"
	"github.com/tricc/tricc/driver/internal/store"
	"github.com/tricc/tricc/driver/plan"
)

// TestWorkersGuards gives a worker requests that tricc would not send, each a change to one that it would.
func TestWorkersGuards(t *testing.T) {
	if _, err := exec.LookPath("clang-22"); err != nil {
		t.Skip("missing tool: clang-22")
	}
	dir, env := t.TempDir(), []string{"PATH=/usr/bin:/bin"}
	private, written := filepath.Join(dir, "private.h"), filepath.Join(dir, "written")
	must(t, os.WriteFile(private, []byte("#error classified\n"), 0o666))
	must(t, os.WriteFile(filepath.Join(dir, "k.cl"), nil, 0o666))
	d, err := driver.New(driver.Options{Dir: dir, Env: env, Settings: driver.Settings{Clang: "clang-22", CacheDir: dir, ServeUnconfined: true}})
	must(t, err)
	p, err := d.Plan(t.Context(), driver.Request{Args: strings.Fields("-mcpu=gfx90a -nogpulib k.cl")})
	must(t, err)
	batch, err := remoteexec.BatchFrom(p, 0)
	must(t, err)
	jobs := batch.Jobs[:len(batch.Jobs)-1] // all but the link
	digester := cache.Cache{Store: store.Store{Dir: dir}, Env: env}.Digester()
	self, err := digester.Self()
	must(t, err)
	needOf := func(job plan.Job) remoteexec.Need {
		digest, err := digester.Tool(t.Context(), job.Tool.Path)
		must(t, err)
		return remoteexec.Need{Path: job.Tool.Path, Tool: job.Tool, Digest: digest, ResourceDir: "/elsewhere"}
	}

	const kernel = "kernel void plain(void) {}"
	type change func(*remoteexec.Request)
	source := func(text string) change {
		return func(o *remoteexec.Request) { o.Files[0].Data = []byte(text + "\n" + kernel) }
	}
	options := func(words ...string) change {
		return func(o *remoteexec.Request) { o.Jobs[0].Args = slices.Concat(plan.Literals(words...), o.Jobs[0].Args) }
	}
	assembly := func(text string) change { return source("kernel void k(void) { __asm volatile(" + text + "); }") }
	const refused, served = "is refused", "served"
	tests := map[string]struct {
		change
		want string
	}{
		"unchanged":       {options(), served},
		"plugin":          {options("-fplugin=" + private), refused},
		"pass plugin":     {options("-fpass-plugin=" + private), refused},
		"load":            {options("-Xclang", "-load", "-Xclang", private), refused},
		"load in LLVM":    {options("-mllvm", "-load="+private), refused},
		"other programs":  {options("-B" + dir), refused},
		"configuration":   {options("--config=" + private), refused},
		"response file":   {options("@" + private), refused},
		"joined response": {options("-I@" + private), refused},
		"overlay":         {options("-ivfsoverlay", "k.cl"), refused},
		"other bitcode":   {options("-Xclang", "-mlink-builtin-bitcode", "-Xclang", private), refused},
		"other depfile":   {options("-Xclang", "-dependency-file", "-Xclang", written), refused},
		"other output":    {options("-o", written), refused},
		"other input":     {options("-x", "cl", private), refused},
		"probing the GPU": {options("-mcpu=native"), refused},
		"no job":          {func(o *remoteexec.Request) { o.Jobs = nil }, refused},
		"split word": {func(o *remoteexec.Request) {
			o.Jobs[0].Args = append(plan.Words{{Prefix: "-fplugin=", Value: private, Role: plan.SearchDir}}, o.Jobs[0].Args...)
		}, refused},
		"output elsewhere": {func(o *remoteexec.Request) { o.Jobs[1].Outputs = []string{written} }, refused},
		"output above":     {func(o *remoteexec.Request) { o.Jobs[1].Outputs = []string{plan.Scratch + "../../written"} }, refused},
		"input of a pass":  {func(o *remoteexec.Request) { o.Jobs[1].Inputs = []string{private} }, refused},
		"standard input":   {func(o *remoteexec.Request) { o.Jobs[0].Stdin = private }, refused},
		"unknown tool":     {func(o *remoteexec.Request) { o.Jobs[0].Tool.Name, o.Needs[0].Tool.Name = "sh", "sh" }, refused},
		"library by path": {func(o *remoteexec.Request) {
			digest, _ := digester.File(private)
			o.Needs = append(o.Needs, remoteexec.Need{Path: private, Digest: digest})
		}, "lacks " + private},
		"tool by path": {func(o *remoteexec.Request) {
			o.Jobs = o.Jobs[:1]
			o.Jobs[0].Tool.Path = "/bin/bash"
			o.Needs[0] = needOf(o.Jobs[0])
		}, "lacks clang"},
		"file's name":  {func(o *remoteexec.Request) { o.Files = append(o.Files, remoteexec.File{Names: []string{written}}) }, served},
		"include":      {source(`#include "` + private + `"`), `stage "compile"`},
		"forced":       {options("-include", private), `stage "compile"`},
		"embed":        {source("constant char text[] = {\n#embed \"" + private + "\"\n};"), `stage "compile"`},
		"has_include":  {source("#if __has_include(\"" + private + "\")\n#error\n#endif\n"), served},
		"incbin":       {assembly(`".incbin \"` + private + `\""`), "assembly reads a file"},
		"built incbin": {assembly(`".irp x,bin\n.inc\\x \"` + private + `\"\n.endr"`), "assembly reads a file"},
	}
	for name, test := range tests {
		request := remoteexec.Request{Jobs: slices.Clone(jobs), Needs: []remoteexec.Need{needOf(jobs[0])}, Files: []remoteexec.File{
			{Names: []string{"k.cl"}, Data: []byte(kernel)}, {Names: []string{"/elsewhere/include/opencl-c-base.h"}},
		}}
		test.change(&request)
		var reply remoteexec.Reply
		answer, err := d.Serve(t.Context(), remoteexec.Encode(&request, self))
		got := served
		if err != nil {
			got = err.Error()
		} else if must(t, remoteexec.Decode(answer, &reply, self)); reply.Lacks != nil {
			got = "lacks " + reply.Lacks.String()
		} else if reply.Stopped != "" {
			got = reply.Stopped
		}
		if _, err := os.Stat(written); !strings.Contains(got, test.want) || strings.Contains(got+string(answer), "classified") || err == nil {
			t.Errorf("%s: got %q, want %q, and no other file read or written", name, got, test.want)
		}
	}
}
