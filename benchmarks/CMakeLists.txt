find_package(benchmark REQUIRED)
find_package(Threads REQUIRED)

# Each NAME_benchmark.cpp is one program. dandori_benchmarks builds them all.
add_custom_target(dandori_benchmarks)
file(GLOB sources CONFIGURE_DEPENDS *_benchmark.cpp)
foreach(source ${sources})
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  dandori_target_defaults(${name})
  target_include_directories(${name} PRIVATE . ${PROJECT_SOURCE_DIR}/tests ${PROJECT_SOURCE_DIR}/compiler/src)
  target_compile_definitions(${name} PRIVATE DANDORI_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name} PRIVATE dandori_tools dandori_planner_internals benchmark::benchmark_main
                        Threads::Threads)
  add_dependencies(dandori_benchmarks ${name})
endforeach()
target_sources(planner_benchmark PRIVATE ${PROJECT_SOURCE_DIR}/tests/support/random_rotation.cpp)
target_link_libraries(zone_benchmark PRIVATE dandori_zone)
target_sources(agent_benchmark PRIVATE large_tables.cpp)
