// Package plan describes a build as plain data. The same value is run, printed by -### and hashed.
package plan

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/errata"
	"github.com/tricc/tricc/toolchains"
)

// Scratch starts the path of an intermediate file. It stands for a fresh folder that lasts for
// one run, so that the same request always gives the same plan.
const Scratch = "{scratch}/"

// Stdout is the path of the standard output.
const Stdout = "-"

// A Plan is everything that one command does.
type Plan struct {
	// Dir is the folder that relative paths start from; "" is the process's own.
	Dir string `json:"dir,omitempty"`
	// Files are written before the first job runs.
	Files []File `json:"files,omitempty"`
	// Jobs are in an order in which they can run. Their paths give the edges between them.
	Jobs []Job `json:"jobs"`
	// Libraries are those of the jobs' inputs that are installed device libraries.
	Libraries []string `json:"libraries,omitempty"`
	// Reads are the files that went into the plan, or that a job may read, and that are not among the
	// jobs' Inputs: response files and archives, for example. No output replaces one.
	Reads []string `json:"reads,omitempty"`
	// Writes are the files that options for a tool have it write, such as a linker's map. None replaces an input.
	Writes []string `json:"writes,omitempty"`
	// Outputs are published together, once every job has succeeded.
	Outputs []Output `json:"outputs,omitempty"`
	// Errata are the faults of the tools and libraries that the jobs work around.
	Errata []errata.ID `json:"errata,omitempty"`
	// Warnings and Notes tell the user of what was ignored, and of choices made for them.
	Warnings []string `json:"warnings,omitempty"`
	Notes    []string `json:"notes,omitempty"`
	// Verbose prints each job as it starts, and all that a crashing tool says.
	Verbose bool `json:"verbose,omitempty"`
	// Parallel is the most jobs that may run at once, or 0 for one on each core. Make may allow fewer.
	Parallel int `json:"parallel,omitempty"`
	// TimeReport prints how long each job took. TimeTrace is an intermediate file to write that to.
	TimeReport bool   `json:"time_report,omitempty"`
	TimeTrace  string `json:"time_trace,omitempty"`
}

// A File is an intermediate file whose contents are known in advance.
type File struct {
	Path string `json:"path"`
	Data []byte `json:"data"`
}

// A Job is one run of a tool, or of one of tricc's own passes.
type Job struct {
	// Stage says what the job is for, as in "compile".
	Stage string `json:"stage"`
	// Subject names the user's file that the job works on or towards.
	Subject string `json:"subject"`
	// Target names the job's target, where a plan has several.
	Target string `json:"target,omitempty"`
	// Triple and Processor are those of the toolchain that the job belongs to.
	Triple    string `json:"triple,omitempty"`
	Processor string `json:"processor,omitempty"`

	Tool toolchains.Tool `json:"tool,omitzero"`
	Args Words           `json:"args,omitempty"`
	// Stdin is one of Inputs, or "".
	Stdin string `json:"stdin,omitempty"`
	// Stdout is one of Outputs, or "". It is for a tool that has no option to name a file.
	Stdout string `json:"stdout,omitempty"`
	// Early marks a tool that opens no other input before it has read Stdin to its end, and so may
	// be started before any of them exists.
	Early bool `json:"early,omitempty"`
	// Features is one of Inputs, or "". An earlier job lists there, a word each, the target features
	// that the code turns out to need, and clang gets those too. Most often there are none.
	Features string `json:"features,omitempty"`
	// If and Unless are each one of Inputs, or "". The job is left out if the first is empty, or the
	// second is not. Its outputs are then copies of that file. A pass reads neither.
	If     string `json:"if,omitempty"`
	Unless string `json:"unless,omitempty"`
	// Each is set if the job runs for each part of a module that an earlier job may divide.
	Each *Parts `json:"each,omitempty"`

	// Pass is set in place of Tool. Its name and options are private to this release of tricc.
	Pass    string          `json:"pass,omitempty"`
	Options json.RawMessage `json:"options,omitempty"`

	Inputs []string `json:"inputs,omitempty"`
	// Outputs is empty for a check. Later jobs that read its inputs wait for it.
	Outputs []string `json:"outputs,omitempty"`

	// ReadsSource marks a job that may include files that are not among its Inputs. Headers is set
	// too, unless an Opaque option may ask for a list of its own and the user asked for no rule.
	ReadsSource bool     `json:"reads_source,omitempty"`
	Headers     *Headers `json:"headers,omitempty"`
	// HasHostCode marks a source in CUDA or HIP. If the job fails, it is tried again without what only the host needs.
	HasHostCode bool `json:"has_host_code,omitempty"`
	// Included are those of Inputs that assembly names with .include or .incbin.
	Included []string `json:"included,omitempty"`
	// UsesDir marks a job whose results may hold the name of the plan's folder.
	UsesDir bool `json:"uses_dir,omitempty"`
	// Opaque is an option that may make the job use files of which the plan knows nothing, or "".
	Opaque string `json:"opaque,omitempty"`

	// Reusable marks a job that reads nothing but its inputs, and whose one output other builds will want.
	Reusable bool `json:"reusable,omitempty"`
	// Failure explains a tool's refusal, where the tool's own words would not tell the user enough.
	Failure string `json:"failure,omitempty"`
	// Excuses are what a checking tool says when it cannot judge the input. The check then passes.
	Excuses []string `json:"excuses,omitempty"`
	// Hints follow the messages of a tool that fails, each if they have one of its symptoms.
	Hints []Hint `json:"hints,omitempty"`
	// Faults are messages after which a tool's output is wrong, though it reports success. The text is then the error.
	Faults []Hint `json:"faults,omitempty"`
	// Retries give a tool that fails more arguments, each once, and it runs again.
	Retries []Retry `json:"retries,omitempty"`
	// Noise starts the lines of the tool's messages that are not shown.
	Noise string `json:"noise,omitempty"`
}

// Parts says where an earlier job puts the parts of a module. If it finds none, the jobs for them run as any
// others. Otherwise they run in turn for each part, on files that [PartPath] names, and what they leave for
// other jobs is an archive of the parts' files. All else that they read is ready when the parts are.
type Parts struct {
	// Archive is one of each job's Inputs, though no pass reads it. It is empty, or has for one part after another a
	// member in the place of each of Files.
	Archive string   `json:"archive"`
	Files   []string `json:"files"`
}

// PartPath returns what stands for an intermediate file in the jobs for a part. Parts count from 1.
func PartPath(path string, part int) string {
	extension := filepath.Ext(path)
	return strings.TrimSuffix(path, extension) + ".part-" + strconv.Itoa(part) + extension
}

// Conditions returns those of Inputs that decide whether and how often the job runs.
func (j Job) Conditions() []string {
	paths := []string{j.If, j.Unless, ""}
	if j.Each != nil {
		paths[2] = j.Each.Archive
	}
	return slices.DeleteFunc(paths, func(path string) bool { return path == "" })
}

// A Hint gives a likely cause of some errors, which the tool cannot know.
type Hint struct {
	// Symptoms have U+FFFD where a message is not UTF-8.
	Symptoms []string `json:"symptoms"`
	Text     string   `json:"text"`
	// Mention, if it is set, must also be in the text of the job's source.
	Mention string `json:"mention,omitempty"`
}

// IsShownBy reports whether a tool's messages have one of the symptoms.
func (h Hint) IsShownBy(messages string) bool {
	messages = strings.ToValidUTF8(messages, "\uFFFD")
	return slices.ContainsFunc(h.Symptoms, func(symptom string) bool { return strings.Contains(messages, symptom) })
}

// A Retry has what few sources need, and what would slow or break the others.
type Retry struct {
	// Symptom is in the messages of a run that needs it.
	Symptom string `json:"symptom"`
	// First and Last go around the job's arguments. They name no file but the plan's Files, and add no header but tricc's.
	First Words `json:"first,omitempty"`
	Last  Words `json:"last,omitempty"`
	// Reads are those of the plan's Files that the run then reads. Unless they are a job's Inputs too, they are not written before.
	Reads []string `json:"reads,omitempty"`
}

// Headers says where a job looks for headers, and where it reports those that it read.
type Headers struct {
	// Folders are searched, in some order, as well as the folder of each file that is read.
	Folders []string `json:"folders"`
	// Forced are headers that are read without being asked for, spelt as in an #include.
	Forced []string `json:"forced"`
	// Rule is an intermediate file in make's syntax. If that leaves out the system's headers,
	// Graph is one in Graphviz's that has them.
	Rule  string `json:"rule"`
	Graph string `json:"graph,omitempty"`
}

// Absent is the intermediate file that lists, a line each, the headers which the job has done without. Most jobs write none.
func (h *Headers) Absent() string { return h.Rule + ".absent" }

// An Output is a file that the user asked for.
type Output struct {
	From string `json:"from"`
	To   string `json:"to"`
	// Artifact is the format of what a link for one target makes, and Target is then as in [Job].
	Artifact target.Format `json:"artifact,omitempty"`
	Target   string        `json:"target,omitempty"`
	// MakeFolder creates the folder of To, if need be.
	MakeFolder bool `json:"make_folder,omitempty"`
	// Marks, if there are any, are the ways in which a file at To must start to be replaced.
	Marks []string `json:"marks,omitempty"`
}

// MarkSize is as much of a file as [Output.MayReplace] needs.
const MarkSize = 80

// MayReplace tells from the start of a file whether the output may take its place. An empty file,
// as from mktemp or make -t, holds nothing to lose.
func (o Output) MayReplace(start []byte) bool {
	text := strings.TrimPrefix(string(start), "\uFEFF")
	return o.Marks == nil || len(start) == 0 || slices.ContainsFunc(o.Marks, func(mark string) bool { return strings.HasPrefix(text, mark) })
}
