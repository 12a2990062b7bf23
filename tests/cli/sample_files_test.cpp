// The glTF files that `dandori sample` reads, and those that it refuses.
#include <numeric>

#include "cli/sampling.hpp"

namespace dandori::cli::testing {
namespace {

class SampleFiles : public Sampling {
 protected:
  static Gltf with(const char* pointer, const Gltf::Json& value) {
    Gltf gltf = fighter();
    gltf.json[Gltf::Json::json_pointer(pointer)] = value;
    return gltf;
  }
  static Outcome with_buffer_at(const std::string& uri) {
    write("art/m.gltf", fighter().gltf(uri));
    return run("sample art/m.gltf --json");
  }
};

TEST_F(SampleFiles, DamageIsNamedAndTheOutputStays) {
  const std::tuple<const char*, Gltf::Json, const char*> damage[] = {
      {"/asset/version", "1.0", "export the model as glTF 2.0"},
      {"/extensionsRequired/0", "EXT_meshopt_compression",
       "the compression 'EXT_meshopt_compression', which is not supported"},
      {"/extensionsRequired/0", "ACME_curves", "the extension 'ACME_curves'"},
      {"/nodes", 3, "nodes is not a list"},
      {"/nodes/0/translation", {1, 2}, "nodes[0].translation is not a list of 3 numbers"},
      {"/nodes/0/children/0", 2, "names nodes[2], which does not exist"},
      {"/nodes/0/children/1", 1, "two parents"},
      {"/nodes/1/children/0", 0, "its own ancestor"},
      {"/nodes/0/scale", {1e300, 1e300, 1e300}, "over 1000000 metres"},
      {"/skins/0/joints/0", 9, "a skin names nodes[9]"},
      {"/animations/0/channels/0/sampler", 2, "a sampler that does not exist"},
      {"/animations/0/channels/0/sampler", nullptr, "channels[0] has no 'sampler'"},
      {"/animations/0/channels/0/target/node", 5, "the clip 'Slash' names nodes[5]"},
      {"/animations/0/channels/0/target/path", "place", "'place' in place of translation"},
      {"/animations/0/channels/0/target/path", "rotation", "accessors[1] has the wrong type"},
      {"/animations/0/samplers/0/interpolation", "BEZIER", "'BEZIER' in place of STEP"},
      {"/animations/0/samplers/0/interpolation", "CUBICSPLINE", "2 values for 2 times"},
      {"/animations/0/samplers/0/input", 40, "accessors[40] of the clip 'Slash' does not exist"},
      {"/accessors/2/bufferView", 3, "out of order"},
      {"/accessors/1/count", 0, "is empty"},
      {"/accessors/1/count", 3, "goes past its view's end"},
      {"/accessors/1/count", 2000000000, "far more numbers"},
      {"/accessors/1/byteOffset", -4, "byteOffset is not a whole number"},
      {"/accessors/1/byteOffset", 2147483647, "goes past its view's end"},
      {"/accessors/1/bufferView", 4, "a buffer view that does not exist"},
      {"/accessors/1/componentType", 5124, "unknown componentType"},
      {"/accessors/1/type", "VEC9", "VEC9"},
      {"/accessors/1/sparse",
       Gltf::Json::parse(
           R"({"count": 2, "indices": {"bufferView": 0, "componentType": 5125}, "values": {"bufferView": 1}})"),
       "a sparse index past its end"},
      {"/bufferViews/1/buffer", 1, "a buffer that does not exist"},
      {"/bufferViews/1/byteOffset", 90, "past its buffer's end"},
      {"/bufferViews/1/byteStride", 4, "longer than its view's stride"},
      {"/buffers/0/byteLength", 100, "buffers[0] is cut short, with 96 of its 100 bytes"},
      {"/buffers/0", {{"byteLength", 96}, {"uri", "data:x;base64,AAAA"}}, "does not hold 96 bytes"}};
  write("m.clips.yaml", "clips: {Slash: {events: {hit: {bone: hand}}}}");
  write("out.yaml", "earlier");
  for (const auto& [pointer, value, message] : damage)
    EXPECT_TRUE(refused(sample(with(pointer, value), "-o out.yaml"), "m.glb: error: ", message)) << pointer;
  EXPECT_TRUE(refused(sample(fighter(NAN), "-o out.yaml"), "m.glb: error: ", "not a finite number"));
  EXPECT_EQ(read("out.yaml"), "earlier");
}

TEST_F(SampleFiles, AFileThatIsCutAnywhereIsRefused) {
  write("m.bin", fighter().buffer);
  for (const auto& [name, whole] : {std::pair("m.glb", fighter().glb()), {"m.gltf", fighter().gltf("m.bin")}}) {
    for (std::size_t size = 0; size < whole.size(); size += size < 32 ? 1 : 19) {
      write(name, whole.substr(0, size));
      EXPECT_TRUE(refused(run(std::string("sample ") + name), name, size == 0 ? "empty" : "damaged")) << size;
    }
  }
  // Its header agrees with its size, but its last chunk does not.
  std::string glb = fighter().glb();
  glb[glb.size() - fighter().buffer.size() - 8] += 8;
  write("m.glb", glb);
  EXPECT_TRUE(refused(run("sample m.glb"), "m.glb", "a chunk goes past its end"));
}

TEST_F(SampleFiles, AnotherKindOfFileIsCalledByItsName) {
  for (const auto& [contents, message] : {std::pair("version https://git-lfs", "git lfs pull"),
                                          {"Kaydara FBX Binary", "export the model as glTF 2.0"},
                                          {"[1]", "no 'asset'"}}) {
    write("m.glb", contents);
    EXPECT_TRUE(refused(run("sample m.glb"), "m.glb: error: ", message));
  }
}

TEST_F(SampleFiles, WhatOnlyShowsIsNeverRead) {
  Gltf gltf = with("/extensionsRequired", {"KHR_draco_mesh_compression", "KHR_texture_basisu"});
  gltf.json["images"] = {{{"uri", "missing.png"}}, {{"bufferView", 99}}};
  gltf.json["meshes"] = "damaged";
  gltf.json["animations"][0]["channels"].push_back({{"sampler", 0}, {"target", {{"node", 0}, {"path", "weights"}}}});
  gltf.json["nodes"][0]["extras"] = "deep";
  std::string text = gltf.gltf("m.bin");
  write("m.gltf",
        "\xEF\xBB\xBF" + text.replace(text.find("\"deep\""), 6, std::string(200000, '[') + std::string(200000, ']')));
  write("m.bin", gltf.buffer);
  const Outcome outcome = run("sample m.gltf --json");
  EXPECT_EQ(outcome.err, "");
  EXPECT_TRUE(contains(outcome.out, "\"displacement\": [0, 0, 2]"));
}

TEST_F(SampleFiles, NoFileOutsideTheModelsFolderIsRead) {
  for (const char* path : {"outside.bin", "art-old/m.bin", "art/data/m.bin"}) write(path, fighter().buffer);
  for (const char* uri : {"data/m.bin", "data\\m.bin", "./data/../data/%6d.bin"})
    EXPECT_EQ(with_buffer_at(uri).err, "") << uri;
  const std::string absolute = (scratch_ / "outside.bin").generic_string();
  for (const std::string& uri :
       std::vector<std::string>{"../outside.bin", "%2e%2E%2foutside.bin", "..\\outside.bin", "data/../../outside.bin",
                                "../art-old/m.bin", absolute, "file://" + absolute}) {
    EXPECT_TRUE(refused(with_buffer_at(uri), "art/m.gltf: error: ", "outside the model's folder")) << uri;
  }
  // It is in the current folder.
  EXPECT_TRUE(refused(with_buffer_at("outside.bin"), "art/m.gltf: error: ", "cannot open the buffer 'outside.bin'"));
  EXPECT_TRUE(refused(with_buffer_at("data"), "art/m.gltf: error: ", "is not a file"));
  EXPECT_TRUE(refused(with_buffer_at("data/m.bin%00"), "art/m.gltf: error: ", "no valid file name"));

  std::error_code error;
  std::filesystem::create_symlink("../outside.bin", "art/link.bin", error);
  if (error) GTEST_SKIP() << "no symbolic links";
  std::filesystem::create_directory_symlink("../art-old", "art/old");
  std::filesystem::create_symlink("data/m.bin", "art/inside.bin");
  for (const char* uri : {"link.bin", "old/m.bin"})
    EXPECT_TRUE(refused(with_buffer_at(uri), "art/m.gltf: error: ", "outside the model's folder")) << uri;
  EXPECT_EQ(with_buffer_at("inside.bin").err, "");
  std::filesystem::create_symlink("../outside.bin", "art/m.clips.yaml");
  EXPECT_TRUE(refused(with_buffer_at("inside.bin"), "art/m.gltf: error: ", "the clip file 'm.clips.yaml' is outside"));
}

TEST_F(SampleFiles, EachLimitIsRefused) {
  EXPECT_TRUE(refused(sample(fighter().channel(0, "scale", {3601}, {1, 1, 1}), ""), "m.glb", "over 3600 seconds"));
  Gltf deep;
  int tip = Gltf::kNoParent;
  for (int depth = 0; depth < 256; ++depth) tip = deep.node("n" + std::to_string(depth), tip);
  EXPECT_EQ(measured(deep.clip("A").channel(tip, "translation", {0, 1}, {0, 0, 0, 0, 0, 1}), "displacement"),
            "[0,0,1]");
  Gltf slow = deep;
  deep.node("more", tip);
  EXPECT_TRUE(refused(sample(deep, ""), "m.glb", "over 256 deep"));

  Gltf::Floats times(2000);
  std::iota(times.begin(), times.end(), 0.0F);
  Gltf::Floats places(3 * times.size());
  places.back() = 1;
  EXPECT_TRUE(refused(sample(slow.channel(tip, "translation", times, places), ""), "m.glb", "over 20000000 poses"));

  std::filesystem::resize_file("m.glb", (std::size_t{1} << 30) + 1);
  EXPECT_TRUE(refused(run("sample m.glb"), "m.glb", "over the limit of 1 GB"));
}

}  // namespace
}  // namespace dandori::cli::testing
