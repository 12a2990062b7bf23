if(NOT UNIX)
  return()
endif()
add_test(NAME header.StandardMacros
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check $<TARGET_FILE:dandori> ${CMAKE_CXX_COMPILER})
find_program(DANDORI_MINGW x86_64-w64-mingw32-g++)
if(DANDORI_MINGW)
  add_test(NAME header.WindowsMacros
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check $<TARGET_FILE:dandori> ${DANDORI_MINGW} windows.h)
endif()
