list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
find_package(Antlr REQUIRED)

set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
set(sources ${generated}/HtnLexer.cpp ${generated}/HtnParser.cpp)
add_custom_command(
  OUTPUT ${sources} ${generated}/HtnLexer.h ${generated}/HtnParser.h
  COMMAND ${Antlr_COMMAND} -Dlanguage=Cpp -Werror -no-listener -package dandori_grammar -o ${generated} Htn.g4
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  DEPENDS Htn.g4
  COMMENT "Generating the parser"
  VERBATIM)

add_library(dandori_grammar STATIC ${sources})
target_compile_features(dandori_grammar PUBLIC cxx_std_20)
target_include_directories(dandori_grammar SYSTEM PUBLIC $<BUILD_INTERFACE:${generated}>)
target_link_libraries(dandori_grammar PUBLIC $<BUILD_INTERFACE:Antlr::Runtime>)
set_target_properties(dandori_grammar PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
# The older generators write u8"" where they mean a char*.
if(MSVC)
  target_compile_options(dandori_grammar PRIVATE /w /Zc:char8_t-)
else()
  target_compile_options(dandori_grammar PRIVATE -w -fno-char8_t $<$<CONFIG:Release,RelWithDebInfo>:-O1>)
endif()
