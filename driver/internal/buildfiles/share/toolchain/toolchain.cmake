# Makes tricc the compiler for C and C++:
#   cmake --toolchain "$(tricc -print-file-name=toolchain.cmake)" -DTRICC_TARGET=gfx90a
# TRICC_TARGET is a processor or a triple. Without it, the target is the one that tricc is configured with.

include("${CMAKE_CURRENT_LIST_DIR}/../cmake/TriccProgram.cmake")
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES TRICC_TARGET Tricc_EXECUTABLE)

function(_tricc_toolchain_ask result)
  execute_process(COMMAND ${ARGN} OUTPUT_VARIABLE answer ERROR_VARIABLE complaint RESULT_VARIABLE status OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "${Tricc_EXECUTABLE} cannot build for TRICC_TARGET=${TRICC_TARGET} (${status}):\n${complaint}")
  endif()
  set(${result} "${answer}" PARENT_SCOPE)
endfunction()

# The target is a part of the command, since projects and users replace the flags.
set(_tricc "${Tricc_EXECUTABLE}")
if(TRICC_TARGET MATCHES "^(gfx|sm_)")
  list(APPEND _tricc "-mcpu=${TRICC_TARGET}")
elseif(TRICC_TARGET)
  list(APPEND _tricc "--target=${TRICC_TARGET}")
elseif(CMAKE_C_COMPILER_TARGET)
  list(APPEND _tricc "--target=${CMAKE_C_COMPILER_TARGET}")
endif()
set(CMAKE_C_COMPILER ${_tricc})
set(CMAKE_CXX_COMPILER ${_tricc})

list(APPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}")
set(CMAKE_SYSTEM_NAME Tricc)
_tricc_toolchain_ask(TRICC_TRIPLE ${_tricc} -dumpmachine)
string(REGEX MATCH "^[^-]+" CMAKE_SYSTEM_PROCESSOR "${TRICC_TRIPLE}")

# CMake would take the first llvm-ar on PATH, which refuses the bitcode of any later release.
if(NOT CMAKE_AR)
  _tricc_toolchain_ask(_tricc_ar ${_tricc} -print-prog-name=llvm-ar)
  find_program(CMAKE_AR NAMES "${_tricc_ar}" ar NO_CMAKE_FIND_ROOT_PATH DOC "The archiver")
endif()

# Unlike clang, tricc optimises unless it is told not to.
set(CMAKE_C_FLAGS_DEBUG_INIT -O0)
set(CMAKE_CXX_FLAGS_DEBUG_INIT -O0)
# The scanner would read a source as if it were for the host.
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
unset(_tricc)
unset(_tricc_ar)
