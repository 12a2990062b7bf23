set(modules ${PROJECT_BINARY_DIR}/tests/c_modules)
add_executable(c_api_test api_test.c)
set_target_properties(c_api_test PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
if(NOT MSVC)
  target_compile_options(c_api_test PRIVATE -Wall -Wextra -Wpedantic $<$<BOOL:${DANDORI_WARNINGS_AS_ERRORS}>:-Werror>)
endif()
target_link_libraries(c_api_test PRIVATE dandori::c $<$<BOOL:${UNIX}>:m>)
dandori_add_module(c_api_test hunter.htn LOADOUT trapper.yaml OUTPUT ${modules}/hunter.htnb)
dandori_add_module(c_api_test hunter_later.htn OUTPUT ${modules}/hunter_later.htnb)
dandori_add_module(c_api_test burglar.htn OUTPUT ${modules}/burglar.htnb)
add_dependencies(dandori_tests c_api_test)
add_test(NAME c.program COMMAND c_api_test ${modules})

# It frees nothing, which the sanitizers would report.
if(NOT sanitized)
  add_executable(c_manual_example manual_example.c)
  target_link_libraries(c_manual_example PRIVATE dandori::c)
  dandori_add_module(c_manual_example ../../domains/embed/goblin.htn OUTPUT ${modules}/goblin.htnb)
  add_dependencies(dandori_tests c_manual_example)
  add_test(NAME c.manual_example COMMAND c_manual_example ${modules}/goblin.htnb)
  set_tests_properties(c.manual_example PROPERTIES PASS_REGULAR_EXPRESSION "^approach\nroar\nswing\n$")
endif()

# Python would have to be built with the sanitizers too.
if(NOT sanitized)
  find_package(Python3 REQUIRED COMPONENTS Interpreter)
  add_test(NAME c.ctypes COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/test_ctypes.py
                                 $<TARGET_FILE:dandori_c> ${modules}/hunter.htnb)
endif()
