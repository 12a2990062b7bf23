# It may go into an engine's plug-in, which should not export it.
function(dandori_runtime_defaults target)
  dandori_target_defaults(${target})
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/planner/include>
                             PRIVATE ${PROJECT_SOURCE_DIR}/planner/src)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden
                                             VISIBILITY_INLINES_HIDDEN ON)
  if(NOT MSVC)
    target_compile_options(${target} PRIVATE -fno-exceptions -fno-rtti -ffunction-sections -fdata-sections)
  endif()
endfunction()

set(gcc_small -fno-inline-functions-called-once -fno-move-loop-invariants)
set(gcc_smallest ${gcc_small} --param=max-inline-insns-size=1 -fno-caller-saves)
set(smallest -Oz)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 12)
  set(smallest -Os)
endif()

# A part of the runtime, with its options for a release build: for any compiler that takes GCC's, and for GCC alone.
function(dandori_runtime_part target options gcc_options)
  dandori_runtime_defaults(${target})
  if(NOT DANDORI_UNITY AND NOT CMAKE_BUILD_TYPE STREQUAL Debug)
    # Its size and its speed both count on inlining within a folder.
    dandori_unite_folders(${target})
  endif()
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    list(APPEND options ${gcc_options})
    list(APPEND smallest ${gcc_smallest})
  endif()
  if(NOT MSVC)
    target_compile_options(${target} PRIVATE "$<$<CONFIG:Release,RelWithDebInfo>:${options}>"
                                             "$<$<CONFIG:MinSizeRel>:${smallest}>")
  endif()
  if(CMAKE_SYSTEM_NAME STREQUAL Linux)
    # These would add a seventh, and -g gives a debugger the same. On Windows, longjmp needs them.
    target_compile_options(${target} PRIVATE
                           "$<$<CONFIG:Release,MinSizeRel>:-fno-asynchronous-unwind-tables;-fno-unwind-tables>")
  endif()
endfunction()

# Only what the benchmarks' profiles show is compiled for speed, which takes half as much room again. Within these
# files, [[gnu::cold]] has a function compiled for size.
set(hot_patterns
    "agent/(each_frame|tick)"
    "behavior/(choice|draft|frames|mind|nodes|notes|survey|turn)"
    "link/(arithmetic|values)"
    "replay/evaluator"
    "search/(chart|debts|descent.*|incumbent|judge.*|machine.*|memos|plan|planner|points|search|search_start)"
    "support/(key_table|list)")
list(JOIN hot_patterns "|" hot_pattern)
file(GLOB_RECURSE hot_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} src/*.cpp)
set(warm_sources ${hot_sources})
list(FILTER hot_sources INCLUDE REGEX "^src/(${hot_pattern})\\.cpp$")
list(REMOVE_ITEM warm_sources ${hot_sources})
# What no search or tick runs is half of the code.
set(cold_sources ${warm_sources})
list(FILTER cold_sources INCLUDE REGEX "^src/(capture|link|module|save)/")
list(REMOVE_ITEM warm_sources ${cold_sources})

# -O3 and alignment take much room, and save about 1% of the instructions.
add_library(dandori_planner_hot OBJECT ${hot_sources})
dandori_runtime_part(dandori_planner_hot -O2
                     "-fno-align-functions;-fno-align-jumps;-fno-align-loops;-freorder-blocks-algorithm=simple")

add_library(dandori_planner_warm OBJECT ${warm_sources})
dandori_runtime_part(dandori_planner_warm -Os "${gcc_small};--param=max-inline-insns-size=2")

# The hot objects come first, so that a linker takes their copies of inline functions.
add_library(dandori_planner STATIC $<TARGET_OBJECTS:dandori_planner_hot> $<TARGET_OBJECTS:dandori_planner_warm>
                                   ${cold_sources})
add_library(dandori::planner ALIAS dandori_planner)
dandori_runtime_part(dandori_planner ${smallest} "${gcc_smallest}")

# For the compiler, the command line and the tests, which also see the module's tree.
add_library(dandori_planner_internals INTERFACE)
target_include_directories(dandori_planner_internals INTERFACE src)
target_link_libraries(dandori_planner_internals INTERFACE dandori_planner)

if(DANDORI_BUILD_C_API)
  add_subdirectory(c)
endif()
