# A device library is an interface library whose usage requirements are the -I, -L and -l of its users.

function(tricc_add_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "EXCLUDE_FROM_ALL;INSTALL" ""
    "SOURCES;HEADERS;TARGETS;OPTIONS;DEFINITIONS;INCLUDE_DIRECTORIES;LIBRARIES;DEPENDS")
  _tricc_read_arguments(tricc_add_library)
  if(NOT arg_TARGETS AND arg_SOURCES MATCHES "\\.(cu|hip)(;|>|$)")
    set(arg_TARGETS amdgcn nvptx64)
  elseif(NOT arg_TARGETS)
    set(arg_TARGETS spirv64 amdgcn nvptx64)
  endif()

  set(includes "")
  foreach(header IN LISTS arg_HEADERS)
    _tricc_split_header("${header}")
    list(APPEND includes "-I${header_folder}")
  endforeach()
  list(REMOVE_DUPLICATES includes)
  list(PREPEND options ${includes})

  # The tree is made anew, since a file for a processor that is no longer a target would be preferred to
  # the new ones. Only tricc knows the files' names, so a stamp stands for them.
  set(outputs "")
  list(JOIN arg_TARGETS "," all)
  _tricc_add_command("${name}.library" "Building library ${name}"
    FIRST COMMAND "${CMAKE_COMMAND}" -E rm -rf "${folder}/lib"
    ARGUMENTS "--offload-arch=${all}" -r "--output-dir=${folder}/lib" -o "lib${name}"
    LAST COMMAND "${CMAKE_COMMAND}" -E touch "${folder}/${name}.library")
  _tricc_add_target()
  add_library(${name}::${name} ALIAS ${name})
  set_target_properties(${name} PROPERTIES TRICC_TREE "${folder}/lib")
  # This is for the executables of a project whose compiler is tricc. Each install writes the list anew.
  set_property(TARGET ${name} PROPERTY INTERFACE_LINK_DEPENDS
    "$<BUILD_INTERFACE:${outputs}>" "$<INSTALL_INTERFACE:$<INSTALL_PREFIX>/lib/tricc/${name}.files>")
  set_property(DIRECTORY APPEND PROPERTY ADDITIONAL_CLEAN_FILES "${folder}/lib")
  # In its own project, a library's folders are options, so that they come before those of any prefix.
  target_compile_options(${name} INTERFACE "$<BUILD_INTERFACE:${includes}>")
  target_link_options(${name} INTERFACE "$<BUILD_INTERFACE:-L${folder}/lib>" "-l${name}")
  target_link_directories(${name} INTERFACE "$<INSTALL_INTERFACE:lib>")
  if(arg_HEADERS)
    target_include_directories(${name} INTERFACE "$<INSTALL_INTERFACE:include>")
  endif()
  target_link_libraries(${name} INTERFACE "$<BUILD_INTERFACE:${uses}>")
  if(arg_INSTALL)
    _tricc_install_files()
    _tricc_install_package()
  endif()
endfunction()

# Sets header_name to what follows the last include/ in a path, or else to its last part, and header_folder to the rest.
function(_tricc_split_header header)
  if(NOT "/${header}" MATCHES "^(.*/include/)(.+)$")
    string(REGEX MATCH "^(.*/)(.+)$" _ "/${header}")
  endif()
  set(header_name "${CMAKE_MATCH_2}" PARENT_SCOPE)
  string(SUBSTRING "${CMAKE_MATCH_1}." 1 -1 path)
  _tricc_absolute(path)
  string(REGEX REPLACE "(.)/$" "\\1" path "${path}")
  set(header_folder "${path}" PARENT_SCOPE)
endfunction()

# Defines Tricc::libNAME for an installed library, which need not have a package. Further arguments are prefixes to try first.
function(tricc_import_library name)
  if(TARGET "Tricc::lib${name}")
    return()
  endif()
  add_library("Tricc::lib${name}" INTERFACE IMPORTED GLOBAL)
  target_link_options("Tricc::lib${name}" INTERFACE "-l${name}")
  cmake_path(CONVERT "$ENV{CMAKE_PREFIX_PATH}" TO_CMAKE_PATH_LIST others)
  cmake_path(CONVERT "$ENV{TRICC_ROOTS}" TO_CMAKE_PATH_LIST roots)
  foreach(prefix IN LISTS ARGN CMAKE_PREFIX_PATH others roots CMAKE_SYSTEM_PREFIX_PATH)
    cmake_path(ABSOLUTE_PATH prefix NORMALIZE)
    string(REGEX REPLACE "([][*?])" "[\\1]" tree "${prefix}/lib")
    file(GLOB found CONFIGURE_DEPENDS
      "${tree}/*-*/lib${name}.bc" "${tree}/*-*/*/lib${name}.bc" "${tree}/*-*/lib${name}.spv" "${tree}/lib${name}.bc" "${tree}/lib${name}.spv")
    if(found)
      set_property(TARGET "Tricc::lib${name}" PROPERTY INTERFACE_LINK_DEPENDS ${found})
      target_link_directories("Tricc::lib${name}" INTERFACE "${prefix}/lib")
      if(IS_DIRECTORY "${prefix}/include")
        target_include_directories("Tricc::lib${name}" INTERFACE "${prefix}/include")
      endif()
      return()
    endif()
  endforeach()
endfunction()

# Installs to lib and never to lib64, as that is where tricc looks under a prefix.
function(_tricc_install_files)
  set(headers "")
  foreach(header IN LISTS arg_HEADERS)
    _tricc_split_header("${header}")
    cmake_path(GET header_name PARENT_PATH below)
    install(FILES "${header}" DESTINATION "include/${below}")
    list(APPEND headers "include/${header_name}")
  endforeach()
  install(DIRECTORY "${folder}/lib/" DESTINATION lib)
  install(CODE "
    include([==[${CMAKE_CURRENT_FUNCTION_LIST_DIR}/TriccInstall.cmake]==])
    _tricc_list_files([==[${name}]==] [==[${folder}]==] [==[${headers}]==])")
endfunction()

function(_tricc_install_package)
  set(package "${CMAKE_CURRENT_BINARY_DIR}/${name}.tricc/${name}Config")
  set(text "include(CMakeFindDependencyMacro)\ninclude(\"\${CMAKE_CURRENT_LIST_DIR}/${name}Targets.cmake\")\n")
  set(link "set_property(TARGET ${name}::${name} APPEND PROPERTY INTERFACE_LINK_LIBRARIES")
  foreach(library IN LISTS arg_LIBRARIES)
    string(REGEX REPLACE "::.*" "" other "${library}")
    set(exported "${library}")
    if(library STREQUAL other)
      set(exported "${other}::${other}")
    endif()
    # A library has a package, or else is no target. Any other target serves only this build.
    set(is_target "$<TARGET_EXISTS:${library}>")
    string(APPEND text
      "$<$<AND:${is_target},$<TARGET_EXISTS:${exported}>>:find_dependency(${other} HINTS \"\${CMAKE_CURRENT_LIST_DIR}/../${other}\")\n${link} ${exported})\n>"
      "$<$<NOT:${is_target}>:find_dependency(Tricc)\ntricc_import_library(${other} \"\${CMAKE_CURRENT_LIST_DIR}/../../..\")\n${link} Tricc::lib${other})\n>")
  endforeach()
  file(GENERATE OUTPUT "${package}.cmake" CONTENT "${text}")
  install(TARGETS ${name} EXPORT ${name}Targets)
  install(EXPORT ${name}Targets NAMESPACE ${name}:: DESTINATION "lib/cmake/${name}")
  install(FILES "${package}.cmake" DESTINATION "lib/cmake/${name}")
  if(PROJECT_VERSION)
    include(CMakePackageConfigHelpers)
    write_basic_package_version_file("${package}Version.cmake" COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
    install(FILES "${package}Version.cmake" DESTINATION "lib/cmake/${name}")
  endif()
endfunction()
