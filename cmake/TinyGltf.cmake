# Defines dandori_tinygltf. It is one header, which is compiled here without its images and its file system, so that the
# program needs no further library. conda-forge does not have it, so where it is not installed, it is fetched.
find_path(TinyGltf_INCLUDE_DIR tiny_gltf.h)
mark_as_advanced(TinyGltf_INCLUDE_DIR)
set(tinygltf_folder ${TinyGltf_INCLUDE_DIR})
if(NOT TinyGltf_INCLUDE_DIR)
  include(FetchContent)
  FetchContent_Declare(tinygltf GIT_REPOSITORY https://github.com/syoyo/tinygltf.git GIT_TAG fda7422022ff058b1b7b501d373a97b1cc377bfd SOURCE_SUBDIR none)
  FetchContent_MakeAvailable(tinygltf)
  set(tinygltf_folder ${tinygltf_SOURCE_DIR})
endif()

set(tinygltf_source ${CMAKE_CURRENT_BINARY_DIR}/tinygltf.cpp)
file(CONFIGURE OUTPUT ${tinygltf_source}
     CONTENT "#include <fstream>\n#include <nlohmann/json.hpp>\n#define TINYGLTF_IMPLEMENTATION\n#include <tiny_gltf.h>\n")
add_library(dandori_tinygltf STATIC ${tinygltf_source})
set_target_properties(dandori_tinygltf PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
target_compile_features(dandori_tinygltf PUBLIC cxx_std_20)
target_include_directories(dandori_tinygltf SYSTEM PUBLIC ${tinygltf_folder})
target_compile_definitions(dandori_tinygltf PUBLIC TINYGLTF_NO_FS TINYGLTF_NO_STB_IMAGE TINYGLTF_NO_STB_IMAGE_WRITE
                           TINYGLTF_NO_EXTERNAL_IMAGE TINYGLTF_NO_INCLUDE_JSON)
target_link_libraries(dandori_tinygltf PRIVATE nlohmann_json::nlohmann_json)
if(NOT MSVC)
  # It parses only a small part of a model, so optimising it would only slow the build.
  target_compile_options(dandori_tinygltf PRIVATE -O0)
endif()
