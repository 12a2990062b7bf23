// Running the program in this process, in a folder of its own.
#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <string>
#include <string_view>

#include "console.hpp"
#include "dandori/save.hpp"
#include "tools/data/node.hpp"

namespace dandori::cli::testing {

inline const std::filesystem::path kDomains = std::filesystem::path(DANDORI_SOURCE_DIR) / "domains";

struct Outcome {
  int exit = 0;
  std::string out;
  std::string err;

  data::Node json() const;
  // "approach, hit(wolf)" from a JSON result, or else what went wrong.
  std::string steps() const;
};

// Words are split at spaces, except inside single quotes.
Outcome run(std::string_view command_line, Terminal terminal = {});

// On one line, with no quotes or spaces, and with each number spelt one way.
std::string canonical(const data::Node& node);
data::Node parse(const std::string& text);

std::string read(const std::filesystem::path& path);
void write(const std::filesystem::path& path, std::string_view contents);

inline SaveSink sink_into(std::string& bytes) {
  const auto keep = [](void* user, std::span<const std::byte> written) {
    static_cast<std::string*>(user)->assign(reinterpret_cast<const char*>(written.data()), written.size());
  };
  return {keep, &bytes};
}

::testing::AssertionResult contains(std::string_view text, std::string_view part);
// Exit code 2, no result, and a message with that start and that part.
::testing::AssertionResult refused(const Outcome& outcome, std::string_view start, std::string_view part);

class InScratchFolder : public ::testing::Test {
 protected:
  InScratchFolder();
  ~InScratchFolder() override;

  const std::filesystem::path before_ = std::filesystem::current_path();
  const std::filesystem::path scratch_;
};

}  // namespace dandori::cli::testing
