// What `dandori sample` measures: channels, the root, and its path.
#include "cli/sampling.hpp"
#include "dandori/vectors.hpp"
#include "tools/data/scalars.hpp"
#include "tools/data/vectors.hpp"

namespace dandori::cli::testing {
namespace {

class SampleMotion : public Sampling {
 protected:
  // Where the hand is at this time of the clip A, from a root that stands still.
  static std::string hand_at(const Gltf& gltf, double seconds) {
    const Outcome outcome = sample_with(
        gltf, fmt::format("root: root\nclips: {{A: {{events: {{hit: {{time: {}, bone: hand}}}}}}}}", seconds));
    return outcome.exit == 0 ? table("clip_hit_offset") : outcome.err;
  }
  // The nodes 0, 1 and 2, with the hand 1 m ahead of the arm.
  static Gltf arm() {
    Gltf gltf;
    gltf.node("hand", gltf.node("arm", gltf.node("root")), {{"translation", {0, 0, 1}}});
    gltf.clip("A");
    return gltf;
  }
  // Hips 1 m up, with a spine and two legs.
  static int add_hips(Gltf& gltf, const std::string& name, int parent) {
    const int hips = gltf.joint(name, parent, {{"translation", {0, 1, 0}}});
    for (const char* limb : {"spine", "left", "right"}) gltf.joint(limb, hips);
    return hips;
  }
};

TEST_F(SampleMotion, EachInterpolationFollowsTheSpecification) {
  const Gltf::Floats times = {0.1F, 0.3F, 1};
  const Gltf::Floats places = {0, 0, 1, 0, 0, 3, 0, 0, 4};
  EXPECT_EQ(hand_at(arm().channel(2, "translation", times, places), 0.15), "{m:{A:[0,0,1.5]}}");
  EXPECT_EQ(hand_at(arm().channel(2, "translation", times, places), 0), "{m:{A:[0,0,1]}}");
  EXPECT_EQ(hand_at(arm().channel(2, "translation", times, places, "STEP"), 0.299), "{m:{A:[0,0,1]}}");
  EXPECT_EQ(hand_at(arm().channel(2, "translation", times, places, "STEP"), 0.3), "{m:{A:[0,0,3]}}");
  // These are the values and the slopes of t * t * t. The outer tangents are never used.
  const Gltf cubic =
      arm().channel(2, "translation", {1, 3}, {9, 9, 9, 0, 0, 1, 0, 0, 3, 0, 0, 27, 0, 0, 27, 9, 9, 9}, "CUBICSPLINE");
  EXPECT_EQ(hand_at(cubic, 1.5), "{m:{A:[0,0,3.375]}}");
  EXPECT_EQ(hand_at(cubic, 3), "{m:{A:[0,0,27]}}");
}

TEST_F(SampleMotion, ARotationGoesEvenlyTheShortWayRound) {
  for (const double end : {120, 120 - 360})
    EXPECT_EQ(hand_at(arm().channel(1, "rotation", {0, 1}, Gltf::turns(1, {0, end})), 0.25), "{m:{A:[0.5,0,0.866]}}");
  Gltf::Floats cubic(24);
  cubic[7] = 1;
  cubic[17] = 1;
  EXPECT_EQ(hand_at(arm().channel(1, "rotation", {0, 1}, cubic, "CUBICSPLINE"), 0.5), "{m:{A:[1,0,0]}}");
}

TEST_F(SampleMotion, ReadsNormalisedIntegers) {
  const auto check = [](auto most, int type) {
    Gltf gltf = arm().channel(2, "translation", {1}, {0, 0, 0});
    const decltype(most) least = std::numeric_limits<decltype(most)>::min();
    const int view = gltf.view(std::vector<decltype(most)>{least, 0, most});
    gltf.json["accessors"][1].update({{"bufferView", view}, {"componentType", type}, {"normalized", true}});
    EXPECT_EQ(hand_at(gltf, 1), least < 0 ? "{m:{A:[-1,0,1]}}" : "{m:{A:[0,0,1]}}") << type;
  };
  check(std::int8_t{127}, 5120);
  check(std::uint8_t{255}, 5121);
  check(std::int16_t{32767}, 5122);
  check(std::uint16_t{65535}, 5123);
}

TEST_F(SampleMotion, ReadsStridesAndSparseAccessors) {
  Gltf gltf = arm().channel(0, "translation", {0, 1}, {0, 0, 0, 0, 0, 0});
  const int view = gltf.view(Gltf::Floats{9, 1, 1, 1, 9, 9, 2, 3, 4});
  gltf.json["bufferViews"][view]["byteStride"] = 20;
  gltf.json["accessors"][1].update({{"bufferView", view}, {"byteOffset", 4}});
  EXPECT_EQ(measured(gltf, "displacement"), "[1,2,3]");
  const Gltf::Json sparse = {
      {"count", 1},
      {"indices", {{"bufferView", gltf.view(std::vector<std::uint16_t>{1})}, {"componentType", 5123}}},
      {"values", {{"bufferView", gltf.view(Gltf::Floats{5, 6, 7})}}}};
  gltf.json["accessors"][1]["sparse"] = sparse;
  EXPECT_EQ(measured(gltf, "displacement"), "[4,5,6]");
  gltf.json["accessors"][1].erase("bufferView");
  EXPECT_EQ(measured(gltf, "displacement"), "[5,6,7]");
}

TEST_F(SampleMotion, TheRootsParentsScaleTurnAndMoveIt) {
  // An armature in centimetres with z up, as two ways of writing one transform.
  const Gltf::Json parts = {{"rotation", Gltf::turn(0, 90)}, {"scale", {0.01, 0.01, 0.01}}, {"translation", {7, 0, 0}}};
  const Gltf::Json matrix = {{"matrix", {0.01, 0, 0, 0, 0, 0, 0.01, 0, 0, -0.01, 0, 0, 7, 0, 0, 1}}};
  for (const Gltf::Json& transform : {parts, matrix}) {
    Gltf gltf;
    const int armature = gltf.node("Armature", Gltf::kNoParent, transform);
    const int root = gltf.joint("root", armature);
    gltf.clip("A").channel(root, "translation", {0, 1}, {0, 50, 0, 0, 250, -100});
    gltf.channel(root, "rotation", {0, 1}, Gltf::turns(2, {0, -30}));
    EXPECT_EQ(measured(gltf, "displacement"), "[0,1,2]");
    EXPECT_EQ(measured(gltf, "turn").substr(0, 2), "30");
    gltf.channel(armature, "translation", {0, 2}, {7, 0, 0, 4, 0, 0});
    EXPECT_EQ(measured(gltf, "displacement"), "[-3,1,2]");
    EXPECT_EQ(measured(gltf, "length"), "2");
  }
}

TEST_F(SampleMotion, FindsTheRootOfEachKindOfRig) {
  const auto walk = [](Gltf& gltf, int node) { gltf.channel(node, "translation", {0, 1}, {0, 1, 0, 0, 1, 3}); };
  const auto expect_root = [](const Gltf& gltf, const char* root) {
    EXPECT_EQ(measured(gltf, "root"), root);
    EXPECT_EQ(measured(gltf, "displacement"), "[0,0,3]") << root;
  };
  Gltf named;
  const int root = named.joint("Root", named.node("Armature"));
  walk(named.clip("A"), root);
  walk(named, add_hips(named, "Hips", root));
  expect_root(named, "Root");
  EXPECT_EQ(measured(named, "displacement", "--root Hips"), "[0,0,6]");

  Gltf mixamo;
  walk(mixamo.clip("A"), add_hips(mixamo, "mixamorig:Hips", mixamo.node("Armature", mixamo.node("Root"))));
  expect_root(mixamo, "mixamorig:Hips");

  Gltf wrapped;
  wrapped.joint("ik_target");
  walk(wrapped.clip("A"), add_hips(wrapped, "Bip01", wrapped.joint("_rootJoint")));
  expect_root(wrapped, "Bip01");

  Gltf carried;
  const int armature = carried.node("Armature");
  walk(carried.clip("A"), armature);
  carried.channel(add_hips(carried, "Hips", armature), "translation", {0, 0.5F, 1}, {0, 1, 0, 0.1F, 0.9F, 0, 0, 1, 0});
  expect_root(carried, "Armature");

  Gltf unskinned;
  unskinned.node("Camera", unskinned.node("Crane"));
  const int box = unskinned.node("Box", unskinned.node("Scene"), {{"mesh", 0}});
  walk(unskinned.clip("A"), box);
  walk(unskinned, unskinned.node("Lid", box));
  expect_root(unskinned, "Box");
}

TEST_F(SampleMotion, WarnsOfARootThatNoClipUses) {
  Gltf gltf;
  gltf.clip("Walk").channel(add_hips(gltf, "Hips", gltf.joint("root")), "translation", {0, 1}, {0, 1, 0, 0, 1, 3});
  EXPECT_TRUE(contains(sample(gltf, "").err,
                       "warning: the root 'root' stays in place in every clip, but 'Hips' travels in 'Walk'"));
  EXPECT_EQ(sample(gltf, "--root root").err, "");
}

TEST_F(SampleMotion, HipsStandForTheGroundBelowThem) {
  Gltf gltf;
  gltf.clip("A").channel(add_hips(gltf, "Hips", gltf.node("Armature")), "translation", {0, 0.5F, 1},
                         {0, 1, 0, 0, 0.6F, 1, 0, 1, 2});
  EXPECT_EQ(sample_with(gltf, "clips: {A: {events: {hit: {time: 0.5, bone: spine}}}}").err, "");
  EXPECT_EQ(table("clip_key_place"), "{m:{A:{K1:[0,0,1],K2:[0,0,2]}}}");
  EXPECT_EQ(table("clip_hit_offset"), "{m:{A:[0,0.6,0]}}");
}

TEST_F(SampleMotion, ATurnIsUnwrappedAndASomersaultIsNone) {
  const Gltf::Floats times = {0, 1, 2, 3, 4};
  EXPECT_EQ(sample_with(arm().channel(0, "rotation", times, Gltf::turns(1, {30, -90, -210, -330, -450})), "").err, "");
  EXPECT_EQ(table("clip_key_turn"), "{m:{A:{K1:-480}}}");
  EXPECT_EQ(sample_with(arm().channel(0, "rotation", times, Gltf::turns(0, {0, 90, 180, 270, 360})), "").err, "");
  EXPECT_EQ(table("clip_key_time"), "{}");
}

TEST_F(SampleMotion, ThePathKeepsItsCornersTheHitAndTheEnd) {
  const Gltf gltf = arm().channel(0, "translation", {0, 0.1F, 0.2F, 1}, {5, 0, 5, 5, 0, 6, 5, 0, 7, 5, 0, 7});
  sample_with(gltf, "clips: {A: {events: {hit: 0.05}}}");
  EXPECT_EQ(table("clip_key_time"), "{m:{A:{K1:0.05,K2:0.2,K3:1}}}");
  EXPECT_EQ(table("clip_key_place"), "{m:{A:{K1:[0,0,0.5],K2:[0,0,2],K3:[0,0,2]}}}");
  sample_with(arm().channel(0, "translation", {0, 0.5F, 1}, {0, 0, 0, 0, 0, 1, 0, 0, 1}, "STEP"), "");
  EXPECT_EQ(table("clip_key_time"), "{m:{A:{K1:0.499,K2:0.5,K3:1}}}");
  sample_with(arm().channel(0, "translation", {0, 1}, {0, 0, 0, 0, 0, 0.002F}), "");
  EXPECT_EQ(table("clip_key_time") + table("clip_travel"), "{}{}");
}

TEST_F(SampleMotion, SixteenKeysFollowACurve) {
  const auto place = [](float time) { return Vec3{2 * std::sin(3 * time), 0, 2 - 2 * std::cos(3 * time)}; };
  Gltf::Floats times;
  Gltf::Floats places;
  for (int frame = 0; frame <= 120; ++frame) {
    const Vec3 at = place(times.emplace_back(static_cast<float>(frame) / 60));
    places.insert(places.end(), {at.x, at.y, at.z});
  }
  sample_with(arm().channel(0, "translation", times, places), "clips: {A: {events: {hit: 0.777}}}");
  const auto keys = [](const char* name) {
    return *parse(read("out.yaml")).find("state")->find(name)->find("m")->find("A");
  };
  const data::Node key_times = keys("clip_key_time");
  ASSERT_EQ(key_times.entries("").size(), 17U);  // with the `_`
  EXPECT_TRUE(contains(canonical(key_times), ":0.777,"));
  float last_time = 0;
  Vec3 last_place;
  for (const auto& [key, value] : key_times.entries("").first(16)) {
    const float time = data::read_float(value);
    const Vec3 at = data::read_vector(*keys("clip_key_place").find(key.text()));
    EXPECT_GT(time, last_time);
    EXPECT_LT(distance(at, place(time)), 0.002F);
    EXPECT_LT(distance((at + last_place) * 0.5F, place((time + last_time) / 2)), 0.1F);
    last_time = time;
    last_place = at;
  }
  EXPECT_EQ(last_time, 2);
}

}  // namespace
}  // namespace dandori::cli::testing
