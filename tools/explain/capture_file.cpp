#include "tools/explain/capture_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "dandori/source_text.hpp"
#include "module/format.hpp"
#include "text/unicode.hpp"
#include "tools/common/errors.hpp"

namespace dandori::tools::explain {
namespace {

using FieldKind = captures::Field;
using RecordKind = captures::Record;

// A letter for each field: b a bool, c a count, f a float, n a name, v any value. A first * is any number of values.
constexpr std::pair<RecordKind, std::string_view> kShapes[] = {
    {RecordKind::Object, "vc"},      {RecordKind::Agent, ""},         {RecordKind::Skill, "n"},
    {RecordKind::Argument, "v"},     {RecordKind::Weight, "f"},       {RecordKind::Task, "*"},
    {RecordKind::Search, "cbc"},     {RecordKind::Cell, "*v"},        {RecordKind::Extern, ""},
    {RecordKind::Answer, "*v"},      {RecordKind::History, "*cc"},    {RecordKind::Excluded, "*"},
    {RecordKind::Result, "b"},       {RecordKind::Step, "*"},         {RecordKind::Memory, "c"},
    {RecordKind::List, "*"},         {RecordKind::ListArgument, "*"}, {RecordKind::Holder, "*vncnb"},
    {RecordKind::ZIsUp, ""},         {RecordKind::Ground, ""},        {RecordKind::GroundAnswer, "*v"},
    {RecordKind::LayerAnswer, "vf"}, {RecordKind::Listed, "*c"},      {RecordKind::PlaceTolerance, "f"},
    {RecordKind::QuerySeed, "c"}};

bool fits_letter(FieldKind kind, char letter) {
  switch (letter) {
    case 'b': return kind == FieldKind::Bool;
    case 'c': return kind == FieldKind::Count;
    case 'f': return kind == FieldKind::Float;
    case 'n': return kind == FieldKind::Name;
    default: return kind != FieldKind::Count;
  }
}

bool fits_shape(const std::vector<CaptureFile::Field>& fields, std::string_view shape) {
  const bool is_open = shape.starts_with('*');
  if (is_open) shape.remove_prefix(1);
  if (is_open ? fields.size() < shape.size() : fields.size() != shape.size()) return false;
  const std::size_t leading = fields.size() - shape.size();
  for (std::size_t at = 0; at < fields.size(); ++at) {
    if (!fits_letter(fields[at].kind, at < leading ? 'v' : shape[at - leading])) return false;
  }
  return true;
}

class CaptureDecoder {
 public:
  CaptureDecoder(CaptureFile& file, std::string_view bytes) : file_(file), rest_(bytes) {}

  void run() {
    check_header();
    file_.texts.emplace_back();
    for (std::uint64_t left = number(rest_.size()); left > 0; --left) {
      const std::size_t size = number(rest_.size());
      if (size > rest_.size()) file_.fail_malformed();
      // A game's strings need not be UTF-8, but all that is printed must be.
      std::string text(rest_.substr(0, size));
      if (!compiler::is_utf8(text))
        std::ranges::replace_if(
            text, [](char byte) { return (byte & 0x80) != 0; }, '?');
      file_.texts.push_back(std::move(text));
      rest_.remove_prefix(size);
    }
    while (!rest_.empty()) read_record();
  }

 private:
  std::uint32_t word_at(std::size_t offset) const {
    std::uint32_t word = 0;
    for (std::size_t at = 0; at < 4; ++at)
      word |= std::uint32_t{static_cast<unsigned char>(rest_[offset + at])} << 8 * at;
    return word;
  }

  void check_header() {
    if (rest_.starts_with(module::kMagic)) file_.fail("this is a module, not a capture; give it as a FILE");
    if (!rest_.starts_with(captures::kMagic)) file_.fail("this is not a capture");
    if (rest_.size() < module::kHeaderSize) file_.fail("this capture is cut short");
    const std::uint32_t version = word_at(module::kVersionOffset);
    if (version > captures::kFormatVersion) {
      file_.fail(fmt::format("this capture has format {}, and this release reads up to format {}", version,
                             captures::kFormatVersion));
    }
    if (rest_.size() < word_at(module::kSizeOffset)) file_.fail("this capture is cut short");
    const std::string_view body = rest_.substr(module::kHeaderSize);
    if (version == 0 || rest_.size() != word_at(module::kSizeOffset) ||
        module::checksum(std::as_bytes(std::span(body))) != word_at(module::kChecksumOffset)) {
      file_.fail("this capture is damaged; it must be written and copied as a binary file");
    }
    rest_ = body;
  }

  std::uint64_t number(std::uint64_t most = ~std::uint64_t{0}) {
    std::uint64_t value = 0;
    for (int shift = 0; shift < 64 && !rest_.empty(); shift += 7) {
      const auto byte = static_cast<unsigned char>(rest_.front());
      rest_.remove_prefix(1);
      value |= std::uint64_t{byte & 0x7FU} << shift;
      if (byte < 0x80 && value <= most) return value;
      if (byte < 0x80) break;
    }
    file_.fail_malformed();
  }

  float real() {
    const auto value = std::bit_cast<float>(static_cast<std::uint32_t>(number(0xFFFFFFFF)));
    if (!std::isfinite(value)) file_.fail_malformed();
    return value;
  }

  CaptureFile::Field read_field() {
    const auto kind = static_cast<FieldKind>(number(static_cast<std::uint64_t>(FieldKind::Vector)));
    switch (kind) {
      case FieldKind::Bool: return {kind, number(1)};
      case FieldKind::Float: return {kind, std::bit_cast<std::uint32_t>(real())};
      case FieldKind::String:
      case FieldKind::Name: return {kind, number(file_.texts.size() - 1)};
      case FieldKind::Count: return {kind, number()};
      case FieldKind::Vector: return {kind, 0, {real(), real(), real()}};
      default: return {kind, number(0xFFFFFFFF)};
    }
  }

  void read_record() {
    CaptureFile::Record record;
    record.kind = static_cast<RecordKind>(number(0xFF));
    record.name = number(file_.texts.size() - 1);
    for (std::uint64_t left = number(rest_.size()); left > 0; --left) record.fields.push_back(read_field());
    const auto* shape = std::ranges::find(kShapes, record.kind, &std::pair<RecordKind, std::string_view>::first);
    if (shape == std::end(kShapes)) {
      if (static_cast<int>(record.kind) % 2 != 0) file_.fail("this capture needs a later release");
      return;
    }
    if (!fits_shape(record.fields, shape->second)) file_.fail_malformed();
    if (record.kind == RecordKind::Listed && record.fields.back().number >= record.fields.size())
      file_.fail_malformed();
    file_.records.push_back(std::move(record));
  }

  CaptureFile& file_;
  std::string_view rest_;
};

}  // namespace

CaptureFile CaptureFile::read(const std::string& path) {
  std::vector<Diagnostic> errors;
  const std::optional<std::string> bytes = read_file(path, kCaptureBytes, errors);
  if (!bytes) throw BadInput(std::move(errors));
  CaptureFile file{path};
  CaptureDecoder(file, *bytes).run();
  return file;
}

void CaptureFile::fail(std::string message) const { throw BadInput({{.file = path, .message = std::move(message)}}); }

}  // namespace dandori::tools::explain
