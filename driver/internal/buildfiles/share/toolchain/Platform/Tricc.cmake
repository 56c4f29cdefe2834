# The platform that toolchain.cmake selects: a GPU, with no system folders and nothing to link at run time.

if(CMAKE_SYSTEM_PROCESSOR MATCHES "^spirv")
  set(CMAKE_EXECUTABLE_SUFFIX .spv)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^nvptx")
  set(CMAKE_EXECUTABLE_SUFFIX .ptx)
else()
  set(CMAKE_EXECUTABLE_SUFFIX .hsaco)
endif()

foreach(_tricc_language C CXX)
  # Tricc needs no index in an archive.
  set(CMAKE_${_tricc_language}_ARCHIVE_CREATE "<CMAKE_AR> qcS <TARGET> <LINK_FLAGS> <OBJECTS>")
  set(CMAKE_${_tricc_language}_ARCHIVE_APPEND "<CMAKE_AR> qS <TARGET> <LINK_FLAGS> <OBJECTS>")
  set(CMAKE_${_tricc_language}_ARCHIVE_FINISH "")
  # Nor does it precompile a header, which is only included.
  set(CMAKE_${_tricc_language}_COMPILE_OPTIONS_CREATE_PCH -include <PCH_HEADER>)
  set(CMAKE_${_tricc_language}_COMPILE_OPTIONS_USE_PCH -include <PCH_HEADER>)
  unset(CMAKE_${_tricc_language}_COMPILE_OPTIONS_INSTANTIATE_TEMPLATES_PCH)
endforeach()
unset(_tricc_language)
# Clang would read a file that ends in .pch in place of the header.
set(CMAKE_PCH_EXTENSION .unused)

list(APPEND CMAKE_C_SOURCE_FILE_EXTENSIONS cl)
list(APPEND CMAKE_CXX_SOURCE_FILE_EXTENSIONS clcpp)
# By -x, tricc knows that CMAKE_C_STANDARD is not meant for those.
set(CMAKE_C_COMPILE_OBJECT "<CMAKE_C_COMPILER> -x c <DEFINES> <INCLUDES> <FLAGS> -o <OBJECT> -c <SOURCE>")
set(CMAKE_CXX_COMPILE_OBJECT "<CMAKE_CXX_COMPILER> -x c++ <DEFINES> <INCLUDES> <FLAGS> -o <OBJECT> -c <SOURCE>")

set(CMAKE_FIND_LIBRARY_SUFFIXES .bc .a .so .spv)
set(CMAKE_LIBRARY_ARCHITECTURE "${TRICC_TRIPLE}")
