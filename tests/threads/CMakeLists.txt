# For the `threads` preset, which has no compiler. The usual build makes this program like any other folder's.
find_package(GTest REQUIRED)
find_package(Threads REQUIRED)
add_executable(threads_tests two_crowds_test.cpp)
dandori_target_defaults(threads_tests)
target_compile_definitions(threads_tests PRIVATE DANDORI_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(threads_tests PRIVATE dandori::planner GTest::gtest_main Threads::Threads)
