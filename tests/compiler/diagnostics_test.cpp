// Runs the files in tests/cases/errors and tests/cases/warnings. A line that must get a diagnostic ends with
//   // error: WORDS      or      // warning COLUMN: WORDS
// and no other line may get one.
#include <algorithm>
#include <fstream>
#include <map>

#include "compiling.hpp"

namespace dandori::testing_compiler {
namespace {

struct Expectation {
  Severity severity;
  std::uint32_t column;  // 0 for any
  std::string words;
};

std::map<std::uint32_t, Expectation> expectations_in(const std::filesystem::path& path) {
  std::map<std::uint32_t, Expectation> expectations;
  std::ifstream file(path);
  std::string line;
  for (std::uint32_t number = 1; std::getline(file, line); ++number) {
    for (const Severity severity : {Severity::Error, Severity::Warning}) {
      const std::string mark = severity == Severity::Error ? "// error" : "// warning";
      const std::size_t at = line.find(mark);
      if (at == std::string::npos) continue;
      const auto column = static_cast<std::uint32_t>(std::strtoul(line.c_str() + at + mark.size(), nullptr, 10));
      expectations[number] = {severity, column, line.substr(line.find(": ", at) + 2)};
    }
  }
  return expectations;
}

std::vector<std::filesystem::path> case_files() {
  std::vector<std::filesystem::path> paths;
  for (const char* folder : {DANDORI_SOURCE_DIR "/tests/cases/errors", DANDORI_SOURCE_DIR "/tests/cases/warnings"}) {
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
      if (entry.path().extension() == ".htn") paths.push_back(entry.path());
    }
  }
  std::sort(paths.begin(), paths.end());
  return paths;
}

class Diagnostics : public ::testing::TestWithParam<std::filesystem::path> {};

TEST_P(Diagnostics, AreThoseThatTheFileStates) {
  auto expected = expectations_in(GetParam());
  ASSERT_FALSE(expected.empty());
  const Compilation compilation = compile({{GetParam()}});
  EXPECT_EQ(static_cast<bool>(compilation), GetParam().parent_path().filename() == "warnings");
  for (const Diagnostic& found : compilation.diagnostics) {
    if (found.severity == Severity::Note) continue;
    const auto wanted = expected.extract(found.line);
    EXPECT_TRUE(wanted && wanted.mapped().severity == found.severity &&
                (wanted.mapped().column == 0 || wanted.mapped().column == found.column) &&
                found.message.find(wanted.mapped().words) != std::string::npos)
        << render(found);
  }
  for (const auto& [line, wanted] : expected) ADD_FAILURE() << "line " << line << " lacks: " << wanted.words;
}

INSTANTIATE_TEST_SUITE_P(Cases, Diagnostics, ::testing::ValuesIn(case_files()), [](const auto& test) {
  std::string name = test.param.parent_path().filename().string() + "_" + test.param.stem().string();
  std::ranges::replace(name, '-', '_');
  return name;
});

TEST(Caret, LinesUpUnderWideCharacters) {
  EXPECT_EQ(messages_of(compile_text("primitive 見る { pre 敵影 }")),
            "main.htn:1:20: error: unknown name `敵影`\n"
            "    1 | primitive 見る { pre 敵影 }\n"
            "      |                      ^~~~\n");
}

}  // namespace
}  // namespace dandori::testing_compiler
