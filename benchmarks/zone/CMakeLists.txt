# The game without Google Benchmark, so that tests can play it.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(dandori_zone STATIC ${sources})
dandori_target_defaults(dandori_zone)
target_include_directories(dandori_zone PUBLIC ..)
target_compile_definitions(dandori_zone PRIVATE ZONE_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(dandori_zone PUBLIC dandori::planner PRIVATE dandori::compiler)
