// What is fuzzed. libFuzzer and the seeded test drive the same targets.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "dandori/compiler.hpp"
#include "fuzz/game.hpp"

// libFuzzer's own mutation of bytes. The seeded test has a simple one in its place.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t capacity);

namespace dandori::fuzz {

struct Target {
  std::string_view name;
  std::vector<std::string> (*seeds)();
  // Ends the process if the input crashes the code or breaks one of its promises.
  Depth (*run)(std::string_view input);
  // `donor` is another input, to take parts from.
  std::string (*mutate)(std::string_view input, std::string_view donor, Random& random);
};

Target source_target();
Target module_target();
Target yaml_target();
Target hddl_target();
Target save_target();
Target gltf_target();
std::span<const Target> targets();

Compilation compile_hddl_input(std::string_view input);
// For what a compiler gave, which is either an error or a module that loads.
Depth exercise(const Compilation& compiled);

// The contents of the example domains' and the tests' files that have this extension.
std::vector<std::string> project_files(std::string_view extension);
// Comments would take most of the mutations.
std::vector<std::string> without_comments(std::vector<std::string> texts, std::string_view start);

// Puts the size and the checksum of a module or a save right.
std::string with_good_header(std::string_view input);

std::string mutate_bytes(std::string_view input);
// Mostly changes words, lines and groups in brackets, so that the text often stays valid.
std::string mutate_text(std::string_view input, std::string_view donor, Random& random);

inline std::span<const std::byte> bytes_of(std::string_view text) { return std::as_bytes(std::span(text)); }
inline std::string text_of(std::span<const std::byte> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

}  // namespace dandori::fuzz
