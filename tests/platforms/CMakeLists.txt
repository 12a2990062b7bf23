# `check` builds this folder on its own, for each platform. The usual build only compiles it, and checks the size.
cmake_minimum_required(VERSION 3.21)
project(platforms C CXX)

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  add_subdirectory(../.. dandori)
  add_subdirectory(../../domains/embed goblin)
  add_executable(transcript transcript.cpp ../fuzz/game.cpp)
  add_executable(c_api_test ../c/api_test.c)
  target_link_libraries(c_api_test PRIVATE dandori::c)
  target_link_options(transcript PRIVATE $<$<BOOL:${MINGW}>:-static>)
else()
  add_library(transcript OBJECT transcript.cpp)
  # Other compilers and options give other sizes.
  set(toolchain "${CMAKE_SYSTEM_NAME} ${CMAKE_SYSTEM_PROCESSOR} ${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")
  if(toolchain MATCHES "^Linux x86_64 GNU 12\\." AND CMAKE_BUILD_TYPE STREQUAL Release AND NOT CMAKE_CXX_FLAGS)
    add_test(NAME platforms.Size
             COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/size ${CMAKE_CXX_COMPILER} $<TARGET_FILE:dandori_planner> 300000)
  endif()
endif()
dandori_target_defaults(transcript)
target_include_directories(transcript PRIVATE ..)
target_link_libraries(transcript PRIVATE dandori::planner)
