# What find_package(Tricc) gives: the program Tricc::tricc, and the function tricc_add_kernels.
# docs/build-systems.md describes them.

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

function(tricc_add_kernels name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "EXCLUDE_FROM_ALL" "FORMAT"
    "SOURCES;TARGETS;OPTIONS;DEFINITIONS;INCLUDE_DIRECTORIES;DEPENDS")
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "tricc_add_kernels(${name}): '${arg_UNPARSED_ARGUMENTS}' follows no keyword, such as SOURCES or TARGETS")
  endif()
  if(NOT arg_SOURCES)
    message(FATAL_ERROR "tricc_add_kernels(${name}) needs SOURCES and at least one file")
  endif()
  if(NOT arg_TARGETS AND arg_SOURCES MATCHES "\\.(comp|glsl|hlsl)(;|>|$)")
    set(arg_TARGETS vulkan1.1)
  elseif(NOT arg_TARGETS AND arg_SOURCES MATCHES "\\.cu(;|>|$)")
    set(arg_TARGETS nvptx64)
  elseif(NOT arg_TARGETS AND arg_SOURCES MATCHES "\\.hip(;|>|$)")
    set(arg_TARGETS amdgcn)
  elseif(NOT arg_TARGETS)
    set(arg_TARGETS spirv64)
  endif()
  list(REMOVE_DUPLICATES arg_TARGETS)

  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${name}.tricc")
  get_property(multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(multi_config)
    string(APPEND folder "/$<CONFIG>")
  endif()

  set(sources "")
  foreach(source IN LISTS arg_SOURCES)
    _tricc_absolute(source)
    list(APPEND sources "${source}")
  endforeach()
  set(options ${arg_OPTIONS})
  foreach(definition IN LISTS arg_DEFINITIONS)
    _tricc_add_option(-D "${definition}")
  endforeach()
  foreach(directory IN LISTS arg_INCLUDE_DIRECTORIES)
    _tricc_absolute(directory)
    _tricc_add_option(-I "${directory}")
  endforeach()

  set(outputs "")
  list(JOIN arg_TARGETS "," all)
  if(NOT DEFINED arg_FORMAT OR arg_FORMAT STREQUAL "HEADER")
    _tricc_add_command("${name}.cl.h" "--offload-arch=${all}" --embed=c "--embed-name=${name}")
  elseif(arg_FORMAT STREQUAL "BUNDLE")
    _tricc_add_command("${name}.bundle" "--offload-arch=${all}")
  elseif(arg_FORMAT STREQUAL "FILES")
    foreach(target IN LISTS arg_TARGETS)
      _tricc_suffix("${target}")
      _tricc_add_command("${name}.${suffix}" "--offload-arch=${target}")
    endforeach()
  else()
    message(FATAL_ERROR "tricc_add_kernels(${name}): FORMAT is HEADER, BUNDLE or FILES, not '${arg_FORMAT}'")
  endif()

  add_library(${name} INTERFACE ${outputs})
  target_include_directories(${name} INTERFACE "$<BUILD_INTERFACE:${folder}>")
  set_target_properties(${name} PROPERTIES TRICC_OUTPUTS "${outputs}")
  if(arg_EXCLUDE_FROM_ALL)
    set_target_properties(${name} PROPERTIES EXCLUDE_FROM_ALL TRUE)
  endif()

  if(NOT TARGET tricc-compile-commands)
    add_custom_target(tricc-compile-commands VERBATIM
      COMMAND "${CMAKE_COMMAND}" "-DOUTPUTS=$<GENEX_EVAL:$<TARGET_PROPERTY:tricc-compile-commands,TRICC_OUTPUTS>>"
        "-DBUILD=${CMAKE_BINARY_DIR}" -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/TriccDatabase.cmake")
  endif()
  set_property(TARGET tricc-compile-commands APPEND PROPERTY TRICC_OUTPUTS ${outputs})
  add_dependencies(tricc-compile-commands ${name})
endfunction()

# The rest serve tricc_add_kernels, and share its variables.

function(_tricc_absolute variable)
  if(NOT "${${variable}}" MATCHES "^\\$<")
    cmake_path(ABSOLUTE_PATH ${variable} NORMALIZE)
    set(${variable} "${${variable}}" PARENT_SCOPE)
  endif()
endfunction()

# A generator expression may give any number of values, and each needs the option.
function(_tricc_add_option option value)
  if(value MATCHES "\\$<")
    set(value "$<$<NOT:$<STREQUAL:${value},>>:${option}$<JOIN:${value},$<SEMICOLON>${option}>>")
  else()
    string(PREPEND value "${option}")
  endif()
  set(options ${options} "${value}" PARENT_SCOPE)
endfunction()

function(_tricc_suffix target)
  string(REPLACE ":" "_" suffix "${target}")
  if(target MATCHES "^(gfx|amd)")
    string(APPEND suffix .hsaco)
  elseif(target MATCHES "^spir(32|64)?(-|$)")
    string(APPEND suffix .bc)
  elseif(NOT target MATCHES "^(sm_|nvptx)")
    string(APPEND suffix .spv)
  elseif(NOT target MATCHES "\\.cubin$")
    string(APPEND suffix .ptx)
  endif()
  set(suffix "${suffix}" PARENT_SCOPE)
endfunction()

function(_tricc_add_command file)
  set(output "${folder}/${file}")
  set(share_jobs "")
  if(CMAKE_VERSION VERSION_GREATER_EQUAL 3.28)
    set(share_jobs JOB_SERVER_AWARE TRUE)
  endif()
  # Given no words, Ninja would print the whole command.
  set(checking "")
  if(CMAKE_GENERATOR MATCHES "Ninja")
    set(checking "Checking ${file}")
  endif()
  set(command Tricc::tricc ${ARGN} ${options} ${sources} -o "${output}" -MD --depfile-format=list -MF "${output}.list")
  # Settings come from the environment and from files that may not exist yet, so every build asks tricc
  # whether anything has changed. That covers the headers too, as CMake garbles odd paths in a DEPFILE.
  set(always "${CMAKE_CURRENT_BINARY_DIR}/${name}.tricc/${file}.always")
  add_custom_command(OUTPUT "${always}" COMMAND "" COMMENT "")
  set_source_files_properties("${always}" PROPERTIES SYMBOLIC TRUE)
  add_custom_command(OUTPUT "${output}.fingerprint"
    COMMAND ${command} "--fingerprint=${output}.fingerprint"
    DEPENDS "${always}" ${sources} ${arg_DEPENDS}
    WORKING_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}"
    COMMENT "${checking}"
    VERBATIM COMMAND_EXPAND_LISTS)
  add_custom_command(OUTPUT "${output}"
    COMMAND ${command} -MJ "${output}.json"
    DEPENDS "${output}.fingerprint" ${sources} ${arg_DEPENDS}
    WORKING_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}"
    COMMENT "Building kernels ${file}"
    VERBATIM COMMAND_EXPAND_LISTS ${share_jobs})
  set(outputs ${outputs} "${output}" PARENT_SCOPE)
endfunction()

cmake_policy(POP)
