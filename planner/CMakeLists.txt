file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
add_library(dandori_planner ${sources})
add_library(dandori::planner ALIAS dandori_planner)
dandori_target_defaults(dandori_planner)
target_include_directories(dandori_planner PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> PRIVATE src)
if(NOT MSVC)
  target_compile_options(dandori_planner PRIVATE -fno-exceptions -fno-rtti)
endif()

# For the compiler, the command line and the tests, which also see the module's tree.
add_library(dandori_planner_internals INTERFACE)
target_include_directories(dandori_planner_internals INTERFACE src)
target_link_libraries(dandori_planner_internals INTERFACE dandori_planner)
