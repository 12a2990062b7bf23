find_package(yaml-cpp REQUIRED)

# All but the terminal, so that tests can play it.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
add_library(dandori_arena STATIC ${sources})
dandori_target_defaults(dandori_arena)
target_include_directories(dandori_arena PUBLIC src)
target_link_libraries(dandori_arena PUBLIC dandori::planner
                      PRIVATE dandori::compiler $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>)

# The game compiles the raid's sources itself, so this module holds only the clips.
set(clips ${CMAKE_CURRENT_BINARY_DIR}/raid_clips.htnb)
dandori_add_module(dandori_arena raid_clips.htn SEPARATE OUTPUT ${clips}
                   MODELS ../rigs/troll.gltf ../rigs/knight.gltf ../rigs/ranger.gltf ../rigs/imp.gltf)
target_compile_definitions(dandori_arena INTERFACE RAID_CLIPS="${clips}")

if(UNIX)
  add_executable(arena main.cpp)
  dandori_target_defaults(arena)
  target_link_libraries(arena PRIVATE dandori_arena)
  target_compile_definitions(arena PRIVATE ARENA_SOURCE="${CMAKE_CURRENT_SOURCE_DIR}/arena.htn"
                             RAID_SOURCE="${PROJECT_SOURCE_DIR}/domains/raid/raid.htn")
endif()
