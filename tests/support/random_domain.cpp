#include "support/random_domain.hpp"

#include "support/random_terms.hpp"

namespace dandori::test_support {
namespace {

constexpr std::array<const char*, 14> kForms = {"before",         "before",
                                                "at_end",         "always",
                                                "never",          "sometime",
                                                "sometime",       "at_most_once",
                                                "sometime_after", "sometime_before",
                                                "always_after",   "always_before",
                                                "within_steps",   "always_within_steps"};

std::string clause(const char* keyword, const Expression& expression) {
  return expression.value ? std::string(" ") + keyword + " " + expression.text + ";" : "";
}

std::string listed(const std::vector<Expression>& items) {
  std::string text;
  for (const Expression& item : items) text += (text.empty() ? "" : ", ") + item.text;
  return items.empty() ? "" : "(" + text + ")";
}

// In percent.
struct Odds {
  int thing = 45;  // as a task's parameter
  int step_pre = 20;
  int method_pre = 25;
  int pick = 30;
  int let = 15;
  int cost = 55;
  int duration = 20;
  int fallback = 13;
  int hard = 9;
  int for_each = 25;
  int when = 20;
  int expect = 20;
};

Odds odds_for(Theme theme) {
  switch (theme) {
    case Theme::Turns: return {.step_pre = 10, .method_pre = 0, .pick = 0, .fallback = 5, .hard = 50, .for_each = 60};
    case Theme::Echoes:
      return {.method_pre = 70, .pick = 5, .cost = 85, .duration = 35, .fallback = 3, .hard = 2, .when = 60};
    case Theme::NumericGoals:
      return {
          .step_pre = 5, .method_pre = 5, .pick = 5, .fallback = 2, .hard = 2, .for_each = 50, .when = 5, .expect = 60};
    case Theme::Fallbacks: return {.step_pre = 5, .pick = 0, .cost = 10};
    case Theme::FirstSteps:
      return {.step_pre = 5, .method_pre = 5, .pick = 5, .fallback = 2, .hard = 2, .for_each = 50, .when = 50};
    case Theme::Simple:
      return {.thing = 0, .method_pre = 60, .pick = 0, .let = 0, .cost = 0, .duration = 0, .fallback = 0};
    case Theme::Resources:
      return {.thing = 10,
              .step_pre = 30,
              .method_pre = 5,
              .pick = 0,
              .let = 2,
              .cost = 60,
              .duration = 3,
              .fallback = 6,
              .hard = 10,
              .for_each = 5,
              .when = 5,
              .expect = 10};
    case Theme::Errands:
      return {.thing = 90,
              .step_pre = 15,
              .method_pre = 10,
              .pick = 60,
              .let = 5,
              .duration = 3,
              .fallback = 3,
              .hard = 15,
              .for_each = 80,
              .when = 10};
    default: return {};
  }
}

class DomainMaker {
 public:
  DomainMaker(std::uint64_t seed, Theme theme)
      : dice_(seed * 0x2545F4914F6CDD1DULL), theme_(theme), odds_(odds_for(theme)) {}

  RandomDomain make() {
    takes_turns_ = theme_ == Theme::Turns || (theme_ == Theme::Resources && dice_.chance(60));
    recursive_ = (theme_ == Theme::Resources || theme_ == Theme::Errands) && !takes_turns_ && dice_.chance(60);
    terms_.repeats = theme_ == Theme::Echoes;
    terms_.counts_freely =
        theme_ == Theme::NumericGoals || theme_ == Theme::Simple || (terms_.repeats && dice_.chance(30));
    terms_.counts_level = theme_ == Theme::NumericGoals && dice_.chance(15);
    saturates_ = takes_turns_ && dice_.chance(15);
    if (theme_ == Theme::Any) choose_shape();
    in_rounds_ = takes_turns_ && dice_.chance(50);
    base_ = terms_.declarations();
    primitives_ = 2 + dice_.below(4);
    const int compounds = in_rounds_ ? 3 : takes_turns_ ? 2 : 1 + dice_.below(4);
    for (int i = 0; i < primitives_ + compounds; ++i) {
      const bool primitive = i < primitives_;
      domain_.tasks.push_back({(primitive ? "p" : "c") + std::to_string(i), primitive, dice_.chance(odds_.thing),
                               !primitive && recursive_ && domain_.is_finite});
    }
    if (theme_ == Theme::Any && !takes_turns_ && dice_.chance(35)) widen_tasks();
    for (int i = 0; i < task_count(); ++i) i < primitives_ ? make_primitive(i) : make_compound(i);
    if (theme_ != Theme::Simple) make_preferences();
    make_query();
    domain_.files = {{"base.htn", base_},
                     {"skill.htn", "import \"base.htn\"\nskill Extra(bonus: int) {\n" + skill_ + "}\n"},
                     {"hero.htn", "import \"skill.htn\"\nagent Hero { use Extra(2) as extra }\n"}};
    return domain_;
  }

 private:
  int task_count() const { return static_cast<int>(domain_.tasks.size()); }

  void choose_shape() {
    const int shape = dice_.below(10);
    takes_turns_ = shape < 2;
    recursive_ = shape >= 4;
    domain_.is_finite = shape < 7;
    terms_.repeats = !takes_turns_ && dice_.chance(recursive_ ? 25 : 60);
    terms_.counts_freely = !recursive_ && dice_.chance(terms_.repeats ? 60 : 30);
    if (takes_turns_) odds_ = {.method_pre = 0, .pick = 0, .hard = 4};
    if (terms_.repeats) odds_ = {.step_pre = 35, .method_pre = 50, .pick = 10};
    if (dice_.chance(25)) odds_.cost = odds_.fallback = 0;
    saturates_ = dice_.chance(4);
  }

  // A task without methods can have more parameters than any method has locals.
  void widen_tasks() {
    if (task_count() > primitives_ + 1 && dice_.chance(60)) without_methods_ = primitives_;
    for (int i = 0; i < task_count(); ++i) {
      if (i == without_methods_ || dice_.chance(without_methods_ < 0 ? 50 : 5))
        domain_.tasks[i].numbers = 1 + std::max(dice_.below(kMostNumbers), dice_.below(kMostNumbers));
    }
  }

  // Brings the task's parameters into scope, and returns its heading.
  std::string enter(const ModelTask& task) {
    terms_.things.clear();
    terms_.numbers.clear();
    std::vector<Expression> parameters;
    if (task.takes_thing) {
      terms_.things.push_back({"x", 0});
      parameters.push_back({"x: Thing"});
    }
    for (int i = 0; i < task.numbers; ++i) {
      terms_.numbers.push_back({"k" + std::to_string(i), task.first_number() + i});
      parameters.push_back({terms_.numbers.back().name + ": int"});
    }
    if (task.takes_depth) parameters.push_back({"depth: int"});
    return task.name + listed(parameters);
  }

  Expression amount(bool in_skill) {
    if (saturates_ && dice_.chance(40)) return TermMaker::constant(static_cast<double>(5e15F), "5e15");
    if (in_skill && dice_.chance(30)) return TermMaker::constant(2, "bonus");
    const int whole = 1 + dice_.below(3);
    if (theme_ == Theme::Resources && dice_.chance(20)) return terms_.of_resource(1);
    if (dice_.chance(theme_ == Theme::Echoes ? 10 : theme_ == Theme::Resources ? 98 : 70))
      return TermMaker::constant(whole, std::to_string(whole));
    return dice_.chance(70) ? terms_.number(1) : terms_.real();
  }

  void make_primitive(int index) {
    ModelTask& task = domain_.tasks[index];
    ModelAlternative& alternative = task.alternatives.emplace_back(ModelAlternative{task.name});
    base_ += "primitive " + enter(task) + " {";
    if (dice_.chance(odds_.step_pre)) alternative.pre = terms_.condition(1);
    if (dice_.chance(odds_.cost)) alternative.cost = amount(false);
    const Expression duration = dice_.chance(odds_.duration) ? terms_.real() : Expression();
    const Expression cooldown = index == 0 && dice_.chance(odds_.duration) ? TermMaker::constant(1, "1") : Expression();
    const Effect effect = terms_.statements(1);
    const Effect expect = dice_.chance(odds_.expect) ? terms_.statements(0) : Effect{"", [](Moment&, Locals&) {}};
    base_ += clause(dice_.chance(80) ? "pre" : "while", alternative.pre) + clause("cost", alternative.cost) +
             clause("duration", duration) + clause("cooldown", cooldown) + " effect { " + effect.text + "} expect { " +
             expect.text + "} }\n";
    if (cooldown.value) {
      alternative.pre.value = [pre = alternative.pre.value](const Moment& now, Locals& locals) {
        return now.cells[kCooldown] != 0 ? 0 : pre ? pre(now, locals) : 1;
      };
    }
    alternative.effect.apply = [=](Moment& now, Locals& locals) {
      const double seconds = duration.value ? std::max(duration.value(now, locals), 0.0) : 0;
      if (cooldown.value) now.cells[kCooldown] = 1;
      for (const int timer : {kTimer, kCooldown}) now.cells[timer] = std::max(now.cells[timer] - seconds, 0.0);
      effect.apply(now, locals);
      expect.apply(now, locals);
    };
  }

  void make_compound(int index) {
    ModelTask& task = domain_.tasks[index];
    int count = index == without_methods_ || dice_.chance(2) ? 0 : 1 + dice_.below(3) + dice_.below(2);
    if (count != 0 && terms_.repeats && !recursive_) count += 2;
    if (theme_ != Theme::Any) count = 2 + dice_.below(3);
    // Ties between levels need tasks that always fall back, and others that never do.
    if (theme_ == Theme::Fallbacks)
      odds_.fallback = index == task_count() - 1 ? 50 : std::array{0, 0, 60, 100, 100}.at(dice_.below(5));
    if (takes_turns_) count = index == primitives_ ? 4 : 1;
    const int added = dice_.chance(30) ? dice_.below(count + 1) : 0;
    std::string own;
    std::string extension;
    for (int i = 0; i < count; ++i) {
      enter(task);
      ModelAlternative alternative{(i < added ? "extra." : "") + task.name + ".m" + std::to_string(i)};
      (i < added ? extension : own) +=
          "  method m" + std::to_string(i) + " {" + make_method(index, alternative, i < added) + " }\n";
      task.alternatives.push_back(alternative);
    }
    base_ += "compound " + enter(task) + " {\n" + own + "}\n";
    if (added != 0) skill_ += "extend " + enter(task) + " {\n" + extension + "}\n";
  }

  std::string make_method(int index, ModelAlternative& alternative, bool in_skill) {
    const ModelTask& task = domain_.tasks[index];
    std::string text;
    alternative.picks = !dice_.chance(odds_.pick) ? 0 : dice_.chance(75) ? 1 : 2;
    for (int i = 0; i < alternative.picks; ++i) {
      terms_.things.push_back({"y" + std::to_string(i), task.arity() + i});
      text += " pick " + terms_.things.back().name + ": Thing;";
    }
    if (dice_.chance(odds_.let)) {
      alternative.let = terms_.number(1);
      terms_.numbers.push_back({"z", task.arity() + alternative.picks});
    }
    if (dice_.chance(alternative.picks != 0 ? 70 : odds_.method_pre))
      alternative.pre = terms_.condition(dice_.below(3));
    if (alternative.picks != 0 && dice_.chance(30))
      alternative.order_by = dice_.chance(80) ? terms_.number(1) : terms_.real();
    if (dice_.chance(odds_.cost / 3)) alternative.cost = amount(in_skill);
    if (dice_.chance(odds_.fallback)) alternative.fallback = dice_.chance(70) ? 1 : 2;
    text += clause("let z =", alternative.let) + clause("pre", alternative.pre) +
            clause("order by", alternative.order_by) + clause("cost", alternative.cost);
    if (alternative.fallback != 0) text += " fallback " + std::to_string(alternative.fallback) + ";";

    std::string body;
    bool goes_deeper = false;
    int subtasks = dice_.chance(10) ? 0 : 1 + dice_.below(3);
    if (takes_turns_ && dice_.chance(90)) subtasks = index == primitives_ ? 1 : in_rounds_ ? 2 : 4;
    if (theme_ == Theme::Fallbacks) subtasks = dice_.chance(80) ? 1 : 2;
    for (int left = subtasks; left > 0; --left) {
      int callee = dice_.chance((takes_turns_ && index != primitives_) || theme_ == Theme::Fallbacks ? 95 : 25)
                       ? index - 1
                       : dice_.below(index);
      if (recursive_ && theme_ != Theme::Any) {
        if (left == 1 && dice_.chance(60)) callee = index;
      } else if (recursive_ && dice_.chance(35))
        callee = primitives_ + dice_.below(task_count() - primitives_);
      goes_deeper |= task.takes_depth && callee >= index;
      alternative.subtasks.push_back(make_call(task, callee, callee >= index));
      body +=
          (body.empty() ? " do " : ", ") + domain_.tasks[callee].name + listed(alternative.subtasks.back().arguments);
    }
    if (!goes_deeper) return text + body;
    alternative.pre.value = [pre = alternative.pre.value, slot = task.arity() - 1](const Moment& now, Locals& locals) {
      return locals[slot] <= 0 ? 0 : pre ? pre(now, locals) : 1;
    };
    return text + " pre depth > 0;" + body;
  }

  ModelCall make_call(const ModelTask& caller, int callee, bool deeper) {
    ModelCall call{callee};
    if (domain_.tasks[callee].takes_thing) call.arguments.push_back(terms_.thing());
    // Not a `let`, which could grow with each call.
    const auto in_scope = terms_.numbers;
    terms_.numbers.resize(caller.numbers);
    for (int i = 0; i < domain_.tasks[callee].numbers; ++i) call.arguments.push_back(terms_.number(0));
    terms_.numbers = in_scope;
    if (domain_.tasks[callee].takes_depth) {
      call.arguments.push_back(
          {deeper ? "depth - 1" : "depth", [slot = caller.arity() - 1, deeper](const Moment&, Locals& locals) {
             return locals[slot] - (deeper ? 1 : 0);
           }});
    }
    return call;
  }

  Expression pattern(Moment::Is event) {
    const int index = dice_.below(dice_.chance(theme_ == Theme::NumericGoals ? 0 : 65) ? primitives_ : task_count());
    const ModelTask& task = domain_.tasks[index];
    int alternative = task.primitive || task.alternatives.empty() || dice_.chance(50)
                          ? -1
                          : dice_.below(static_cast<int>(task.alternatives.size()));
    if (alternative >= 0 && task.alternatives[alternative].name.starts_with("extra.")) alternative = -1;
    const auto events = std::exchange(terms_.event, nullptr);
    const Expression thing = task.takes_thing && dice_.chance(50) ? terms_.thing() : Expression();
    terms_.event = events;
    return {(alternative < 0 ? task.name : task.alternatives[alternative].name) +
                (thing.value ? task.only(thing.text) : ""),
            [=, thing = thing.value](const Moment& now, Locals& locals) {
              const bool named =
                  now.is == event && now.task == index && (alternative < 0 || now.alternative == alternative);
              return named && (!thing || thing(now, locals) == now.arguments[0]) ? 1.0 : 0.0;
            }};
  }

  void make_preferences() {
    int count = dice_.below(3);
    if (theme_ == Theme::Any) count = takes_turns_ ? 4 + dice_.below(7) : dice_.chance(15) ? 0 : 1 + dice_.below(6);
    if (theme_ == Theme::Resources)
      count = dice_.chance(25) ? 1 : 0;  // under a soft trajectory, resources are not compared
    if (theme_ == Theme::Turns) count = 2 + dice_.below(dice_.chance(70) ? 4 : 30);
    for (; count > 0; --count) {
      const bool owes = (theme_ == Theme::Turns || theme_ == Theme::NumericGoals) && dice_.chance(50);
      make_preference(owes ? "sometime" : kForms.at(dice_.below(kForms.size())));
    }
    for (count = theme_ == Theme::FirstSteps ? 2 + dice_.below(4) : 0; count > 0; --count) make_preference("before");
    for (count = terms_.counts_freely ? 1 + dice_.below(2) : 0; count > 0; --count) make_preference("at_end", true);
    for (count = theme_ == Theme::Resources ? dice_.below(3)
                 : theme_ == Theme::Errands ? 1 + dice_.below(2)
                                            : 0;
         count > 0; --count)
      make_preference("at_end", dice_.chance(theme_ == Theme::Resources ? 90 : 50));
    if (theme_ != Theme::Echoes) return;
    // So that any wrong value shows in the score.
    domain_.preferences.push_back({.name = "audit", .form = "at_end", .second = checksum(), .is_amount = true});
    base_ += "prefer audit: minimize(" + domain_.preferences.back().second.text + ")\n";
  }

  // A numeric goal is the amount of one int at the end, which the search has a bound for.
  void make_preference(const std::string& form, bool is_numeric_goal = false) {
    // Many requires would leave no plan.
    const bool hard =
        !is_numeric_goal && (theme_ != Theme::Turns || domain_.preferences.size() < 2) && dice_.chance(odds_.hard);
    const bool in_skill = dice_.chance(25);
    const std::string name = "w" + std::to_string(domain_.preferences.size());
    ModelPreference& made = domain_.preferences.emplace_back(
        ModelPreference{(in_skill ? "extra." : "") + name, form, hard, dice_.chance(hard ? 20 : odds_.for_each)});
    enter({.takes_thing = made.for_each_thing});
    std::string text = (made.hard ? "require " : "prefer ") + name + (made.for_each_thing ? "(x: Thing)" : "");
    if (dice_.chance(odds_.when)) text += " when " + (made.when = terms_.condition(1)).text;
    if (!made.hard && dice_.chance(70)) text += " weight " + (made.weight = amount(in_skill)).text;
    const bool is_trajectory = made.form != "before" && made.form != "at_end";
    (in_skill ? skill_ : base_) +=
        text + ": " + (is_trajectory ? make_trajectory(made) : make_outcome(made, is_numeric_goal)) + "\n";
  }

  std::string make_outcome(ModelPreference& made, bool is_numeric_goal) {
    made.is_amount = is_numeric_goal || (!made.hard && dice_.chance(theme_ == Theme::FirstSteps ? 10 : 40));
    made.second = is_numeric_goal    ? terms_.counter()
                  : !made.is_amount  ? terms_.condition(1)
                  : dice_.chance(80) ? terms_.number(1)
                                     : terms_.real();
    std::string text = made.second.text;
    if (made.is_amount && dice_.chance(is_numeric_goal ? 80 : 40)) {
      const int mark = !is_numeric_goal ? 2 : theme_ == Theme::NumericGoals || dice_.chance(50) ? 30 : 6;
      const Expression top = dice_.chance(80) ? TermMaker::constant(mark, std::to_string(mark)) : terms_.number(0);
      text = "maximize(" + text + ", " + top.text + ")";
      made.second.value = [top = top.value, value = made.second.value](const Moment& now, Locals& locals) {
        return top(now, locals) - value(now, locals);
      };
    } else if (made.is_amount) {
      text = "minimize(" + text + ")";
    }
    if (made.form == "at_end") return made.is_amount ? text : "at_end(" + text + ")";
    made.first = pattern(Moment::Is::Start);
    return "before(" + made.first.text + ", " + text + ")";
  }

  std::string make_trajectory(ModelPreference& made) {
    terms_.event_percent = takes_turns_ ? 90 : 55;
    terms_.event = [this] {
      const bool starts = dice_.chance(35);
      const Expression named = pattern(starts ? Moment::Is::Start : Moment::Is::Finish);
      return Expression{(starts ? "starts(" : "did(") + named.text + ")", named.value};
    };
    std::vector<Expression> arguments;
    made.steps = dice_.below(4);
    if (made.form.ends_with("steps")) arguments.push_back({std::to_string(made.steps)});
    made.first = takes_turns_ && dice_.chance(20) ? terms_.event_or_flag() : terms_.condition(dice_.below(2));
    arguments.push_back(made.first);
    if (made.form.starts_with("sometime_") || made.form.starts_with("always_")) {
      arguments.push_back(made.second = terms_.condition(dice_.below(2)));
    }
    terms_.event = nullptr;
    return made.form + listed(arguments);
  }

  void make_query() {
    domain_.root = dice_.chance(3) ? dice_.below(primitives_) : task_count() - 1;
    const ModelTask& root = domain_.tasks[domain_.root];
    if (root.takes_thing) domain_.root_arguments[0] = 1 + dice_.below(kThings);
    for (int i = 0; i < root.numbers; ++i) domain_.root_arguments[root.first_number() + i] = dice_.below(4);
    if (root.takes_depth) domain_.root_arguments[root.arity() - 1] = 1 + dice_.below(3);
    domain_.cells = random_cells(static_cast<std::uint64_t>(dice_.below(1 << 30)));
  }

  Dice dice_;
  Theme theme_;
  Odds odds_;
  TermMaker terms_{dice_, theme_};
  RandomDomain domain_;
  std::string base_;
  std::string skill_;
  int primitives_ = 0;
  int without_methods_ = -1;
  bool takes_turns_ = false;  // as in Theme::Turns
  bool in_rounds_ = false;    // two of two turns, so that some of what is left is a caller's
  bool recursive_ = false;
  bool saturates_ = false;
};

Value whole(double value) { return static_cast<int>(value); }

// The host sees every thing but the first.
Library with_host(const std::vector<Bytes>& modules, const Loaded* host) {
  Library library = library_of(modules);
  const auto seen = [](void* user, std::uint64_t, std::span<const Value> arguments) {
    return Value(static_cast<const Loaded*>(user)->library.name(arguments[0]) != "o1");
  };
  must(library.bind("seen", {seen, const_cast<Loaded*>(host)}));
  return library;
}

}  // namespace

std::string ModelTask::text_of(const Locals& locals, int slot) const {
  const bool is_thing = slot < first_number() || slot >= arity();
  return is_thing ? thing_name(locals[slot]) : std::to_string(static_cast<int>(locals[slot]));
}

std::string ModelTask::only(const std::string& thing) const {
  std::vector<Expression> arguments(arity(), {"_"});
  arguments[0].text = thing;
  return listed(arguments);
}

std::string RandomDomain::text() const {
  std::string all;
  for (const Input& file : files) all += file.contents.value_or("");
  all += "// " + tasks[root].name;
  for (int i = 0; i < tasks[root].arity(); ++i) all += " " + tasks[root].text_of(root_arguments, i);
  all += " from";
  for (const double value : cells) all += " " + std::to_string(value).substr(0, 3);
  return all;
}

RandomDomain random_domain(std::uint64_t seed, Theme theme) { return DomainMaker(seed, theme).make(); }

Cells random_cells(std::uint64_t seed) {
  Dice dice(seed);
  Cells cells = {};
  for (int i = kFlags; i < kCounters; ++i) cells[i] = dice.below(2);
  for (const int i : {+kCounters, kCounters + 1, +kColour}) cells[i] = dice.below(3);
  for (const int i : {kLevel, kTimer}) cells[i] = dice.below(3) * 0.5;
  cells[kAt] = dice.below(kThings + 1);
  for (int thing = 1; thing <= kThings; ++thing) {
    cells[kHas + thing] = dice.below(2);
    cells[kStock + thing] = dice.below(3);
    for (int other = 1; other <= kThings; ++other)
      cells[kLink + thing * (kThings + 1) + other] = dice.chance(60) ? 1 : 0;
  }
  return cells;
}

LoadedRandomDomain::LoadedRandomDomain(const RandomDomain& model, const std::vector<Bytes>& modules)
    : Loaded(with_host(modules, this), {.agent = "Hero"}), root(task(model.tasks[model.root].name)) {
  set_cells(model.cells);
  const ModelTask& asked = model.tasks[model.root];
  for (int i = 0; i < asked.arity(); ++i) {
    const double argument = model.root_arguments[i];
    arguments.push_back(i < asked.first_number() ? object(thing_name(argument)) : whole(argument));
  }
}

void LoadedRandomDomain::set_cells(const Cells& cells) {
  const auto thing = [this](double which) { return which == 0 ? Value() : object(thing_name(which)); };
  for (int i = 0; i < 3; ++i) set("b" + std::to_string(i), {}, cells[kFlags + i] != 0);
  for (int i = 0; i < 2; ++i) set("n" + std::to_string(i), {}, whole(cells[kCounters + i]));
  set("level", {}, static_cast<float>(cells[kLevel]));
  set("fuse", {}, static_cast<float>(cells[kTimer]));
  set("colour", {},
      must(library.member("Colour", std::array{"Red", "Green", "Blue"}.at(static_cast<int>(cells[kColour])))));
  set("at", {}, thing(cells[kAt]));
  for (int i = 1; i <= kThings; ++i) {
    set("has", {thing(i)}, cells[kHas + i] != 0);
    set("stock", {thing(i)}, whole(cells[kStock + i]));
    for (int j = 1; j <= kThings; ++j) set("link", {thing(i), thing(j)}, cells[kLink + i * (kThings + 1) + j] != 0);
  }
}

}  // namespace dandori::test_support
