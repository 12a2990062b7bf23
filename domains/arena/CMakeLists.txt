find_package(yaml-cpp REQUIRED)

# All but the terminal, so that tests can play it.
file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
add_library(dandori_arena STATIC ${sources})
dandori_target_defaults(dandori_arena)
target_include_directories(dandori_arena PUBLIC src)
target_link_libraries(dandori_arena PUBLIC dandori::planner dandori::compiler
                      PRIVATE $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>)

if(UNIX)
  add_executable(arena main.cpp)
  dandori_target_defaults(arena)
  target_link_libraries(arena PRIVATE dandori_arena)
  target_compile_definitions(arena PRIVATE ARENA_SOURCE="${CMAKE_CURRENT_SOURCE_DIR}/arena.htn")
endif()
