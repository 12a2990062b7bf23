// A .gltf or .glb file as tinygltf parses it, with its buffers.
//
// tinygltf trusts a file: it drops a damaged channel without a word, recurses into `extras` to any depth, and reads
// past the end of a short chunk. It also refuses a whole model for a mesh that Draco has compressed. So it is given
// only the parts that sampling needs, once their types are checked, and opens no file itself.
#pragma once

#include <tiny_gltf.h>

#include <filesystem>
#include <string>
#include <vector>

namespace dandori::tools::sample {

struct Document {
  std::string file;
  tinygltf::Model gltf;              // its indices are not checked yet
  std::vector<std::string> buffers;  // in place of gltf.buffers
  std::vector<std::string> events;   // for each animation, the JSON of `extras.events` or nothing
  std::vector<std::filesystem::path> files_read;
};

// Throws BadInput.
Document read_document(const std::string& path);

}  // namespace dandori::tools::sample
