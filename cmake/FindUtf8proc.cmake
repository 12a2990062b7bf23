# Finds utf8proc, which installs no CMake package on Debian, and defines Utf8proc::Utf8proc.
find_library(Utf8proc_LIBRARY utf8proc)
cmake_path(GET Utf8proc_LIBRARY PARENT_PATH library_folder)
find_path(Utf8proc_INCLUDE_DIR utf8proc.h HINTS ${library_folder}/../include)
mark_as_advanced(Utf8proc_INCLUDE_DIR Utf8proc_LIBRARY)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(Utf8proc REQUIRED_VARS Utf8proc_LIBRARY Utf8proc_INCLUDE_DIR
                                  REASON_FAILURE_MESSAGE "Install libutf8proc-dev (Debian) or libutf8proc (conda-forge).")

if(Utf8proc_FOUND AND NOT TARGET Utf8proc::Utf8proc)
  add_library(Utf8proc::Utf8proc UNKNOWN IMPORTED)
  set_target_properties(Utf8proc::Utf8proc PROPERTIES IMPORTED_LOCATION "${Utf8proc_LIBRARY}"
                                                      INTERFACE_INCLUDE_DIRECTORIES "${Utf8proc_INCLUDE_DIR}")
endif()
