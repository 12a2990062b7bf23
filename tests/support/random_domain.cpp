#include "support/random_domain.hpp"

#include "support/random_expressions.hpp"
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

// In percent.
struct ExtraOdds {
  int term = 0;   // for each expression and statement
  int pick = 0;   // from a source
  int entry = 0;  // a `for` or an `if` in `do`
  int watch = 0;
  int other = 0;  // each of `hold`, `shuffle`, and the like
};

ExtraOdds odds_for(Extras extras, Theme theme) {
  ExtraOdds odds =
      std::array<ExtraOdds, kExtras>{
          {{}, {10, 12, 15, 15, 12}, {28, 35, 4, 4, 15}, {5, 5, 45, 8, 6}, {3, 20, 8, 50, 4}}}
          .at(static_cast<int>(extras));
  if (theme == Theme::Simple) odds.term = odds.pick = odds.other = 0;
  return odds;
}

class DomainMaker {
 public:
  DomainMaker(std::uint64_t seed, Theme theme, Extras extras)
      : dice_(seed * 0x2545F4914F6CDD1DULL),
        theme_(theme),
        odds_(odds_for(theme)),
        extra_odds_(odds_for(extras, theme)) {
    domain_.has_extras = terms_.has_extras = extras != Extras::None;
    terms_.extra_percent = extra_odds_.term;
    terms_.dwells_on_watches = extras == Extras::Watches && theme != Theme::Simple;
  }

  RandomDomain make() {
    takes_turns_ = theme_ == Theme::Turns || (theme_ == Theme::Resources && dice_.chance(60));
    recursive_ = (theme_ == Theme::Resources || theme_ == Theme::Errands) && !takes_turns_ && dice_.chance(60);
    recursive_ |= terms_.dwells_on_watches && !takes_turns_ && dice_.chance(50);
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
    const std::string use = make_use();
    if (domain_.has_extras) vary_tasks();
    for (int i = 0; i < task_count(); ++i) i < primitives_ ? make_primitive(i) : make_compound(i);
    if (theme_ != Theme::Simple) make_preferences();
    make_query();
    domain_.files = {
        {"base.htn", base_},
        {"skill.htn", "import \"base.htn\"\nskill Extra(bonus: int" +
                          std::string(domain_.has_extras ? ", stops: list<Thing>" : "") + ") {\n" + skill_ + "}\n"},
        {"hero.htn", "import \"skill.htn\"\nagent Hero { " + use + " }\n"}};
    return domain_;
  }

 private:
  int task_count() const { return static_cast<int>(domain_.tasks.size()); }

  // The dice are left alone without Extras, so that each seed keeps its domain.
  bool takes(int percent) { return percent != 0 && dice_.chance(percent); }

  std::string make_use() {
    if (!domain_.has_extras) return "use Extra(2) as extra";
    if (takes(4 * extra_odds_.other)) bonus_ = terms_.number(1);
    stops_ = terms_.list_of(Sort::Thing, false);
    std::string text =
        "use Extra(" + bonus_.text + "," + std::exchange(stops_.text, " in stops").substr(3) + ") as extra";
    if (takes(2 * extra_odds_.other)) text += " when " + (skill_condition_ = terms_.condition(1)).text;
    return text;
  }

  void vary_tasks() {
    for (ModelTask& task : domain_.tasks) {
      if (task.numbers == 0 && theme_ != Theme::Simple && dice_.chance(35)) task.numbers = 1;
      task.shuffled = !task.primitive && takes(2 * extra_odds_.other);
    }
  }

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
  std::string enter(const ModelTask& task, bool in_skill = false) {
    terms_.skill_list = in_skill ? stops_ : ModelSource();
    terms_.flags.clear();
    terms_.colours.clear();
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
    if (in_skill && dice_.chance(30)) return {"bonus", bonus_.value};
    // So that it matters which item is picked.
    if (!terms_.numbers.empty() && takes(extra_odds_.pick))
      return infix(whole_number(3), "-", TermMaker::local(terms_.numbers.back()),
                   [](double a, double b) { return a - b; });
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
    const Expression cooldown =
        index == 0 && dice_.chance(odds_.duration + extra_odds_.other) ? make_cooldown() : Expression();
    const Effect effect = terms_.statements(takes(extra_odds_.term) ? 2 : 1);
    const Effect expect = dice_.chance(odds_.expect) ? terms_.statements(0) : Effect{"", [](Moment&, Locals&) {}};
    base_ += clause(dice_.chance(80) ? "pre" : "while", alternative.pre) + clause("cost", alternative.cost) +
             clause("duration", duration) + clause("cooldown", cooldown) + " effect { " + effect.text + "} expect { " +
             expect.text + "}";
    base_ += make_holds(alternative) + " }\n";
    if (cooldown.value) {
      alternative.pre.value = [pre = alternative.pre.value](const Moment& now, Locals& locals) {
        return now.cells[kCooldown] != 0 ? 0 : pre ? pre(now, locals) : 1;
      };
    }
    alternative.effect.apply = [=](Moment& now, Locals& locals) {
      const double seconds = duration.value ? std::max(duration.value(now, locals), 0.0) : 0;
      if (cooldown.value) now.cells[kCooldown] = std::max(cooldown.value(now, locals), 0.0);
      for (const int timer : {kTimer, kCooldown}) now.cells[timer] = std::max(now.cells[timer] - seconds, 0.0);
      effect.apply(now, locals);
      expect.apply(now, locals);
    };
  }

  Expression make_cooldown() {
    if (!takes(5 * extra_odds_.other)) return whole_number(1);
    const Expression one = terms_.real();
    const Expression other = dice_.chance(50) ? whole_number(1) : terms_.real();
    return binary("random(" + one.text + ", " + other.text + ")", one, other,
                  [](double a, double b) { return std::max(a, b); });
  }

  std::string make_holds(ModelAlternative& alternative) {
    std::string text;
    while (takes(extra_odds_.other)) {
      const Expression held = terms_.resource();
      alternative.pre = both(alternative.pre, held);
      text += clause("hold", held);
    }
    return text;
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
      enter(task, i < added);
      ModelAlternative alternative{(i < added ? "extra." : "") + task.name + ".m" + std::to_string(i)};
      (i < added ? extension : own) +=
          "  method m" + std::to_string(i) + " {" + make_method(index, alternative, i < added) + " }\n";
      task.alternatives.push_back(alternative);
    }
    base_ += "compound " + enter(task) + (task.shuffled ? " {\n  shuffle\n" : " {\n") + own + "}\n";
    if (added != 0) skill_ += "extend " + enter(task) + " {\n" + extension + "}\n";
  }

  std::string make_picks(const ModelTask& task, ModelAlternative& alternative) {
    const bool has_sources = takes(extra_odds_.pick) || (task.shuffled && dice_.chance(40));
    alternative.picks = !has_sources && !dice_.chance(odds_.pick) ? 0 : dice_.chance(75) ? 1 : 2;
    alternative.picks_before_early_let = has_sources && dice_.chance(30) ? dice_.below(alternative.picks) : -1;
    std::string text;
    for (int i = 0; i < alternative.picks; ++i) {
      if (i == alternative.picks_before_early_let) {
        text += clause("let v =", alternative.early_let = terms_.number(1));
        terms_.numbers.push_back({"v", kEarlyLetSlot});
      }
      const ModelSource& source =
          alternative.sources.emplace_back(has_sources && dice_.chance(85) ? terms_.source() : terms_.all_things());
      const std::string name = "y" + std::to_string(i);
      terms_.scope_of(source.sort).push_back({name, task.arity() + i});
      text += " pick " + name + source.text + ";";
    }
    return text;
  }

  // One that compares the let with what it was made from holds at the start, and only the method's steps can break it.
  std::string make_watches(const ModelTask& task, ModelAlternative& alternative) {
    std::string text;
    for (int percent = extra_odds_.watch; takes(percent); percent /= 3) {
      Expression watched = terms_.condition(dice_.below(2));
      if (terms_.dwells_on_watches && dice_.chance(75)) {
        // With the depth, each round of a recursion has another watch.
        const bool reads_depth = task.takes_depth && dice_.chance(70);
        watched = reads_depth ? TermMaker::fragile_condition(TermMaker::local({"depth", task.arity() - 1}))
                              : terms_.fragile_condition();
      } else if (alternative.let.value && dice_.chance(70)) {
        watched = infix(alternative.let, "==", TermMaker::local(terms_.numbers.back()),
                        [](double a, double b) { return truth(a == b); });
      } else if (theme_ != Theme::Simple && dice_.chance(50)) {
        watched = infix(watched, "or", terms_.condition(0), [](double a, double b) { return truth(a + b != 0); });
      }
      text += clause("while", watched);
      alternative.watched = both(alternative.watched, watched);
    }
    alternative.pre = both(alternative.pre, alternative.watched);
    return text;
  }

  // Of a method of that task, within `depth` blocks.
  std::string make_entries(int index, int count, int depth, std::vector<ModelCall>& entries, bool& goes_deeper) {
    const ModelTask& task = domain_.tasks[index];
    std::string text;
    for (int left = count; left > 0; --left) {
      if (left != count) text += ", ";
      if (kRoundSlots + depth < kStatementLetSlots && takes(extra_odds_.entry / (1 + depth))) {
        text += make_block(index, depth, entries.emplace_back(), goes_deeper);
        continue;
      }
      int callee = dice_.chance((takes_turns_ && index != primitives_) || theme_ == Theme::Fallbacks ? 95 : 25)
                       ? index - 1
                       : dice_.below(index);
      if (recursive_ && theme_ != Theme::Any) {
        if (left == 1 && dice_.chance(60 / (1 + 2 * depth))) callee = index;
      } else if (recursive_ && dice_.chance(35 / (1 + depth)))
        callee = primitives_ + dice_.below(task_count() - primitives_);
      goes_deeper |= task.takes_depth && callee >= index;
      entries.push_back(make_call(task, callee, callee >= index));
      text += domain_.tasks[callee].name + listed(entries.back().arguments);
    }
    return text;
  }

  std::string make_block(int index, int depth, ModelCall& entry, bool& goes_deeper) {
    const auto block = [&](std::vector<ModelCall>& entries) {
      const int count = dice_.chance(5) ? 0 : dice_.chance(65) ? 1 : 2;
      return " { " + make_entries(index, count, depth + 1, entries, goes_deeper) + " }";
    };
    if (dice_.chance(theme_ == Theme::Simple ? 90 : 40)) {
      entry.condition = terms_.condition(1);
      std::string text = "if " + entry.condition.text + block(entry.body);
      if (dice_.chance(40)) return text;
      if (kRoundSlots + depth + 1 == kStatementLetSlots || dice_.chance(75))
        return text + " else" + block(entry.otherwise);
      const std::string more = make_block(index, depth + 1, entry.otherwise.emplace_back(), goes_deeper);
      return text + (more.starts_with("if") ? " else " + more : " else { " + more + " }");
    }
    entry.source = dice_.chance(20) ? terms_.all_things() : terms_.source();
    entry.slot = kRoundSlots + depth;
    // None has no round.
    if (entry.source.sort == Sort::Thing) {
      entry.source.items = [items = entry.source.items](const Moment& now, Locals& locals) {
        std::vector<double> all = items(now, locals);
        std::erase(all, 0);
        return all;
      };
    }
    const std::string name = "r" + std::to_string(depth);
    terms_.scope_of(entry.source.sort).push_back({name, entry.slot});
    std::string text = "for " + name + entry.source.text + block(entry.body);
    terms_.scope_of(entry.source.sort).pop_back();
    return text;
  }

  std::string make_method(int index, ModelAlternative& alternative, bool in_skill) {
    const ModelTask& task = domain_.tasks[index];
    std::string text = make_picks(task, alternative);
    if (dice_.chance(odds_.let + extra_odds_.watch / 4)) {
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

    text += make_holds(alternative);
    text += make_watches(task, alternative);
    if (in_skill) alternative.pre = both(alternative.pre, skill_condition_);

    bool goes_deeper = false;
    int subtasks = dice_.chance(10) ? 0 : 1 + dice_.below(3);
    if (takes_turns_ && dice_.chance(90)) subtasks = index == primitives_ ? 1 : in_rounds_ ? 2 : 4;
    if (theme_ == Theme::Fallbacks) subtasks = dice_.chance(80) ? 1 : 2;
    const std::string body =
        (subtasks == 0 ? "" : " do ") + make_entries(index, subtasks, 0, alternative.subtasks, goes_deeper);
    if (!goes_deeper) return text + body;
    alternative.pre.value = [pre = alternative.pre.value, slot = task.arity() - 1](const Moment& now, Locals& locals) {
      return locals[slot] <= 0 ? 0 : pre ? pre(now, locals) : 1;
    };
    return text + " pre depth > 0;" + body;
  }

  ModelCall make_call(const ModelTask& caller, int callee, bool deeper) {
    ModelCall call{callee};
    if (domain_.tasks[callee].takes_thing) call.arguments.push_back(terms_.thing());
    // Not a `let` as it is, which could grow with each call.
    const auto in_scope = terms_.numbers;
    if (!domain_.has_extras) terms_.numbers.resize(caller.numbers);
    for (int i = 0; i < domain_.tasks[callee].numbers; ++i) {
      const bool takes_newest = domain_.has_extras && !in_scope.empty() && dice_.chance(60);
      const Expression number = takes_newest ? TermMaker::local(in_scope.back()) : terms_.number(0);
      call.arguments.push_back(domain_.has_extras ? within(number, 3) : number);
    }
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
    enter({.takes_thing = made.for_each_thing}, in_skill);
    std::string text = (made.hard ? "require " : "prefer ") + name + (made.for_each_thing ? "(x: Thing)" : "");
    if (dice_.chance(odds_.when)) text += " when " + (made.when = terms_.condition(1)).text;
    if (in_skill) made.when = both(made.when, skill_condition_);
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
    if (domain_.has_extras) domain_.query_seed = dice_.below(1000);
  }

  Dice dice_;
  Theme theme_;
  Odds odds_;
  ExtraOdds extra_odds_;
  TermMaker terms_{dice_, theme_};
  Expression bonus_ = whole_number(2);  // the skill's arguments, and its `when`
  ModelSource stops_;
  Expression skill_condition_;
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
  all += " with the seed " + std::to_string(query_seed) + " from";
  for (const double value : cells) all += " " + std::to_string(value).substr(0, 3);
  return all;
}

RandomDomain random_domain(std::uint64_t seed, Theme theme, Extras extras) {
  return DomainMaker(seed, theme, extras).make();
}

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
  for (const ListVar& list : kListVars) {
    const int size = dice.below(kMostItems + 1);
    cells[list.first] = size;
    for (int i = 1; i <= size; ++i)
      cells[list.first + i] = dice.below(list.sort == Sort::Thing ? kThings + 1 : list.sort == Sort::Flag ? 2 : 3);
  }
  for (const int at : {0, 2, 3, 4}) {
    const int holders = dice.below(at == 0 ? 2 : 3);
    cells[kHolders + at] = holders;
    cells[kHeld + at] = holders != 0 && dice.chance(50) ? 1 : 0;
  }
  return cells;
}

LoadedRandomDomain::LoadedRandomDomain(const RandomDomain& model, const std::vector<Bytes>& modules)
    : Loaded(with_host(modules, this), {.agent = "Hero"}),
      root(task(model.tasks[model.root].name)),
      query_seed(model.query_seed),
      has_extras_(model.has_extras) {
  set_cells(model.cells);
  const ModelTask& asked = model.tasks[model.root];
  for (int i = 0; i < asked.arity(); ++i) {
    const double argument = model.root_arguments[i];
    arguments.push_back(i < asked.first_number() ? object(thing_name(argument)) : whole(argument));
  }
}

void LoadedRandomDomain::set_extras(const Cells& cells) {
  for (const ListVar& list : kListVars) {
    std::vector<Value> items;
    for (int i = 0; i < cells[list.first]; ++i) {
      const double item = cells[list.first + 1 + i];
      items.push_back(list.sort == Sort::Thing  ? thing(item)
                      : list.sort == Sort::Flag ? Value(item != 0)
                                                : whole(item));
    }
    const Code code = state.set_list(var(list.name), items);
    must(code == Code::Shared ? world.set_list(var(list.name), items) : code);
  }
  set("forge.holders", {}, whole(cells[kHolders]));
  set("forge.held", {}, cells[kHeld] != 0);
  for (int i = 1; i <= kThings; ++i) {
    set("turn.holders", {thing(i)}, whole(cells[kHolders + 1 + i]));
    set("turn.held", {thing(i)}, cells[kHeld + 1 + i] != 0);
  }
}

void LoadedRandomDomain::set_cells(const Cells& cells) {
  if (has_extras_) set_extras(cells);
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
