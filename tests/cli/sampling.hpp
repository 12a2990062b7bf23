// What the tests of `dandori sample` share: a model to write, and ways to read the results.
#pragma once

#include "cli/harness.hpp"
#include "support/gltf_writer.hpp"

namespace dandori::cli::testing {

class Sampling : public InScratchFolder {
 protected:
  using Gltf = test_support::GltfWriter;

  // A root with a hand 1 m up. In Slash, the root goes 1 m ahead in each of its halves, and the hand is farthest ahead
  // between them, after a wind-up that takes it farther behind.
  static Gltf fighter(float reach = 1.5F) {
    Gltf gltf;
    const int root = gltf.joint("root");
    const int hand = gltf.joint("hand", root);
    gltf.clip("Slash")
        .channel(root, "translation", {0, 1}, {0, 0, 0, 0, 0, 2})
        .channel(hand, "translation", {0, 0.25F, 0.5F, 1}, {0, 1, 0, 0, 1, -5, 0, 1, reach, 0, 1, 0});
    return gltf;
  }

  static Outcome sample(const Gltf& gltf, const std::string& flags) {
    write("m.glb", gltf.glb());
    return run("sample m.glb " + flags);
  }
  // Of the first clip, in the JSON.
  static std::string measured(const Gltf& gltf, std::string_view key, const std::string& flags = "") {
    const Outcome outcome = sample(gltf, "--json " + flags);
    return outcome.exit != 0 ? outcome.err : canonical(*outcome.json().find("clips")->items("")[0].find(key));
  }
  static Outcome sample_with(const Gltf& gltf, std::string_view clip_file) {
    write("m.clips.yaml", clip_file);
    return sample(gltf, "-o out.yaml");
  }
  // The cells that the state file names.
  static std::string table(std::string_view name) {
    const data::Node file = parse(read("out.yaml"));
    const data::Node* found = file.find("state")->find(name);
    return found != nullptr ? named_cells(*found) : "{}";
  }
  static std::string named_cells(const data::Node& node) {
    if (node.shape() != data::Node::Shape::Map) return canonical(node);
    std::string text;
    for (const auto& [key, value] : node.entries("")) {
      const std::string cells = named_cells(value);
      if (key.text() != "_" && cells != "{}") text += (text.empty() ? "" : ",") + key.text() + ":" + cells;
    }
    return "{" + text + "}";
  }
};

}  // namespace dandori::cli::testing
