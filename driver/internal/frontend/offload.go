package frontend

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"

	"github.com/tricc/tricc/driver/internal/command"
	"github.com/tricc/tricc/driver/internal/headers"
	"github.com/tricc/tricc/driver/internal/language"
	"github.com/tricc/tricc/driver/internal/pipeline"
	"github.com/tricc/tricc/driver/plan"
	"github.com/tricc/tricc/target"
)

// offload compiles the device side of CUDA or HIP. Clang is put in the mode of the GPU's vendor and
// told of no SDK, so the headers alone make the language. Its own target is the host, whose sizes
// and layouts device code shares.
func offload(b *pipeline.Builder, s Source) dialect {
	if b.Clang.OffloadLanguage == "" {
		b.Check(fmt.Errorf("%s cannot be compiled for %s, only for nvptx64-nvidia-cuda, amdgcn-amd-amdhsa and spirv64; name a processor, as in -march=sm_80 or -mcpu=gfx90a, or use --target=spirv64 or spirv64-unknown-vulkan1.3", s.Format, b.Tools.Target))
		return dialect{}
	}
	host, err := b.Tools.HostHeaderFolders(b.Context)
	b.Check(err)
	d := dialect{name: b.Clang.OffloadLanguage, folders: host}
	d.args = plan.Literals(slices.Concat(b.Tools.HostArgs(), b.Clang.Target, b.Clang.Offload)...)
	processor := b.Tools.Target.TargetID()
	if processor != "" {
		d.args = d.args.Add("--offload-arch=" + processor)
	} else if err == nil { // for SPIR-V, clang leaves out what wraps <new> and <complex> for device code
		d.args = d.args.AddPath(plan.SearchDir, "-isystem", host[0])
	}
	d.args = d.args.Add(
		"--cuda-device-only", "-nogpuinc",
		// The id is a hash of the command line, and would be in the names of symbols.
		"-fuse-cuid=none",
		"-D__TRICC_WAVE_SIZE__="+strconv.Itoa(cmp.Or(b.Tools.WaveSize(), target.WarpSize)),
	)
	d.shipHeaders(b)
	d.hints = []plan.Hint{{
		Symptoms: []string{"kernel launch from __device__", "reference to __global__ function", "cudaGetParameterBuffer", "cudaLaunchDevice"},
		Text: "a kernel cannot launch another without the vendor's device runtime, which tricc does not link; launch both from the host, " +
			"or, with CUDA's SDK and clang 22 or later, build with -cubin -rdc=true and link that with libcudadevrt.a",
	}}

	if processor == "" {
		d.hints = append(d.hints, plan.Hint{
			Symptoms: []string{"'tex1D", "'tex2D", "'tex3D", "'texCubemap", "'surf1D", "'surf2D", "'surf3D", "named 'texture'", "named 'surface'"},
			Text:     "textures and surfaces are handles of a vendor's runtime, which SPIR-V lacks; read a buffer, or write the kernel in OpenCL C with images",
		})
	}

	if b.Clang.OffloadLanguage != language.Of(s.Format).Name {
		d.hints = append(d.hints, plan.Hint{
			Symptoms: []string{"invalid output constraint", "invalid input constraint"},
			Text:     fmt.Sprintf("inline assembly is not translated, and that of %s is likely for another vendor's GPU than %s; guard it with __NVPTX__ or __AMDGCN__", s.Format, cmp.Or(processor, "SPIR-V")),
		})
	}

	switch sdk, err := b.Tools.SDKHeaderFolders(s.Format); {
	case b.DeviceHeaders == command.NoHeaders:
	case b.DeviceHeaders != command.PreludeHeaders && err == nil:
		d.addSDK(s.Format, sdk)
		// The prelude needs no #include. A source that may have its own may also set macros for it first.
		if s.Format == target.HIP && !regexp.MustCompile(`#\s*include\s*[^<\s]|hip/hip_runtime\.h`).Match(s.Text) {
			d.args = d.args.Add("-include", "hip/hip_runtime.h")
		}
	case b.DeviceHeaders == command.SDKHeaders:
		b.Check(fmt.Errorf("--device-headers=sdk: %w", err))
	default:
		d.addPrelude(s.Format)
	}
	return d
}

func (d *dialect) addPrelude(language target.Format) {
	standIns := headers.ForCUDA
	if language == target.HIP {
		standIns, d.args = headers.ForHIP, d.args.Add("-D__TRICC_HIP__")
	}
	d.args = d.args.Add("-isystem", standIns, "-include", headers.Prelude)
	d.hints = append(d.hints, plan.Hint{
		Symptoms: []string{"' file not found", "undeclared identifier", "unknown type name", "no member named"},
		Text:     "tricc's prelude stood in for the SDK's headers, and has only their common parts; --device-headers=sdk uses the SDK, or says why it cannot",
	})
}

func (d *dialect) addSDK(language target.Format, folders []string) {
	if language == target.HIP {
		d.args = d.args.Add("-isystem", headers.OverHIP)
	}
	for _, folder := range folders {
		// To name /usr/include would put it before the C++ library, whose #include_next then fails.
		if !slices.ContainsFunc(d.folders, func(searched string) bool { return filepath.Clean(searched) == folder }) {
			d.args, d.folders = d.args.AddPath(plan.SearchDir, "-isystem", folder), append(d.folders, folder)
			if language == target.CUDA { // some of HIP's are made for one size of wave
				d.trusted = append(d.trusted, folder)
			}
		}
	}
	first := headers.HIPSDK
	if language == target.CUDA {
		first = headers.CUDASDK
	}
	d.args = d.args.Add("-idirafter", headers.Fallback, "-include", first)
}
