# libdandori: the C API with its own copy of the runtime.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(dandori_c SHARED ${sources})
add_library(dandori::c ALIAS dandori_c)
dandori_runtime_defaults(dandori_c)
target_compile_definitions(dandori_c PRIVATE DANDORI_VERSION="${PROJECT_VERSION}")
target_link_libraries(dandori_c PRIVATE dandori_planner)
# Its users need no C++.
set_target_properties(dandori_c PROPERTIES INTERFACE_COMPILE_FEATURES "" DEFINE_SYMBOL DANDORI_EXPORTS
                                           VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})

if(WIN32)
  # dandori.pdb would be the program's too.
  set_target_properties(dandori_c PROPERTIES PREFIX "" OUTPUT_NAME libdandori IMPORT_PREFIX "")
  target_link_options(dandori_c PRIVATE $<$<BOOL:${MINGW}>:-static>)
else()
  set_target_properties(dandori_c PROPERTIES OUTPUT_NAME dandori)
endif()
if(CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)
  # Hidden visibility does not reach the standard library's templates.
  target_link_options(dandori_c PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map,--gc-sections)
endif()
