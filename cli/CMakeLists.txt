find_package(CLI11 REQUIRED)

# All but main, so that tests can run commands in their own process.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
add_library(dandori_cli STATIC ${sources})
dandori_target_defaults(dandori_cli)
target_include_directories(dandori_cli PUBLIC src)
target_link_libraries(dandori_cli PUBLIC dandori_tools PRIVATE CLI11::CLI11)
set_property(SOURCE src/program.cpp PROPERTY COMPILE_DEFINITIONS DANDORI_VERSION="${PROJECT_VERSION}")
if(NOT MSVC)
  # The time of a command goes to the libraries, so higher levels only slow the build.
  target_compile_options(dandori_cli PRIVATE $<$<CONFIG:Release>:-O1>)
  # CLI11 is slow to optimise, and runs once.
  set_property(SOURCE src/program.cpp PROPERTY COMPILE_OPTIONS -O0)
endif()

add_executable(dandori main.cpp)
add_executable(dandori::dandori ALIAS dandori)
dandori_target_defaults(dandori)
target_link_libraries(dandori PRIVATE dandori_cli)
if(WIN32)
  # The manifest makes UTF-8 the code page of arguments, paths and the environment.
  target_sources(dandori PRIVATE $<IF:$<BOOL:${MINGW}>,dandori.rc,dandori.manifest>)
endif()
