find_package(GTest REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)
include(GoogleTest)

add_library(dandori_test_settings INTERFACE)
target_include_directories(dandori_test_settings INTERFACE .)
target_compile_definitions(dandori_test_settings INTERFACE DANDORI_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(dandori_test_settings INTERFACE dandori_compiler_internals GTest::gtest Threads::Threads
                      nlohmann_json::nlohmann_json)

function(dandori_test_options target)
  dandori_target_defaults(${target})

  if(NOT MSVC)
    # GoogleTest's macros take several times as long to compile at higher levels.
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release,RelWithDebInfo>:-O1>)
    # So they do with these checks, which are for the code under test.
    target_compile_options(${target} PRIVATE $<$<CONFIG:Sanitize>:-fno-sanitize=null,alignment,pointer-overflow,object-size,nonnull-attribute>)
  endif()
endfunction()

function(dandori_test_defaults target)
  dandori_test_options(${target})
  target_link_libraries(${target} PRIVATE dandori_test_settings)
endfunction()

function(dandori_register_tests folder)
  gtest_discover_tests(${folder}_tests TEST_PREFIX ${folder}. DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                       NO_PRETTY_VALUES PROPERTIES TIMEOUT 600)
  add_dependencies(dandori_tests ${folder}_tests)
endfunction()

# support/ holds what several programs share.
file(GLOB_RECURSE support_sources CONFIGURE_DEPENDS support/*.cpp)
if(support_sources)
  add_library(dandori_test_support STATIC ${support_sources})
  dandori_test_defaults(dandori_test_support)
endif()

# Each other folder with C++ tests is one program: planner/ gives planner_tests. dandori_tests builds them all.
file(GLOB_RECURSE folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
list(TRANSFORM folders REPLACE "/.*" "")
list(REMOVE_DUPLICATES folders)
list(REMOVE_ITEM folders package platforms space support)
if(NOT DANDORI_BUILD_C_API)
  list(REMOVE_ITEM folders c)
endif()

add_custom_target(dandori_tests)
foreach(folder ${folders})
  file(GLOB_RECURSE sources ${folder}/*.cpp)
  add_executable(${folder}_tests ${sources})
  dandori_test_defaults(${folder}_tests)
  target_link_libraries(${folder}_tests PRIVATE $<TARGET_NAME_IF_EXISTS:dandori_test_support>
                        $<$<STREQUAL:${folder},cli>:dandori_cli> GTest::gtest_main)
    dandori_register_tests(${folder})
endforeach()

dandori_add_module(cli_tests cli/awkward.htn EMBED)
dandori_add_module(cli_tests ../domains/embed/goblin.htn EMBED)
dandori_add_module(cli_tests ../domains/thief.htn EMBED)

string(REGEX MATCH "^(Sanitize|Fuzz)$" sanitized "${CMAKE_BUILD_TYPE}")
if(DANDORI_BUILD_C_API)
  add_subdirectory(c)
endif()
add_subdirectory(header)
add_subdirectory(package)
add_subdirectory(platforms)
add_subdirectory(space)


# So that a backtrace can name main.
set_target_properties(agent_tests PROPERTIES ENABLE_EXPORTS ON)
target_link_libraries(agent_tests PRIVATE ${CMAKE_DL_LIBS})
target_link_libraries(agent_tests PRIVATE dandori_zone)

# AddressSanitizer does not see reads of memory that was never written.
find_program(DANDORI_VALGRIND valgrind)
if(DANDORI_VALGRIND AND NOT sanitized)
  foreach(agent Grunt Archer Healer Boss)
    add_test(NAME valgrind.Links${agent}
             COMMAND ${DANDORI_VALGRIND} --quiet --error-exitcode=9 $<TARGET_FILE:dandori> inspect
                     ${PROJECT_SOURCE_DIR}/domains/combat/party.htn --agent ${agent})
  endforeach()
endif()

target_link_libraries(arena_tests PRIVATE dandori_arena dandori_cli)
target_link_libraries(fuzz_tests PRIVATE dandori_tools)
target_link_libraries(tools_tests PRIVATE dandori_tools)
if(CMAKE_BUILD_TYPE STREQUAL Fuzz)
  file(GLOB sources CONFIGURE_DEPENDS fuzz/*.cpp)
  list(FILTER sources EXCLUDE REGEX "_test\\.cpp$")
  add_executable(dandori_fuzzer ${sources})
  dandori_test_defaults(dandori_fuzzer)
  target_link_libraries(dandori_fuzzer PRIVATE dandori_tools -fsanitize=fuzzer)
endif()
