# Finds ANTLR 4's generator and C++ runtime, and checks that they work together.
#
# Defines Antlr::Runtime and Antlr_COMMAND. Set Antlr_EXECUTABLE, or Antlr_JAR, to choose another generator.
find_library(Antlr_LIBRARY antlr4-runtime)
# The headers beside the library come first, since a system may have another release too.
cmake_path(GET Antlr_LIBRARY PARENT_PATH library_folder)
find_path(Antlr_INCLUDE_DIR antlr4-runtime.h HINTS ${library_folder}/../include PATH_SUFFIXES antlr4-runtime)
set(Antlr_JAR "" CACHE FILEPATH "A complete ANTLR jar to run in place of the antlr4 program")
if(Antlr_JAR)
  find_package(Java REQUIRED COMPONENTS Runtime)
  set(Antlr_COMMAND ${Java_JAVA_EXECUTABLE} -jar ${Antlr_JAR})
else()
  find_program(Antlr_EXECUTABLE NAMES antlr4 antlr4.cmd antlr4.bat antlr)
  set(Antlr_COMMAND ${Antlr_EXECUTABLE})
endif()
mark_as_advanced(Antlr_INCLUDE_DIR Antlr_LIBRARY Antlr_EXECUTABLE Antlr_JAR)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(
  Antlr REQUIRED_VARS Antlr_LIBRARY Antlr_INCLUDE_DIR Antlr_COMMAND
  REASON_FAILURE_MESSAGE "Install antlr4 and libantlr4-runtime-dev (Debian) or antlr and antlr-cpp-runtime (conda-forge).")
if(NOT Antlr_FOUND)
  return()
endif()

execute_process(COMMAND ${Antlr_COMMAND} OUTPUT_VARIABLE banner ERROR_VARIABLE banner TIMEOUT 120)
if(NOT banner MATCHES "Version (4\\.[0-9]+)")
  message(FATAL_ERROR "'${Antlr_COMMAND}' did not run as ANTLR 4, which needs Java. It said:\n${banner}")
endif()
set(Antlr_GENERATOR_VERSION ${CMAKE_MATCH_1})

# The runtime's headers state their version from 4.10 on, which is also where the generated code changed.
set(Antlr_RUNTIME_VERSION "4.9 or older")
set(runtime_is_new FALSE)
if(EXISTS ${Antlr_INCLUDE_DIR}/Version.h)
  file(STRINGS ${Antlr_INCLUDE_DIR}/Version.h minor REGEX "define ANTLRCPP_VERSION_MINOR")
  string(REGEX MATCH "[0-9]+" minor "${minor}")
  set(Antlr_RUNTIME_VERSION 4.${minor})
  set(runtime_is_new TRUE)
endif()
if(Antlr_GENERATOR_VERSION VERSION_LESS 4.7
   OR (runtime_is_new AND NOT Antlr_GENERATOR_VERSION VERSION_EQUAL Antlr_RUNTIME_VERSION)
   OR (NOT runtime_is_new AND Antlr_GENERATOR_VERSION VERSION_GREATER_EQUAL 4.10))
  message(FATAL_ERROR
          "ANTLR's generator is ${Antlr_GENERATOR_VERSION} (${Antlr_COMMAND}) and its runtime is "
          "${Antlr_RUNTIME_VERSION} (${Antlr_INCLUDE_DIR}). They do not work together: both must be from 4.7 to 4.9, "
          "or both the same later release. Take the two from one place, or set Antlr_EXECUTABLE or Antlr_JAR.")
endif()

if(NOT TARGET Antlr::Runtime)
  find_package(Threads REQUIRED)
  set(include_folders ${Antlr_INCLUDE_DIR})
  if(NOT runtime_is_new)
    # Clang and clang-tidy reject one header of 4.9, which generated parsers do not use. This copy leaves it out.
    file(READ ${Antlr_INCLUDE_DIR}/antlr4-runtime.h header)
    string(REPLACE "#include \"misc/InterpreterDataReader.h\"" "" header "${header}")
    file(CONFIGURE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/antlr/antlr4-runtime.h CONTENT "${header}" @ONLY)
    list(PREPEND include_folders ${CMAKE_CURRENT_BINARY_DIR}/antlr)
  endif()
  add_library(Antlr::Runtime UNKNOWN IMPORTED)
  set_target_properties(Antlr::Runtime PROPERTIES IMPORTED_LOCATION "${Antlr_LIBRARY}"
                                                  INTERFACE_INCLUDE_DIRECTORIES "${include_folders}"
                                                  INTERFACE_LINK_LIBRARIES Threads::Threads)
endif()
