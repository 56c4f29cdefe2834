# Links a kernel with the library that ../ease has installed under a prefix in CMAKE_PREFIX_PATH.

cmake_minimum_required(VERSION 3.21)
project(fade NONE)

# An installed tricc is found without this line. A lone binary needs it.
execute_process(COMMAND tricc -print-file-name=cmake OUTPUT_VARIABLE Tricc_DIR OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(Tricc REQUIRED)

tricc_add_kernels(fade FORMAT FILES SOURCES fade.cl LIBRARIES ease
  TARGETS spirv64 gfx906 gfx90a gfx942 gfx1100 sm_60 sm_90)
