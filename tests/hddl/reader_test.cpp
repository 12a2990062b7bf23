// The reader, and the techniques without which a search gets lost.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <set>

#include "hddl/problems.hpp"
#include "text/unicode.hpp"

namespace dandori::testing_hddl {
namespace {

// The steps of the plan, or else the status.
std::string planned(const std::string& domain, const std::string& problem, bool first = false,
                    std::size_t memory = std::size_t{64} << 20) {
  const LoadedProblem loaded("(define (domain d) " + domain + ")", "(define (problem p) (:domain d) " + problem + ")");
  Planner planner({.memory = memory});
  Plan plan;
  const Status status = planner.find(loaded.state, loaded.query(first), plan);
  if (status == Status::Optimal || (first && status == Status::Feasible)) return loaded.steps_of(plan);
  return status == Status::NoPlan ? "no plan" : "limit";
}

// The pattern for each number from 1 on. {0} is the number, and {1} the one before.
std::string repeated(std::string_view pattern, int count) {
  std::string text;
  for (int i = 1; i <= count; ++i) text += fmt::format(fmt::runtime(pattern), i, i - 1);
  return text;
}

TEST(Reader, TakesEverySpellingOfSubtasks) {
  for (const char* network : {":ordered-subtasks (and (a) (b) (c))", ":ordered-tasks (and (x (a)) (y (b)) (c))",
                              ":subtasks (and (z (c)) (x (a)) (y (b))) :ordering (and (< x y) (< y z) (< x z))",
                              ":order (and (Y < Z) (X < Y)) :tasks (and (z (c)) (y (b)) (x (a))) :constraints ()"}) {
    const std::string actions = "(:action a) (:action b :parameters ()) (:action c :precondition () :effect (and))";
    EXPECT_EQ(planned(actions, fmt::format("(:htn {})", network)), "a b c");
    EXPECT_EQ(planned(fmt::format("(:method m :task (t) {}) (:task t) {}", network, actions), "(:htn :tasks (t))"),
              "a b c");
  }
  EXPECT_EQ(planned("", "(:htn :subtasks ())"), "");
}

TEST(Reader, AWarmPlannerShowsNoStepForTheGoal) {
  const LoadedProblem loaded("(define (domain d) (:predicates (on)) (:action off :effect (not (on))))",
                             "(define (problem p) (:domain d) (:htn :subtasks ()) (:init (on)) (:goal (on)))");
  Planner planner;
  Plan plan;
  for (int round = 0; round < 3; ++round) {
    ASSERT_EQ(planner.find(loaded.state, {loaded.domain.problem()->handle}, plan), Status::Optimal);
    EXPECT_EQ(loaded.steps_of(plan), "") << round;
  }
}

TEST(Reader, IgnoresCaseAndKeepsTheDeclaredSpelling) {
  EXPECT_EQ(
      planned(
          "(:TYPES Room) (:predicates (Lit ?r - ROOM)) (:Action Look :parameters (?R -room) :precondition (LIT ?r))",
          "(:objects Hall 蔵 - room) (:htn :ordered-tasks (AND (look HALL) (LOOK 蔵))) (:init (lit hall) (lit 蔵))"),
      "Look(Hall) Look(蔵)");
}

TEST(Reader, LetsOneNameBeATypeAnObjectAPredicateAndATask) {
  EXPECT_EQ(planned("(:types p int) (:predicates (p ?x - p)) (:action p :parameters (?p - p) :precondition (p ?p))",
                    "(:objects none - int p - p) (:htn :parameters (?p) :tasks (p ?p)) (:init (p p))"),
            "p(p)");
}

TEST(Reader, DeletesBeforeItAdds) {
  EXPECT_EQ(
      planned("(:predicates (on)) (:action flick :effect (and (on) (not (on))))", "(:htn :tasks (flick)) (:goal (on))"),
      "flick");
}

TEST(Reader, KnowsTypesWithoutMembers) {
  const std::string domain =
      "(:types ghost) (:predicates (seen ?g - ghost)) (:task t) (:action rest) (:action flee)"
      "(:method never :parameters (?g - ghost) :task (t))"
      "(:method some :task (t) :precondition (exists (?g - ghost) (not (seen ?g))) :tasks (flee))"
      "(:method all :task (t) :precondition (forall (?g - ghost) (seen ?g)) :ordered-tasks (and (rest) (rest)))";
  EXPECT_EQ(planned(domain, "(:htn :tasks (t))"), "rest rest");
}

TEST(Reader, TakesANetworkWithMoreVariablesThanAMethodCanPick) {
  EXPECT_EQ(planned("(:predicates (good ?x)) (:action use :parameters (?x) :precondition (good ?x))",
                    fmt::format("(:objects a b) (:htn :parameters ({}) :ordered-tasks (and {})) (:init (good b))",
                                repeated("?v{0} ", 200), repeated("(use ?v{0})", 200))) +
                " ",
            repeated("use(b) ", 200));
}

// Where a '^' stands, the one error must be.
void expect_error(std::string domain, std::string problem, std::string_view words) {
  const bool in_domain = domain.find('^') != std::string::npos;
  std::string& marked = in_domain ? domain : problem;
  const std::size_t column = compiler::count_characters(marked.substr(0, marked.find('^'))) + 1;
  SCOPED_TRACE(marked.substr(0, 200));
  marked.erase(marked.find('^'), 1);
  const Compilation compilation = compile_texts(domain, problem);
  EXPECT_FALSE(compilation);
  ASSERT_EQ(compilation.diagnostics.size(), 1U);
  const Diagnostic& error = compilation.diagnostics[0];
  EXPECT_EQ(error.file, in_domain ? "domain.hddl" : "problem.hddl");
  EXPECT_EQ(error.line, 1U);
  EXPECT_EQ(error.column, column);
  EXPECT_NE(error.message.find(words), std::string::npos) << error.message;
}

using Cases = std::vector<std::pair<std::string, std::string_view>>;
const std::string kDomainStart =
    "(define (domain d) (:types room) (:predicates (lit ?r - room)) (:task t) (:action a) ";
const std::string kPlainProblem = "(define (problem p) (:htn))";

TEST(Reader, PlacesMistakesInAFile) {
  const Cases cases = {
      {"^", "nothing in it"},
      {"^domain d", "expected '(define'"},
      {"(^defin (domain d))", "expected '(define'"},
      {"(define ^(domain))", "expected '(domain NAME)'"},
      {"(define (domain d))^)", "closes nothing"},
      {"(define (domain d)) ^(:task t)", "expected the end of the file"},
      {"(define (domain d) ^(:task t :parameters () (:action a))", "never closed"},
      {"(define (domain ドメイン) ^\x01)", "control character U+0001"},
      {"(define (domain ^" + std::string(256, 'n') + "))", "limit of 255"},
      {std::string(128, '(') + "^(", "limit of 128"},
  };
  for (const auto& [domain, words] : cases) expect_error(domain, kPlainProblem, words);
  expect_error("(define (domain d))", "(define ^(domain e))", "second domain");
}

TEST(Reader, PlacesMistakesInADomain) {
  const Cases cases = {
      {"(^:acton b)", "did you mean ':action'?"},
      {"(:action b ^:efect ())", "did you mean ':effect'?"},
      {"(:action b ^:effect)", "has no value"},
      {"(:action b :effect () ^:effect ())", "given twice"},
      {"(:action ^T)", "declared twice"},
      {"(:action b :parameters (?r ^?R))", "declared twice"},
      {"(:action b :parameters (^r))", "begins with '?'"},
      {"(:action b :parameters (?r - ^rooom))", "did you mean 'room'?"},
      {"(:action b :parameters (?r ^-))", "expected a type"},
      {"(:action b :precondition (^lit))", "takes 1 argument, but is given 0"},
      {"(:action b :precondition (lit ^?r))", "no variable '?r'"},
      {"(:action b :precondition (and (forall (?r) (lit ?r)) (lit ^?r)))", "no variable '?r'"},
      {"(:action b :precondition (lit ^hall))", "no object 'hall'"},
      {"(:action b :precondition ^(not))", "expected (not CONDITION)"},
      {"(:action b :precondition ^lit)", "in parentheses"},
      {"(:action b :parameters (?r) :effect ^(= ?r ?r))", "cannot change '='"},
      {"(:action b :effect (^or))", "'or' cannot stand here"},
      {"(:action b :effect (not (^and)))", "'and' cannot stand here"},
      {"(:method m :task (t) :ordered-tasks ^((a) (a)))", "join several with 'and'"},
      {"(:types ^x - y y - x)", "its own subtype"},
      {"(:types " + repeated("t{0} - t{1} ", 62) + "^t63 - t62)", "limit of 63"},
      {"(:predicates (^wide " + repeated("?v{0} ", 9) + "))", "limit of 8"},
      {"(:task ^wide :parameters (" + repeated("?v{0} ", 65) + "))", "limit of 64"},
      {"(:method m :task (t) :parameters (" + repeated("?v{0} ", 4096) + "^?more))", "limit of 4096"},
      {"(:method ^m :task (t) :parameters (" + repeated("?v{0} ", 65) + "))", "limit of 64"},
      {"(:action b :parameters (?r)) (:method ^m :task (t) :parameters (" + repeated("?v{0} ", 99) +
           ") :ordered-tasks (and " + repeated("(b ?v{0})", 99) + repeated("(b ?v{0})", 99) + "))",
       "limit of 64"},
      {"(:method ^m)", "has no ':task'"},
      {"(:method m :task (^a))", "is an action"},
      {"(:method m :task (t)) (:method ^m :task (t))", "declared twice"},
      {"(:method m :task (t) :tasks (^missing))", "no task 'missing'"},
      {"(:method m :task (t) :tasks (x (a)) :ordering (< x ^y))", "no subtask 'y'"},
      {"(:method m :task (t) :tasks (and (x (a)) (^x (a))))", "declared twice"},
      {"(:method m :task (t) :ordered-tasks (and (x (a)) (y (a))) :ordering ^(< y x))", "cycle"},
  };
  for (const auto& [text, words] : cases) expect_error(kDomainStart + text + ")", kPlainProblem, words);
}

TEST(Reader, RefusesOtherFeaturesByName) {
  const Cases in_domain = {
      {"(:method m :task (t) :tasks (and (x (a)) (y (a)) (^z (a))) :ordering (and (< x y) (< x z)))",
       "partially ordered networks are not supported: nothing orders 'y' and 'z'"},
      {"(:action b :parameters (?r) :effect (^when (lit ?r) (not (lit ?r))))", "conditional effects"},
      {"(:action b :effect (^increase (total-cost) 1))", "action costs"},
      {"(:action b :precondition (^> (fuel) 1))", "numeric fluents"},
      {"(:action b :parameters (?r - (^either room object)))", "'either' types"},
      {"(:task u :parameters (?r) :effect ^(lit ?r))", "effects of compound tasks"},
      {"(:method m :task (t) :tasks (x (a)) :constraints (^hold-before x ()))", "state constraints"},
      {"(^:functions (fuel))", "numeric fluents"},
      {"(^:derived (lit ?r) ())", "derived predicates"},
      {"(^:durative-action b)", "durative actions"},
  };
  for (const auto& [text, words] : in_domain) expect_error(kDomainStart + text + ")", kPlainProblem, words);
  const Cases in_problem = {
      {"p) (:htn :tasks (and (a) (^t)))", "partially ordered"},
      {"p) (:htn) (^:metric minimize (total-cost))", "metrics"},
      {"p) (:htn) (:init (= ^(fuel) 3))", "numeric fluents"},
      {"p) (:htn) (^:constraints (always ()))", "trajectory constraints"},
      {"^p) (:init)", "without a task network"},
      {"p) (:htn) (^:htn)", "second ':htn'"},
  };
  for (const auto& [text, words] : in_problem)
    expect_error(kDomainStart + ")", "(define (problem " + text + ")", words);
}

TEST(Reader, TakesEmptyConstraintsAndDeniedFacts) {
  EXPECT_EQ(planned("(:predicates (lit ?r)) (:action look :parameters (?r) :precondition (lit ?r))",
                    "(:objects a b) (:htn :parameters (?r) :tasks (look ?r)) (:init (not (lit a)) (lit b))"
                    "(:constraints (and))"),
            "look(b)");
  expect_error(kDomainStart + ")", "(define (problem p) (:objects a - room) (:htn) (:init ^(lit a) (not (lit a))))",
               "also listed with 'not'");
}

// Each task of the ring may change every fact, which is more than the analysis has the work to find out.
TEST(Reader, KeepsThePlansOfALargeGroundDomain) {
  const std::string domain = "(:predicates (p0) " + repeated("(p{0})", 400) +
                             ") (:task t0) (:action done :precondition (p400))" +
                             repeated(
                                 "(:task t{0}) (:action a{0} :precondition (p{1}) :effect (and (not (p{1})) (p{0})))"
                                 "(:method m{0} :task (t{1}) :ordered-tasks (and (a{0}) (t{0})))",
                                 400) +
                             "(:method again :task (t400) :tasks (t0)) (:method stop :task (t400))";
  EXPECT_EQ(planned(domain, "(:htn :ordered-tasks (and (t0) (done))) (:init (p0)) (:goal (and (p400) (not (p0))))"),
            repeated("a{0} ", 400) + "done");
}

TEST(Reader, WarnsOfAnotherDomainAndOfMistypedFacts) {
  const Compilation compilation =
      compile_texts(kDomainStart + ")", "(define (problem p) (:domain e) (:objects cat) (:htn) (:init (lit cat)))");
  EXPECT_TRUE(compilation);
  ASSERT_EQ(compilation.diagnostics.size(), 2U);
  EXPECT_EQ(compilation.diagnostics[0].message, "the problem is for the domain 'e', but the domain is called 'd'");
  EXPECT_EQ(compilation.diagnostics[1].message, "'cat' is not of the type 'room', which 'lit' takes here");
}

// Each of these has 2^40 ways to go wrong, and the search has little work.
const std::string kSwitches =
    "(:predicates (up ?x) (down ?x) (next ?x ?y) (key ?x) (open)) (:task set :parameters (?x))"
    "(:method m-down :parameters (?x) :task (set ?x) :tasks (lower ?x))"
    "(:method m-up :parameters (?x) :task (set ?x) :tasks (raise ?x))"
    "(:action lower :parameters (?x) :effect (down ?x)) (:action raise :parameters (?x) :effect (up ?x))"
    "(:action unlock :parameters (?x) :precondition (key ?x))";
const std::string kForty = "(:objects s0 " + repeated("s{0} ", 40) + ")";

TEST(Search, TestsAGoalOnceNothingCanAchieveIt) {
  const std::string problem = kForty + "(:htn :ordered-tasks (and " + repeated("(set s{0})", 40) + ")) (:goal (and ";
  EXPECT_EQ(planned(kSwitches, problem + repeated("(up s{0})", 40) + "))") + " ", repeated("raise(s{0}) ", 40));
  EXPECT_EQ(planned(kSwitches, problem + "(up s1) (down s1)))"), "no plan");
}

TEST(Search, PullsAPreconditionUpPastTasksThatCannotMeetIt) {
  const std::string domain = kSwitches + "(:task all :parameters (?x)) (:task last :parameters (?x))" +
                             "(:method m-last :parameters (?x) :task (last ?x) :tasks (unlock ?x))" +
                             "(:method m-all :parameters (?x ?y) :task (all ?x) :precondition (next ?x ?y)" +
                             " :ordered-tasks (and (set ?x) (all ?y)))" +
                             "(:method m-none :parameters (?x) :task (all ?x) :precondition (next ?x ?x))";
  EXPECT_EQ(planned(domain, kForty + "(:htn :parameters (?k) :ordered-tasks (and (all s0) (last ?k))) (:init " +
                                repeated("(next s{1} s{0})", 40) + "(next s40 s40))"),
            "no plan");
}

TEST(Search, FollowsARelaxedPlanWhereAnythingCanBeDoneInAnyOrder) {
  const std::string domain =
      kSwitches +
      "(:task play) (:task verify :parameters (?x)) (:action win :effect (open))"
      "(:action spoil :parameters (?x) :precondition (not (up ?x)) :effect (down ?x))"
      "(:action mend :parameters (?x) :precondition (not (down ?x)) :effect (up ?x))"
      "(:method m-spoil :parameters (?x) :task (play) :ordered-tasks (and (spoil ?x) (play)))"
      "(:method m-mend :parameters (?x) :task (play) :ordered-tasks (and (mend ?x) (play)))"
      "(:method m-stop :parameters (?x) :task (play) :precondition (key ?x) :tasks (verify ?x))"
      "(:method m-on :parameters (?x ?y) :task (verify ?x) :precondition (and (next ?x ?y) (up ?y)) :tasks (verify ?y))"
      "(:method m-end :parameters (?x) :task (verify ?x) :precondition (next ?x ?x) :tasks (win))";
  const std::string problem = kForty + "(:htn :tasks (play)) (:init (key s0) " + repeated("(next s{1} s{0})", 40) +
                              "(next s40 s40)) (:goal (open))";
  EXPECT_TRUE(planned(domain, problem, true).ends_with(" win"));
}

TEST(Search, NeverTakesALackOfMemoryForALackOfPlans) {
  const std::string problem = kForty + "(:htn :ordered-tasks (and " + repeated("(set s{0})", 40) + ")) (:goal (and " +
                              repeated("(up s{0})", 40) + "))";
  std::set<std::string> results;
  for (std::size_t memory = 1000; memory < 2'000'000; memory += memory / 2) {
    results.insert(planned(kSwitches, problem, true, memory) + " ");
  }
  EXPECT_EQ(results, (std::set<std::string>{"limit ", repeated("raise(s{0}) ", 40)}));
}

}  // namespace
}  // namespace dandori::testing_hddl
