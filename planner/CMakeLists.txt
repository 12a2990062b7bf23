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

# What searches and ticks seldom or never run is compiled for size, and is most of the code.
file(GLOB_RECURSE hot_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} src/*.cpp)
set(cold_sources ${hot_sources})
list(FILTER cold_sources INCLUDE REGEX "^src/(capture|link|module|save)/|/(crowd|inspect|past_step|plan_details|removal|requests)\\.cpp$")
list(FILTER cold_sources EXCLUDE REGEX "/(arithmetic|values|variable)\\.cpp$")
list(REMOVE_ITEM hot_sources ${cold_sources})

add_library(dandori_planner_cold OBJECT ${cold_sources})
dandori_runtime_defaults(dandori_planner_cold)
if(NOT MSVC)
  target_compile_options(dandori_planner_cold PRIVATE $<$<CONFIG:Release,RelWithDebInfo>:-Os>)
endif()

# Agents' code is short loops and calls, which -O3 makes both larger and slower.
set(warm_sources ${hot_sources})
list(FILTER warm_sources INCLUDE REGEX "^src/(agent|behavior|replay)/")
list(REMOVE_ITEM hot_sources ${warm_sources})
add_library(dandori_planner_warm OBJECT ${warm_sources})
dandori_runtime_defaults(dandori_planner_warm)
if(NOT MSVC)
  target_compile_options(dandori_planner_warm PRIVATE $<$<CONFIG:Release>:-O2>)
endif()

add_library(dandori_planner STATIC ${hot_sources} $<TARGET_OBJECTS:dandori_planner_cold>
                                   $<TARGET_OBJECTS:dandori_planner_warm>)
add_library(dandori::planner ALIAS dandori_planner)
dandori_runtime_defaults(dandori_planner)

if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  # These take a seventh of the room, and -g gives a debugger the same. On Windows, longjmp needs them.
  set(no_tables -fno-asynchronous-unwind-tables -fno-unwind-tables)
  target_compile_options(dandori_planner_cold PRIVATE "$<$<CONFIG:Release,MinSizeRel>:${no_tables}>")
  target_compile_options(dandori_planner_warm PRIVATE "$<$<CONFIG:Release,MinSizeRel>:${no_tables}>")
  target_compile_options(dandori_planner PRIVATE "$<$<CONFIG:MinSizeRel>:${no_tables}>")
endif()

# For the compiler, the command line and the tests, which also see the module's tree.
add_library(dandori_planner_internals INTERFACE)
target_include_directories(dandori_planner_internals INTERFACE src)
target_link_libraries(dandori_planner_internals INTERFACE dandori_planner)

if(DANDORI_BUILD_C_API)
  add_subdirectory(c)
endif()
