#include "fuzz/fuzz.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include "dandori/source_text.hpp"
#include "module/format.hpp"

namespace dandori::fuzz {
namespace {

using Parts = std::vector<std::string_view>;

constexpr auto kOddWords =
    std::to_array<std::string_view>({"0", "1", "-1", "2147483647", "-2147483648", "4294967296", "1e38", "1e-40",
                                     "0.0005", "none", "true", "_", "\"\"", "近づく", "\u3000"});

bool is_digit(char character) { return character >= '0' && character <= '9'; }

bool is_in_word(char character) {
  const auto byte = static_cast<unsigned char>(character);
  return byte >= 0x80 || std::isalnum(byte) != 0 || character == '_';
}

// Names and numbers whole, and each other character on its own.
Parts words_of(std::string_view text) {
  Parts words;
  for (std::size_t start = 0, end = 0; start < text.size(); start = end) {
    end = start + 1;
    while (end < text.size() && is_in_word(text[start]) && is_in_word(text[end])) ++end;
    words.push_back(text.substr(start, end - start));
  }
  return words;
}

Parts lines_of(std::string_view text) {
  Parts lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
    text.remove_prefix(lines.back().size());
  }
  return lines;
}

std::string joined(const Parts& parts) {
  std::string text;
  for (const std::string_view part : parts) text += part;
  return text;
}

// A name takes the place of a name, a number that of a number, and a sign that of a sign.
void replace_word(Parts& words, const Parts& source, Random& random) {
  for (int tries = 0; tries < 50; ++tries) {
    std::string_view& word = random.among(words);
    const std::string_view other = random.among(source);
    if (word == other || word[0] <= ' ' || other[0] <= ' ') continue;
    if (is_in_word(word[0]) != is_in_word(other[0]) || is_digit(word[0]) != is_digit(other[0])) continue;
    word = random.one_in(is_digit(word[0]) ? 2 : 10) ? random.among(kOddWords) : other;
    return;
  }
}

// The brackets that start at or after a random place, with what is in them.
std::string_view any_group(std::string_view text, Random& random) {
  const std::size_t start = std::min(text.find_first_of("([{", random.below(text.size())), text.size());
  int depth = 0;
  for (std::size_t at = start; at < text.size(); ++at) {
    if (std::string_view("([{").find(text[at]) != std::string_view::npos) ++depth;
    if (std::string_view(")]}").find(text[at]) != std::string_view::npos) --depth;
    if (depth == 0) return text.substr(start, at + 1 - start);
  }
  return text.substr(start);
}

// Drops a group, or puts another before it or in its place.
std::string change_group(std::string_view input, std::string_view source, Random& random) {
  const std::string_view group = any_group(input, random);
  const std::size_t choice = random.below(4);
  return std::string(input).replace(group.data() - input.data(), choice == 0 ? 0 : group.size(),
                                    choice == 1 ? "" : any_group(source, random));
}

void move_parts(Parts& parts, const Parts& source, Random& random) {
  const auto place = parts.begin() + static_cast<std::ptrdiff_t>(random.below(parts.size()));
  const auto first = source.begin() + static_cast<std::ptrdiff_t>(random.below(source.size()));
  const auto count = static_cast<std::ptrdiff_t>(random.one_in(2) ? 1 : 1 + random.below(8));
  if (random.one_in(3)) {
    parts.erase(place, place + std::min(count, parts.end() - place));
    return;
  }
  const Parts taken(first, first + std::min(count, source.end() - first));
  Parts repeated;
  for (std::size_t times = random.one_in(30) ? random.below(300) : 1; times > 0; --times) {
    repeated.insert(repeated.end(), taken.begin(), taken.end());
  }
  parts.insert(place, repeated.begin(), repeated.end());
}

}  // namespace

std::span<const Target> targets() {
  static const std::vector<Target> all = {source_target(), module_target(), yaml_target(),
                                          hddl_target(),   save_target(),   gltf_target()};
  return all;
}

Depth exercise(const Compilation& compiled) {
  for (const Diagnostic& diagnostic : compiled.diagnostics) expect(!render(diagnostic).empty(), "a message has text");
  const bool has_error = std::ranges::count(compiled.diagnostics, Severity::Error, &Diagnostic::severity) > 0;
  expect(has_error == !compiled, "there is a module or an error");
  if (!compiled) return Depth::Refused;
  const Depth depth = exercise(compiled.module);
  expect(depth != Depth::Refused, "the runtime loads what the compiler writes");
  return depth;
}

std::vector<std::string> project_files(std::string_view extension) {
  constexpr std::size_t kLargest = 8000;
  std::vector<std::string> files;
  for (const char* folder : {"/domains", "/tests"}) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(DANDORI_SOURCE_DIR + std::string(folder))) {
      std::vector<Diagnostic> ignored;
      if (entry.path().extension() != extension) continue;
      if (auto contents = read_file(entry.path(), kLargest, ignored)) files.push_back(std::move(*contents));
    }
  }
  std::sort(files.begin(), files.end());
  return files;
}

std::vector<std::string> without_comments(std::vector<std::string> texts, std::string_view start) {
  for (std::string& text : texts) {
    for (std::size_t at = text.find(start); at != std::string::npos; at = text.find(start, at)) {
      text.erase(at, text.find('\n', at) - at);
    }
  }
  return texts;
}

std::string with_good_header(std::string_view input) {
  std::string file(input);
  if (file.size() < module::kHeaderSize) return file;
  const auto put = [&](std::size_t offset, std::size_t value) {
    for (std::size_t at = 0; at < 4; ++at) file[offset + at] = static_cast<char>(value >> (8 * at));
  };
  put(module::kSizeOffset, file.size());
  put(module::kChecksumOffset, module::checksum(bytes_of(file).subspan(module::kHeaderSize)));
  return file;
}

std::string mutate_bytes(std::string_view input) {
  std::string bytes(input);
  bytes.resize(input.size() + 32);
  bytes.resize(LLVMFuzzerMutate(reinterpret_cast<std::uint8_t*>(bytes.data()), input.size(), bytes.size()));
  return bytes;
}

std::string mutate_text(std::string_view input, std::string_view donor, Random& random) {
  if (input.empty() || donor.empty() || random.one_in(4)) return mutate_bytes(input);
  const std::string_view source = random.one_in(3) ? donor : input;
  if (random.one_in(4)) return change_group(input, source, random);
  const auto split = random.one_in(3) ? lines_of : words_of;
  Parts parts = split(input);
  if (split == words_of && !random.one_in(3)) {
    replace_word(parts, split(source), random);
  } else {
    move_parts(parts, split(source), random);
  }
  return joined(parts);
}

}  // namespace dandori::fuzz
