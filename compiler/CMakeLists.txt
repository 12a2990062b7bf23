list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
find_package(FastFloat REQUIRED)
find_package(fmt REQUIRED)
find_package(Utf8proc REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
add_library(dandori_compiler STATIC ${sources})
add_library(dandori::compiler ALIAS dandori_compiler)
dandori_target_defaults(dandori_compiler)
target_include_directories(dandori_compiler PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> PRIVATE src)
target_link_libraries(dandori_compiler PUBLIC dandori_planner fmt::fmt
                      PRIVATE dandori_grammar $<BUILD_INTERFACE:dandori_planner_internals>
                              $<BUILD_INTERFACE:FastFloat::fast_float> $<BUILD_INTERFACE:Utf8proc::Utf8proc>)

# The private headers, for tools/ and the tests. They are not installed.
add_library(dandori_compiler_internals INTERFACE)
target_include_directories(dandori_compiler_internals INTERFACE src)
target_link_libraries(dandori_compiler_internals INTERFACE dandori_compiler dandori_planner_internals)
