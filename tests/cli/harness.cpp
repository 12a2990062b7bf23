#include "cli/harness.hpp"

#include <fstream>
#include <random>
#include <sstream>

#include "program.hpp"
#include "text/numbers.hpp"
#include "tools/data/data_file.hpp"

namespace dandori::cli::testing {
namespace {

std::vector<std::string> split_words(std::string_view line) {
  std::vector<std::string> words;
  bool in_quotes = false;
  bool in_word = false;
  for (const char character : line) {
    const bool is_gap = character == ' ' && !in_quotes;
    if (!is_gap && !in_word) words.emplace_back();
    in_word = !is_gap;
    if (character == '\'') in_quotes = !in_quotes;
    if (!is_gap && character != '\'') words.back() += character;
  }
  return words;
}

}  // namespace

Outcome run(std::string_view command_line, Terminal terminal) {
  std::ostringstream out;
  std::ostringstream err;
  Console console(out, err, terminal);
  const Exit exit = run_program(split_words(command_line), console);
  return {static_cast<int>(exit), out.str(), err.str()};
}

data::Node Outcome::json() const { return data::parse_json(std::make_shared<TextFile>("output", out)); }

std::string Outcome::steps() const {
  if (exit != 0) return fmt::format("exit {}: {}", exit, err);
  const data::Node result = json();
  std::string text;
  for (const data::Node& step : result.find("steps")->items("")) {
    std::string arguments;
    for (const data::Node& argument : step.find("args")->items("")) {
      arguments += (arguments.empty() ? "(" : ", ") + argument.text();
    }
    text += (text.empty() ? "" : ", ") + step.find("task")->text() + arguments + (arguments.empty() ? "" : ")");
  }
  return text;
}

std::string canonical(const data::Node& node) {
  std::string text;
  if (node.shape() == data::Node::Shape::List) {
    for (const data::Node& item : node.items("")) text += (text.empty() ? "" : ",") + canonical(item);
    return "[" + text + "]";
  }
  if (node.shape() == data::Node::Shape::Map) {
    for (const auto& [key, value] : node.entries("")) {
      text += (text.empty() ? "" : ",") + key.text() + ":" + canonical(value);
    }
    return "{" + text + "}";
  }
  const std::optional<double> number = compiler::nearest_real<double>(node.text());
  return number && node.shape() == data::Node::Shape::Plain ? fmt::format("{}", *number) : node.text();
}

data::Node parse(const std::string& text) { return data::parse_yaml(std::make_shared<TextFile>("text", text)); }

std::string read(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

void write(const std::filesystem::path& path, std::string_view contents) {
  if (path.has_parent_path()) std::filesystem::create_directories(path.parent_path());
  std::ofstream(path, std::ios::binary) << contents;
}

::testing::AssertionResult contains(std::string_view text, std::string_view part) {
  if (text.find(part) != std::string_view::npos) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << "\"" << part << "\" is not in:\n" << text;
}

::testing::AssertionResult refused(const Outcome& outcome, std::string_view start, std::string_view part) {
  if (outcome.exit == 2 && outcome.out.empty() && outcome.err.starts_with(start)) return contains(outcome.err, part);
  return ::testing::AssertionFailure() << "expected an error at \"" << start << "\", but the exit code is "
                                       << outcome.exit << " after:\n"
                                       << outcome.err << outcome.out;
}

InScratchFolder::InScratchFolder()
    : scratch_(std::filesystem::temp_directory_path() / fmt::format("dandori-test-{}", std::random_device()())) {
  std::filesystem::create_directory(scratch_);
  std::filesystem::current_path(scratch_);
}

InScratchFolder::~InScratchFolder() {
  std::filesystem::current_path(before_);
  std::filesystem::remove_all(scratch_);
}

}  // namespace dandori::cli::testing
