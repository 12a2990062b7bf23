# dandori_add_module(<target> <source.htn>... [NAME <name>] [NAMESPACE <namespace>] [OUTPUT <file.htnb>]
#                    [IMPORT_FOLDERS <folder>...] [STATE <file>...] [LOADOUT <file>...] [MODELS <file.glb>...]
#                    [EMBED] [SEPARATE] [STRIP])
#
# Compiles the sources before the target, and again when they, their imports, the data, the models or the compiler
# change. The target can then include "<name>.htn.hpp". `cmake -P <target>_watch.cmake` does so whenever a file is
# saved. docs/embedding.md has the details.
cmake_policy(VERSION 3.21)

# Adds the rule that samples the models into <stem>.yaml, and sets `inputs` to them and to where their clip files go.
function(_dandori_sample_models program stem models inputs)
  set(paths)
  set(clip_files)
  foreach(model IN LISTS models)
    cmake_path(ABSOLUTE_PATH model NORMALIZE)
    cmake_path(REPLACE_EXTENSION model LAST_ONLY .clips.yaml OUTPUT_VARIABLE clip_file)
    list(APPEND paths ${model})
    list(APPEND clip_files ${clip_file})
  endforeach()
  # A depfile cannot name a clip file that is yet to be written, so the rule also depends on the list of those that are.
  string(REGEX REPLACE "[][]" "[\\0]" patterns "${clip_files}")
  file(GLOB found CONFIGURE_DEPENDS ${patterns})
  file(CONFIGURE OUTPUT ${stem}.txt CONTENT "@found@\n" @ONLY)
  cmake_path(GET stem FILENAME name)
  cmake_path(REMOVE_EXTENSION name LAST_ONLY)
  add_custom_command(
    OUTPUT ${stem}.yaml
    COMMAND ${program} sample ${paths} -o ${stem}.yaml --depfile ${stem}.d
    DEPENDS ${paths} ${stem}.txt ${program}
    DEPFILE ${stem}.d
    COMMENT "Sampling the models of ${name}"
    VERBATIM)
  set(${inputs} ${paths} ${clip_files} PARENT_SCOPE)
endfunction()

# One script serves all of a target's modules.
function(_dandori_watch target step inputs depfiles)
  get_target_property(has_script ${target} DANDORI_STEPS)
  set_property(TARGET ${target} APPEND PROPERTY DANDORI_STEPS ${step})
  set_property(TARGET ${target} APPEND PROPERTY DANDORI_INPUTS ${inputs})
  set_property(TARGET ${target} APPEND PROPERTY DANDORI_DEPFILES ${depfiles})
  if(NOT has_script)
    file(GENERATE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/${target}_watch.cmake CONTENT
"# Builds the modules of ${target} whenever one of their files is saved: cmake [-DCONFIG=Debug] -P ${target}_watch.cmake
set(build_folder [==[${CMAKE_BINARY_DIR}]==])
set(steps [==[$<TARGET_PROPERTY:${target},DANDORI_STEPS>]==])
set(inputs [==[$<TARGET_PROPERTY:${target},DANDORI_INPUTS>]==])
set(depfiles [==[$<TARGET_PROPERTY:${target},DANDORI_DEPFILES>]==])
include([==[${CMAKE_CURRENT_FUNCTION_LIST_DIR}/DandoriWatch.cmake]==])
")
  endif()
endfunction()

function(dandori_add_module target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "EMBED;SEPARATE;STRIP" "NAME;NAMESPACE;OUTPUT"
                        "IMPORT_FOLDERS;STATE;LOADOUT;MODELS")
  if(NOT TARGET ${target} OR NOT arg_UNPARSED_ARGUMENTS OR arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "dandori_add_module takes a target, then .htn files, then options with their values.")
  endif()

  if(NOT DANDORI_EXECUTABLE AND TARGET dandori::dandori AND NOT CMAKE_CROSSCOMPILING)
    set(program $<TARGET_FILE:dandori::dandori>)
  else()
    find_program(DANDORI_EXECUTABLE dandori DOC "The dandori program that compiles .htn files")
    if(NOT DANDORI_EXECUTABLE)
      message(FATAL_ERROR "dandori_add_module needs the dandori program. Put it on the PATH, set DANDORI_EXECUTABLE, "
                          "or turn DANDORI_BUILD_TOOLS on.")
    endif()
    set(program ${DANDORI_EXECUTABLE})
  endif()

  set(sources)
  foreach(source IN LISTS arg_UNPARSED_ARGUMENTS)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    list(APPEND sources ${source})
  endforeach()
  if(NOT DEFINED arg_NAME)
    list(GET sources 0 first)
    cmake_path(GET first STEM LAST_ONLY arg_NAME)
  endif()
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${target}_modules)
  set(header ${folder}/${arg_NAME}.htn.hpp)
  set(depfile ${folder}/${arg_NAME}.d)
  set(module ${folder}/${arg_NAME}.htnb)
  if(NOT DEFINED arg_OUTPUT)
    set(arg_OUTPUT ${module})
  endif()
  cmake_path(ABSOLUTE_PATH arg_OUTPUT BASE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} NORMALIZE)
  cmake_path(GET arg_OUTPUT PARENT_PATH output_folder)

  set(options)
  foreach(import_folder IN LISTS arg_IMPORT_FOLDERS)
    cmake_path(ABSOLUTE_PATH import_folder NORMALIZE)
    list(APPEND options -I ${import_folder})
  endforeach()
  set(data_files)
  foreach(kind STATE LOADOUT)
    string(TOLOWER --${kind} flag)
    foreach(data_file IN LISTS arg_${kind})
      cmake_path(ABSOLUTE_PATH data_file NORMALIZE)
      list(APPEND options ${flag} ${data_file})
      list(APPEND data_files ${data_file})
    endforeach()
  endforeach()
  foreach(flag EMBED SEPARATE STRIP)
    if(arg_${flag})
      string(TOLOWER --${flag} flag)
      list(APPEND options ${flag})
    endif()
  endforeach()
  if(DEFINED arg_NAMESPACE)
    list(APPEND options --namespace ${arg_NAMESPACE})
  endif()

  # The name may have characters that a target's cannot.
  string(MD5 digest ${arg_NAME})
  string(SUBSTRING ${digest} 0 8 digest)
  set(step ${target}_module_${digest})
  if(TARGET ${step})
    message(FATAL_ERROR "${target} already has a module called '${arg_NAME}'. Give this one a NAME.")
  endif()

  set(inputs ${sources} ${data_files})
  set(depfiles ${depfile})
  if(DEFINED arg_MODELS)
    set(sampled ${folder}/${arg_NAME}.sampled)
    _dandori_sample_models(${program} ${sampled} "${arg_MODELS}" model_files)
    # First, so that a STATE file can override a cell.
    list(PREPEND options --state ${sampled}.yaml)
    list(APPEND data_files ${sampled}.yaml)
    list(APPEND inputs ${model_files})
    list(APPEND depfiles ${sampled}.d)
  endif()
  _dandori_watch(${target} ${step} "${inputs}" "${depfiles}")

  add_custom_command(
    OUTPUT ${module}
    BYPRODUCTS ${header}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${folder}
    COMMAND ${program} compile ${sources} -o ${module} --header ${header} --depfile ${depfile} ${options}
    DEPENDS ${sources} ${data_files} ${program}
    DEPFILE ${depfile}
    COMMENT "Compiling the module ${arg_NAME}"
    VERBATIM)
  # Other build folders may write the same OUTPUT, so its age does not tell whether this one's header is up to date.
  if(NOT arg_OUTPUT STREQUAL module)
    add_custom_command(
      OUTPUT ${arg_OUTPUT}
      COMMAND ${CMAKE_COMMAND} -E make_directory ${output_folder}
      COMMAND ${CMAKE_COMMAND} -E copy ${module} ${arg_OUTPUT}.new
      COMMAND ${CMAKE_COMMAND} -E rename ${arg_OUTPUT}.new ${arg_OUTPUT}
      DEPENDS ${module}
      COMMENT "Copying the module ${arg_NAME}"
      VERBATIM)
  endif()
  add_custom_target(${step} DEPENDS ${arg_OUTPUT})
  add_dependencies(${target} ${step})
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${folder}>)
  target_compile_options(${target} PUBLIC $<$<COMPILE_LANG_AND_ID:CXX,MSVC>:/utf-8>)
endfunction()
