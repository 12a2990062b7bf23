set(modules ${PROJECT_BINARY_DIR}/tests/c_modules)
add_executable(c_api_test api_test.c)
set_target_properties(c_api_test PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
if(NOT MSVC)
  target_compile_options(c_api_test PRIVATE -Wall -Wextra -Wpedantic $<$<BOOL:${DANDORI_WARNINGS_AS_ERRORS}>:-Werror>)
endif()
target_link_libraries(c_api_test PRIVATE dandori::c)
dandori_add_module(c_api_test hunter.htn OUTPUT ${modules}/hunter.htnb)
dandori_add_module(c_api_test hunter_later.htn OUTPUT ${modules}/hunter_later.htnb)
add_dependencies(dandori_tests c_api_test)
add_test(NAME c.program COMMAND c_api_test ${modules})

# Python would have to be built with the sanitizers too.
if(NOT sanitized)
  find_package(Python3 REQUIRED COMPONENTS Interpreter)
  add_test(NAME c.ctypes COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/test_ctypes.py
                                 $<TARGET_FILE:dandori_c> ${modules}/hunter.htnb)
endif()
