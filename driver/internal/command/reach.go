package command

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tricc/tricc/driver/internal/args"
)

// A Reach is what the options that are passed on make the tools depend on, besides their inputs.
type Reach struct {
	// Unknown is the first option that may read or write a file of its own, or "".
	Unknown string
	// Named are the parts of all such options that may be the paths of files to read, and Written
	// those that are known to be the paths of files to write.
	Named, Written []string
	// MayListHeaders is set if one of them may ask clang for a depfile.
	MayListHeaders bool
	// UsesDir is set if the name of the working folder may be in an output or a message.
	UsesDir bool
	// HeaderFolders are searched for headers, and ForcedHeaders are read before the source.
	HeaderFolders, ForcedHeaders []string
}

// A reachReader gathers a [Reach]. It lists what is known to be safe, so that an option which
// clang gains is not taken for that.
type reachReader struct {
	reach                 Reach
	debugs, namesDebugDir bool
	// previous is the last part of an unknown option.
	previous string
}

func (r *reachReader) finish(linker, ptxas []string) Reach {
	for _, word := range linker {
		r.require(isListed(plainLinkerOptions, strings.TrimLeft(word, "-")), "-Wl,"+word)
	}
	for _, word := range ptxas {
		r.require(isListed(plainPtxasOptions, strings.TrimLeft(word, "-")) || strings.Trim(word, "0123456789") == "", "-Xcuda-ptxas", word)
	}
	r.reach.UsesDir = r.reach.UsesDir || r.debugs && !r.namesDebugDir
	return r.reach
}

func (r *reachReader) require(known bool, option ...string) {
	if known {
		return
	}
	r.reach.Unknown = cmp.Or(r.reach.Unknown, strings.Join(option, " "))
	for _, word := range option {
		mentions := func(sign string) bool { return strings.Contains(word, sign) }
		r.reach.MayListHeaders = r.reach.MayListHeaders || slices.ContainsFunc([]string{"-M", "depend", "@", "config"}, mentions)
		for _, part := range strings.FieldsFunc(word, func(c rune) bool { return c == '=' || c == ',' || c == '@' }) {
			switch {
			case strings.HasPrefix(part, "-X"), part == "-Wl":
				continue
			case isListed(writingOptions, r.previous) && !strings.HasPrefix(part, "-"):
				r.reach.Written = append(r.reach.Written, part)
			case isListed(namingOptions, r.previous):
			case strings.ContainsAny(part, "./"), strings.HasSuffix(word, "@"+part):
				r.reach.Named = append(r.reach.Named, part)
			}
			r.previous = strings.TrimLeft(part, "-")
		}
	}
}

func (r *reachReader) take(arg args.Arg) {
	value := valueOf(arg)
	// Clang's front end takes any word that starts so for a response file.
	r.require(!strings.HasPrefix(value, "@") && r.knows(arg, value), arg.Raw...)
}

func (r *reachReader) knows(arg args.Arg, value string) bool {
	switch arg.Name {
	case "-I", "-iquote", "-isystem", "-idirafter":
		r.reach.HeaderFolders = append(r.reach.HeaderFolders, value)
		return value != "" && !strings.HasPrefix(value, "=") && !strings.HasPrefix(value, "$SYSROOT")
	case "-include", "-imacros":
		r.reach.ForcedHeaders = append(r.reach.ForcedHeaders, value)
		return true
	case "-ffile-compilation-dir=", "-fdebug-compilation-dir=":
		r.namesDebugDir = value != ""
		return true
	case "-fdiagnostics-absolute-paths":
		r.reach.UsesDir = true
		return true
	case "-Xclang":
		return isListed(plainFrontEndOptions, value)
	case "-mllvm":
		return isListed(plainLLVMOptions, strings.TrimLeft(value, "-"))
	}
	// A remark needs the same record of places as a debugger.
	r.debugs = r.debugs || arg.Group == args.Debug && arg.Name != "-g0" || strings.HasPrefix(arg.Name, "-R")
	for _, family := range [...]string{"-f", "-g", "-m"} {
		if rest, negated := strings.CutPrefix(arg.Name, family+"no-"); negated {
			return isListed(plainOptions, family+rest)
		}
	}
	isFamily := func(prefix string) bool { return strings.HasPrefix(arg.Name, prefix) }
	return arg.Group == args.Warning && slices.ContainsFunc([]string{"-W", "-R"}, isFamily) || isFamily("-cl-") || isListed(plainOptions, arg.Name)
}

// isListed looks for an option, less any value after its "=", among the words of a list.
func isListed(list, option string) bool {
	name, _, _ := strings.Cut(option, "=")
	for word := range strings.FieldsSeq(list) {
		if word == name {
			return true
		}
	}
	return false
}

// namingOptions take a file's name, often the output's, and do not open it.
const namingOptions = `h soname MT MQ main-file-name object-file-name dumpdir dwarf-debug-flags`

// writingOptions take the name of a file that clang or lld then writes.
const writingOptions = `
	serialize-diagnostics serialize-diagnostic-file foptimization-record-file opt-record-file fproc-stat-report
	dependency-file dependency-dot header-include-file stack-usage-file stats-file Map print-archive-stats why-extract`

// These options touch no file. Those of clang also stand for their opposites, such as -fno-builtin.
const (
	plainOptions = `
		-D -U -C -CC -H -P -dD -dI -dM -undef -nostdinc -nostdlibinc -nobuiltininc
		-std -w -pedantic -pedantic-errors -no-pedantic -Qunused-arguments -Qn -pipe --cuda-feature --no-default-config
		-g -g0 -g2 -g3 -ggdb -ggdb0 -ggdb1 -ggdb2 -ggdb3 -gdwarf -gdwarf-2 -gdwarf-3 -gdwarf-4 -gdwarf-5
		-gcolumn-info -gembed-source -gline-directives-only -gline-tables-only -gstrict-dwarf
		-fdebug-info-for-profiling -fdebug-macro -fdebug-prefix-map -ffile-prefix-map -fmacro-prefix-map -fstandalone-debug
		-fansi-escape-codes -fcaret-diagnostics -fcolor-diagnostics -fdiagnostics-color -fdiagnostics-fixit-info
		-fdiagnostics-format -fdiagnostics-show-option -ferror-limit -fmacro-backtrace-limit -fmessage-length -fshow-column
		-fapprox-func -fassociative-math -fdenormal-fp-math -ffast-math -ffinite-math-only -ffp-contract -ffp-model
		-fgpu-approx-transcendentals -fgpu-flush-denormals-to-zero -fhonor-infinities -fhonor-nans -fmath-errno
		-freciprocal-math -frounding-math -fsigned-zeros -ftrapping-math -funsafe-math-optimizations
		-fatomic-fine-grained-memory -fatomic-ignore-denormal-mode -fatomic-remote-memory
		-fblocks -fbracket-depth -fbuiltin -fbuiltin- -fcommon -fconstexpr-depth -fconstexpr-steps -fconvergent-functions
		-fexceptions -ffreestanding -fgnu89-inline -flax-vector-conversions -frtti -fshort-enums -fsigned-char
		-fstrict-aliasing -fstrict-overflow -ftemplate-depth -ftrivial-auto-var-init -funsigned-char -fwrapv
		-fPIC -fpic -fdata-sections -fdiscard-value-names -ffunction-sections -finline -finline-functions
		-finline-hint-functions -fjump-tables -fomit-frame-pointer -foptimize-sibling-calls -fslp-vectorize
		-fstack-protector -funroll-loops -fvectorize -fverbose-asm -fvisibility
		-mamdgpu-ieee -mamdgpu-precise-memory-op -mcumode -mprintf-kind -mtgsplit -mwavefrontsize64`
	plainFrontEndOptions = `
		-cl-ext -disable-O0-optnone -disable-llvm-passes -fdeclare-opencl-builtins -finclude-default-header
		-fnative-half-type -fnative-half-arguments-and-returns`
	plainLLVMOptions = `
		amdgpu-early-inline-all amdgpu-function-calls amdgpu-internalize-symbols amdgpu-kernarg-preload-count
		amdgpu-unroll-threshold-local amdgpu-unroll-threshold-private inline-threshold nvptx-fma-level
		nvptx-prec-divf32 nvptx-prec-sqrtf32 pragma-unroll-threshold unroll-threshold`
	plainLinkerOptions = `
		s S x strip-all strip-debug discard-all gc-sections no-gc-sections no-undefined fatal-warnings
		Bsymbolic O1 O2 hash-style icf`
	plainPtxasOptions = `
		O0 O1 O2 O3 opt-level v verbose w Werror warning-as-error warn-on-spills warn-on-local-memory-usage
		maxrregcount fmad`
)
