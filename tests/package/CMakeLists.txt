function(dandori_package_test case)
  add_test(NAME package.${case} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check ${case} ${PROJECT_BINARY_DIR} ${CMAKE_COMMAND})
  set_tests_properties(package.${case} PROPERTIES TIMEOUT 600 ENVIRONMENT CXX=${CMAKE_CXX_COMPILER})
endfunction()

add_subdirectory(${PROJECT_SOURCE_DIR}/domains/embed example)
dandori_target_defaults(goblin)
set_target_properties(goblin PROPERTIES UNITY_BUILD OFF)
add_dependencies(dandori_tests goblin)
if(NOT UNIX)
  return()
endif()
dandori_package_test(example)
find_program(DANDORI_MAKE make)
if(DANDORI_MAKE)
  dandori_package_test(shared_output)
endif()

# A program outside would need the sanitizers' flags too.
if(DANDORI_INSTALL AND TARGET dandori_c AND CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT sanitized)
  dandori_package_test(installed)
  dandori_package_test(fetched)
  dandori_package_test(archive)
  # Its dependencies come from dpkg, which knows only the system's libraries.
  find_program(DANDORI_DPKG_SHLIBDEPS dpkg-shlibdeps)
  if(DANDORI_DPKG_SHLIBDEPS AND Antlr_LIBRARY MATCHES "^/usr/lib/")
    dandori_package_test(deb)
  endif()
endif()

# Only so that the warnings and clang-tidy see it.
add_library(package_tool OBJECT consumer/tool.cpp)
dandori_target_defaults(package_tool)
target_link_libraries(package_tool PRIVATE dandori::compiler)
