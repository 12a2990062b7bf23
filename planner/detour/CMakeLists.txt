include(${PROJECT_SOURCE_DIR}/cmake/Detour.cmake)
if(NOT Detour_FOUND)
  message(FATAL_ERROR "DANDORI_BUILD_DETOUR needs Detour. Install librecast-dev (Debian), define the target "
                      "RecastNavigation::Detour first, or set Detour_LIBRARY and Detour_INCLUDE_DIR.")
endif()

add_library(dandori_detour STATIC detour.cpp detour_search.cpp)
add_library(dandori::detour ALIAS dandori_detour)
dandori_runtime_defaults(dandori_detour)
target_include_directories(dandori_detour PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(dandori_detour PUBLIC dandori_planner Detour::Detour)
