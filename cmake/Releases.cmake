# Tells a library's release as "4.13", for the build and for dandori-config.cmake, which compares the two.

# Empty if nothing states it, as with a static library from before 4.10.
function(dandori_antlr_release library result)
  set(${result} "" PARENT_SCOPE)
  file(REAL_PATH "${library}" file)
  string(REGEX REPLACE "/lib(32|64)?/([^/]+/)?[^/]+$" "/include/antlr4-runtime/Version.h" header "${library}")
  if(file MATCHES "runtime(\\.so)?\\.([0-9]+\\.[0-9]+)[^/]*$")
    set(${result} ${CMAKE_MATCH_2} PARENT_SCOPE)
  elseif(header MATCHES "Version\\.h$" AND EXISTS "${header}")
    file(READ "${header}" text)
    if(text MATCHES "VERSION_MAJOR ([0-9]+).*define ANTLRCPP_VERSION_MINOR ([0-9]+)")
      set(${result} ${CMAKE_MATCH_1}.${CMAKE_MATCH_2} PARENT_SCOPE)
    endif()
  endif()
endfunction()

# After find_package(fmt).
function(dandori_fmt_release result)
  string(REGEX MATCH "^[0-9]+\\.[0-9]+" release "${fmt_VERSION}")
  set(${result} "${release}" PARENT_SCOPE)
endfunction()
