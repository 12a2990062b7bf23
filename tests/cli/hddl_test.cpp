// The commands on HDDL files.
#include "cli/harness.hpp"

namespace dandori::cli::testing {
namespace {

class Hddl : public InScratchFolder {
 protected:
  Hddl() {
    write("tavern.hddl", read(kDomains / "tavern.hddl"));
    write("evening.hddl", read(kDomains / "tavern-evening.hddl"));
    write("lamp.hddl",
          "(define (domain lamp) (:predicates (lit ?room)) (:task Visit :parameters (?room))\n"
          "  (:method Light-Both :parameters (?room ?other) :task (visit ?room) :constraints (not (= ?room ?other))\n"
          "    :ordered-subtasks (and (light ?room) (light ?other)))\n"
          "  (:method pass :parameters (?room) :task (visit ?room) :precondition (lit ?room))\n"
          "  (:action Light :parameters (?room) :precondition (not (lit ?room)) :effect (lit ?room)))");
    write_problem("(and (lit hall) (lit attic))");
  }

  static void write_problem(const std::string& goal) {
    write("night.hddl",
          "(define (problem night) (:domain lamp) (:objects Hall Attic)\n"
          "  (:htn :ordered-subtasks (and (visit hall) (visit attic))) (:goal " +
              goal + "))");
  }
};

TEST_F(Hddl, PrintsTheCompetitionsFormatWithoutTheReadersOwnTasks) {
  const std::string plan =
      "==>\n1 Light Hall\n2 Light Attic\nroot 0 3\n0 Visit Hall -> Light-Both 1 2\n3 Visit Attic -> pass\n<==\n";
  EXPECT_EQ(run("plan lamp.hddl night.hddl --ipc").out, plan);
  EXPECT_EQ(run("plan night.hddl lamp.hddl --ipc --first").out, plan);
  ASSERT_EQ(run("compile lamp.hddl night.hddl -o night.htnb").exit, 0);
  EXPECT_EQ(run("plan night.htnb --ipc").out, plan);
  EXPECT_EQ(run("plan night.htnb --json").steps(), "Light(Hall), Light(Attic)");
}

TEST_F(Hddl, PlansTheExample) {
  const Outcome checked = run("check tavern.hddl evening.hddl");
  EXPECT_EQ(checked.exit, 0);
  EXPECT_EQ(checked.err, "");
  EXPECT_EQ(run("check tavern.hddl").exit, 0);
  EXPECT_TRUE(contains(run("inspect tavern.hddl evening.hddl").out, "task serve(guest, drink)"));
  EXPECT_TRUE(contains(run("plan tavern.hddl evening.hddl").out, "Optimal plan for evening: 12 steps"));
}

TEST_F(Hddl, TellsNoPlanFromALimit) {
  const Outcome stopped = run("plan tavern.hddl evening.hddl --ipc --work-limit 5");
  EXPECT_EQ(stopped.exit, 3);
  EXPECT_EQ(stopped.out, "");
  write_problem("(not (lit attic))");
  const Outcome hopeless = run("plan lamp.hddl night.hddl --ipc");
  EXPECT_EQ(hopeless.exit, 1);
  EXPECT_EQ(hopeless.out, "");
  EXPECT_TRUE(contains(hopeless.err, "the problem has no plan"));
}

TEST_F(Hddl, RefusesWhatDoesNotApply) {
  write("other.htn", "primitive rest {}");
  EXPECT_TRUE(refused(run("plan lamp.hddl"), "dandori: error", "give a problem file"));
  EXPECT_TRUE(refused(run("plan night.hddl"), "night.hddl:1:1", "needs its domain"));
  EXPECT_TRUE(refused(run("plan lamp.hddl night.hddl --task Visit"), "dandori: error", "--task does not apply"));
  EXPECT_TRUE(refused(run("plan lamp.hddl night.hddl --ipc --json"), "dandori: error", "excludes"));
  EXPECT_TRUE(refused(run("plan other.htn --task rest --ipc"), "dandori: error", "--ipc is for HDDL"));
  EXPECT_TRUE(refused(run("run lamp.hddl night.hddl"), "dandori: error", "not HDDL"));
  EXPECT_TRUE(refused(run("explain lamp.hddl night.hddl"), "dandori: error", "not HDDL"));
  EXPECT_TRUE(refused(run("check lamp.hddl other.htn"), "other.htn", "cannot be linked with HDDL"));
  EXPECT_TRUE(refused(run("compile lamp.hddl -o night.hddl"), "night.hddl", "a source's name"));
}

}  // namespace
}  // namespace dandori::cli::testing
