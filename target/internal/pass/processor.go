package pass

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
)

// A Binding says what processor a module that is kept for a later link has been compiled for.
type Binding struct {
	Target target.Target `json:"target"`
	// WaveSize is 0 if the link may choose.
	WaveSize int `json:"wave_size,omitempty"`
	// Source names the file that was compiled. It is "" for a module that was joined from several.
	Source string `json:"source,omitempty"`
	// StandIn is set if the user named no processor. The module then suits all, unless it depends on this one.
	StandIn bool `json:"stand_in,omitempty"`
	// Macro is a name in the source that depends on the processor, or "".
	Macro string `json:"-"`
}

const (
	cpuKey, featuresKey = "target-cpu", "target-features"
	// tiesKey names metadata with a node for each source that is tied to a processor, since a variable
	// or a missing function has no attributes. A node has the target ID, the source and any cause.
	tiesKey = "tricc.processor"
	// mayFlushKey marks a function of OpenCL, whose denormals clang flushes on some of AMD's processors.
	mayFlushKey = "tricc-may-flush"
)

// bindProcessor records the processor of a source, or frees it of one that only stood in.
func (m module) bindProcessor() error {
	b := m.Binding
	switch {
	case b.Target.Family == "":
		return nil
	case b.Source == "":
		return m.checkJoined()
	case !b.StandIn:
		m.tie("")
		return nil
	}
	const note = "%s uses %s, and so suits only %s; choose a processor with -mcpu=, or several with --offload-arch="
	switch cause, processor := cmp.Or(b.Macro, m.processorFeature()), b.Target.Processor.Name; {
	case cause == "":
		m.unbind()
	case b.Macro == "" && b.Target.Family == target.NVPTX:
		// An instruction of PTX means the same on every processor that has it.
		m.tie("")
		m.notes = append(m.notes, fmt.Sprintf(note, b.Source, cause, processor+" and later"))
	default:
		m.tie(cause)
		m.notes = append(m.notes, fmt.Sprintf(note, b.Source, cause, processor))
	}
	return nil
}

func (m module) tie(cause string) {
	m.AddMetadata(tiesKey, ir.NewTuple(ir.MetaString(m.Binding.Target.TargetID()), ir.MetaString(filepath.Base(m.Binding.Source)), ir.MetaString(cause)))
}

// modeFeatures are AMD's features that the user chooses, whatever the processor.
var modeFeatures = [...]string{"cumode", "tgsplit", "precise-memory"}

func (m module) unbind() {
	isFree := func(feature string) bool {
		return !slices.Contains(modeFeatures[:], strings.TrimLeft(feature, "+-")) && feature != waveFeature(m.Binding.WaveSize)
	}
	// HIP claims a version of OpenCL too.
	mayFlush := m.Binding.Target.Family == target.AMDGPU && m.Metadata("opencl.ocl.version") != nil && m.ModuleFlag(printfKind) == nil
	for _, fn := range m.Functions {
		if mayFlush && fn.Blocks != nil {
			fn.Attrs = fn.Attrs.With(ir.Attr{Key: mayFlushKey, Quoted: true})
		}
		kept := slices.DeleteFunc(strings.Split(fn.Attrs.Value(featuresKey), ","), isFree)
		fn.Attrs = fn.Attrs.Without(cpuKey, featuresKey)
		if len(kept) > 0 {
			fn.Attrs = fn.Attrs.With(ir.Attr{Key: featuresKey, Value: strings.Join(kept, ","), Quoted: true})
		}
	}
}

func waveFeature(size int) string { return "+wavefrontsize" + strconv.Itoa(size) }

// adoptProcessor gives functions that suit any of AMD's processors what clang would have given them for the link's.
func (m module) adoptProcessor() {
	_, settings, _ := strings.Cut(m.Target.TargetID(), ":")
	features := append(slices.Clone(m.Features), waveFeature(m.WaveSize))
	for setting := range strings.FieldsFuncSeq(settings, func(r rune) bool { return r == ':' }) {
		last := len(setting) - 1
		features = append(features, setting[last:]+setting[:last])
	}
	for _, fn := range m.Functions {
		if fn.Blocks == nil || fn.Attrs.Value(cpuKey) != "" {
			continue
		}
		all := strings.TrimSuffix(strings.Join(features, ",")+","+fn.Attrs.Value(featuresKey), ",")
		fn.Attrs = fn.Attrs.With(ir.Attr{Key: cpuKey, Value: m.Target.Processor.Name, Quoted: true}).With(ir.Attr{Key: featuresKey, Value: all, Quoted: true})
		flushes := m.Target.Processor.FlushesDenormals && fn.Attrs.Has(mayFlushKey)
		fn.Attrs = fn.Attrs.Without(mayFlushKey)
		if flushes && !fn.Attrs.Has(builtins.FlushesDenormals.Key) && !fn.Attrs.Has("denormal_fpenv") {
			fn.Attrs = fn.Attrs.With(builtins.FlushesDenormals)
		}
	}
}

// checkProcessor refuses code that was compiled for another processor. AMD's back end would obey
// each function's own attributes, and put instructions into the code object that its GPU lacks.
func (m module) checkProcessor() error { return m.checkSuits(m.Target, m.WaveSize) }

// checkJoined refuses a library that no link could take.
func (m module) checkJoined() error {
	t := m.Binding.Target
	if !m.Binding.StandIn {
		return m.checkSuits(t, m.Binding.WaveSize)
	}
	ties := m.ties()
	exact := slices.IndexFunc(ties, func(tie tie) bool { return t.Family == target.AMDGPU || tie.cause != "" })
	if exact < 0 {
		return nil
	}
	t, err := target.Resolve(target.Query{Triple: t.Triple, Processor: ties[exact].id})
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(ties, func(tie tie) bool { return !tie.suits(t) }); i >= 0 {
		return fmt.Errorf("%s was compiled for %s and %s for %s, so no link could take both; make a library for each, as with --offload-arch= and --output-dir=",
			ties[exact].source, ties[exact].id, ties[i].source, ties[i].id)
	}
	return nil
}

func (m module) checkSuits(t target.Target, waveSize int) error {
	for _, tie := range m.ties() {
		if tie.cause != "" && !tie.suits(t) {
			return fmt.Errorf("%s uses %s, and so was compiled for %s alone, but the target is %s; compile it with -mcpu=%s", tie.source, tie.cause, tie.id, t, t.TargetID())
		}
	}
	const differs = "%s was compiled for %s, but the target is %s; compile and link with the same %s"
	for _, fn := range m.Functions {
		if compiledFor, option := mismatch(fn.Attrs, t, waveSize); compiledFor != "" && fn.Blocks != nil {
			return fmt.Errorf(differs, builtins.SourceName(fn.Name), compiledFor, t, option)
		}
	}
	for _, tie := range m.ties() {
		if !tie.suits(t) {
			return fmt.Errorf(differs, tie.source, tie.id, t, "-mcpu")
		}
	}
	return nil
}

// A tie is a node of [tiesKey].
type tie struct{ id, source, cause string }

func (m module) ties() (ties []tie) {
	for _, node := range m.Metadata(tiesKey) {
		var fields [3]ir.MetaString
		for i := range min(len(fields), len(node.Elems)) {
			fields[i], _ = node.Elems[i].(ir.MetaString)
		}
		ties = append(ties, tie{string(fields[0]), string(fields[1]), string(fields[2])})
	}
	return ties
}

func (tie tie) suits(t target.Target) bool {
	return t.AcceptsProcessor(tie.id) && (tie.cause == "" || tie.id == t.Processor.Name)
}

// mismatch returns what a function asks for that the target is not, and the option at fault.
func mismatch(attrs ir.Attrs, t target.Target, waveSize int) (compiledFor, option string) {
	processor := attrs.Value(cpuKey)
	switch {
	case processor == "", t.AcceptsProcessor(processor):
	case t.Family == target.NVPTX:
		return processor, "-march"
	default:
		return processor, "-mcpu"
	}
	for feature := range strings.SplitSeq(attrs.Value(featuresKey), ",") {
		if size, ok := strings.CutPrefix(feature, "+wavefrontsize"); ok && feature != waveFeature(waveSize) {
			return "waves of " + size + " lanes", "-mwavefrontsize64"
		}
		// "+xnack" clashes with the target ID's "xnack-".
		if name := strings.TrimLeft(feature, "+-"); name == "xnack" || name == "sramecc" {
			if id := t.TargetID(); strings.Contains(id, name) && !strings.Contains(id, name+feature[:1]) {
				return processor + ":" + name + feature[:1], "-mcpu"
			}
		}
	}
	return "", ""
}
