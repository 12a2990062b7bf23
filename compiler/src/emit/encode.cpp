#include "emit/encode.hpp"

#include <algorithm>
#include <unordered_map>

#include "module/format.hpp"

namespace dandori::compiler {
namespace {

using module::Node;
using module::Operand;
using module::Section;

std::uint32_t zigzag(std::uint32_t value) { return (value << 1) ^ (0 - (value >> 31)); }

class Writer {
 public:
  void byte(std::size_t value) { bytes_.push_back(static_cast<std::byte>(value)); }
  void number(std::size_t value) {
    for (; value >= 0x80; value >>= 7) byte(value | 0x80U);
    byte(value);
  }
  void fixed32(std::size_t value) {
    for (int shift = 0; shift < 32; shift += 8) byte(value >> shift);
  }
  void raw(std::span<const std::byte> more) { bytes_.insert(bytes_.end(), more.begin(), more.end()); }
  void text(std::string_view value) {
    number(value.size());
    raw(std::as_bytes(std::span(value)));
  }
  void section(Section tag, const Writer& payload) {
    number(static_cast<std::size_t>(tag));
    number(payload.bytes_.size());
    raw(payload.bytes_);
  }
  const std::vector<std::byte>& bytes() const { return bytes_; }

 private:
  std::vector<std::byte> bytes_;
};

class UnitEncoder {
 public:
  void write(const module::Unit& unit, bool strip, Writer& out) {
    positions_.text(unit.path);
    nodes_.number(unit.declarations.size());
    for (const Node& node : unit.declarations) write_node(node);

    Writer body;
    body.text(unit.name);
    body.number(string_indices_.size());
    body.raw(strings_.bytes());
    body.raw(nodes_.bytes());
    out.section(Section::Unit, body);
    if (!unit.import_targets.empty()) {
      Writer targets;
      targets.number(unit.import_targets.size());
      for (const std::uint32_t target : unit.import_targets) targets.number(target);
      out.section(Section::ImportTargets, targets);
    }
    if (!strip && !unit.path.empty()) out.section(Section::Positions, positions_);
  }

  std::uint32_t version() const { return version_; }

 private:
  void write_node(const Node& node, module::Op parent = module::Op::None) {
    version_ = std::max(version_, module::version_of(node.op, parent));
    const module::OpShape shape = module::shape_of(node.op);
    nodes_.byte(static_cast<std::size_t>(node.op));
    if (shape.has_position) write_position(node);
    switch (shape.operand) {
      case Operand::Nothing: break;
      case Operand::Text: nodes_.number(string_index(node.text)); break;
      case Operand::Name: nodes_.number(string_index(node.text) * 2 + (node.scoped ? 1 : 0)); break;
      case Operand::Integer: nodes_.number(zigzag(node.number)); break;
      case Operand::Count: nodes_.number(node.number); break;
      case Operand::Real: nodes_.fixed32(node.number); break;
    }
    if (shape.rest != module::kNone) nodes_.number(node.children.size() - shape.first_count());
    for (const Node& child : node.children) write_node(child, node.op);
  }

  void write_position(const Node& node) {
    if (node.line == line_) {
      positions_.number(std::size_t{zigzag(node.column - column_)} * 2);
    } else {
      positions_.number(std::size_t{zigzag(node.line - line_)} * 2 + 1);
      positions_.number(node.column);
    }
    line_ = node.line;
    column_ = node.column;
  }

  std::size_t string_index(std::string_view text) {
    const auto [entry, added] = string_indices_.try_emplace(text, string_indices_.size());
    if (added) strings_.text(text);
    return entry->second;
  }

  Writer strings_;
  Writer nodes_;
  Writer positions_;
  std::unordered_map<std::string_view, std::size_t> string_indices_;
  std::uint32_t line_ = 0;
  std::uint32_t column_ = 0;
  std::uint32_t version_ = 1;
};

}  // namespace

std::vector<std::byte> encode(const module::Module& module, bool strip) {
  Writer sections;
  std::uint32_t version = 1;
  for (const module::Unit& unit : module.units) {
    UnitEncoder encoder;
    encoder.write(unit, strip, sections);
    version = std::max(version, encoder.version());
  }
  Writer file;
  file.raw(std::as_bytes(std::span(module::kMagic)));
  file.fixed32(version);
  file.fixed32(module::kHeaderSize + sections.bytes().size());
  file.fixed32(module::checksum(sections.bytes()));
  file.raw(sections.bytes());
  return file.bytes();
}

}  // namespace dandori::compiler
