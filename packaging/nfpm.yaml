# Debian's package. packaging/dist sets the variables, and runs nfpm where the files are staged.
name: tricc
version: ${VERSION}
arch: ${GOARCH}
section: devel
priority: optional
maintainer: tricc's maintainers <maintainers@tricc.invalid>
description: |-
  toolchain driver for GPU kernels
  tricc compiles OpenCL, C, C++, CUDA, HIP, GLSL and HLSL into SPIR-V modules,
  AMD code objects and NVIDIA PTX. It takes clang's options, finds the device
  libraries that suit the target, and checks each artifact before it writes it.
  It also runs kernels, on a GPU or on simulators of its own.

# The tools must be of one release, which alternatives could not promise. The releases of
# libclc conflict with each other, and clang reads the older ones.
depends:
  - clang-${LLVM}
  - llvm-${LLVM}
  - ${LIBCLC}
  - libc6
  - rocm-device-libs
  - spirv-tools
recommends:
  - lld-${LLVM}
suggests:
  - make
  - cmake
  - meson
  - glslc
  - distcc

contents:
  - src: usr
    dst: /usr
    type: tree
