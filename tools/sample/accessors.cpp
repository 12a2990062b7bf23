#include "tools/sample/accessors.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

#include "tools/sample/limits.hpp"
#include "tools/sample/model_folder.hpp"

namespace dandori::tools::sample {
namespace {

// 0 for a type that glTF does not have.
std::size_t component_bytes(int type) {
  switch (type) {
    case TINYGLTF_COMPONENT_TYPE_BYTE:
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE: return 1;
    case TINYGLTF_COMPONENT_TYPE_SHORT:
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT: return 2;
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT:
    case TINYGLTF_COMPONENT_TYPE_FLOAT: return 4;
    default: return 0;
  }
}

double component_value(std::string_view bytes, int type, bool is_normalised) {
  std::uint32_t bits = 0;
  for (std::size_t byte = bytes.size(); byte-- > 0;) bits = bits << 8 | static_cast<unsigned char>(bytes[byte]);
  const auto scaled = [&](double number, double most) {
    return is_normalised ? std::max(number / most, -1.0) : number;
  };
  switch (type) {
    case TINYGLTF_COMPONENT_TYPE_BYTE: return scaled(static_cast<std::int8_t>(bits), INT8_MAX);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE: return scaled(bits, UINT8_MAX);
    case TINYGLTF_COMPONENT_TYPE_SHORT: return scaled(static_cast<std::int16_t>(bits), INT16_MAX);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT: return scaled(bits, UINT16_MAX);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT: return scaled(bits, UINT32_MAX);
    default: return std::bit_cast<float>(bits);
  }
}

}  // namespace

struct Accessors::Layout {
  int view;
  std::uint64_t offset;
  std::size_t count;
  std::size_t width;
  int type;
  bool is_normalised;
};

Accessors::Accessors(const Document& document)
    : document_(document), known_(document.gltf.accessors.size()), numbers_left_(kSpareNumbers) {
  for (const std::string& buffer : document.buffers) numbers_left_ += buffer.size();
}

void Accessors::fail_damaged(std::string_view how) const {
  fail_in(document_.file, fmt::format("the file is damaged: accessors[{}] {}", index_, how));
}

Accessors::Numbers Accessors::read(int index, std::size_t width, const std::string& user) {
  index_ = index;
  if (static_cast<std::size_t>(index) >= known_.size()) fail_damaged(fmt::format("of {} does not exist", user));
  const tinygltf::Accessor& accessor = document_.gltf.accessors[index];
  if (accessor.type != (width == 1 ? TINYGLTF_TYPE_SCALAR : width == 3 ? TINYGLTF_TYPE_VEC3 : TINYGLTF_TYPE_VEC4))
    fail_damaged(fmt::format("has the wrong type for {}", user));
  if (known_[index]) return known_[index];

  if (accessor.count == 0) fail_damaged("is empty");
  if (accessor.count > numbers_left_ / width) fail_damaged("has far more numbers than the buffers hold");
  numbers_left_ -= accessor.count * width;
  // With neither, glTF says that it is all zeros.
  std::vector<float> numbers(accessor.count * width);
  if (accessor.bufferView >= 0) {
    const std::vector<double> dense = decode(
        {accessor.bufferView, accessor.byteOffset, accessor.count, width, accessor.componentType, accessor.normalized});
    std::ranges::transform(dense, numbers.begin(), [](double number) { return static_cast<float>(number); });
  }
  if (accessor.sparse.isSparse) apply_sparse(accessor, width, numbers);
  if (!std::ranges::all_of(numbers, [](float number) { return std::isfinite(number); }))
    fail_damaged(fmt::format("of {} has a value that is not a finite number", user));
  return known_[index] = std::make_shared<const std::vector<float>>(std::move(numbers));
}

std::vector<double> Accessors::decode(const Layout& layout) const {
  if (static_cast<std::size_t>(layout.view) >= document_.gltf.bufferViews.size())
    fail_damaged("names a buffer view that does not exist");
  const tinygltf::BufferView& view = document_.gltf.bufferViews[layout.view];
  if (static_cast<std::size_t>(view.buffer) >= document_.buffers.size())
    fail_damaged("is in a buffer that does not exist");
  const std::string_view buffer = document_.buffers[view.buffer];
  // Every number of the file is below 2^31, so none of these sums overflows.
  if (std::uint64_t{view.byteOffset} + view.byteLength > buffer.size())
    fail_damaged("is in a view that goes past its buffer's end");
  const std::size_t size = component_bytes(layout.type);
  if (size == 0) fail_damaged("has an unknown componentType");
  const std::size_t element = size * layout.width;
  const std::uint64_t stride = view.byteStride == 0 ? element : view.byteStride;
  if (stride < element) fail_damaged("has elements that are longer than its view's stride");
  if (layout.offset + stride * (layout.count - 1) + element > view.byteLength) fail_damaged("goes past its view's end");

  std::vector<double> numbers(layout.count * layout.width);
  for (std::size_t at = 0; at < numbers.size(); ++at) {
    const auto start = static_cast<std::size_t>(view.byteOffset + layout.offset + at / layout.width * stride +
                                                at % layout.width * size);
    numbers[at] = component_value(buffer.substr(start, size), layout.type, layout.is_normalised);
  }
  return numbers;
}

void Accessors::apply_sparse(const tinygltf::Accessor& accessor, std::size_t width, std::vector<float>& numbers) const {
  const auto& sparse = accessor.sparse;
  const auto count = static_cast<std::size_t>(sparse.count);
  if (count == 0 || count > accessor.count) fail_damaged("has a wrong count of sparse values");
  const std::vector<double> places =
      decode({sparse.indices.bufferView, static_cast<std::uint64_t>(sparse.indices.byteOffset), count, 1,
              sparse.indices.componentType, false});
  const std::vector<double> values =
      decode({sparse.values.bufferView, static_cast<std::uint64_t>(sparse.values.byteOffset), count, width,
              accessor.componentType, accessor.normalized});
  for (std::size_t at = 0; at < values.size(); ++at) {
    const double place = places[at / width];
    if (!(place >= 0 && place < static_cast<double>(accessor.count))) fail_damaged("has a sparse index past its end");
    numbers[static_cast<std::size_t>(place) * width + at % width] = static_cast<float>(values[at]);
  }
}

}  // namespace dandori::tools::sample
