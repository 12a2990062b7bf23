// Decoding a capture, the .htnc file in which a game records one decision; see docs/capture-format.md. Its records are
// checked here but not yet tied to a domain, which may have changed since.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "capture/capture_format.hpp"

namespace dandori::tools::explain {

constexpr std::size_t kCaptureBytes = std::size_t{64} << 20;

struct CaptureFile {
  struct Field {
    captures::Field kind = captures::Field::None;
    std::uint64_t number = 0;
    Vec3 vector;
  };
  struct Record {
    captures::Record kind = captures::Record::Object;
    std::size_t name = 0;
    std::vector<Field> fields;
  };

  // Throws BadInput.
  static CaptureFile read(const std::string& path);
  [[noreturn]] void fail(std::string message) const;
  [[noreturn]] void fail_malformed() const { fail("this capture is malformed"); }

  std::string path;
  std::vector<std::string> texts;  // the first is empty
  std::vector<Record> records;     // of known kinds, each with the fields that its kind must end with
};

}  // namespace dandori::tools::explain
