package hostcode

import (
	"slices"
	"strings"
)

// A library is one whose headers are known to hold no device code, or known to hold kernels.
type library struct {
	// headers are the starts of their names, in lower case.
	headers string
	// names are the starts of its macros and other names, in lower case and without leading underscores.
	names string
	// hasKernels marks one that instantiates kernels of its own for its caller.
	hasKernels bool
}

// libraries need not be complete. Of a header that is not here, less can be taken for granted.
var libraries = [...]library{
	{headers: "thrust/ cub/ hipcub/ rocprim/ cutlass/ cute/ ck/ ck_tile/ cuda/ kokkos raja/", hasKernels: true},
	{headers: "cublas. cublas_ cublaslt. cublasxt. nvblas.", names: "cublas nvblas"},
	{headers: "cudnn", names: "cudnn"},
	{headers: "cufft. cufftw. cufftxt.", names: "cufft"},
	{headers: "curand.", names: "curand"},
	{headers: "cusparse cusolver_ cusolverdn. cusolversp cusolverrf. cusolvermg. cudss. cutensor", names: "cusparse cusolver cudss cutensor"},
	{headers: "npp nvjpeg nvcuvid. cufile. nvinfer", names: "npp nvjpeg cuvid cufile nv_tensorrt"},
	{headers: "nvrtc. nvjitlink. nvptxcompiler. nvvm. nvml. cupti", names: "nvrtc nvjitlink nvptxcompile nvvm nvml cupti"},
	{headers: "nvtx3/ nvtoolsext roctx. roctracer/ rocprofiler", names: "nvtx nvtoolsext roctx roctracer rocprofiler"},
	{headers: "nccl. rccl. rccl/", names: "nccl rccl"},
	{headers: "hipblas rocblas hipfft rocfft hipsparse rocsparse hipsolver rocsolver miopen/", names: "hipblas rocblas hipfft rocfft hipsparse rocsparse hipsolver rocsolver miopen"},
	{headers: "hiprand/hiprand. rocrand/rocrand. hip/hiprtc. hsa/ rocm_smi/ amd_smi/", names: "hiprand rocrand hiprtc hsa_ rsmi amdsmi"},
	{headers: "cuda_gl_ cuda_egl_ cuda_d3d cuda_vdpau cudagl. cudaegl. cudaprofiler. cuda_occupancy. hip/hip_gl_", names: "cuda_gl cudagl cudaegl gl_"},
	{headers: "cudla nvsci nvmedia", names: "cudla nvsci nvmedia"},
	{headers: "mpi. mpi-ext.", names: "mpi ompi open_mpi"},
	{headers: "omp.", names: "omp_ kmp_"},
	{headers: "gl/ gles gles2/ gles3/ glut/ opengl/ glfw/ glad/ egl/ x11/ sdl", names: "gl_ glu_ glut glew glx glfw glad glapi egl xlib sdl"},
	{headers: "vulkan/", names: "vk_ vkapi vulkan"},
	{headers: "cl/ opencl/", names: "cl_ opencl"},
	{headers: "cblas. lapack mkl fftw3.", names: "cblas lapack mkl intel_mkl fftw"},
	{headers: "png. jpeglib. tiffio. zlib. freeimage. hdf5. netcdf.", names: "png_ jpeg_ tiff zlib z_ freeimage h5 nc_"},
	{headers: "python. pybind11/", names: "py_ pybind11"},
	{headers: "gtest/ gmock/ benchmark/", names: "gtest gmock test benchmark"},
}

func startsWithAny(text, starts string) bool {
	text = strings.ToLower(strings.TrimLeft(text, "_"))
	return slices.ContainsFunc(strings.Fields(starts), func(start string) bool { return strings.HasPrefix(text, start) })
}

func findLibrary(test func(library) bool) *library {
	if i := slices.IndexFunc(libraries[:], test); i >= 0 {
		return &libraries[i]
	}
	return nil
}

// libraryOfHeader returns nil for a header that is not known.
func libraryOfHeader(name string) *library {
	return findLibrary(func(l library) bool { return startsWithAny(name, l.headers) })
}

func libraryOfName(name string) *library {
	return findLibrary(func(l library) bool { return startsWithAny(name, l.names) })
}
