cmake_minimum_required(VERSION 3.21)
project(dandori VERSION 0.1.0 DESCRIPTION "A preference-optimal HTN planner for games" LANGUAGES CXX)

option(DANDORI_BUILD_TOOLS "Build the compiler and the command line" ${PROJECT_IS_TOP_LEVEL})
option(DANDORI_BUILD_TESTS "Build the tests (needs the tools)" ${PROJECT_IS_TOP_LEVEL})
option(DANDORI_BUILD_BENCHMARKS "Build the benchmarks (needs the tools)" OFF)
option(DANDORI_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
endif()

include(cmake/TargetDefaults.cmake)

add_subdirectory(planner)
