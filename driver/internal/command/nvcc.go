package command

import (
	"slices"
	"strings"

	"github.com/tricc/tricc/driver/internal/args"
	"github.com/tricc/tricc/target"
)

const (
	hostCode    = "asks for host code, but " + OnlyDeviceCode
	deviceLink  = "is for NVIDIA's linker, whose objects tricc does not read; give all sources to one command without -ptx, -cubin and -fatbin, which links them"
	nvidiasIR   = "asks for NVIDIA's own IR, which only nvcc writes; use -ptx, or -c -emit-llvm for LLVM's bitcode"
	nvccNumbers = "its numbers are those of nvcc's messages; clang's warnings have names, as in -Wno-unused-variable"
	noSuchStage = "tricc runs no such tool"
)

// nvccOptions are those of CUDA 12.9, and some that older Makefiles still have.
var nvccOptions = [...]vendorOption{
	// What to make.
	{names: "-ptx --ptx", reach: mark, as: "--artifact=ptx"},
	{names: "-cubin --cubin", reach: mark, as: "--artifact=cubin"},
	{names: "-fatbin --fatbin", reach: mark, as: "--artifact=fatbin"},
	{names: "-fdevice-syntax-only --fdevice-syntax-only", as: "-fsyntax-only"},
	{names: "-c --compile", reach: shared, translate: (*translation).hostObject},
	{names: "-dc --device-c", translate: func(t *translation, _ string) { t.hostObject(""); t.relocatable("true") }},
	{names: "-dw --device-w", translate: (*translation).hostObject},
	{names: "-cuda --cuda --link --lib -run --run --host-relocatable-link", refusal: hostCode},
	{names: "-link -lib -shared --shared -r", reach: shared, refusal: hostCode},
	{names: "-dlink --device-link", refusal: deviceLink},
	{names: "-optix-ir --optix-ir -ltoir --ltoir -dlto --dlink-time-opt --lto -gen-opt-lto --gen-opt-lto", refusal: nvidiasIR},
	{names: "-lto", reach: shared, refusal: nvidiasIR},
	{names: "-deviceemu --device-emulation", refusal: "has been gone from nvcc since CUDA 3.1; `tricc run` runs a kernel without a GPU"},
	{names: "-clean --clean-targets", refusal: "is not supported; remove the outputs with rm"},
	{names: "-astoolspatch --compile-as-tools-patch -ewp --extensible-whole-program -reloc-ptx --relocatable-ptx", refusal: "is not supported; -rdc=true gives code that is linked later"},
	{names: "-code-ls --list-gpu-code -arch-ls --list-gpu-arch", as: "--target=nvptx64 -print-supported-cpus"},
	{names: "-V", reach: shared, as: "--version"},

	// For which processors.
	{names: "-arch --gpu-architecture", takes: oneValue, reach: mark, isValue: isNotSPIR, translate: func(t *translation, value string) { t.nvcc.arch = value }},
	{names: "-code --gpu-code", takes: oneValue, reach: mark, translate: func(t *translation, value string) { t.nvcc.codes = append(t.nvcc.codes, codeList(value)...) }},
	{names: "-gencode --generate-code", takes: oneValue, reach: mark, translate: (*translation).generateCode},
	{names: "-m32", reach: shared, refusal: "is not supported; CUDA has only 64-bit pointers"},
	{names: "-m --machine --m", takes: oneValue, reach: shared, isValue: func(bits string) bool { return bits == "64" }},
	{names: "--m64"},

	// Files.
	{names: "-odir --output-directory", takes: oneValue, translate: func(t *translation, folder string) { t.nvcc.folder = folder }},
	{names: "--output-file", takes: oneValue, as: "-o %"},
	{names: "-o", takes: attachedValue, reach: shared, as: "-o %"},
	{names: "-optf --options-file", takes: commaList, as: "@%"}, // which [Read] has read
	{names: "-x --x", takes: oneValue, isValue: func(name string) bool { return name == "cu" }, translate: (*translation).allCUDA},
	{names: "-keep --keep", as: "-save-temps"},
	{names: "-keep-dir --keep-dir", takes: oneValue, unused: "intermediate files are kept in the working folder, or with -save-temps=obj beside the output"},
	{names: "-objtemp --objdir-as-tempdir"},
	{names: "--generate-dependencies", as: "-M"},
	{names: "--generate-nonsystem-dependencies", as: "-MM"},
	{names: "--generate-dependencies-with-compile", as: "-MD"},
	{names: "--generate-nonsystem-dependencies-with-compile", as: "-MMD"},
	{names: "--generate-dependency-targets", as: "-MP"},
	{names: "--dependency-output", takes: oneValue, as: "-MF %"},
	{names: "-MF", takes: oneValue, reach: shared, as: "-MF %"},
	{names: "--dependency-target-name", takes: oneValue, as: "-MT %"},
	{names: "-MT", takes: oneValue, reach: shared, as: "-MT %"},

	// The source.
	{names: "-D --define-macro", takes: commaList, reach: shared, as: "-D%"},
	{names: "-U --undefine-macro", takes: commaList, reach: shared, as: "-U%"},
	{names: "-I --include-path", takes: commaList, reach: shared, as: "-I %"},
	{names: "-isystem --system-include", takes: commaList, reach: shared, as: "-isystem %"},
	{names: "-include --pre-include", takes: commaList, reach: shared, as: "-include %"},
	{names: "-std --std", takes: oneValue, reach: shared, as: "-std=%"},
	{names: "-expt-relaxed-constexpr --expt-relaxed-constexpr", as: "-D__CUDACC_RELAXED_CONSTEXPR__"},
	{names: "-extended-lambda --extended-lambda -expt-extended-lambda --expt-extended-lambda", as: "-D__CUDACC_EXTENDED_LAMBDA__"},
	{names: "-default-stream --default-stream", takes: oneValue, translate: (*translation).defaultStream},
	{names: "-ftemplate-depth --ftemplate-depth", takes: oneValue, reach: shared, as: "-ftemplate-depth=%"},
	{names: "-ftemplate-backtrace-limit --ftemplate-backtrace-limit", takes: oneValue, reach: shared, as: "-ftemplate-backtrace-limit=%"},
	{names: "-nohdinitlist --no-host-device-initializer-list -nohdmoveforward --no-host-device-move-forward"}, // which only refuse more

	// Device code.
	{names: "-use_fast_math --use_fast_math", as: "--use_fast_math"},
	{names: "-ftz --ftz", takes: oneValue, as: "-ftz=%"},
	{names: "-prec-div --prec-div", takes: oneValue, as: "-prec-div=%"},
	{names: "-prec-sqrt --prec-sqrt", takes: oneValue, as: "-prec-sqrt=%"},
	{names: "-fmad --fmad", takes: oneValue, as: "-fmad=%"},
	{names: "-maxrregcount --maxrregcount", takes: oneValue, as: "-maxrregcount=%"},
	{names: "-restrict --restrict", as: "-restrict"},
	{names: "-rdc --relocatable-device-code", takes: oneValue, translate: (*translation).relocatable},
	{names: "-G --device-debug", translate: func(t *translation, _ string) { t.nvcc.debugs = true }},
	{names: "-dopt --dopt", takes: oneValue, translate: func(t *translation, _ string) { t.nvcc.optimises = true }},
	{names: "-lineinfo --generate-line-info", translate: func(t *translation, _ string) { t.nvcc.hasLines = true }},
	{names: "-src-in-ptx --source-in-ptx", unused: "tricc's PTX refers to lines of the source, but does not quote them"},
	{names: "-e --entries", takes: oneValue, reach: shared, unused: "tricc keeps every kernel of a source"},
	{names: "-keep-device-functions --keep-device-functions", unused: "tricc keeps only what the kernels call; -rdc=true keeps every function"},
	{names: "-device-stack-protector --device-stack-protector", takes: oneValue, isValue: func(value string) bool { return value == "false" }},
	{names: "-device-stack-protector --device-stack-protector", takes: oneValue, refusal: "is not supported; LLVM has no stack protector for NVIDIA's GPUs"},
	{names: "-extra-device-vectorization --extra-device-vectorization", unused: "it tunes NVIDIA's own optimiser"},
	{names: "-Ofc --Ofast-compile -jtd --jump-table-density -opt-info --optimization-info", takes: oneValue, unused: "it is for NVIDIA's own optimiser"},
	{names: "-Xptxas --ptxas-options", takes: commaList, translate: (*translation).ptxasOptions},
	{names: "-res-usage --resource-usage", as: "-Xcuda-ptxas -v"},
	{names: "-Xcicc --cicc-options -Xopencc --opencc-options -Xcudafe --cudafe-options -Xfatbin --fatbin-options", takes: oneValue, unused: noSuchStage},
	{names: "-compress-mode --compress-mode", takes: oneValue, isValue: func(mode string) bool { return mode == "none" }},
	{names: "-compress-mode --compress-mode", takes: oneValue, unused: "tricc compresses no fat binary"},
	{names: "-no-compress --no-compress"},
	{names: "-ldir --libdevice-directory", takes: oneValue, reach: shared, unused: "libdevice comes from the toolkit that --cuda-path= names"},

	// Messages.
	{names: "--disable-warnings", as: "-w"},
	{names: "-Werror --Werror", takes: commaList, reach: shared, isValue: isWarningKind, translate: (*translation).fatalWarning},
	{names: "--Wreorder", as: "-Wreorder"},
	{names: "--Wno-deprecated-declarations", as: "-Wno-deprecated-declarations"},
	{names: "-Wno-deprecated-gpu-targets --Wno-deprecated-gpu-targets -Wdefault-stream-launch --Wdefault-stream-launch"},
	{names: "-Wmissing-launch-bounds --Wmissing-launch-bounds -Wext-lambda-captures-this --Wext-lambda-captures-this", unused: "clang has no such warning"},
	{names: "-diag-error --diag-error -diag-warn --diag-warn", takes: oneValue, unused: nvccNumbers},
	{names: "-diag-suppress --diag-suppress -brief-diag --brief-diagnostics", takes: oneValue},
	{names: "-err-no --display-error-number -no-err-no --no-display-error-number"},

	// The driver.
	{names: "-dryrun --dryrun", as: "-###"},
	{names: "-t --threads", takes: oneValue, reach: shared, isValue: isNumber, translate: (*translation).threads},
	{names: "-time --time", takes: oneValue, reach: shared, unused: "tricc writes no such table; -ftime-report and -ftime-trace show where the time went"},
	{names: "-fdevice-time-trace --fdevice-time-trace", takes: oneValue, unused: "it traces NVIDIA's own compiler; -ftime-trace shows where the time went"},
	{names: "-split-compile --split-compile -split-compile-extended --split-compile-extended --frandom-seed", takes: oneValue},
	{names: "-frandom-seed", takes: oneValue, reach: shared},

	// Host code. The host's compiler also preprocesses device code.
	{names: "-Xcompiler --compiler-options", takes: commaList, translate: (*translation).hostOptions},
	{names: "-forward-unknown-to-host-compiler --forward-unknown-to-host-compiler -forward-unknown-opts --forward-unknown-opts",
		translate: func(t *translation, _ string) { t.nvcc.forwardsUnknown = true }},
	{names: "-O --optimize", takes: oneValue, reach: shared, isValue: isNumber},
	{names: "-g --debug -pg --profile", reach: shared},
	{names: "-l --library -L --library-path -Xlinker", takes: oneValue, reach: shared},
	{takes: oneValue, names: "-ccbin --compiler-bindir -arbin --archiver-binary -cudart --cudart -cudadevrt --cudadevrt -target-dir --target-directory " +
		"--linker-options -Xarchive --archive-options -Xnvlink --nvlink-options -qpp-config --qpp-config --host-compilation -run-args --run-args " +
		"-static-global-template-stub --static-global-template-stub -device-entity-has-hidden-visibility --device-entity-has-hidden-visibility " +
		"-hls --host-linker-script -idp --input-drive-prefix -ddp --dependency-drive-prefix -dp --drive-prefix"},
	{names: "-allow-unsupported-compiler --allow-unsupported-compiler -forward-unknown-to-host-linker --forward-unknown-to-host-linker " +
		"-noeh --no-exceptions -noprof --dont-use-profile -nodlink --no-device-link --no-align-double -aug-hls --augment-host-linker-script " +
		"-use-local-env --use-local-env -force-cl-env-setup --force-cl-env-setup"},
}

// An nvccLine holds the options that mean something only together.
type nvccLine struct {
	arch  string
	codes []string
	// images are those of -gencode.
	images []image
	// objectOption is the one that asks for a host's object, or "".
	objectOption string
	folder       string
	hostWords    []string
	// debugs is -G, optimises -dopt, and hasLines -lineinfo.
	debugs, optimises, hasLines bool
	allCUDA, forwardsUnknown    bool
}

func (t *translation) hostObject(string) { t.nvcc.objectOption = t.name() }

// allCUDA also holds for the files before it, if the command line is nvcc's.
func (t *translation) allCUDA(string) {
	t.add("-x", "cuda")
	t.nvcc.allCUDA = true
}

func (t *translation) defaultStream(kind string) {
	if kind == "per-thread" {
		t.add("-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1")
	}
}

func (t *translation) relocatable(value string) {
	switch value {
	case "true":
		t.add("-fgpu-rdc", "-D__CUDACC_RDC__")
	case "false":
		t.add("-fno-gpu-rdc", "-U__CUDACC_RDC__")
	default:
		t.fail("%s takes true or false, not %q", t.name(), value)
	}
}

func (t *translation) threads(count string) {
	if strings.Trim(count, "0") != "" {
		t.add("-j", count)
	}
}

// shellWords parts a value as the shell does through which nvcc runs its tools.
func (t *translation) shellWords(value string) []string {
	words, err := args.Split(value)
	if err != nil {
		t.fail("%s: %w", t.name(), err)
	}
	return words
}

func (t *translation) ptxasOptions(value string) {
	for _, word := range t.shellWords(value) {
		t.add("-Xcuda-ptxas", word)
	}
}

// reachesDevice reports an option of the host's compiler that changes what device code means.
func reachesDevice(o Option) bool {
	return slices.Contains([]string{"-D", "-U", "-I", "-iquote", "-isystem", "-idirafter", "-include", "-imacros", "-std=", "-funsigned-char", "-fsigned-char"}, o.Name)
}

// hostOptions only gathers words, as an option and its value may come in two.
func (t *translation) hostOptions(value string) {
	t.nvcc.hostWords = append(t.nvcc.hostWords, t.shellWords(value)...)
}

// finishHostOptions puts them first, as nvcc does. The host's compiler may have options that clang lacks.
func (t *translation) finishHostOptions() {
	var kept Options
	for words := t.nvcc.hostWords; len(words) > 0; {
		list, rest, err := args.Next(words, args.None)
		if err != nil {
			rest = words[1:]
		}
		kept, words = kept.with(list), rest
	}
	t.options = slices.Concat(slices.DeleteFunc(kept, func(o Option) bool { return !reachesDevice(o) }), t.options)
}

// warningKinds has clang's option for each kind of warning that -Werror takes. Without one, clang has no such warning, or refuses the code anyway.
var warningKinds = [...]struct{ kind, option string }{
	{"all-warnings", "-Werror"}, {"deprecated-declarations", "-Werror=deprecated-declarations"}, {"reorder", "-Werror=reorder"},
	{kind: "cross-execution-space-call"}, {kind: "default-stream-launch"}, {kind: "ext-lambda-captures-this"}, {kind: "missing-launch-bounds"},
}

func isWarningKind(list string) bool {
	first, _, _ := strings.Cut(list, ",")
	return slices.ContainsFunc(warningKinds[:], func(row struct{ kind, option string }) bool { return row.kind == first })
}

func (t *translation) fatalWarning(kind string) {
	for _, row := range warningKinds {
		if row.kind == kind {
			t.add(row.option)
		}
	}
}

// finishNvccOptions is for those that any command line may have.
func (t *translation) finishNvccOptions() {
	n := &t.nvcc
	switch {
	case n.debugs && !n.optimises:
		t.add("-g", "-O0", "-D__CUDACC_DEBUG__")
	case n.debugs:
		t.add("-gline-directives-only", "-D__CUDACC_DEBUG__")
	case n.hasLines:
		t.addDefaults("-gline-directives-only")
	}
	if n.folder != "" && !t.has("-o") {
		t.add("--output-dir=" + n.folder)
	}
	if n.objectOption != "" && !t.has("--artifact=", "-E", "-M", "-MM", "-fsyntax-only") {
		t.fail("%s asks nvcc for an object with host code, but %s\n  for the kernels, use -ptx, -cubin or -fatbin; for an object that tricc links, use -c with -march= in place of -arch",
			n.objectOption, OnlyDeviceCode)
	}
	t.finishHostOptions()
}

func (t *translation) finishNvcc() {
	if t.nvcc.forwardsUnknown {
		t.options = slices.DeleteFunc(t.options, isForHost)
	}
	if t.nvcc.allCUDA {
		t.addDefaults("-x", "cuda")
	}
	t.addDefaults(append(t.nvccTargets(), "-O3")...)
}

// isForHost reports an option that nvcc lacks, and so would hand to the host's compiler.
func isForHost(o Option) bool {
	if o.Name == "-march=" || o.Name == "-mcpu=" {
		_, err := target.TripleFor(o.Value())
		return err != nil
	}
	return o.isTyped && o.spec.to&clang == clang && o.spec.wraps == 0 && o.Name != "-w" && !reachesDevice(o)
}
