package cache

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tricc/tricc/driver/internal/passes"
	"github.com/tricc/tricc/driver/internal/place"
	"github.com/tricc/tricc/driver/internal/store"
	"github.com/tricc/tricc/driver/internal/xslices"
	"github.com/tricc/tricc/driver/plan"
)

// An Explanation tells why a build was not a hit in the local cache.
type Explanation struct {
	// Output is the absolute path of the build's first artifact, or of its source if it wrote no file.
	Output string    `json:"output"`
	Time   time.Time `json:"time"`
	// Reasons say why no result was found.
	Reasons []string `json:"reasons"`
	// NotKept says why the build's own result was not kept, or is "" if it was.
	NotKept string `json:"not_kept,omitempty"`
	// Reused lists the jobs whose results were found all the same, in the plan's order, and then the parts of modules.
	Reused []string `json:"reused,omitempty"`
	// HitsSince counts the later builds, of any output, that were hits.
	HitsSince int64 `json:"hits_since"`
	// Shared is zero if the shared cache was not asked.
	Shared Sharing `json:"shared,omitzero"`
}

// Sharing tells what the shared cache did for a build.
type Sharing struct {
	Server string `json:"server"`
	// Missed says why it did not serve the build, or is "" if it did.
	Missed string `json:"missed,omitempty"`
	// Sent reports that it took the build's result. NotSent says why not, of a result that was kept locally.
	Sent    bool   `json:"sent"`
	NotSent string `json:"not_sent,omitempty"`
	// Pins name the folders that another machine must have in the same place to use that result, and why.
	Pins []string `json:"pins,omitempty"`
	// Programs gives the start of each program's digest. Machines share results only if they agree in these.
	Programs []string `json:"programs"`
}

func (s *Sharing) code(c *codec) {
	c.text(&s.Server)
	c.text(&s.Missed)
	c.flag(&s.Sent)
	c.text(&s.NotSent)
	c.texts(&s.Pins)
	c.texts(&s.Programs)
}

func (a *action) programs() (list []string) {
	for _, f := range a.fields {
		if path, isTool := strings.CutPrefix(f.name, toolField); f.kind == contents && (isTool || f.name == selfField) {
			list = append(list, fmt.Sprintf("%.6x %s", f.words[0], path))
		}
	}
	return list
}

// A report is kept for the last miss of each output. The next one is compared with its fields.
type report struct {
	Explanation
	nanoseconds, hitsBefore int64
	key                     digest
	fields                  []field
}

func (r *report) code(c *codec) {
	c.text(&r.Output)
	c.texts(&r.Reasons)
	c.text(&r.NotKept)
	c.texts(&r.Reused)
	c.numbers(&r.nanoseconds, &r.hitsBefore)
	c.digest(&r.key)
	list(c, &r.fields, func(f *field, c *codec) {
		c.text(&f.kind)
		c.text(&f.name)
		c.texts(&f.words)
	})
	r.Shared.code(c)
}

func reportKey(output string) store.Key { return store.NewHasher("report", output).Key() }
func lastOutputKey() store.Key          { return store.NewHasher("last miss").Key() }

func readReport(s store.Store, output string) (r report, ok bool) {
	value, ok := s.Get(reportKey(output))
	ok = ok && decode(value, r.code)
	return r, ok
}

// Explain tells of the last build of an output, given by its absolute path, that was not a hit.
// With "", it tells of the last of any output.
func Explain(s store.Store, output string) (Explanation, bool) {
	if output == "" {
		last, _ := s.Get(lastOutputKey())
		output = string(last)
	}
	r, ok := readReport(s, output)
	r.Time, r.HitsSince = time.Unix(0, r.nanoseconds), max(s.Count(hits)-r.hitsBefore, 0)
	return r.Explanation, ok
}

// record counts a build that was not a hit in the local cache, and keeps its report.
func (b *build) record() {
	switch {
	case b.whole == nil:
		b.Store.Add(uncacheable, 1)
	case b.remote == nil:
		b.Store.Add(misses, 1)
	case b.sharing.Missed == "":
		b.Store.Add(hits, 1)
		b.Store.Add(remoteHits, 1)
	default:
		b.Store.Add(misses, 1)
		b.Store.Add(remoteMisses, 1)
	}
	slices.Sort(b.reused)
	reused := len(b.reused)
	r := report{nanoseconds: time.Now().UnixNano(), hitsBefore: b.Store.Count(hits)}
	r.Output, _ = filepath.Abs(b.disk.resolve(mainOutput(b.plan)))
	r.Reasons, r.Shared = b.reasons, b.sharing
	r.Reused = xslices.Map(b.reused, func(job int) string { return nameOf(b.plan.Jobs[job]) })
	for _, first := range slices.Sorted(maps.Keys(b.reusedParts)) {
		job := b.plan.Jobs[first]
		job.Stage = fmt.Sprintf("%d of its parts", b.reusedParts[first])
		r.Reused, reused = append(r.Reused, nameOf(job)), reused+b.reusedParts[first]
	}
	if b.refusal != nil {
		r.NotKept = b.refusal.Error()
	}
	if b.whole == nil {
		r.Reasons = []string{r.NotKept}
	} else {
		// A report on hundreds of files would be larger than their results.
		const mostFields = 2000
		r.key = b.whole.key
		if len(b.whole.fields) <= mostFields {
			r.fields = b.whole.fields
		}
		if r.Reasons == nil {
			r.Reasons = r.differences(readReport(b.Store, r.Output))
		}
	}
	b.Store.Add(reusedJobs, reused)
	b.Store.Put(reportKey(r.Output), encode(r.code))
	b.Store.Put(lastOutputKey(), []byte(r.Output))
}

func mainOutput(p *plan.Plan) string {
	for _, output := range p.Outputs {
		isArtifact := func(job plan.Job) bool { return slices.Contains(job.Outputs, output.From) && !passes.IsDepfile(job) }
		if output.To != plan.Stdout && slices.ContainsFunc(p.Jobs, isArtifact) {
			return output.To
		}
	}
	if len(p.Jobs) == 0 {
		return ""
	}
	return p.Jobs[0].Subject
}

// differences says what has changed since an earlier build of the same output.
func (r report) differences(earlier report, known bool) []string {
	switch {
	case !known:
		return []string{"no earlier build of this output is known"}
	case earlier.key == r.key && earlier.NotKept == "":
		return []string{errLost.Error()}
	case earlier.key == r.key || earlier.key == digest{}:
		return []string{"the last build's result was not kept: " + earlier.NotKept}
	}
	type label struct{ kind, name string }
	// Fields with the same label are paired in their order.
	before := map[label][][]string{}
	for _, f := range earlier.fields {
		before[label{f.kind, f.name}] = append(before[label{f.kind, f.name}], f.words)
	}
	var causes, effects orderedSet
	for _, f := range r.fields {
		var words []string
		rest := before[label{f.kind, f.name}]
		existed := len(rest) > 0
		if existed {
			words, before[label{f.kind, f.name}] = rest[0], rest[1:]
		}
		switch {
		case existed && slices.Equal(words, f.words):
		case f.kind == contents && existed, f.kind == setting:
			causes.add(f.name + " has changed")
		case f.kind == contents:
			causes.add(f.name + " was not used before")
		case f.kind == options && existed:
			causes.add(changeOfOptions(words, f.words))
		case existed:
			effects.add("the plan for " + f.name + " has changed")
		}
	}
	if causes.items == nil {
		causes = effects
	}
	if causes.items == nil {
		return []string{"the plan has changed"}
	}
	return causes.items
}

func changeOfOptions(before, now []string) string {
	onlyIn := func(these, those []string) string {
		var words []string
		var others orderedSet
		others.add(those...)
		for _, word := range these {
			if place.IsScratch(word) || others.has[word] {
				continue
			}
			const longest = 120
			if len(word) > longest {
				word = word[:longest] + "..."
			}
			words = append(words, word)
		}
		return strings.Join(words, " ")
	}
	added, removed := onlyIn(now, before), onlyIn(before, now)
	if added == "" && removed == "" {
		return "a tool's options or inputs differ in order or number"
	}
	return fmt.Sprintf("a tool's options have changed: added %s; removed %s", cmp.Or(added, "none"), cmp.Or(removed, "none"))
}
