# By folder and not by count, so that adding a file never changes which others share a unit. A file with compile options
# of its own, or with SKIP_UNITY_BUILD_INCLUSION, stays apart.
function(dandori_unite_folders target)
  get_target_property(sources ${target} SOURCES)
  foreach(source ${sources})
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_property(SOURCE ${source} PROPERTY UNITY_GROUP ${group})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  # GCC takes an included source for a header.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
endfunction()

# These come after a game's own flags, and undo its fast math. A fused multiply-add would give other plans on other
# processors. SHELL keeps CMake from dropping a flag that the game has too.
function(dandori_exact_floats target)
  if(NOT MSVC)
    # Clang warns if -fno-fast-math overrides -ffp-contract=fast, and may turn contraction back on.
    target_compile_options(${target} PRIVATE "SHELL:-ffp-contract=off -fno-fast-math -ffp-contract=off")
  elseif(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
    target_compile_options(${target} PRIVATE "SHELL:/clang:-ffp-contract=off /clang:-fno-fast-math /clang:-ffp-contract=off")
  else()
    target_compile_options(${target} PRIVATE "SHELL:/fp:precise")
  endif()
endfunction()

# The language level, warnings and floating-point rules for code that we write.
function(dandori_target_defaults target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF)
  dandori_exact_floats(${target})
  if(MSVC)
    # Not for GCC's attributes, which are only hints (5030), nor for setjmp, which never skips a destructor (4611, 4324).
    target_compile_options(${target} PRIVATE /W4 /wd5030 /wd4611 /wd4324 /utf-8
                           $<$<BOOL:${DANDORI_WARNINGS_AS_ERRORS}>:/WX>)
  else()
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow
                           -Wno-missing-field-initializers $<$<BOOL:${DANDORI_WARNINGS_AS_ERRORS}>:-Werror>)
  endif()
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12\\.")
    # It sees an overlap in `"text" + std::string(...)` (GCC bug 105329).
    target_compile_options(${target} PRIVATE -Wno-restrict)
  endif()
  if(DANDORI_UNITY)
    dandori_unite_folders(${target})
  endif()
endfunction()
