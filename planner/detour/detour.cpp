#include "dandori/detour.hpp"

#include "detour_search.hpp"
#include "space/geometry.hpp"
#include "support/text.hpp"

namespace dandori {
namespace {

using detail::DetourData;
using detail::DetourSearch;
using detail::error_of;

Result<void> check_options(const DetourOptions& options) {
  constexpr int kLeastNodes = 16;
  constexpr int kMostNodes = 65535;
  // Detour looks for a tile at each place within reach, whether or not there is one.
  constexpr int kMostTiles = 256;
  if (options.mesh == nullptr || options.mesh->getMaxTiles() <= 0)
    return error_of(Code::NotFound, {"a DetourGround needs a mesh that has been initialised"});
  if (options.nodes < kLeastNodes || options.nodes > kMostNodes) {
    return error_of(options.nodes < kLeastNodes ? Code::WrongType : Code::TooLarge,
                    {"'nodes' has to be from {} to {}, not {}", kLeastNodes, kMostNodes, options.nodes});
  }
  const dtNavMeshParams& layout = *options.mesh->getParams();
  const float most = std::min(layout.tileWidth, layout.tileHeight) * kMostTiles;
  for (const auto& [name, value] :
       {std::pair("height_tolerance", options.height_tolerance), std::pair("snap_distance", options.snap_distance),
        std::pair("search_radius", options.search_radius)}) {
    if (!detail::is_finite(value) || value < 0)
      return error_of(Code::WrongType, {"'{}' has to be finite, and 0 or more", name});
    if (value > most) return error_of(Code::TooLarge, {"'{}' reaches over more than {} tiles", name, kMostTiles});
  }
  return {};
}

// Makes one of DetourSearch's questions a function of a Ground, which is called in the host's floating-point mode.
template <auto question, class... Arguments>
auto ask(void* user, void* scratch, Arguments... arguments) {
  const detail::StandardFloatMode mode;
  return (static_cast<DetourSearch*>(scratch)->on(*static_cast<DetourData*>(user)).*question)(arguments...);
}

bool ask_for_sight(void* user, void*, Vec3 from, Vec3 to) {
  const DetourOptions& options = static_cast<const DetourData*>(user)->options;
  return options.clear_line(options.user, from, to);
}

}  // namespace

DetourGround::Scratch::Scratch(Scratch&& other) noexcept : search_(std::exchange(other.search_, nullptr)) {}

DetourGround::Scratch& DetourGround::Scratch::operator=(Scratch&& other) noexcept {
  std::swap(search_, other.search_);
  return *this;
}

DetourGround::Scratch::~Scratch() { DetourSearch::drop(search_); }

Result<DetourGround> DetourGround::create(const DetourOptions& options) {
  const detail::StandardFloatMode mode;
  if (const auto checked = check_options(options); !checked) return checked.error();
  auto* data = detail::create<DetourData>(options.allocator, options);
  if (data == nullptr) return error_of(Code::OutOfMemory);
  return DetourGround(data);
}

DetourGround::DetourGround(DetourGround&& other) noexcept : data_(std::exchange(other.data_, nullptr)) {}

DetourGround& DetourGround::operator=(DetourGround&& other) noexcept {
  std::swap(data_, other.data_);
  return *this;
}

DetourGround::~DetourGround() {
  if (data_ != nullptr) detail::destroy(data_->options.allocator, data_);
}

Ground DetourGround::ground() const {
  return {.user = data_,
          .walkable = ask<&DetourSearch::walkable, Vec3>,
          .nearest_walkable = ask<&DetourSearch::nearest_walkable, Vec3>,
          .clear_line = data_->options.clear_line != nullptr ? ask_for_sight : nullptr,
          .reachable = ask<&DetourSearch::reachable, Vec3, Vec3>,
          .path_length = ask<&DetourSearch::path_length, Vec3, Vec3>,
          .make_scratch = [](void* user) -> void* { return DetourSearch::make(*static_cast<DetourData*>(user)); },
          .free_scratch = [](void* scratch) { DetourSearch::drop(static_cast<DetourSearch*>(scratch)); }};
}

Result<DetourGround::Scratch> DetourGround::make_scratch() const {
  DetourSearch* search = DetourSearch::make(*data_);
  if (search == nullptr) return error_of(Code::OutOfMemory);
  return Scratch(search);
}

bool DetourGround::walkable(Scratch& scratch, Vec3 place) const {
  return ask<&DetourSearch::walkable>(data_, scratch.search_, place);
}

Vec3 DetourGround::nearest_walkable(Scratch& scratch, Vec3 place) const {
  return ask<&DetourSearch::nearest_walkable>(data_, scratch.search_, place);
}

bool DetourGround::reachable(Scratch& scratch, Vec3 from, Vec3 to) const {
  return ask<&DetourSearch::reachable>(data_, scratch.search_, from, to);
}

float DetourGround::path_length(Scratch& scratch, Vec3 from, Vec3 to) const {
  return ask<&DetourSearch::path_length>(data_, scratch.search_, from, to);
}

std::size_t DetourGround::path(Scratch& scratch, Vec3 from, Vec3 to, std::span<Vec3> corners) const {
  return ask<&DetourSearch::path>(data_, scratch.search_, from, to, corners);
}

std::uint32_t DetourGround::searches_cut_short() const {
  return data_->searches_cut_short.load(std::memory_order_relaxed);
}

}  // namespace dandori
