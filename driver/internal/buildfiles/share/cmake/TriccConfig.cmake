# What find_package(Tricc) gives: the program Tricc::tricc, and the functions tricc_add_kernels,
# tricc_add_library and tricc_import_library. docs/build-systems.md describes them.

if(CMAKE_VERSION VERSION_LESS 3.21)
  set(Tricc_FOUND FALSE)
  set(Tricc_NOT_FOUND_MESSAGE "Tricc needs CMake 3.21 or later, and this is ${CMAKE_VERSION}.")
  return()
endif()

include("${CMAKE_CURRENT_LIST_DIR}/TriccProgram.cmake")
if(NOT EXISTS "${Tricc_EXECUTABLE}")
  set(Tricc_FOUND FALSE)
  set(Tricc_NOT_FOUND_MESSAGE "There is no program at ${Tricc_EXECUTABLE}; set Tricc_EXECUTABLE to the full path of tricc.")
  return()
endif()
if(NOT TARGET Tricc::tricc)
  add_executable(Tricc::tricc IMPORTED)
  set_target_properties(Tricc::tricc PROPERTIES IMPORTED_LOCATION "${Tricc_EXECUTABLE}")
endif()

# The functions keep these policies, whatever the project's are.
cmake_policy(PUSH)
cmake_policy(VERSION 3.21)
include("${CMAKE_CURRENT_LIST_DIR}/TriccCommands.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/TriccKernels.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/TriccLibrary.cmake")
cmake_policy(POP)
