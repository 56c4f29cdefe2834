# What tricc_add_kernels and tricc_add_library have in common. These share their caller's variables.

# Sets folder, sources, options and uses.
function(_tricc_read_arguments caller)
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "${caller}(${name}): '${arg_UNPARSED_ARGUMENTS}' follows no keyword, such as SOURCES or TARGETS")
  endif()
  if(NOT arg_SOURCES)
    message(FATAL_ERROR "${caller}(${name}) needs SOURCES and at least one file")
  endif()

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

  # A library that is a target may be defined further down, so only a generator expression can tell.
  set(uses "")
  foreach(library IN LISTS arg_LIBRARIES)
    list(APPEND arg_DEPENDS "$<TARGET_NAME_IF_EXISTS:${library}>")
    if(TARGET "${library}" OR library MATCHES "::")
      list(APPEND uses "${library}")
    else()
      tricc_import_library("${library}")
      list(APPEND uses "$<IF:$<TARGET_EXISTS:${library}>,${library},Tricc::lib${library}>")
    endif()
  endforeach()

  # A prefix's headers come last, as it may have the host's, or an older copy of the project's own.
  _tricc_use_libraries("" INTERFACE_COMPILE_OPTIONS)
  _tricc_use_libraries(-D INTERFACE_COMPILE_DEFINITIONS)
  _tricc_use_libraries(-idirafter INTERFACE_INCLUDE_DIRECTORIES)

  foreach(variable IN ITEMS folder sources options uses arg_DEPENDS)
    set(${variable} "${${variable}}" PARENT_SCOPE)
  endforeach()
endfunction()

# Adds an option for each value of a property of the libraries. CMake follows what those use in turn.
function(_tricc_use_libraries option property)
  foreach(library IN LISTS uses)
    _tricc_add_option("${option}" "$<TARGET_PROPERTY:${library},${property}>")
  endforeach()
  set(options ${options} PARENT_SCOPE)
endfunction()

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

# Adds to outputs a file in the folder. FIRST and LAST are further commands, each after the word COMMAND.
function(_tricc_add_command file comment)
  cmake_parse_arguments(PARSE_ARGV 2 step "" "" "ARGUMENTS;FIRST;LAST")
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
  set(command Tricc::tricc ${step_ARGUMENTS} ${options} ${sources} -MD --depfile-format=list -MF "${output}.list")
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
    ${step_FIRST}
    COMMAND ${command} -MJ "${output}.json"
    ${step_LAST}
    DEPENDS "${output}.fingerprint" ${sources} ${arg_DEPENDS}
    WORKING_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}"
    COMMENT "${comment}"
    VERBATIM COMMAND_EXPAND_LISTS ${share_jobs})
  set(outputs ${outputs} "${output}" PARENT_SCOPE)
endfunction()

function(_tricc_add_target)
  add_library(${name} INTERFACE ${outputs})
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
