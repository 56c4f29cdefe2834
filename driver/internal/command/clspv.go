package command

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tricc/tricc/driver/internal/args"
	"github.com/tricc/tricc/target/spirv/reflection"
	"github.com/tricc/tricc/triples"
	"github.com/tricc/tricc/triples/nearest"
)

// clspvOptions are those that clang lacks, in each of LLVM's spellings. None marks a command line: the first rows become
// rows of the [table], which choose Vulkan if nothing else names a target.
var clspvOptions = [...]vendorOption{
	{names: "-pod-ubo -pod-pushconstant -distinct-kernel-descriptor-sets", takes: truthValue, translate: (*translation).ifTrue},
	{names: "-cluster-pod-kernel-args", takes: truthValue, as: "-cluster-pod-kernel-args=%"},
	{names: "-physical-storage-buffers", takes: truthValue, translate: (*translation).ifTrue},
	{names: "-max-pushconstant-size", takes: oneValue, as: "-max-pushconstant-size=%"},
	{names: "-printf-buffer-size", takes: oneValue, as: "-printf-buffer-size=%"},
	{names: "-spv-version", takes: oneValue, as: "-spv-version=%"},
	{names: "-arch", takes: oneValue, isValue: isSPIR, as: "-spv-arch=%"},

	{names: "-cl-native-math", as: "-cl-fast-relaxed-math"},
	{names: "-enable-feature-macros", takes: commaList, translate: (*translation).featureMacro},
	{names: "-fp16 -fp64 -int8", takes: truthValue, translate: (*translation).numberType},
	{names: "-no-8bit-storage -no-16bit-storage", takes: commaList, translate: (*translation).narrowStorage},
	{names: "-output-format", takes: oneValue, translate: (*translation).outputFormat},

	// These ask for what tricc always does, allow what it never needs, or steer clspv's own passes.
	{takes: truthValue, names: "-enable-printf -global-offset -work-dim -images -long-vector -uniform-workgroup-size -inline-entry-points -no-inline-single " +
		"-no-dra -no-smsv -rewrite-packed-structs -vec3-to-vec4 -no-vec3-to-vec4 -enable-opaque-pointers -decorate-nonuniform -untyped-pointers " +
		"-scalar-block-layout -std430-ubo-layout -relaxed-ubo-layout"},
	{takes: oneValue, names: "-max-ubo-size -memmove-alloca-limit -use-native-builtins -rounding-mode-rte -denorm-flush-to-zero -spv-khr-fma"},

	{names: "-hack-*", unused: "it works around a fault that some driver has with clspv's code"},
	{names: "-module-constants-in-storage-buffer", unused: "constants stay in the module, and the host supplies none"},
	{names: "-constant-args-ubo", refusal: "is not supported, as a uniform buffer cannot hold OpenCL's layouts; leave it out, and bind a storage buffer"},
	{names: "-global-offset-push-constant", refusal: "is not supported; leave it out, and set the specialisation constants that the reflection names"},
	{names: "-denorm-preserve", takes: oneValue, refusal: "is not supported, as tricc's maths assumes nothing of denormals; leave it out"},
	{names: "-descriptormap -samplermap", takes: oneValue, refusal: "is not supported; the module carries its reflection, which `tricc inspect --json` prints"},
}

func isSPIR(arch string) bool    { return arch == "spir" || arch == "spir64" }
func isNotSPIR(arch string) bool { return !isSPIR(arch) }

// oneDash returns the name of the option at hand as the table has it.
func (t *translation) oneDash() string { return "-" + strings.TrimLeft(t.name(), "-") }

func (t *translation) isTrue(value string) bool {
	is, err := strconv.ParseBool(value)
	if err != nil {
		t.fail("%s takes 0 or 1, not %q", t.name(), value)
	}
	return is
}

func (t *translation) ifTrue(value string) {
	if t.isTrue(value) {
		t.add(t.oneDash())
	}
}

func (t *translation) featureMacro(name string) {
	if name != "" { // a list may end in a comma
		t.add("-cl-ext=+" + name)
	}
}

func (t *translation) numberType(value string) {
	if !t.isTrue(value) {
		t.add(map[string]string{"-fp16": "-cl-ext=-cl_khr_fp16", "-fp64": "-cl-ext=-cl_khr_fp64,-__opencl_c_fp64", "-int8": "--device-lacks=shaderInt8"}[t.oneDash()])
	}
}

func (t *translation) narrowStorage(where string) {
	bits := strings.TrimSuffix(strings.TrimPrefix(t.oneDash(), "-no-"), "bit-storage")
	feature, ok := map[string]string{"ssbo": "storageBuffer%sBitAccess", "ubo": "uniformAndStorageBuffer%sBitAccess", "pushconstant": "storagePushConstant%s"}[where]
	if !ok {
		t.fail("%s takes ssbo, ubo or pushconstant, not %q", t.name(), where)
		return
	}
	t.add("--device-lacks=" + fmt.Sprintf(feature, bits))
}

func (t *translation) outputFormat(kind string) {
	words, ok := map[string]string{"spv": "", "c": "--words=c", "ll": "-S -emit-llvm", "bc": "-c -emit-llvm"}[kind]
	if !ok {
		t.fail("%s takes spv, c, ll or bc, not %q", t.name(), kind)
	}
	t.add(strings.Fields(words)...)
}

// clspvTarget holds the parts of the triple that clspv's options give.
type clspvTarget struct {
	arch    triples.Arch
	version string
}

func (p *parser) placeValues(o Option) {
	storage := reflection.UniformBuffer
	if o.Name == "-pod-pushconstant" {
		storage = reflection.PushConstant
	}
	if p.Layout.Values = cmp.Or(p.Layout.Values, storage); p.Layout.Values != storage {
		p.fail("-pod-ubo and -pod-pushconstant each ask for all values; leave one out")
	}
}

func (p *parser) clusterValues(o Option) {
	isClustered, err := strconv.ParseBool(o.Value())
	if p.Layout.Apart = !isClustered; err != nil {
		p.fail("%s takes 0 or 1, not %q", o.Name, o.Value())
	}
}

func (p *parser) byteCount(o Option) uint32 {
	n, err := strconv.ParseUint(o.Value(), 0, 31)
	if err != nil || n < 4 {
		p.fail("%s takes a number of bytes, from 4, not %q", o.Name, o.Value())
	}
	return uint32(n)
}

func (p *parser) deviceLacks(o Option) {
	known := reflection.NeedNames()
	for _, name := range args.SplitList(o.Value()) {
		if p.DeviceLacks = append(p.DeviceLacks, name); !slices.Contains(known, name) {
			p.fail("%s takes what a module may need, by Vulkan's name, and %q is none%s", o.Name, name, cmp.Or(nearest.Hint(name, known), "; `tricc inspect` lists those of a module"))
		}
	}
}

func (p *parser) clspvArch(o Option) {
	arch := triples.SPIRV64
	if o.Value() == "spir" {
		arch = triples.SPIRV32
	}
	if p.clspv.arch = cmp.Or(p.clspv.arch, arch); p.clspv.arch != arch {
		p.fail("-arch=spir has pointers of 32 bits, which hold no address of a buffer; use -arch=spir64")
	}
}

func (p *parser) spvVersion(o Option) {
	minor, ok := strings.CutPrefix(o.Value(), "1.")
	if p.clspv.version = o.Value(); !ok || !isNumber(minor) {
		p.fail("%s takes a version of SPIR-V such as 1.3, not %q", o.Name, o.Value())
	}
}

// finishClspv lays those parts over a triple for Vulkan, or makes one if the command names no target.
func (p *parser) finishClspv() error {
	if p.Layout.Apart && p.Layout.Values == reflection.PushConstant {
		return errors.New("push constants are one block; leave out -cluster-pod-kernel-args=0 or -pod-pushconstant")
	}
	if p.clspv == (clspvTarget{}) && p.Layout == (reflection.Layout{}) && !slices.ContainsFunc(p.Options, isClustering) {
		return nil
	}
	if len(p.Offload.Archs) > 0 || p.Triple == "" && p.Processor+p.Profile != "" {
		if p.clspv != (clspvTarget{}) {
			return errors.New("-spv-version=, -arch= and -physical-storage-buffers choose one target for Vulkan; leave them out, and name a triple such as spirv64v1.5-unknown-vulkan")
		}
		return nil
	}
	named, err := triples.Resolve(cmp.Or(p.Triple, "spirv32-unknown-vulkan"))
	if err != nil || p.clspv == (clspvTarget{}) && p.Triple != "" { // a fault is reported with the target
		return nil //nolint:nilerr
	}
	t := named.Triple
	version, hasVersion := t.SPIRVVersion()
	isOtherWidth := p.Triple != "" && t.Arch != triples.SPIRV && cmp.Or(p.clspv.arch, t.Arch) != t.Arch
	if t.OS != triples.Vulkan || isOtherWidth || hasVersion && cmp.Or(p.clspv.version, version.String()) != version.String() {
		return fmt.Errorf("-spv-version=, -arch= and -physical-storage-buffers ask for another target than %s; leave out either", p.Triple)
	}
	if hasVersion {
		p.clspv.version = version.String()
	}
	if t.Arch, t.SubArch = cmp.Or(p.clspv.arch, t.Arch), p.clspv.version; t.SubArch != "" && t.Arch != triples.SPIRV {
		t.SubArch = "v" + t.SubArch
	}
	p.Triple = t.String()
	return nil
}

// isClustering reports the one such option that may leave the layout as it is.
func isClustering(o Option) bool { return o.Name == "-cluster-pod-kernel-args=" }
