cmake_minimum_required(VERSION 3.21)
project(goblin CXX)

if(NOT TARGET dandori::planner)
  find_package(dandori REQUIRED)
endif()

add_executable(goblin main.cpp)
target_link_libraries(goblin PRIVATE dandori::planner)
dandori_add_module(goblin goblin.htn EMBED)
