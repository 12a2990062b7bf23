# A game outside the checkout, which takes Dandori from GIT_URL, or else from an installed package.
cmake_minimum_required(VERSION 3.21)
project(consumer CXX)

if(GIT_URL)
  include(FetchContent)
  FetchContent_Declare(dandori GIT_REPOSITORY ${GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(dandori)
else()
  find_package(dandori REQUIRED COMPONENTS ${COMPONENTS})
endif()
add_subdirectory(example)

add_executable(fast_math fast_math.cpp)
target_link_libraries(fast_math PRIVATE dandori::planner)
dandori_add_module(fast_math fading.htn EMBED)

if("compiler" IN_LIST COMPONENTS)
  add_executable(tool tool.cpp)
  target_link_libraries(tool PRIVATE dandori::compiler)
  dandori_add_module(tool "skills and more/剣.htn" IMPORT_FOLDERS example NAMESPACE game::sword OUTPUT data/sword.htnb
                     SEPARATE STRIP)
  target_compile_options(tool PRIVATE -include 剣.htn.hpp)
endif()
if("c" IN_LIST COMPONENTS)
  enable_language(C)
  add_executable(c_api c/api_test.c)
  target_link_libraries(c_api PRIVATE dandori::c m)
endif()
