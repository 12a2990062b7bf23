#include "module/decode.hpp"

#include <algorithm>
#include <bit>

#include "module/format.hpp"
#include "module/limits.hpp"
#include "support/float_bits.hpp"
#include "support/list.hpp"

namespace dandori::module {
namespace {

using detail::Arena;
using detail::Escape;
using detail::List;
using Bytes = std::span<const std::byte>;

std::uint32_t fixed32(Bytes bytes) {
  std::uint32_t value = 0;
  for (std::size_t i = 0; i < 4; ++i) value |= std::to_integer<std::uint32_t>(bytes[i]) << (8 * i);
  return value;
}

std::uint32_t unzigzag(std::uint32_t value) { return (value >> 1) ^ (0 - (value & 1)); }

bool is_utf8(std::string_view text) {
  for (std::size_t at = 0; at < text.size();) {
    const auto lead = static_cast<unsigned char>(text[at++]);
    const int length = std::countl_one(lead);
    if (length == 0) continue;
    if (length == 1 || length > 4) return false;
    std::uint32_t point = lead & (0x7FU >> length);
    for (int i = 1; i < length; ++i) {
      if (at == text.size() || (static_cast<unsigned char>(text[at]) & 0xC0U) != 0x80U) return false;
      point = point << 6 | (static_cast<unsigned char>(text[at++]) & 0x3FU);
    }
    const std::uint32_t least = length == 2 ? 0x80 : length == 3 ? 0x800 : 0x10000;
    if (point < least || point > 0x10FFFF || (point >= 0xD800 && point <= 0xDFFF)) return false;
  }
  return true;
}

class Decoder {
 public:
  Decoder(Arena& arena, Escape& escape, std::string_view label)
      : arena_(arena), escape_(escape), label_(label), units_(arena), positioned_(arena) {}

  Module read_module(Bytes file) {
    check_header(file);
    Bytes sections = arena_.copy(file.subspan(kHeaderSize));
    while (!sections.empty()) {
      rest_ = sections;
      const std::uint32_t tag = number();
      const Bytes payload = take(number());
      sections = std::exchange(rest_, payload);
      read_section(tag);
    }
    for (const Unit& unit : units_) {
      for (const std::uint32_t target : unit.import_targets) require(target <= units_.size(), "an import of no unit");
    }
    return {units_.span()};
  }

 private:
  void check_header(Bytes file) {
    const std::string_view start(reinterpret_cast<const char*>(file.data()), std::min(file.size(), kMagic.size()));
    if (!std::equal(start.begin(), start.end(), kMagic.begin())) refuse({"this is not a Dandori module (.htnb)"});
    if (file.size() < kHeaderSize) refuse({"the module is truncated: it has only {} bytes", file.size()});
    const std::uint32_t version = fixed32(file.subspan(kVersionOffset));
    if (version > kFormatVersion) {
      escape_.fail(Code::NewerModule,
                   {"the module is newer than this release of Dandori: it has format version {}, and this release "
                    "reads up to version {}",
                    version, kFormatVersion},
                   label_);
    }
    const std::uint32_t size = fixed32(file.subspan(kSizeOffset));
    if (file.size() < size) refuse({"the module is truncated: it has {} of its {} bytes", file.size(), size});
    if (file.size() > limits::kModuleBytes) {
      escape_.fail(Code::TooLarge, {"the module is over the limit of {} MB", limits::kModuleBytes >> 20}, label_);
    }
    if (version == 0 || file.size() > size) refuse({"the module is damaged: its header does not fit it"});
    if (checksum(file.subspan(kHeaderSize)) != fixed32(file.subspan(kChecksumOffset))) {
      refuse({"the module is damaged: its checksum does not match"});
    }
  }

  void read_section(std::uint32_t tag) {
    if (tag == static_cast<std::uint32_t>(Section::Unit)) {
      read_unit();
    } else if (tag == static_cast<std::uint32_t>(Section::Positions)) {
      read_positions();
    } else if (tag == static_cast<std::uint32_t>(Section::ImportTargets)) {
      const auto targets = arena_.array<std::uint32_t>(count());
      for (std::uint32_t& target : targets) target = number();
      last_unit().import_targets = targets;
    } else if (tag % 2 == 1) {
      escape_.fail(Code::NewerModule, {"the module is newer than this release of Dandori: it needs section {}", tag},
                   label_);
    } else {
      return;
    }
    require(rest_.empty(), "spare bytes in a section");
  }

  void read_unit() {
    Unit unit{.body = rest_};
    unit.name = text();
    strings_ = arena_.array<std::string_view>(count());
    for (std::string_view& string : strings_) string = text();
    positioned_.clear();
    nodes_left_ = rest_.size();
    const std::span<Node> declarations = nodes(count());
    for (Node& node : declarations) read_node(node, kTop, 1);
    unit.declarations = declarations;
    units_.push(unit);
  }

  void read_node(Node& node, Roles allowed, std::uint32_t depth) {
    require(depth <= limits::kDepth, "nesting past the limit");
    node.op = static_cast<Op>(take(1)[0]);
    const OpShape shape = shape_of(node.op);
    require((shape.roles & allowed) != 0, "a node where it cannot stand");
    if (shape.has_position) positioned_.push(&node);
    read_operand(node, shape.operand);
    const std::size_t first = shape.first_count();
    const std::span<Node> children = nodes(first + (shape.rest == kNone ? 0 : count()));
    node.children = children;
    for (std::size_t i = 0; i < children.size(); ++i) {
      read_node(children[i], i < first ? shape.first[i] : shape.rest, depth + 1);
    }
  }

  void read_operand(Node& node, Operand operand) {
    switch (operand) {
      case Operand::Nothing: break;
      case Operand::Text: node.text = string(number()); break;
      case Operand::Name: {
        const std::uint32_t reference = number();
        node.scoped = (reference & 1) != 0;
        node.text = string(reference >> 1);
        break;
      }
      case Operand::Integer: node.number = unzigzag(number()); break;
      case Operand::Count: node.number = number(); break;
      case Operand::Real:
        node.number = fixed32(take(4));
        require(detail::is_finite(std::bit_cast<float>(node.number)), "a float that is not finite");
        break;
    }
  }

  void read_positions() {
    last_unit().path = text();
    std::uint32_t line = 0;
    std::uint32_t column = 0;
    for (Node* node : positioned_) {
      const std::uint32_t step = number();
      if ((step & 1) != 0) {
        line += unzigzag(step >> 1);
        column = number();
      } else {
        column += unzigzag(step >> 1);
      }
      node->line = line;
      node->column = column;
    }
  }

  // Each node takes at least a byte, which bounds the memory that a crafted count can claim.
  std::span<Node> nodes(std::size_t wanted) {
    require(wanted <= nodes_left_, "more nodes than bytes");
    nodes_left_ -= wanted;
    return arena_.array<Node>(wanted);
  }

  Unit& last_unit() {
    require(!units_.empty(), "a section before its unit");
    return units_.back();
  }

  Bytes take(std::size_t size) {
    require(size <= rest_.size(), "a section that ends early");
    return std::exchange(rest_, rest_.subspan(size)).first(size);
  }

  std::uint32_t number() {
    std::uint32_t value = 0;
    for (std::uint32_t shift = 0;; shift += 7) {
      const auto byte = std::to_integer<std::uint32_t>(take(1)[0]);
      require(shift < 28 || byte < 16, "a number of more than 32 bits");
      value |= (byte & 0x7FU) << shift;
      if (byte < 0x80) return value;
    }
  }

  std::uint32_t count() {
    const std::uint32_t value = number();
    require(value <= rest_.size(), "a list that is longer than its section");
    return value;
  }

  std::string_view text() {
    const Bytes bytes = take(number());
    const std::string_view result(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    require(is_utf8(result), "text that is not UTF-8");
    return result;
  }

  std::string_view string(std::uint32_t index) {
    require(index < strings_.size(), "a reference to no string");
    return strings_[index];
  }

  void require(bool holds, const char* otherwise) {
    if (!holds) refuse({"the module is malformed: it has {}", otherwise});
  }

  [[noreturn]] void refuse(detail::Pieces message) { escape_.fail(Code::BadModule, message, label_); }

  Arena& arena_;
  Escape& escape_;
  std::string_view label_;
  Bytes rest_;
  List<Unit> units_;
  List<Node*> positioned_;
  std::span<std::string_view> strings_;
  std::size_t nodes_left_ = 0;
};

}  // namespace

Result<Module> decode(Bytes bytes, Arena& arena, std::string_view label) {
  Escape escape;
  Module module;
  arena.fail_through(&escape);
  const bool decoded = escape.attempt([&] { module = Decoder(arena, escape, label).read_module(bytes); });
  arena.fail_through(nullptr);
  if (!decoded) return escape.error();
  return module;
}

}  // namespace dandori::module
