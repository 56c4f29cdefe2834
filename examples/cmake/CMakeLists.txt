# Embeds three kernels for three targets in a C program.

cmake_minimum_required(VERSION 3.21)
project(host C)

# An installed tricc is found without this line. A lone binary needs it.
execute_process(COMMAND tricc -print-file-name=cmake OUTPUT_VARIABLE Tricc_DIR OUTPUT_STRIP_TRAILING_WHITESPACE)

find_package(Tricc REQUIRED)
find_package(OpenCL REQUIRED)

tricc_add_kernels(kernels
  SOURCES ../saxpy.cl ../reduce.cl ../tonemap.cl ../colour.cl
  TARGETS spirv64 gfx90a sm_80
  OPTIONS --target=nvptx64-nvidia-nvcl) # NVIDIA's OpenCL has an ABI of its own

add_executable(host ../host.c)
target_link_libraries(host PRIVATE kernels OpenCL::OpenCL m)
