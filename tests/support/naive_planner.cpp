#include "support/naive_planner.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace dandori::test_support {
namespace {

using Trace = std::vector<Moment>;
using Truths = std::vector<bool>;

constexpr std::int64_t kMost = std::numeric_limits<std::int64_t>::max();

void add_thousandths(std::int64_t& total, double amount) {
  const double rounded = std::floor(std::max(amount, 0.0) * 1000 + 0.5);
  if (rounded >= 9.223372036854775807e18 || __builtin_add_overflow(total, static_cast<std::int64_t>(rounded), &total))
    total = kMost;
}

bool trajectory_holds(const ModelPreference& preference, const Trace& trace, Locals& locals) {
  const std::string& form = preference.form;
  const std::size_t size = trace.size();
  Truths a(size);
  Truths b(size);
  for (std::size_t i = 0; i < size; ++i) {
    a[i] = preference.first.value(trace[i], locals) != 0;
    b[i] = preference.second.value && preference.second.value(trace[i], locals) != 0;
  }
  const auto count = [](const Truths& truths, std::size_t from, std::size_t to) {
    return static_cast<std::size_t>(
        std::count(truths.begin() + static_cast<int>(from), truths.begin() + static_cast<int>(to), true));
  };
  const auto end_of_step = [&](int step) {
    return static_cast<std::size_t>(
        std::ranges::count_if(trace, [step](const Moment& point) { return point.step <= step; }));
  };
  if (form == "always") return count(a, 0, size) == size;
  if (form == "never") return count(a, 0, size) == 0;
  if (form == "sometime") return count(a, 0, size) != 0;
  if (form == "within_steps") return count(a, 0, end_of_step(preference.steps)) != 0;
  int runs = 0;
  for (std::size_t i = 0; i < size; ++i) {
    if (!a[i]) continue;
    if (form == "at_most_once" && (i == 0 || !a[i - 1]) && ++runs > 1) return false;
    if (form == "sometime_after" && count(b, i, size) == 0) return false;
    if (form == "sometime_before" && count(b, 0, i) == 0) return false;
    if (form == "always_after" && count(b, i + 1, size) != size - i - 1) return false;
    if (form == "always_before" && count(b, 0, i) != i) return false;
    if (form == "always_within_steps" && count(b, i, end_of_step(trace[i].step + preference.steps)) == 0) return false;
  }
  return true;
}

// How many times the weight is due, for each time that it is.
std::vector<double> charges(const ModelPreference& preference, const Trace& trace, Locals& locals) {
  if (preference.form != "before" && preference.form != "at_end")
    return {trajectory_holds(preference, trace, locals) ? 0.0 : 1.0};
  std::vector<double> all;
  for (const Moment& point : trace) {
    if (preference.form == "at_end" ? &point != &trace.back() : preference.first.value(point, locals) == 0) continue;
    const double value = preference.second.value(point, locals);
    all.push_back(preference.is_amount ? std::max(value, 0.0) : 1 - value);
  }
  return all;
}

// False if a require is broken.
bool add_penalties(const RandomDomain& domain, const Trace& trace, NaivePlan& plan) {
  for (const ModelPreference& preference : domain.preferences) {
    for (int thing = 1; thing <= (preference.for_each_thing ? kThings : 1); ++thing) {
      Locals locals = {static_cast<double>(thing)};
      if (preference.when.value && preference.when.value(trace[0], locals) == 0) continue;
      const double weight = preference.weight.value ? std::max(preference.weight.value(trace[0], locals), 0.0) : 1;
      if (!preference.hard) plan.penalties.try_emplace(preference.name);
      for (const double charge : charges(preference, trace, locals)) {
        if (preference.hard && charge != 0) return false;
        if (preference.hard) continue;
        add_thousandths(plan.score.penalty, weight * charge);
        add_thousandths(plan.penalties[preference.name], weight * charge);
      }
    }
  }
  return true;
}

// The orders that a seed gives are the same everywhere, so they are written out again here.
constexpr std::uint64_t kMultiplier = 0x9E3779B97F4A7C15ULL;

std::uint64_t mixed(std::uint64_t value) {
  for (const int shift : {32, 29}) value = (value ^ value >> shift) * kMultiplier;
  return value ^ value >> 32;
}

std::uint64_t lot_of_method(const std::string& name, std::uint64_t seed) {
  std::uint64_t hash = name.size();
  for (const char letter : name) hash = (hash + static_cast<unsigned char>(letter)) * kMultiplier;
  return mixed(mixed(seed + kMultiplier) + (mixed(hash) & 0xFFFFFFFF));
}

// A thing's number is its position, counted from 1.
std::uint64_t lot_of_pick(std::uint64_t lot, std::span<const double> arguments, int pick) {
  for (const double argument : arguments)
    lot = mixed(lot + kMultiplier + static_cast<std::uint32_t>(static_cast<int>(argument)));
  return mixed((lot | 1) + pick);
}

void shuffle(std::vector<double>& items, std::uint64_t key) {
  const std::size_t count = items.size();
  for (int round = 8; round >= 0; --round) {
    const std::uint64_t lot = mixed(key + round * kMultiplier);
    const std::size_t sum = (lot >> 32) * count >> 32;
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t partner = (sum + count - i) % count;
      if (partner < i && (round == 0 || mixed(lot + i) % 2 == 1)) std::swap(items[i], items[partner]);
    }
  }
}

std::string text_of_pick(Sort sort, double value) {
  const int whole = static_cast<int>(value);
  if (sort == Sort::Colour) return std::array{"Red", "Green", "Blue"}.at(whole);
  if (sort == Sort::Flag) return whole != 0 ? "true" : "false";
  return sort == Sort::Thing ? thing_name(value) : std::to_string(whole);
}

class Enumerator {
 public:
  using Then = std::function<void()>;
  using Watch = std::pair<const Expression*, Locals>;

  Enumerator(const RandomDomain& domain, const std::vector<std::string>* guide,
             std::function<bool(const Trace&)> wanted)
      : domain_(domain), guide_(guide), wanted_(std::move(wanted)), trace_({{domain.cells}}) {}

  NaiveResult run() {
    decompose(domain_.root, domain_.root_arguments, [this] { take_plan(); });
    return result_;
  }

 private:
  void take_plan() {
    NaivePlan plan{tree_, score_};
    if ((guide_ != nullptr && tree_ != *guide_) || (wanted_ && !wanted_(trace_)) ||
        !add_penalties(domain_, trace_, plan))
      return;
    if (!result_.first) {
      result_.first = plan;
      result_.first_is_sure = result_.complete;
    }
    if (result_.best && result_.best->score <= plan.score) return;
    result_.best = plan;
    result_.best_came_before_any_cut = result_.complete;
  }

  void decompose(int index, const Locals& arguments, const Then& then) {
    const std::size_t most_tasks = domain_.is_finite ? 80 : 11;
    if (guide_ == nullptr && (tree_.size() == most_tasks || ++visits_ > 2500)) {
      result_.complete = false;
      return;
    }
    const ModelTask& task = domain_.tasks[index];
    for (auto [watched, locals] : task.primitive ? watches_ : std::vector<Watch>()) {
      if (watched->value(trace_.back(), locals) == 0) return;
    }
    std::vector<int> order(task.alternatives.size());
    std::iota(order.begin(), order.end(), 0);
    if (task.shuffled)
      std::ranges::stable_sort(
          order, {}, [&](int each) { return lot_of_method(task.alternatives[each].name, domain_.query_seed); });
    for (const int alternative : order) {
      for (Locals& locals : alternatives(task, task.alternatives[alternative], arguments)) {
        // An item that a list has twice need be followed only once.
        if (start(index, alternative, locals, then) && guide_ != nullptr) return;
      }
    }
  }

  std::vector<Locals> alternatives(const ModelTask& task, const ModelAlternative& alternative,
                                   const Locals& locals) const {
    std::vector<Locals> all;
    add_combinations(task, alternative, 0, locals, all);

    if (alternative.order_by.value)
      std::ranges::stable_sort(all, {}, [&](Locals each) { return alternative.order_by.value(trace_.back(), each); });
    return all;
  }

  void add_combinations(const ModelTask& task, const ModelAlternative& alternative, int pick, Locals locals,
                        std::vector<Locals>& all) const {
    const Moment& now = trace_.back();
    if (pick == alternative.picks) {
      if (alternative.let.value) locals[task.arity() + pick] = alternative.let.value(now, locals);
      if (!alternative.pre.value || alternative.pre.value(now, locals) != 0) all.push_back(locals);
      return;
    }
    if (pick == alternative.picks_before_early_let) locals[kEarlyLetSlot] = alternative.early_let.value(now, locals);
    std::vector<double> items = alternative.sources[pick].items(now, locals);
    if (task.shuffled) {
      const std::uint64_t lot = lot_of_method(alternative.name, domain_.query_seed);
      shuffle(items, lot_of_pick(lot, std::span(locals).first(task.arity()), pick));
    }
    for (const double item : items) {
      locals[task.arity() + pick] = item;
      add_combinations(task, alternative, pick + 1, locals, all);
    }
  }

  // The arguments of a block's own calls are worked out as it begins. A `for` or an `if` is no point of the trace.
  void run_block(const std::vector<ModelCall>& entries, Locals locals, const Then& then) {
    std::vector<Locals> arguments(entries.size());
    for (std::size_t i = 0; i < entries.size(); ++i) {
      for (std::size_t j = 0; j < entries[i].arguments.size(); ++j)
        arguments[i][j] = entries[i].arguments[j].value(trace_.back(), locals);
    }
    const std::function<void(std::size_t)> go_on = [&](std::size_t next) {
      if (next == entries.size()) return then();
      const ModelCall& entry = entries[next];
      const Then rest = [&] { go_on(next + 1); };
      if (entry.condition.value) {
        run_block(entry.condition.value(trace_.back(), locals) != 0 ? entry.body : entry.otherwise, locals, rest);
      } else if (entry.source.items) {
        run_rounds(entry, entry.source.items(trace_.back(), locals), locals, rest);
      } else {
        decompose(entry.task, arguments[next], rest);
      }
    };
    go_on(0);
  }

  void run_rounds(const ModelCall& loop, std::span<const double> items, Locals locals, const Then& then) {
    if (items.empty()) return then();
    locals[loop.slot] = items[0];
    run_block(loop.body, locals, [&] { run_rounds(loop, items.subspan(1), locals, then); });
  }

  void add_points(Moment event, const Then& then) {
    trace_.push_back(event);
    event.is = Moment::Is::Quiet;
    trace_.push_back(event);
    then();
    trace_.resize(trace_.size() - 2);
  }

  // False if it is not the task that the guide has next.
  bool start(int index, int alternative_index, Locals& locals, const Then& then) {
    const ModelTask& task = domain_.tasks[index];
    const ModelAlternative& alternative = task.alternatives[alternative_index];
    std::string line = alternative.name;
    for (int i = 0; i < task.arity(); ++i) line += " " + task.text_of(locals, i);
    for (int i = 0; i < alternative.picks; ++i)
      line += " " + text_of_pick(alternative.sources[i].sort, locals[task.arity() + i]);
    if (guide_ != nullptr && (tree_.size() == guide_->size() || (*guide_)[tree_.size()] != line)) return false;

    const Moment before = trace_.back();
    const Score score = score_;
    score_.fallback += alternative.fallback;
    if (alternative.cost.value) add_thousandths(score_.cost, alternative.cost.value(before, locals));
    const bool is_watched = static_cast<bool>(alternative.watched.value);
    const Then finish = [&] {
      Moment after{trace_.back().cells,
                   Moment::Is::Finish,
                   index,
                   alternative_index,
                   locals,
                   trace_.back().step + (task.primitive ? 1 : 0)};
      if (task.primitive) alternative.effect.apply(after, locals);
      if (is_watched) watches_.pop_back();
      add_points(after, then);
      if (is_watched) watches_.emplace_back(&alternative.watched, locals);
    };
    tree_.push_back(line);
    if (is_watched) watches_.emplace_back(&alternative.watched, locals);
    add_points({before.cells, Moment::Is::Start, index, alternative_index, locals, before.step},
               [&] { run_block(alternative.subtasks, locals, finish); });
    if (is_watched) watches_.pop_back();
    tree_.pop_back();
    score_ = score;
    return true;
  }

  const RandomDomain& domain_;
  const std::vector<std::string>* guide_;
  std::function<bool(const Trace&)> wanted_;
  Trace trace_;
  std::vector<std::string> tree_;
  std::vector<Watch> watches_;  // of the open methods
  Score score_;
  int visits_ = 0;
  NaiveResult result_;
};

}  // namespace

NaiveResult plan_naively(const RandomDomain& domain, const std::function<bool(const std::vector<Moment>&)>& wanted) {
  return Enumerator(domain, nullptr, wanted).run();
}

std::optional<NaivePlan> check_naively(const RandomDomain& domain, const std::vector<std::string>& tree) {
  return Enumerator(domain, &tree, {}).run().best;
}

std::vector<std::string> tree_of(const Plan& plan, const Loaded& loaded) {
  std::vector<std::string> tree;
  for (const PlanNode& node : plan.tree()) {
    std::string& line = tree.emplace_back(node.method != nullptr ? node.method->name : node.task->name);
    for (const auto values : {node.arguments, node.picks}) {
      for (const Value& value : values) line += " " + loaded.text_of(value);
    }
  }
  return tree;
}

}  // namespace dandori::test_support
