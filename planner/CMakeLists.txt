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

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
add_library(dandori_planner STATIC ${sources})
add_library(dandori::planner ALIAS dandori_planner)
dandori_runtime_defaults(dandori_planner)
# This one file stops the exceptions of the host's callbacks. An engine that forbids them needs no such thing.
option(DANDORI_CATCH_EXCEPTIONS "Catch the exceptions that leave the game's callbacks" ON)
if(DANDORI_CATCH_EXCEPTIONS AND NOT MSVC)
  set_source_files_properties(src/support/host_guard.cpp PROPERTIES COMPILE_OPTIONS -fexceptions)
endif()
# One optimisation level, the build type's, for all of it. Uniting a folder's files only shortens the build.
if(NOT DANDORI_UNITY AND NOT CMAKE_BUILD_TYPE STREQUAL Debug)
  dandori_unite_folders(dandori_planner)
endif()

# For the compiler, the tools and the tests, which also see the module's tree.
add_library(dandori_planner_internals INTERFACE)
target_include_directories(dandori_planner_internals INTERFACE src)
target_link_libraries(dandori_planner_internals INTERFACE dandori_planner)

if(DANDORI_BUILD_DETOUR)
  add_subdirectory(detour)
endif()
if(DANDORI_BUILD_C_API)
  add_subdirectory(c)
endif()
