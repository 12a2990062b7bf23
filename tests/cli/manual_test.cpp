// Runs the code blocks of the manual. "Examples in the manual" in docs/building.md gives their forms.
#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <map>
#include <span>
#include <sstream>
#include <stdexcept>

#include "cli/harness.hpp"

namespace dandori::cli::testing::manual {
namespace {

namespace fs = std::filesystem;
using Lines = std::vector<std::string>;

const fs::path kRoot = DANDORI_SOURCE_DIR;

void demand(bool holds, const std::string& complaint) {
  if (!holds) throw std::runtime_error(complaint);
}

Lines lines_of(const std::string& text) {
  Lines lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line.erase(line.find_last_not_of(" \r") + 1));
  return lines;
}

std::string joined(std::span<const std::string> lines) {
  std::string text;
  for (const std::string& line : lines) text += line + '\n';
  return text;
}

std::string unindented(const std::string& line) {
  return line.substr(std::min(line.find_first_not_of(' '), line.size()));
}

bool is_gap(const std::string& line) { return unindented(line) == "..."; }

bool matches(std::span<const std::string> shown, std::span<const std::string> actual) {
  while (!shown.empty() && !actual.empty() && shown.front() == actual.front()) {
    shown = shown.subspan(1);
    actual = actual.subspan(1);
  }
  if (shown.empty()) return actual.empty();
  if (!is_gap(shown.front())) return false;
  for (std::size_t skipped = 0; skipped <= actual.size(); ++skipped) {
    if (matches(shown.subspan(1), actual.subspan(skipped))) return true;
  }
  return false;
}

struct Block {
  Block(const std::string& label, Lines body) : lines(std::move(body)) {
    std::istringstream words(label);
    words >> language;
    for (std::string word; words >> word;) {
      const std::size_t end = std::min(word.find('='), word.size());
      options[word.substr(0, end)] = word.substr(std::min(end + 1, word.size()));
    }
  }

  // An option that is never taken is a mistake.
  bool take(const std::string& name, std::string& value) {
    const auto found = options.extract(name);
    if (found) value = found.mapped();
    return !found.empty();
  }

  std::string language;
  std::map<std::string, std::string> options;
  Lines lines;
};

// Follows one page in the current folder, as its reader would.
class Reader {
 public:
  explicit Reader(bool updates) : updates_(updates) {}

  // Returns the page, with the present output if it updates. Throws at the first mistake.
  std::string follow(const std::string& name, const std::string& page) {
    const Lines lines = lines_of(page);
    const auto is_fence = [](const std::string& line) {
      return unindented(line).starts_with("```") || unindented(line).starts_with("~~~");
    };
    std::string result;
    for (auto line = lines.begin(); line != lines.end(); ++line) {
      result += *line + '\n';
      if (!is_fence(*line)) continue;
      const auto end = std::find_if(line + 1, lines.end(), is_fence);
      try {
        demand(line->starts_with("```") && end != lines.end() && *end == "```", "put ``` at the margin, at both ends");
        Block block(line->substr(3), {line + 1, end});
        try_out(block);
        result += joined(block.lines) + "```\n";
      } catch (const std::runtime_error& error) {
        throw std::runtime_error(fmt::format("{}:{}: {}", name, line - lines.begin() + 1, error.what()));
      }
      line = end;
    }
    if (!unused_.empty()) throw std::runtime_error(fmt::format("{}: nothing uses {}", name, unused_.front()));
    return result;
  }

 private:
  void try_out(Block& block) {
    std::string exit = "0";
    std::string path;
    block.take("exit", exit);
    if (block.take("from", path)) {
      find_excerpt(block.lines, path);
    } else if (block.take("file", path)) {
      save(path, block.language == "diff" ? patched(read(path), block.lines) : joined(block.lines), exit);
    } else if (block.take("append", path)) {
      demand(fs::exists(path), "there is no " + path);
      save(path, read(path) + '\n' + joined(block.lines), exit);
    } else if (!block.take("untested", path)) {
      try_unnamed(block, exit);
    }
    if (!block.options.empty()) throw std::runtime_error("'" + block.options.begin()->first + "' has no meaning here");
  }

  void try_unnamed(Block& block, const std::string& exit) {
    if (block.language == "console") {
      block.lines = converse(block.lines, exit);
    } else if (block.language == "sh") {
      for (const std::string& line : block.lines) execute(line, exit);
    } else {
      demand(block.language == "htn", "say how this block is tested, or mark it 'untested': see docs/building.md");
      std::string preamble;
      if (block.take("after", preamble)) demand(fs::exists(preamble), "there is no " + preamble);
      note_uses(preamble);
      save("example.htn", (preamble.empty() ? "" : read(preamble)) + joined(block.lines), exit);
    }
  }

  void save(const std::string& path, const std::string& text, const std::string& exit) {
    demand(fs::path(path).is_relative() && path.find("..") == std::string::npos, path + " is outside the folder");
    write(path, text);
    note_uses(text);
    if (path.ends_with(".htn")) {
      execute("dandori check " + path, exit);
    } else {
      unused_.push_back(fs::path(path).filename().string());
    }
  }

  void note_uses(const std::string& text) {
    std::erase_if(unused_, [&](const std::string& name) { return text.find(name) != std::string::npos; });
  }

  static std::string patched(const std::string& text, const Lines& diff) {
    std::string before = "\n";
    std::string after = "\n";
    for (const std::string& line : diff) {
      const std::string rest = (line.empty() ? "" : line.substr(1)) + '\n';
      if (!line.starts_with('+')) before += rest;
      if (!line.starts_with('-')) after += rest;
    }
    std::string result = '\n' + text;
    const std::size_t at = result.find(before);
    demand(at != std::string::npos && at == result.rfind(before), "the file does not have these once:" + before);
    return result.replace(at, before.size(), after).substr(1);
  }

  static void find_excerpt(const Lines& excerpt, const std::string& path) {
    Lines shown = {"..."};
    Lines actual;
    std::ranges::transform(excerpt, std::back_inserter(shown), unindented);
    std::ranges::transform(lines_of(read(kRoot / path)), std::back_inserter(actual), unindented);
    shown.emplace_back("...");
    demand(matches(shown, actual), "these lines are not in " + path);
  }

  Lines converse(const Lines& lines, const std::string& exit) {
    const auto is_command = [](const std::string& line) { return line.starts_with("$ "); };
    demand(!lines.empty() && is_command(lines.front()), "a console block begins with '$ '");
    Lines result;
    for (auto command = lines.begin(); command != lines.end();) {
      const auto next = std::find_if(command + 1, lines.end(), is_command);
      Lines shown(command + 1, next);
      const Lines actual = lines_of(execute(command->substr(2), next == lines.end() ? exit : "0"));
      if (updates_ && std::ranges::none_of(shown, is_gap)) shown = actual;
      demand(matches(shown, actual), fmt::format("{}\nprints\n{}and not\n{}", *command, joined(actual), joined(shown)));
      result.push_back(*command);
      result.insert(result.end(), shown.begin(), shown.end());
      command = next;
    }
    return result;
  }

  // What a shell would pass on. Of its syntax, only single quotes and comments are understood.
  static std::string without_comment(const std::string& line) {
    bool in_quotes = false;
    for (std::size_t at = 0; at < line.size(); ++at) {
      if (line[at] == '\'') in_quotes = !in_quotes;
      if (in_quotes) continue;
      if (line.compare(at, 2, " #") == 0) return line.substr(0, at);
      demand(std::string_view("\"\\|&;<>()$`*").find(line[at]) == std::string::npos, "this needs a shell: " + line);
    }
    return line;
  }

  std::string execute(const std::string& line, const std::string& exit) {
    const std::string command = without_comment(line);
    note_uses(command);
    if (command.starts_with("cd ")) {
      fs::current_path(command.substr(3));
      return "";
    }
    for (const std::string_view program : {"dandori ", "./dev run "}) {
      if (!command.starts_with(program)) continue;
      const Outcome outcome = run(command.substr(program.size()));
      demand(std::to_string(outcome.exit) == exit,
             fmt::format("{}\nexits with {} after\n{}{}", command, outcome.exit, outcome.err, outcome.out));
      return outcome.err + outcome.out;
    }
    throw std::runtime_error("only dandori and cd can be run: " + line);
  }

  bool updates_;
  Lines unused_;  // data files that no command or other file has named since they were written
};

Lines pages() {
  Lines found;
  if (fs::exists(kRoot / "README.md")) found.emplace_back("README.md");
  for (const char* folder : {"docs", "domains"}) {
    for (const auto& entry : fs::recursive_directory_iterator(kRoot / folder)) {
      if (entry.path().extension() == ".md") found.push_back(entry.path().lexically_relative(kRoot).generic_string());
    }
  }
  std::ranges::sort(found);
  return found;
}

std::string page_name(const ::testing::TestParamInfo<std::string>& info) {
  std::string name = info.param.substr(0, info.param.rfind('.'));
  std::ranges::replace_if(
      name, [](unsigned char character) { return std::isalnum(character) == 0; }, '_');
  return name;
}

class Page : public InScratchFolder, public ::testing::WithParamInterface<std::string> {};

TEST_P(Page, HasExamplesThatWork) {
  fs::copy(kDomains, "domains", fs::copy_options::recursive);
  const bool updates = std::getenv("DANDORI_UPDATE_MANUAL") != nullptr;  // NOLINT(concurrency-mt-unsafe): one thread
  const std::string page = read(kRoot / GetParam());
  try {
    const std::string updated = Reader(updates).follow(GetParam(), page);
    if (updates && updated != page) write(kRoot / GetParam(), updated);
  } catch (const std::runtime_error& error) {
    FAIL() << error.what();
  }
}

INSTANTIATE_TEST_SUITE_P(Manual, Page, ::testing::ValuesIn(pages()), page_name);

class ManualReader : public InScratchFolder {};

TEST_F(ManualReader, RefusesAWrongExample) {
  write("a.htn", "primitive nod {}\n");
  const std::pair<std::string, std::string> cases[] = {
      {"```console\n$ dandori plan a.htn --task nod\n...\n  1. bow\n...\n```", "and not"},
      {"```console\n$ dandori plan a.htn --task nod\n```", "and not"},
      {"```sh\ndandori plan a.htn --task bow\n```", "exits with 2"},
      {"```sh\ndandori check a.htn | less\n```", "needs a shell"},
      {"```sh\nmake\n```", "only dandori"},
      {"```htn\ncompound greet { do nod }\n```", "exits with 2"},
      {"```htn exit=2 after=a.htn\ncompound greet { do nod }\n```", "exits with 0"},
      {"```htn flie=b.htn\n```", "'flie' has no meaning"},
      {"```diff file=a.htn\n-primitive bow {}\n```", "does not have"},
      {"```yaml file=b.yaml\n```", "nothing uses b.yaml"},
      {"```cpp from=dev\nint main;\n```", "are not in dev"},
      {"text\n```\n```", "page:2: say how"},
      {"```htn", "at both ends"},
  };
  for (const auto& [page, complaint] : cases) {
    try {
      Reader(false).follow("page", page);
      ADD_FAILURE() << "it accepts " << page;
    } catch (const std::runtime_error& error) {
      EXPECT_TRUE(contains(error.what(), complaint));
    }
  }
}

}  // namespace
}  // namespace dandori::cli::testing::manual
