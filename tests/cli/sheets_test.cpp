// Spreadsheets as state files.
#include "cli/harness.hpp"

namespace dandori::cli::testing {
namespace {

constexpr std::string_view kSheetDomain = R"(
enum Range { Near, Far }
type Thing
type Enemy: Thing
object hero: Thing
var gold: int
var hp(Thing): int = 1
var speed(Thing): float = 1
var flies(Thing): bool
var cry(Thing): string = "-"
var likes(Thing): Range
var reach(Range): float
var sees(Thing, Thing): bool
primitive row(a: int, b: float, c: bool, d: string, e: Range) {}
primitive metres(m: float) {}
compound show(t: Thing) { do row(hp(t), speed(t), flies(t), cry(t), likes(t)) }
compound ranges { do metres(reach(Near)), metres(reach(Far)) }
)";

class Sheets : public InScratchFolder {
 protected:
  Sheets() { write("d.htn", kSheetDomain); }
  static Outcome with(std::string_view text, const std::string& task, const std::string& file = "s.csv") {
    write(file, text);
    return run("plan d.htn --json --memory-limit 1 --state " + file + " --task " + task);
  }
};

TEST_F(Sheets, MeanTheSameHoweverTheyWereSaved) {
  const std::string clean = "Enemy,hp,speed,flies,cry,likes\n狼,20,0.5,true,\"a, \"\"b\"\"\",Far\nbat,,,,,\n";
  const std::pair<std::string, std::string> files[] = {
      {"s.csv", clean},
      {"S.CSV", "\xEF\xBB\xBF" + clean},
      {"s.csv",
       "Enemy;hp;speed;flies;cry;likes\r\n;;;;;\r\n狼;20;0,5;TRUE;\"a, \"\"b\"\"\";Far\r\nbat;;;;;\r\n;;;;;\r\n"},
      {"s.csv", "Enemy, hp, speed, flies, cry, likes\n狼, 20, 0.5, true, \"a, \"\"b\"\"\", Far\nbat, , , , ,\n"},
      {"s.csv", "\n# A, B\n\n#;Enemy;hp;speed;flies;cry;likes\n#1;狼;20;0,5;TRUE;\"a, \"\"b\"\"\";Far\n#2;bat;;\n"},
      {"s.csv", "sep=;\nEnemy;hp;speed;flies;cry;likes\n狼;20;0,5;TRUE;\"a, \"\"b\"\"\";Far\nbat"},
      {"s.tsv", "Enemy\thp\tspeed\tflies\tcry\tlikes\n狼\t20\t0,5\tTrue\t\"a, \"\"b\"\"\"\tRange.Far\nbat\n"},
      {"s.csv",
       "# Enemies; all of them\n\n,Enemy ,hp,# why,speed,flies,cry,likes,,\n,\u3000狼, 20 ,\"two\nlines\",\"0,5\",true,"
       "\"a, \"\"b\"\"\", Far,,\n,bat,,,,,,,,\n"},
  };
  for (const auto& [file, text] : files) {
    EXPECT_EQ(with(text, "show(狼)", file).steps(), "row(20, 0.5, true, a, \"b\", Far)") << text;
    EXPECT_EQ(with(text, "show(bat)", file).steps(), "row(1, 1, false, -, Near)") << text;
  }
}

TEST_F(Sheets, TextStaysAsItIs) {
  EXPECT_EQ(with("Enemy,cry\nwolf, 0,5\u3000\n", "show(wolf)").exit, 2);
  EXPECT_EQ(with("Enemy;cry\nwolf; 0,5\u3000\n", "show(wolf)").steps(), "row(1, 1, false,  0,5\u3000, Near)");
  EXPECT_EQ(with("Enemy;cry\nwolf;null\n", "show(wolf)").steps(), "row(1, 1, false, null, Near)");
}

TEST_F(Sheets, RowsMayBeMembersOrKnownObjects) {
  EXPECT_EQ(with("Range;reach\nFar;1,500\nRange.Near;2\n", "ranges").steps(), "metres(2), metres(1.5)");
  EXPECT_EQ(with("Thing,hp\nhero,5\nrock,6\n", "show(hero)").steps(), "row(5, 1, false, -, Near)");
  write("first.yaml", "objects: {Enemy: [wolf]}");
  EXPECT_EQ(with("Thing,hp\nwolf,5\n", "show(wolf) --state first.yaml", "s.csv").exit, 2);
  EXPECT_EQ(run("plan d.htn --json --state first.yaml --state s.csv --task show(wolf)").steps(),
            "row(5, 1, false, -, Near)");
  write("d.test.yaml",
        "files: [d.htn]\nstate_files: [s.csv]\ntests:\n- {name: a, task: show(wolf), expect: {plan: ['row(5, 1, false, "
        "\"-\", Near)']}}");
  EXPECT_EQ(run("test d.test.yaml").exit, 0);
}

TEST_F(Sheets, MistakesAreRefusedAtTheirPlace) {
  const std::string refusals[][3] = {
      {"Enemi,hp\nwolf,1\n", "1:1", "did you mean 'Enemy'?"},
      {"Our enemies,\nEnemy,hp\nwolf,1\n", "2:7", "a title above it has to start with #"},
      {"Enemy,hpp\nwolf,1\n", "1:7", "did you mean 'hp'?"},
      {"Enemy,remarks\nwolf,big\n", "1:7", "starts with #"},
      {"Enemy,gold\nwolf,1\n", "1:7", "a table with one index"},
      {"Enemy,sees\nwolf,true\n", "1:7", "a table with one index"},
      {"Enemy,hp,hp\nwolf,1,2\n", "1:10", "repeated"},
      {"Enemy,hp\nwolf,1\nwolf,\n", "3:1", "has a row already"},
      {"Enemy,hp\n\n,1\n", "3:2", "no name"},
      {"Enemy,speed\nwolf,0,5\n", "2:8", "no heading"},
      {"Enemy,hp\nwolf,\"1,500\"\n", "2:6", "could be 1500 or a fraction"},
      {"Enemy;speed\nwolf;1.500\n", "2:6", "write 1500 or 1.5000"},
      {"Enemy;hp\nwolf;1,5\n", "2:6", "a whole number"},
      {"Enemy,flies\nwolf,WAHR\n", "2:6", "true or false"},
      {"Enemy,cry\nwolf,\"open\nbat,1\n", "2:6", "never closed"},
      {"Enemy,cry\nwolf,say \"no\"\n", "2:6", "doubled"},
      {"Enemy,hp\nbig wolf,1\n", "2:1", "cannot be a name"},
      {"Enemy,hp\nwolf,1\n合計,1\n", "3:1", "a row of totals"},
      {"Enemy,hp\nwolf,1.000\n", "2:6", "could be 1000"},
      {"Enemy\tspeed\nwolf\t1.250\nbat\t2,5\n", "2:6", "could be 1250"},
      {"Enemy;speed\nwolf;2,000\nbat;2.5\n", "2:6", "could be 2000"},
      {"Enemy,hp\n#REF!,1\n", "2:1", "error value"},
      {"Enemy,cry\nwolf,#N/A\n", "2:6", "error value"},
      {"Enemy,cry,hp\n,#1 fan,2\n", "2:2", "no name"},
      {"Enemy\tcry\nwolf\t\"\nbat\t\"\n", "2:6", "takes in the cells after it"},
      {"Enemy,hp\nhero,\n", "2:1", "not of type Enemy"},
      {"Range,reach\nMid,\n", "2:1", "not a member of Range"},
  };
  for (const auto& [text, place, message] : refusals) {
    EXPECT_TRUE(refused(with(text, "ranges"), "s.csv:" + place + ": error: ", message)) << text;
  }
}

}  // namespace
}  // namespace dandori::cli::testing
