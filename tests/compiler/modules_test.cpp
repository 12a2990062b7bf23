// What the compiler puts in a module, and that the way in which the sources were saved makes no difference.
#include <fstream>
#include <random>
#include <set>

#include "checked_project.hpp"
#include "compiling.hpp"
#include "dandori/source_text.hpp"
#include "format/expression_text.hpp"
#include "module/decode.hpp"
#include "text/unicode.hpp"

namespace dandori::testing_compiler {
namespace {

namespace fs = std::filesystem;
using module::Op;

std::string every_construct() {
  std::vector<Diagnostic> errors;
  return read_file(DANDORI_SOURCE_DIR "/tests/compiler/every_construct.htn", 1 << 20, errors).value_or("unreadable");
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

class Modules : public ::testing::Test {
 protected:
  void TearDown() override { fs::remove_all(folder_); }

  fs::path write(std::string_view name, std::string_view bytes) {
    fs::path path = folder_ / std::u8string(name.begin(), name.end());
    fs::create_directories(path.parent_path());
    std::ofstream(path, std::ios::binary) << bytes;
    return path;
  }

  std::span<const module::Unit> units_of(const Compilation& compilation) {
    const Result<module::Module> decoded = module::decode(compilation.module, arena_);
    EXPECT_TRUE(decoded) << messages_of(compilation);
    return decoded ? decoded->units : std::span<const module::Unit>();
  }

  std::string unit_names(const Compilation& compilation) {
    std::string names;
    for (const module::Unit& unit : units_of(compilation)) names += std::string(unit.name) + " ";
    return names;
  }

  // Its texts and numbers in order, with `@` before a scoped name.
  static std::string words_in(const module::Node& node) {
    std::string text = node.op == Op::Local ? "$" + std::to_string(node.number) + " " : "";
    if (!node.text.empty()) text += (node.scoped ? "@" : "") + std::string(node.text) + " ";
    for (const module::Node& child : node.children) text += words_in(child);
    return text;
  }

  std::string last_declaration(const Compilation& compilation) {
    const auto units = units_of(compilation);
    return units.empty() ? "" : words_in(units[0].declarations.back());
  }

 private:
  fs::path folder_ = fs::temp_directory_path() / ("dandori-compiler-" + std::to_string(std::random_device()()));
  detail::Arena arena_;
};

void collect_ops(std::span<const module::Node> nodes, std::set<Op>& ops) {
  for (const module::Node& node : nodes) {
    ops.insert(node.op);
    collect_ops(node.children, ops);
  }
}

TEST_F(Modules, EveryKindOfNodeCanBeWrittenAndRead) {
  write("all.htn", every_construct());
  const Compilation compilation = compile({{write("main.htn", "import \"all.htn\" def d: bool = hurt(dog) == false")}});
  EXPECT_EQ(messages_of(compilation), "");
  EXPECT_TRUE(links(compilation, "Goblin"));
  std::set<Op> ops = {Op::As, Op::Rows, Op::Helper, Op::Problem};  // only HDDL gives these
  ops.insert({Op::Cells, Op::Loadout, Op::Reweigh});               // and only baking these
  for (const module::Unit& unit : units_of(compilation)) collect_ops(unit.declarations, ops);
  for (int number = 0; number < 256; ++number) {
    const auto op = static_cast<Op>(number);
    EXPECT_EQ(ops.contains(op), module::shape_of(op).roles != module::kNone) << "op " << number;
  }
}

// So that a game on the first release can load whatever does without the later forms.
TEST_F(Modules, HaveTheLowestVersionThatTheirFormsAllow) {
  const std::string base =
      "type T  object o: T  var hp: int  extern action Act  primitive p { let n = 1  while hp > n  cleanup { hp = 0 } }"
      "compound c { let n = 1  pick t: T  do p }  skill S(n: int) when hp > 0 {}  skill Outer(n: int) { use S(n + 1) }"
      "goal g(t: T) { score 1  run random { weight(1) { Act } } }\n";
  const auto version_of = [&](const char* more) { return int{bytes_of(compile_text(base + more)).at(4)}; };
  EXPECT_EQ(version_of(""), 1);
  for (const char* form : {"resource r",
                           "event E",
                           "const l: list<int> = []",
                           "var l: list<int>",
                           "skill L(l: list<T>) {}",
                           "var t(T): int = {_: 1}",
                           "def d: int = size([1])",
                           "def d: int = [1][0]",
                           "def d: bool = contains([o], o)",
                           "def d: int = sum(i in 1..2, i)",
                           "compound m { pick i in 1..2 }",
                           "compound m { while hp > 0 }",
                           "compound m { cleanup {} }",
                           "compound m { do for t: T { p } }",
                           "compound m { do if hp > 0 { p } }",
                           "primitive q { effect { let n = 1 } }",
                           "primitive q { cooldown random(1, 2) }",
                           "behavior B { for t: T { Act } }",
                           "behavior B { resume { Act } }",
                           "behavior B { wait(random(1, 2)) }",
                           "goal h(i in 1..2) { score 1  run Act }",
                           "goal h { let n = 1  score n  run Act }",
                           "goal h { score 1  while hp > 0  run Act }",
                           "goal h { score 1  cleanup {}  run Act }",
                           "agent A { use S(hp) }",
                           "agent A { use S(1) when hp > 1 }"}) {
    EXPECT_EQ(version_of(form), 2) << form;
  }
}

TEST_F(Modules, TheWordsOfVersion2AreStillNames) {
  const std::string declarations =
      "type list  object resource, event: list  var in(list): bool  var size(list): int  var keep: int  var let: int "
      "var push(list): int  var restart: bool  def contains(a: int, b: int): bool = a > b  var available(list): bool "
      "def holders(l: list): int = 1  extern def random(a: int, b: int): int  extern action send(l: list) "
      "extern action resume  primitive hold(in: list) {}";
  const std::string uses =
      "primitive on(keep: int) { pre in(event) and contains(size(event), holders(event)) and available(resource) "
      "effect { let = random(0, 1)  push(event) += let  in(event) = restart }  action sequence { send(event) resume } }"
      "compound do { pick in: list  do hold(in), on(keep) }";
  // The second file does not import the first.
  for (const Compilation& compilation :
       {compile_text(declarations + uses), compile({{"a.htn", declarations}, {"b.htn", uses}})}) {
    EXPECT_TRUE(links(compilation));
    EXPECT_EQ(int{bytes_of(compilation).at(4)}, 1);
  }
  EXPECT_TRUE(links(compile_text(declarations +
                                 "resource forge  event Alarm  const l: list<int> = [1]"
                                 "behavior B { check(size(l) > size(event) and available(forge))  send(Alarm) }")));
}

TEST_F(Modules, LocalsAreNumberedAsTheyComeIntoScope) {
  const std::string base = "var hp: int  event E(a: int, b: int)  primitive p(n: int) {}\n";
  const auto locals_in = [&](const char* more) { return last_declaration(compile_text(base + more)); };
  EXPECT_EQ(locals_in("on E(x, y) { if true { let a = y  hp = a }  let b = x  for i in b..y { hp = i } }"),
            "E x y a $1 hp $2 b $0 i $2 $1 hp $3 ");
  EXPECT_EQ(locals_in("goal g on E(_, y) { let a = y  score a  run for i in 1..a { wait(i) } }"),
            "g E _ y a $1 $2 i $2 $3 ");
  EXPECT_EQ(
      locals_in("behavior B(n: int) { machine { state s { on E(x, y) when y > n -> s  for i in [n] { wait(i) } } } }"),
      "B n s s E x y $2 $0 i $0 $1 ");
  EXPECT_EQ(locals_in("compound c { pick a in 1..2  do for i in [a] { p(i) }, for j in [a] { p(j) } }"),
            "c a i $0 p $1 j $0 p $1 ");
}

TEST_F(Modules, AnEventStandsBeforeAValueInATransition) {
  const auto first_transition = [&](const std::string& condition) {
    const auto units = units_of(
        compile_text("var hit: bool  event hit  behavior B { machine { state s { on " + condition + " -> s } } }"));
    return units.empty() ? Op::None : units[0].declarations.back().children[0].children[0].children[0].op;
  };
  EXPECT_EQ(first_transition("hit"), Op::OnEvent);
  EXPECT_EQ(first_transition("(hit)"), Op::On);
}

TEST_F(Modules, ExpressionsArePrintedAsTheyAreWritten) {
  for (const std::string text :
       {"size(l) + l[l[0] - 1] * [1, 2][0]", "sum(i in -1..size(l) - 1, count(j in [i, 2], j > i))",
        "if contains(l, 1) and available(gate) then holders(turn(o)) else 0"}) {
    const auto units = units_of(compile_text(
        "type T  object o: T  var l: list<int>  resource gate  resource turn(t: T)  def d: int = " + text));
    ASSERT_FALSE(units.empty());
    EXPECT_EQ(compiler::expression_text(units[0].declarations.back().children[1], {}), text);
  }
}

TEST_F(Modules, NamesAreLocalThenScopedThenTopLevel) {
  EXPECT_EQ(last_declaration(compile_text("var a: int var b: int var c: int\n"
                                          "skill S { var a: int var b: int def d(x: int, a: int): int = a + b + c }")),
            "S a b d $1 @b c x a ");
}

TEST_F(Modules, APatternThatBeginsWithASkillCoversEveryInstance) {
  const Compilation compilation = compile_text(
      "skill S { primitive p {} } agent A { use S  use S as other  prefer x: sometime_after(did(S.p), did(other.p)) }");
  EXPECT_EQ(last_declaration(compilation), "A S S other S x S @p @other.p ");
}

TEST_F(Modules, ASeparateModuleNamesWhatItNeedsAndHoldsNoneOfIt) {
  const fs::path skill = write("melee.htn", "import \"base.htn\" skill Melee { def d: int = hp(Far) + reach }");
  write("base.htn", "enum Range { Near, Far } var hp(Range): int const reach: int = 2");
  const Compilation before = compile({{skill}}, {.separate = true});
  EXPECT_EQ(unit_names(before), "melee ");
  EXPECT_EQ(last_declaration(before), "base hp var(Range): int Range enum reach const: int ");
  EXPECT_EQ(before.files_read.size(), 2);
  write("base.htn", "var more: bool enum Range { Touch, Near, Far } var hp(Range): int const reach: int = 3");
  EXPECT_EQ(bytes_of(compile({{skill}}, {.separate = true})), bytes_of(before));
}

TEST_F(Modules, ImportsStandWhereTheyAreFirstWrittenAndAreReadOnce) {
  write("lib/c.htn", "import \"../b.htn\" var c: int");
  write("b.htn", "import \"a.htn\" import \"c.htn\" var b: int");
  const fs::path a = write("a.htn", "import \"b.htn\" import \"lib/c.htn\" def a: int = b + c");
  const fs::path d = write("d.htn", "def d: int = a");
  const Compilation compilation = compile({{a}, {d}, {a}}, {.import_folders = {a.parent_path() / "lib"}});
  EXPECT_EQ(unit_names(compilation), "a b c d ");
  EXPECT_EQ(compilation.files_read.size(), 4);
}

TEST_F(Modules, AnImportedModuleGivesWhatItsSourceGives) {
  const fs::path base = write("base.htn", every_construct());
  write("base.htnb", bytes_of(compile({{base}})));
  const std::string user = "agent A { use Tank  prefer p: never(did(Tank.bash.hit) and range == Mid and hurt(狼)) }";
  const std::string from_source = bytes_of(compile({{write("a.htn", "import \"base.htn\"\n" + user)}}));
  EXPECT_EQ(bytes_of(compile({{write("a.htn", "import \"base.htnb\"\n" + user)}})), from_source);
}

TEST_F(Modules, AFileInsideAModuleCountsOnceUnlessItHasChanged) {
  const fs::path base = write("base.htn", "var hp: int");
  const fs::path melee =
      write("melee.htnb", bytes_of(compile({{write("melee.htn", "import \"base.htn\" skill M {}")}})));
  const fs::path guard =
      write("guard.htnb", bytes_of(compile({{write("guard.htn", "import \"base.htn\" skill G {}")}})));
  EXPECT_EQ(unit_names(compile({{melee}, {guard}, {base}})), "melee base guard ");
  write("base.htn", "var hp: float");
  EXPECT_TRUE(is_refused(compile({{melee}, {base}}), "holds another version of this file"));
}

TEST_F(Modules, AFileThatIsNotImportedCannotChangeWhatAnotherMeans) {
  const fs::path base = write("base.htn", "enum A { Far, Low } def d: bool = Far < Low and min(1, 2) > 0 var t: timer");
  const fs::path other =
      write("other.htn", "enum B { Far } var Low: int def min(a: int, b: int): bool = true type timer");
  const auto together = units_of(compile({{base}, {other}}));
  const auto alone = units_of(compile({{base}}));
  ASSERT_EQ(together.size() + alone.size(), 3);
  EXPECT_TRUE(std::ranges::equal(together[0].body, alone[0].body));
}

TEST_F(Modules, ADamagedModuleIsRefused) {
  const std::string bytes = bytes_of(compile_text("var hp: int"));
  EXPECT_TRUE(is_refused(compile({{"cut.htnb", bytes.substr(0, bytes.size() - 1)}}), "truncated"));
  EXPECT_TRUE(is_refused(compile({{"text.htnb", "var hp: int"}}), "not a Dandori module"));
}

TEST_F(Modules, TheBytesDoNotDependOnTheFolderOrOnHowItsNamesAreStored) {
  const std::string main = "import \"技/が.htn\" def d: int = hp";
  write("one/技/が.htn", "var hp: int");
  write("別の 場所/deeper/技/か\u3099.htn", "var hp: int");
  EXPECT_EQ(bytes_of(compile({{write("one/main.htn", main)}})),
            bytes_of(compile({{write("別の 場所/deeper/main.htn", main)}})));
}

TEST_F(Modules, TheBytesDoNotDependOnHowTheTextWasSaved) {
  const std::string text = every_construct() + "var 近づく: int\n";
  const std::string clean = bytes_of(compile_text(text));
  std::string little_endian = "\xFF\xFE";
  std::string big_endian = "\xFE\xFF";
  for (const char32_t character : compiler::characters_of(text)) {
    little_endian += {static_cast<char>(character & 0xFF), static_cast<char>(character >> 8)};
    big_endian += {static_cast<char>(character >> 8), static_cast<char>(character & 0xFF)};
  }
  for (const std::string& saved :
       {"\xEF\xBB\xBF" + text, replaced(text, "\n", "\r\n"), replaced(text, "\n", "\r"), replaced(text, "  ", "\t\t"),
        replaced(text, "  ", "\u00A0\u3000"), text.substr(0, text.size() - 1), replaced(text, "づ", "つ\u3099"),
        little_endian, big_endian}) {
    EXPECT_EQ(bytes_of(compile_text(saved)), clean);
  }
}

TEST_F(Modules, OtherEncodingsAreRefusedWithTheirLine) {
  const Compilation shift_jis = compile_text("var a: int\nvar \x8B\x97\x97\xA3: int\n");
  ASSERT_TRUE(is_refused(shift_jis, "save the file as UTF-8"));
  EXPECT_EQ(shift_jis.diagnostics[0].line, 2);
  EXPECT_TRUE(is_refused(compile_text("// \xE8\xB7"), "save the file as UTF-8"));
}

TEST_F(Modules, StrippingLeavesOutOnlyThePositions) {
  const auto whole = units_of(compile_text("\n\nvar hp: int"));
  const auto stripped = units_of(compile_text("\n\nvar hp: int", {.strip = true}));
  ASSERT_EQ(whole.size() + stripped.size(), 2);
  EXPECT_TRUE(std::ranges::equal(whole[0].body, stripped[0].body));
  EXPECT_EQ(whole[0].declarations[0].line, 3);
  EXPECT_EQ(stripped[0].declarations[0].line, 0);
  EXPECT_EQ(stripped[0].path, "");
}

TEST_F(Modules, AreSmallerThanTheirSource) {
  EXPECT_LT(bytes_of(compile_text(every_construct())).size(), every_construct().size() * 3 / 4);
}

TEST_F(Modules, OutsidePreferencesSeeTheAgentTheLoadoutAndTheStateFile) {
  const std::vector<Input> modules = {{"all.htn", bytes_of(compile_text(every_construct()))}};
  const auto with = [&](std::string text) {
    return compile_preferences(
        modules, {{{false, std::move(text), "--prefer"}}, "Goblin", {{"Melee", "spear"}}, {{"Enemy", "boar"}}});
  };
  const auto units = units_of(with("x when club.uses > 0: never(did(spear.hit) and hurt(boar) or did(Melee.hit))"));
  ASSERT_EQ(units.size(), 1);
  EXPECT_EQ(words_in(units[0].declarations[0]), "x spear.hit hurt boar Melee @hit club.uses ");
  EXPECT_TRUE(is_refused(with("calm: always(true)"), "there is already a preference `calm`"));
  EXPECT_TRUE(is_refused(with("b: always(true)"), "there is already a preference `b`"));
  EXPECT_TRUE(is_refused(with("x: never(did(speer.hit))"), "did you mean `spear.hit`?"));
  EXPECT_TRUE(is_refused(with("never(did(strike))"), "the form is `name when C weight 2: form`"));
}

TEST(NameUses, LeadToTheirDeclarations) {
  const compiler::CheckedProject checked({{"main.htn",
                                           "skill S { var n: int }\n"
                                           "agent A { use S as one\n"
                                           "  def d(x: int): int = one.n + x }"}},
                                         {});
  std::string uses;
  for (const compiler::NameUse& use : checked.project().files[0].uses) {
    uses += fmt::format("{}:{}+{}>{}:{} ", use.place.line, use.place.column, use.place.length, use.declared.line,
                        use.declared.column);
  }
  EXPECT_EQ(uses, "2:15+1>1:7 3:24+3>2:20 3:28+1>1:15 3:32+1>3:9 ");
}

// Under the sanitizers this also shows that no mistake makes the compiler read out of bounds.
TEST(Typos, GiveAnErrorOrAModuleThatLinks) {
  const std::string text = every_construct();
  std::mt19937 random(1);
  const auto word_start = [&] { return text.find_last_of(" (\n.", 40 + random() % (text.size() - 40)) + 1; };
  const auto word_size = [&](std::size_t at) {
    return std::max<std::size_t>(text.find_first_of(" (),:\n", at) - at, 1);
  };
  int refused = 0;
  for (int round = 0; round < 300; ++round) {
    const std::size_t at = word_start();
    const std::size_t other = word_start();
    const std::string typo =
        std::string(text).replace(at, word_size(at), text, other, round % 3 == 0 ? 0 : word_size(other));
    const Compilation compilation = compile_text(typo);
    if (compilation) {
      const bool has_agent = typo.find("agent Goblin {") != std::string::npos;
      ASSERT_TRUE(links(compilation, has_agent ? "Goblin" : "")) << typo;
    } else {
      ASSERT_FALSE(compilation.diagnostics.empty()) << typo;
      ++refused;
    }
  }
  EXPECT_GT(refused, 150);
}

}  // namespace
}  // namespace dandori::testing_compiler
