# Runs under cmake --install. The list of a library's files lets the next install remove those for
# targets that have been dropped, which -l might prefer to the new ones.

cmake_policy(VERSION 3.21)

function(_tricc_list_files name folder headers)
  string(REGEX REPLACE "([][*?])" "[\\1]" tree "${folder}/lib")
  file(GLOB_RECURSE files RELATIVE "${folder}" "${tree}/*")
  list(APPEND files ${headers})
  list(SORT files)

  set(record "${CMAKE_INSTALL_PREFIX}/lib/tricc/${name}.files")
  set(before "")
  if(EXISTS "$ENV{DESTDIR}${record}")
    file(STRINGS "$ENV{DESTDIR}${record}" before ENCODING UTF-8)
  endif()
  foreach(file IN LISTS before)
    cmake_path(GET file STEM LAST_ONLY stem)
    if(file MATCHES "^lib/" AND NOT file MATCHES "\\.\\." AND stem STREQUAL "lib${name}" AND NOT file IN_LIST files)
      message(STATUS "Removing: $ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/${file}")
      file(REMOVE "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/${file}")
    endif()
  endforeach()

  list(JOIN files "\n" text)
  file(REMOVE "$ENV{DESTDIR}${record}")
  file(WRITE "$ENV{DESTDIR}${record}" "${text}\n")
  set(CMAKE_INSTALL_MANIFEST_FILES ${CMAKE_INSTALL_MANIFEST_FILES} "${record}" PARENT_SCOPE)
endfunction()
