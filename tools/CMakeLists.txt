# Each folder is one library, dandori::NAME. A library uses only those above it in this file, which .ci/lint checks.
list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(Csv)
include(EmbedFiles)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)
find_package(yaml-cpp REQUIRED)
include(TinyGltf)

# The arguments after the name are those of target_link_libraries.
function(dandori_add_tool name)
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
  add_library(dandori_${name} STATIC ${sources})
  add_library(dandori::${name} ALIAS dandori_${name})
  dandori_target_defaults(dandori_${name})
  target_include_directories(dandori_${name} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(dandori_${name} ${ARGN} PRIVATE dandori_compiler_internals)
  if(NOT MSVC)
    # The time goes to the compiler, the planner and yaml-cpp, so higher levels only slow the build.
    target_compile_options(dandori_${name} PRIVATE $<$<CONFIG:Release>:-O1>)
  endif()
endfunction()

dandori_add_tool(common PUBLIC dandori::compiler fmt::fmt PRIVATE Threads::Threads)
# yaml-cpp's target has a namespace from 0.8 on.
dandori_add_tool(data PUBLIC dandori::common PRIVATE $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>
                 nlohmann_json::nlohmann_json dandori_libcsv)
dandori_add_tool(project PUBLIC dandori::data)
dandori_add_tool(codegen PUBLIC dandori::project)
dandori_add_tool(explain PUBLIC dandori::project)
dandori_add_tool(simulate PUBLIC dandori::project)
dandori_add_tool(suite PUBLIC dandori::simulate)
dandori_add_tool(sample PUBLIC dandori::data PRIVATE dandori_tinygltf nlohmann_json::nlohmann_json)
dandori_add_tool(report PUBLIC dandori::explain dandori::sample dandori::suite PRIVATE nlohmann_json::nlohmann_json)
dandori_add_tool(lsp PUBLIC dandori::common PRIVATE nlohmann_json::nlohmann_json)

file(GLOB page_parts CONFIGURE_DEPENDS report/pages/*.css report/pages/*.js)
dandori_embed_files(dandori_report ${page_parts})

# All of them, for the command line and the tests.
add_library(dandori_tools INTERFACE)
target_link_libraries(dandori_tools INTERFACE dandori::codegen dandori::report dandori::lsp)
