// What `dandori fmt` does to files.
#include <csignal>

#include "cli/harness.hpp"

#ifndef _WIN32
#include <sys/resource.h>
#endif

namespace dandori::cli::testing {
namespace {

class Fmt : public InScratchFolder {
 protected:
  static constexpr std::string_view kMessy = "var  hp:int=3";
  static constexpr std::string_view kTidy = "var hp: int = 3\n";

  Fmt() {
    write("messy.htn", kMessy);
    write("tidy.htn", kTidy);
  }
};

TEST_F(Fmt, OurDomainsAreFormatted) {
  const Outcome outcome = run(fmt::format("fmt --check '{}'", kDomains.string()));
  EXPECT_EQ(outcome.exit, 0) << "run 'dandori fmt domains'\n" << outcome.out << outcome.err;
}

TEST_F(Fmt, CheckListsWhatWouldChangeAndWritesNothing) {
  const Outcome outcome = run("fmt --check messy.htn tidy.htn");
  EXPECT_EQ(outcome.exit, 1);
  EXPECT_EQ(outcome.out, "messy.htn\n");
  EXPECT_EQ(read("messy.htn"), kMessy);
  EXPECT_EQ(run("fmt tidy.htn --check").exit, 0);
}

TEST_F(Fmt, RewritesOnlyWhatDiffers) {
  const auto long_ago = std::filesystem::last_write_time("tidy.htn") - std::chrono::hours(48);
  std::filesystem::last_write_time("tidy.htn", long_ago);
  const Outcome outcome = run("fmt messy.htn tidy.htn");
  EXPECT_EQ(outcome.exit, 0);
  EXPECT_EQ(outcome.out, "messy.htn\n");
  EXPECT_EQ(read("messy.htn"), kTidy);
  EXPECT_TRUE(std::filesystem::last_write_time("tidy.htn") == long_ago);
}

TEST_F(Fmt, LeavesAFileThatDoesNotParseAndGoesOn) {
  write("broken.htn", "var  a:int\nprimitive p {");
  const Outcome outcome = run("fmt broken.htn missing.htn messy.htn");
  EXPECT_EQ(outcome.exit, 2);
  EXPECT_TRUE(contains(outcome.err, "broken.htn:2:13: error: "));
  EXPECT_TRUE(contains(outcome.err, "missing.htn: error: cannot open"));
  EXPECT_EQ(read("broken.htn"), "var  a:int\nprimitive p {");
  EXPECT_EQ(read("messy.htn"), kTidy);
}

TEST_F(Fmt, TakesTheSourcesOfAFolder) {
  for (const char* folder : {"a/b", "a/.hidden", "empty"}) std::filesystem::create_directories(folder);
  for (const char* file : {"a/b/x.htn", "a/.hidden/y.htn", "a/notes.txt"}) write(file, kMessy);
  EXPECT_EQ(run("fmt a").out, "a/b/x.htn\n");
  EXPECT_TRUE(refused(run("fmt empty"), "empty: error: ", "no .htn file"));
}

TEST_F(Fmt, RefusesAModuleAndAReadOnlyFile) {
  ASSERT_EQ(run("compile tidy.htn -o tidy.htnb").exit, 0);
  EXPECT_TRUE(refused(run("fmt tidy.htnb"), "tidy.htnb: error: ", "only a source"));
  std::filesystem::permissions("messy.htn", std::filesystem::perms::owner_read);
  EXPECT_TRUE(refused(run("fmt messy.htn"), "messy.htn: error: ", "read-only"));
  EXPECT_EQ(read("messy.htn"), kMessy);
}

#ifndef _WIN32
TEST_F(Fmt, KeepsALinkAndThePermissions) {
  std::filesystem::permissions("messy.htn", std::filesystem::perms::owner_all);
  std::filesystem::create_symlink("messy.htn", "link.htn");
  EXPECT_EQ(run("fmt link.htn").exit, 0);
  EXPECT_TRUE(std::filesystem::is_symlink("link.htn"));
  EXPECT_EQ(read("messy.htn"), kTidy);
  EXPECT_EQ(std::filesystem::status("messy.htn").permissions(), std::filesystem::perms::owner_all);
}

// A limit on the size of files ends the process in the middle of its write.
TEST_F(Fmt, LosesNothingWhenItIsKilledWhileWriting) {
  const auto format_with_little_room = [] {
    const rlimit no_core = {0, 0};
    const rlimit few_bytes = {5, 5};
    setrlimit(RLIMIT_CORE, &no_core);
    setrlimit(RLIMIT_FSIZE, &few_bytes);
    std::signal(SIGXFSZ, SIG_DFL);
    run("fmt messy.htn");
  };
  EXPECT_EXIT(format_with_little_room(), ::testing::KilledBySignal(SIGXFSZ), "");
  EXPECT_EQ(read("messy.htn"), kMessy);
}
#endif

}  // namespace
}  // namespace dandori::cli::testing
