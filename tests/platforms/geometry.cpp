// Writes the bits of paths, points, steering and warping, which must be the same on every platform.
// usage: geometry OUTPUT
#include <fstream>
#include <random>
#include <vector>

#include "dandori/clip.hpp"
#include "dandori/grid.hpp"
#include "dandori/steering.hpp"
#include "space/points.hpp"

namespace {

using namespace dandori;

class Recorder {
 public:
  explicit Recorder(const char* path) : out_(path, std::ios::binary) {}

  void paths() {
    Grid grid = *Grid::create({.width = 40, .height = 40, .cell_size = 0.3F});
    for (int i = 0; i < 600; ++i) {
      const Grid::Cell cell = {below(40), below(40)};
      grid.set(cell, i % 2 == 0 ? Terrain::wall() : Terrain::floor(1 + number()));
    }
    Grid::Scratch scratch = *grid.make_scratch();
    for (int i = 0; i < 100; ++i) {
      const Vec3 from = grid.nearest_walkable(place());
      const Vec3 to = place();
      std::vector<Vec3> corners(grid.path(scratch, from, to, {}));
      grid.path(scratch, from, to, corners);
      corners.push_back({grid.path_length(scratch, from, to), grid.clear_line(from, to) ? 1.0F : 0.0F, 0});
      write(corners);
    }
  }

  void points() {
    using module::Function;
    for (const Function source : {Function::Grid, Function::Ring, Function::Fan, Function::Line}) {
      detail::Word arguments[9];
      for (detail::Word& argument : arguments) argument = detail::float_word(number());
      detail::Arena arena;
      detail::List<detail::Word> words(arena);
      detail::list_points(source, arguments, Up::Y, words);
      for (const detail::Word word : words) out_ << word << ' ';
      out_ << '\n';
    }
  }

  void steering() {
    const Vec3 a = place();
    const Vec3 b = place();
    const Vec3 c = place();
    const float n = number();
    const Body bodies[] = {{{}, a, b, c}, {{}, b, c, a}, {{}, c, a, b}};
    const Attractor attractors[] = {{b, n, 9}, {c, -n, 12}};
    write({rotate(a, n * 50), lerp(normalize(a), cross(b, c), angle(a, b)), arrive(a, b, n, 7),
           intercept(a, b, c, 2 * n), steer(a, b, n, 0.3F), flock(bodies[0], bodies, {n * 30, n}),
           potential_field(a, attractors)});
  }

  void warping(Up up) {
    SampledClip clip = {.length = 1.2F, .hit_time = number() / 10, .hit_offset = place() / 9, .key_count = 4};
    for (std::size_t at = 0; at < clip.key_count; ++at)
      clip.keys[at] = {0.3F * static_cast<float>(at + 1), place() / 3, number() * 20};
    WarpWindow windows[] = {{0.1F, 0.5F, {place(), place()}}, {0.4F, 1, {place(), -place()}, {.min_speed = 0.9F}}};
    const RootPose start = {place(), place()};
    const WarpPreview preview = preview_warp(clip.path(), windows[0], start, up);
    write({preview.end.position, preview.end.facing, {preview.seconds, 0, 0}});
    WarpState state = {.pose = start};
    ClipFrame frame = {state};
    for (Vec3& target = windows[1].target.position; !frame.has_ended; target += place() / 50) {
      const float seconds = number() / 50;
      state = warp(clip.path(), windows, state, seconds, up);
      frame = play_clip(clip, target, frame.state, seconds, up);
      write({state.pose.position, state.pose.facing, frame.state.pose.position, frame.state.pose.facing,
             frame.hit.value_or(Vec3())});
    }
  }

  bool finish() { return static_cast<bool>(out_.flush()); }

 private:
  int below(unsigned count) { return static_cast<int>(dice_() % count); }
  float number() { return static_cast<float>(below(12'000)) / 1000; }
  Vec3 place() { return {number(), number(), number()}; }
  void write(const std::vector<Vec3>& vectors) {
    for (const Vec3 v : vectors) {
      for (const float part : {v.x, v.y, v.z}) out_ << std::bit_cast<std::uint32_t>(part) << ' ';
    }
    out_ << '\n';
  }

  std::ofstream out_;
  std::mt19937 dice_;
};

}  // namespace

int main(int count, char** arguments) {
  if (count != 2) return 2;
  Recorder recorder(arguments[1]);
  for (int round = 0; round < 200; ++round) {
    if (round % 20 == 0) recorder.paths();
    recorder.points();
    recorder.steering();
    recorder.warping(round % 2 == 0 ? Up::Y : Up::Z);
  }
  return recorder.finish() ? 0 : 1;
}
