// Package headers holds the headers that tricc ships for C, C++, CUDA and HIP.
//
// A build writes them among its intermediate files, and an overlay shows them to clang under [Root].
// So they need no installation, and their names are the same in every message, every piece of debug
// information and every key of the cache.
package headers

import (
	"bytes"
	"embed"
	"encoding/json"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/tricc/tricc/driver/internal/xslices"
)

//go:embed include
var include embed.FS

// Root is the folder in which clang sees the headers. It is on no disk.
const Root = "/tricc-built-in"

// The folders to search.
const (
	// Common has tricc/kernel.h, and all else that only tricc has.
	Common = Root + "/common"
	// Freestanding has stand-ins for parts of the C and C++ libraries.
	Freestanding = Root + "/freestanding"
	// ForCUDA and ForHIP have stand-ins for the main headers of an SDK.
	ForCUDA = Root + "/cuda"
	ForHIP  = Root + "/hip"
	// OverHIP has headers that include one of HIP's SDK, and patch it.
	OverHIP = Root + "/hip-sdk"
	// Absent has stand-ins for those headers of host libraries that bring device code with them. Only a build that lacks one searches it.
	Absent = Root + "/absent"
	// Fallback has what clang includes and a small SDK lacks.
	Fallback = Root + "/fallback"
)

// The headers to include before a source.
const (
	Prelude = Common + "/tricc/prelude.h"
	CUDASDK = Common + "/tricc/cuda_sdk.h"
	HIPSDK  = Common + "/tricc/hip_sdk.h"
)

// A File is one header.
type File struct {
	// Name is the path below [Root].
	Name string
	Data []byte
}

// standardLibrary names the parts of tricc/std.h.
const standardLibrary = "algorithm array bit functional initializer_list iterator limits numbers numeric span tuple type_traits utility"

// standIns are the headers of libraries and SDKs that only include one of tricc's own.
var standIns = [...]struct{ folder, includes, names string }{
	{Freestanding, "tricc/math.h", "cmath math.h"},
	{Freestanding, "tricc/libc.h", "cstdio cstdlib cstring stdio.h stdlib.h string.h"},
	{Freestanding, "tricc/types.h", "cfloat climits cstddef cstdint"},
	{Freestanding, "assert.h", "cassert"},
	{Freestanding, "tricc/std.h", standardLibrary + " new"},
	{ForCUDA + "/cuda/std", "tricc/std.h", standardLibrary + " cassert cfloat climits cmath cstddef cstdint cstdlib cstring"},
	{ForCUDA, "tricc/prelude.h", "cuda_profiler_api.h driver_types.h cuda_runtime.h cuda_runtime_api.h device_launch_parameters.h vector_types.h"},
	{ForCUDA, "tricc/prelude.h", `builtin_types.h channel_descriptor.h cuda_surface_types.h cuda_texture_types.h device_atomic_functions.h
		device_functions.h device_types.h host_defines.h math_functions.h surface_functions.h surface_indirect_functions.h surface_types.h
		texture_fetch_functions.h texture_indirect_functions.h texture_types.h vector_functions.h`},
	{ForCUDA, "tricc/prelude/complex.h", "cuComplex.h"},
	{ForCUDA, "tricc/prelude/fp8.h", "cuda_fp8.h"},
	{ForHIP, "tricc/prelude.h", `hip/channel_descriptor.h hip/device_functions.h hip/hip_common.h hip/hip_texture_types.h hip/hip_vector_types.h
		hip/math_functions.h hip/surface_types.h hip/texture_types.h`},
	{ForHIP, "tricc/prelude/complex.h", "hip/hip_complex.h"},
	{ForHIP, "tricc/prelude/fp8.h", "hip/hip_fp8.h"},
	{ForHIP, "tricc/hip_constants.h", "hip/hip_math_constants.h"},
	{OverHIP + "/hip/amd_detail", "tricc/prelude/texture_functions.h", "amd_surface_functions.h texture_fetch_functions.h texture_indirect_functions.h"},
	{Fallback, "tricc/prelude/bfloat.h", "hip/hip_bf16.h"},
	{Fallback, "tricc/prelude/fp8.h", "hip/hip_fp8.h"},
	{Fallback, "tricc/hip_constants.h", "hip/hip_math_constants.h"},
	{ForCUDA, "tricc/prelude/half.h", "cuda_fp16.h"},
	{ForCUDA, "tricc/prelude/bfloat.h", "cuda_bf16.h"},
	{ForCUDA, "tricc/prelude/groups.h", "cooperative_groups.h"},
	{ForCUDA, "tricc/prelude/collectives.h", "cooperative_groups/reduce.h cooperative_groups/scan.h"},
	{ForCUDA, "tricc/prelude/group_copies.h", "cooperative_groups/memcpy_async.h"},
	{ForCUDA, "tricc/prelude/copies.h", "cuda_pipeline.h cuda_pipeline_primitives.h"},
	{ForCUDA, "tricc/prelude/cuda_atomic.h", "cuda/atomic cuda/std/atomic"},
	{ForCUDA, "tricc/prelude/cuda_barrier.h", "cuda/barrier cuda/pipeline cuda/std/barrier"},
	{ForCUDA, "tricc/prelude/matrices.h", "mma.h"},
	{ForHIP, "tricc/prelude/collectives.h", "hip/hip_cooperative_groups.h"},
	{Absent, "tricc/blas.h", "cublas.h cublas_api.h cublas_v2.h cublasLt.h"},
	{ForHIP, "tricc/prelude/bfloat.h", "hip/hip_bf16.h"},
	{ForHIP, "tricc/prelude.h", "hip/hip_runtime.h hip/hip_runtime_api.h hip/hip_version.h"},
	{ForHIP, "tricc/prelude/half.h", "hip/hip_fp16.h"},
}

// HasStandIn reports whether a folder has one for a header.
func HasStandIn(folder, name string) bool {
	return standInFor()[strings.TrimPrefix(folder, Root+"/")+"/"+name] != ""
}

// standInFor maps the name of each stand-in to what it includes.
var standInFor = sync.OnceValue(func() map[string]string {
	included := map[string]string{}
	for _, s := range standIns {
		for name := range strings.FieldsSeq(s.names) {
			included[strings.TrimPrefix(s.folder, Root+"/")+"/"+name] = s.includes
		}
	}
	return included
})

// Files returns the headers, always in the same order.
func Files() ([]File, error) {
	var files []File
	for _, name := range slices.Sorted(maps.Keys(standInFor())) {
		files = append(files, File{name, []byte("#include <" + standInFor()[name] + ">\n")})
	}
	constants, err := include.ReadFile("include/cuda/math_constants.h")
	if err != nil {
		return nil, err
	}
	files = append(files, File{"common/tricc/hip_constants.h", bytes.ReplaceAll(constants, []byte("CUDART_"), []byte("HIP_"))})
	return AppendTree(files, include, "include")
}

// ForOpenCL returns one of the headers for that language, none of which includes another.
func ForOpenCL(name string) (File, error) {
	data, err := include.ReadFile("include/opencl/" + name)
	return File{"opencl/" + name, data}, err
}

// AppendTree appends each file below a folder, named from there.
func AppendTree(files []File, tree embed.FS, folder string) ([]File, error) {
	err := fs.WalkDir(tree, folder, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := tree.ReadFile(path)
		files = append(files, File{strings.TrimPrefix(path, folder+"/"), data})
		return err
	})
	return files, err
}

// FlatName is the name of a header's copy beside the overlay. The stand-ins for one header share a copy, as every build writes them all.
func (f File) FlatName() string {
	name := f.Name
	if included, isStandIn := standInFor()[name]; isStandIn {
		name = "includes/" + included
	}
	return "built-in+" + strings.ReplaceAll(name, "/", "+")
}

// FlatName is [File.FlatName] for a path that has a [Spelling].
func FlatName(reported string) string {
	return File{Name: strings.TrimPrefix(path.Clean("/"+reported), Root+"/")}.FlatName()
}

// Overlay returns the file that shows clang the copies of some headers.
func Overlay(files []File) ([]byte, error) {
	roots := xslices.Map(files, func(f File) VFSEntry { return VFSEntry{"file", Root + "/" + f.Name, f.FlatName()} })
	return json.Marshal(VFS{Relative: true, Fallthrough: true, Roots: roots})
}

// A VFS is, as JSON, a file for clang's -ivfsoverlay. Clang applies each setting only to the entries after it.
type VFS struct {
	Version       int  `json:"version"`
	Relative      bool `json:"overlay-relative"`
	ExternalNames bool `json:"use-external-names"`
	CaseSensitive bool `json:"case-sensitive,omitempty"`
	// Fallthrough leaves the real files visible too.
	Fallthrough bool       `json:"fallthrough"`
	Roots       []VFSEntry `json:"roots"`
}

// A VFSEntry shows a "file", or with "directory-remap" a folder, under another name.
type VFSEntry struct {
	Type string `json:"type"`
	Name string `json:"name"`
	Path string `json:"external-contents"`
}

// Spelling returns what an #include says for a path that clang reports, if that is a shipped header's.
// The path may lack its first slash.
func Spelling(path string) (spelling string, isShipped bool) {
	rest, isShipped := strings.CutPrefix(strings.TrimPrefix(path, "/"), Root[1:]+"/")
	_, spelling, _ = strings.Cut(rest, "/")
	return spelling, isShipped
}
