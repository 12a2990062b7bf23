# Sets Detour_FOUND, and defines Detour::Detour: the game's own RecastNavigation::Detour, or else the system's library.
# Debian's has no CMake package.
if(NOT TARGET Detour::Detour AND TARGET RecastNavigation::Detour)
  add_library(Detour::Detour INTERFACE IMPORTED)
  set_target_properties(Detour::Detour PROPERTIES INTERFACE_LINK_LIBRARIES RecastNavigation::Detour)
elseif(NOT TARGET Detour::Detour)
  find_library(Detour_LIBRARY Detour)
  find_path(Detour_INCLUDE_DIR DetourNavMeshQuery.h PATH_SUFFIXES recastnavigation)
  mark_as_advanced(Detour_INCLUDE_DIR Detour_LIBRARY)
  if(Detour_LIBRARY AND Detour_INCLUDE_DIR)
    add_library(Detour::Detour UNKNOWN IMPORTED)
    set_target_properties(Detour::Detour PROPERTIES IMPORTED_LOCATION "${Detour_LIBRARY}"
                                                    INTERFACE_INCLUDE_DIRECTORIES "${Detour_INCLUDE_DIR}")
  endif()
endif()

if(TARGET Detour::Detour)
  set(Detour_FOUND ON)
else()
  set(Detour_FOUND OFF)
endif()
