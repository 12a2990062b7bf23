list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Utf8proc REQUIRED)
find_package(yaml-cpp REQUIRED)

# All but main, so that tests can run commands in their own process.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
add_library(dandori_cli STATIC ${sources})
dandori_target_defaults(dandori_cli)
target_include_directories(dandori_cli PUBLIC src)
# yaml-cpp's target has a namespace from 0.8 on.
target_link_libraries(dandori_cli PUBLIC dandori::compiler fmt::fmt
                      PRIVATE dandori_planner_internals CLI11::CLI11 nlohmann_json::nlohmann_json Utf8proc::Utf8proc
                              $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>)
include(EmbedFiles)
file(GLOB page_parts CONFIGURE_DEPENDS src/html/*.css src/html/*.js)
dandori_embed_files(dandori_cli ${page_parts})
set_property(SOURCE src/program.cpp PROPERTY COMPILE_DEFINITIONS DANDORI_VERSION="${PROJECT_VERSION}")
if(NOT MSVC)
  # The time of a command goes to the compiler, the planner and yaml-cpp, so higher levels only slow the build.
  target_compile_options(dandori_cli PRIVATE $<$<CONFIG:Release>:-O1> $<$<CONFIG:Sanitize>:-O0>)
  # CLI11 is slow to optimise, and runs once.
  set_property(SOURCE src/program.cpp PROPERTY COMPILE_OPTIONS -O0)
endif()

add_executable(dandori main.cpp)
add_executable(dandori::dandori ALIAS dandori)
dandori_target_defaults(dandori)
target_link_libraries(dandori PRIVATE dandori_cli)
