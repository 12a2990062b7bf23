// Any model with any clip file gives an error, or a state file that can be read and whose paths are in order. An input
// is a .glb or a .gltf, and then its clip file.
#include <algorithm>

#include "fuzz/fuzz.hpp"
#include "support/gltf_writer.hpp"
#include "support/scratch_folder.hpp"
#include "tools/data/data_file.hpp"
#include "tools/report/api.hpp"

namespace dandori::fuzz {
namespace {

using Gltf = test_support::GltfWriter;

constexpr std::string_view kBeforeClipFile = "\n# clips\n";

std::vector<std::string> models_with_clip_files() {
  Gltf gltf;
  const int armature =
      gltf.node("Armature", Gltf::kNoParent, {{"matrix", {2, 0, 0, 0, 0, 0, 2, 0, 0, -2, 0, 0, 1, 0, 0, 1}}});
  const int hips = gltf.joint("Hips", armature, {{"rotation", Gltf::turn(0, -90)}});
  const int hand = gltf.joint("hand", hips, {{"translation", {0, 0, 1}}, {"scale", {1, 1, 1}}});
  gltf.clip("Swing")
      .channel(hips, "rotation", {0, 0.5F, 1}, Gltf::turns(2, {0, 100, 200}))
      .channel(hand, "translation", {0.2F, 1}, {0, 0, 0, 0, 0, 1, 0, 1, 0, 1, 0, 0, 0, 0, 2, 0, 0, 0}, "CUBICSPLINE");
  gltf.json["animations"][0]["extras"]["events"]["hit"] = {{"bone", "hand"}, {"radius", 0.3}};
  gltf.clip("Run").channel(hips, "translation", {0, 0.5F, 1}, {0, 0, 0, 0, 1, 0, 0, 2, 0}, "STEP");
  const int places = gltf.view(std::vector<std::uint8_t>{2});
  gltf.json["bufferViews"][5]["byteStride"] = 12;
  gltf.json["accessors"][5]["sparse"] = {{"count", 1},
                                         {"indices", {{"bufferView", places}, {"componentType", 5121}}},
                                         {"values", {{"bufferView", 5}, {"byteOffset", 12}}}};

  const std::string clip_file = std::string(kBeforeClipFile) + R"(
forward: -x
scale: 2
mirror: true
run: Run
clips:
  Swing: {warp: {stretch: [0.5, 2], turn: 90, slide: 0.3, speed: 2}}
  Roll: {from: Run, events: {hit: {time: 0.5, bone: hand}}}
)";
  std::vector<std::string> seeds = {gltf.glb(), gltf.glb() + clip_file};
  for (const std::string& model : project_files(".gltf")) seeds.push_back(model);
  seeds.insert(seeds.end(), seeds.size(), seeds[1]);
  return seeds;
}

std::pair<std::string, std::string> model_and_clip_file(std::string_view input) {
  const std::size_t gap = std::min(input.rfind(kBeforeClipFile), input.size());
  return {std::string(input.substr(0, gap)), std::string(input.substr(gap))};
}

// A .glb's chunks are mostly changed one at a time, with the sizes put right.
std::string mutate_model(std::string_view input, std::string_view donor, Random& random) {
  const auto [model, clip_file] = model_and_clip_file(input);
  if (!clip_file.empty() && random.one_in(4)) return model + mutate_text(clip_file, clip_file, random);
  const std::size_t binary = model.find("BIN");
  if (!model.starts_with("glTF") || binary < 24 || binary + 4 > model.size() || binary == std::string::npos ||
      random.one_in(8))
    return mutate_text(model, donor, random) + clip_file;
  const std::string json = model.substr(20, binary - 24);
  const std::string buffer = model.substr(binary + 4);
  return (random.one_in(3) ? Gltf::glb_of(json, mutate_bytes(buffer))
                           : Gltf::glb_of(mutate_text(json, json, random), buffer)) +
         clip_file;
}

void check_path(const tools::sample::RigClip& clip) {
  if (clip.path.empty()) return expect(clip.travel == 0, "a clip that travels has a path");
  expect(clip.path.size() <= 16 && clip.path.back().time == clip.length,
         "a path fits its table, and ends with its clip");
  double last = 0;
  for (const tools::sample::PathKey& key : clip.path) {
    expect(std::exchange(last, key.time) < key.time, "the times of a path rise");
    expect(std::isfinite(key.place.length() + key.turn), "a path is finite");
  }
}

Depth run_gltf(std::string_view input) {
  static const test_support::ScratchFolder folder;
  const auto [model, clip_file] = model_and_clip_file(input);
  folder.write({"m.clips.yaml", clip_file});
  tools::Monitor monitor;
  const auto samples = tools::sample::sample_models(
      {.models = {folder.write({"m.glb", model}).string()}, .is_for_domain = true}, monitor);
  if (!samples) {
    for (const Diagnostic& error : samples.failure().diagnostics())
      expect(error.file.starts_with(folder.path().string()), "an error is about one of the files");
    return Depth::Refused;
  }
  for (const tools::sample::RigClip& clip : samples->rigs.front().clips) check_path(clip);
  const std::string state = tools::sample::state_file(*samples).or_throw();
  tools::data::parse_yaml(std::make_shared<tools::TextFile>("clips.yaml", state));
  tools::StringSink json;
  tools::report::print_samples_json(*samples, json).or_throw();
  expect(Gltf::Json::accept(json.text), "the JSON is valid");
  return Depth::Used;
}

}  // namespace

Target gltf_target() { return {"gltf", models_with_clip_files, run_gltf, mutate_model}; }

}  // namespace dandori::fuzz
