# Defines dandori_libcsv. Neither conda-forge nor vcpkg has libcsv, so where it is not installed, its one file is
# fetched and compiled.
add_library(dandori_libcsv INTERFACE)
find_library(Csv_LIBRARY csv)
find_path(Csv_INCLUDE_DIR csv.h)
mark_as_advanced(Csv_INCLUDE_DIR Csv_LIBRARY)
if(Csv_LIBRARY AND Csv_INCLUDE_DIR)
  target_include_directories(dandori_libcsv SYSTEM INTERFACE ${Csv_INCLUDE_DIR})
  target_link_libraries(dandori_libcsv INTERFACE ${Csv_LIBRARY})
  return()
endif()

include(FetchContent)
enable_language(C)
FetchContent_Declare(libcsv GIT_REPOSITORY https://github.com/rgamble/libcsv.git GIT_TAG b1d5212831842ee5869d99bc208a21837e4037d5 SOURCE_SUBDIR none)
FetchContent_MakeAvailable(libcsv)
add_library(dandori_fetched_libcsv STATIC ${libcsv_SOURCE_DIR}/libcsv.c)
target_include_directories(dandori_fetched_libcsv SYSTEM PUBLIC ${libcsv_SOURCE_DIR})
target_link_libraries(dandori_libcsv INTERFACE dandori_fetched_libcsv)
