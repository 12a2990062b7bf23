#include "query/run_query.hpp"

#include <functional>
#include <numeric>

#include "query/columns.hpp"
#include "query/query_rules.hpp"

namespace dandori::detail {
namespace {

// Keys from here up would be no finite float's, and so are free for lots, which come before all totals.
constexpr Tournament::Key kFirstLotKey = 0x7F80'0000;
static_assert(kFirstLotKey + ((1U << kLotBits) - 1) == std::numeric_limits<Tournament::Key>::max());

// Of one item against one that is taken.
constexpr std::size_t kDistancesInUnit = 2;
// Of making room for items, summing their scores and ranking them.
constexpr std::size_t kItemsInUnit = 8;

// Keys are in the order of totals, none of which is -0.
Tournament::Key key_of_total(float total) {
  const auto bits = std::bit_cast<Tournament::Key>(total);
  return bits ^ (bits >> 31 & 0x7FFF'FFFF);
}

}  // namespace

bool QueryProgress::fits(const SpatialQuery& query) const {
  if (option >= query.options.size()) return false;
  const QueryOption& open = query.options[option];
  const std::size_t head = QueryRun::kWeights + open.criteria.size();
  const std::size_t row = QueryRun::kScores + open.criteria.size();
  const std::size_t count = items.size() / width_of(open.item.type);
  if (numbers.size() < head || numbers[QueryRun::kTakenCount] >= std::min<std::size_t>(count, open.take)) return false;
  if (numbers.size() != head + (count - numbers[QueryRun::kTakenCount]) * row) return false;
  const auto is_weight = [](Word word) { return is_finite(as_float(word)) && limited_weight(word) == as_float(word); };
  const auto is_score = [](Word word) { return word <= float_word(1); };
  for (std::size_t at = head; at < numbers.size(); at += row) {
    if (numbers[at + QueryRun::kChecksDone] > open.checks.size() || numbers[at + QueryRun::kLot] >> kLotBits != 0 ||
        !std::ranges::all_of(numbers.subspan(at + QueryRun::kScores, open.criteria.size()), is_score))
      return false;
  }
  const bool has_places = open.apart.form != Form::Constant || open.apart.value != 0;
  return std::ranges::all_of(numbers.subspan(QueryRun::kWeights, open.criteria.size()), is_weight) &&
         (has_places || numbers[QueryRun::kApart] == 0);
}

QueryRun::QueryRun(Asker& asker, Arena& arena, const SpatialQuery& query, const Word* arguments)
    : asker_(asker),
      arena_(arena),
      query_(query),
      arguments_(arena.uninitialized<Word>(query.local_count),
                 asker.snapshot.domain->program.externs[query.question].parameters.size()),
      evaluator_(*asker.snapshot.domain, asker.snapshot.roster, asker.present,
                 arena.uninitialized<Word>(asker.snapshot.domain->program.def_local_words)),
      taken_(arena) {
  std::copy_n(arguments, arguments_.size(), arguments_.begin());
}

QueryRun::QueryRun(Asker& asker, Arena& arena, const SpatialQuery& query, const QueryProgress& progress)
    : QueryRun(asker, arena, query, progress.arguments.data()) {
  DANDORI_ASSERT(progress.fits(query));
  option_ = progress.option;
  const Word* numbers = progress.numbers.data();
  apart_ = as_float(numbers[kApart]);
  shuffle_ = as_float(numbers[kShuffle]);
  if (numbers[kHasCut] != 0) cut_ = as_float(numbers[kCut]);
  const bool are_objects = evaluator_.schema().types[option().item.type].kind == Kind::Object;
  const std::size_t taken_words = numbers[kTakenCount] * width();
  for (const Word word : progress.items.first(taken_words)) {
    if (!are_objects || word != 0) taken_.push(word);
  }
  items_ = arena.copy(progress.items.subspan(taken_words));
  make_room(items_.size() / width());
  lots_ = arena.array<Word>(checks_done_.size());
  const std::span<Word> passes = arena.array<Word>(checks_done_.size());
  numbers += kWeights;
  for (float& weight : weights_) weight = as_float(*numbers++);
  for (std::size_t index = 0; index < passes.size(); ++index, numbers += kScores + weights_.size()) {
    passes[index] = !are_objects || items_[index] != 0 ? 1 : 0;
    checks_done_[index] = numbers[kChecksDone];
    lots_[index] = numbers[kLot];
    for (std::size_t criterion = 0; criterion < weights_.size(); ++criterion)
      score(criterion, index) = as_float(numbers[kScores + criterion]);
  }
  enter(passes);
}

QueryProgress QueryRun::progress() const {
  const auto is_in = [](Tournament::Key key) { return key != Tournament::kOut; };
  const auto count = static_cast<std::size_t>(std::ranges::count_if(bounds_.keys(), is_in));
  List<Word> items(arena_);
  List<Word> numbers(arena_);
  items.reserve(taken_.size() + count * width());
  numbers.reserve(kWeights + weights_.size() + count * (kScores + weights_.size()));
  items.append(taken_.span());
  numbers.append({{static_cast<Word>(taken_.size() / width()), float_word(apart_), float_word(shuffle_), cut_ ? 1U : 0U,
                   float_word(cut_.value_or(0))}});
  for (const float weight : weights_) numbers.push(float_word(weight));
  for (std::size_t index = 0; index < checks_done_.size(); ++index) {
    if (!is_in(bounds_.keys()[index])) continue;
    items.append({item(index), width()});
    numbers.append({{checks_done_[index], lots_.empty() ? 0 : lots_[index]}});
    for (std::size_t criterion = 0; criterion < weights_.size(); ++criterion)
      numbers.push(float_word(score(criterion, index)));
  }
  return {static_cast<std::uint32_t>(option_), items.span(), arguments_, numbers.span()};
}

void QueryRun::make_room(std::size_t count) {
  const std::size_t criteria = option().criteria.size();
  weights_ = {arena_.uninitialized<float>(criteria), criteria};
  scores_ = {arena_.uninitialized<float>(criteria * count), criteria * count};
  checks_done_ = arena_.array<Word>(count);
  bounds_ = Tournament(arena_, count);
}

void QueryRun::open_option() {
  Word* locals = arguments_.data();
  ++asker_.work;
  if (!evaluator_.holds(option().when, locals)) return;
  items_ = list_candidates(asker_, arena_, evaluator_, option(), locals);
  if (items_.empty()) return;
  const std::size_t count = items_.size() / width();
  asker_.work += count / kItemsInUnit;
  make_room(count);
  std::ranges::transform(option().criteria, weights_.begin(), [&](const Criterion& criterion) {
    return limited_weight(evaluator_.value(criterion.weight, locals));
  });
  apart_ = as_float(evaluator_.value(option().apart, locals));
  shuffle_ = as_float(evaluator_.value(option().shuffle, locals));
  cut_.reset();
  lots_ = awaits_cut() ? draw_lots(asker_, arena_, query_, option(), items_) : std::span<Word>();
  for (const Check& check : option().checks) {
    if (check.criterion != Check::kIsFilter)
      std::fill_n(&score(check.criterion, 0), count, weights_[check.criterion] > 0 ? 1.0F : 0.0F);
  }
  const std::span<Word> passes = arena_.array<Word>(count, 1);
  run_columns(asker_, arena_, evaluator_, option(), locals, items_, {passes, scores_});
  if (std::reduce(passes.begin(), passes.end(), Word{0}, std::bit_or()) == 0) {
    items_ = {};
  } else {
    enter(passes);
  }
}

void QueryRun::enter(std::span<const Word> passes) {
  const std::span<float> totals = arena_.array<float>(passes.size());
  for (std::size_t criterion = 0; criterion < weights_.size(); ++criterion) {
    std::transform(totals.begin(), totals.end(), &score(criterion, 0), totals.begin(),
                   [weight = weights_[criterion]](float total, float clamped) { return total + clamped * weight; });
  }
  const std::span<Tournament::Key> keys = bounds_.keys();
  std::transform(totals.begin(), totals.end(), passes.begin(), keys.begin(), [](float total, Word is_in) {
    // A branch would keep this from being vectorised.
    return ((key_of_total(total) ^ Tournament::kOut) & -static_cast<Tournament::Key>(is_in)) ^ Tournament::kOut;
  });
  for (std::size_t index = 0; cut_ && index < keys.size(); ++index) {
    if (passes[index] != 0) keys[index] = key_for(totals[index], index);
  }
  bounds_.play();
}

float QueryRun::bound_of(std::size_t index) const {
  float total = 0;
  for (std::size_t criterion = 0; criterion < weights_.size(); ++criterion)
    total += score(criterion, index) * weights_[criterion];
  return total;
}

// One whose bound reaches the cut may be drawn, so it is checked in the order of its lot.
Tournament::Key QueryRun::key_for(float bound, std::size_t index) const {
  return cut_ && bound >= *cut_ ? kFirstLotKey + static_cast<Tournament::Key>(lots_[index]) : key_of_total(bound);
}

bool QueryRun::awaits_cut() const { return !cut_ && draws_lots(option(), shuffle_); }

void QueryRun::draw_among_best(float best) {
  cut_ = cut_below(best, shuffle_);
  const std::span<Tournament::Key> keys = bounds_.keys();
  for (std::size_t index = 0; index < keys.size(); ++index) {
    if (keys[index] != Tournament::kOut) keys[index] = key_for(bound_of(index), index);
  }
  bounds_.play();
}

bool QueryRun::is_too_near(std::size_t index) {
  if (apart_ <= 0 || taken_.empty()) return false;
  asker_.work += 1 + taken_.size() / width() / kDistancesInUnit;
  const Vec3 place = place_of_item(asker_, option(), item(index));
  for (std::size_t at = 0; at < taken_.size(); at += width()) {
    if (distance_between(place, place_of_item(asker_, option(), &taken_[at])) < apart_) return true;
  }
  return false;
}

bool QueryRun::settle() {
  for (; option_ < query_.options.size(); ++option_, items_ = {}) {
    if (items_.empty()) open_option();
    if (!items_.empty() && !take_winners()) return false;
    if (!taken_.empty()) break;
  }
  return true;
}

bool QueryRun::take_winners() {
  const std::span<const Check> checks = option().checks;
  while (taken_.size() < option().take * width()) {
    due_ = bounds_.winner();
    if (bounds_.keys()[due_] == Tournament::kOut) break;
    if (is_too_near(due_)) {
      bounds_.set(due_, Tournament::kOut);
    } else if (checks_done_[due_] < checks.size()) {
      return false;
    } else if (awaits_cut()) {
      draw_among_best(bound_of(due_));
    } else {
      taken_.append({item(due_), width()});
      bounds_.set(due_, Tournament::kOut);
    }
  }
  return true;
}

void QueryRun::check() {
  const Check& check = option().checks[checks_done_[due_]++];
  const bool is_filter = check.criterion == Check::kIsFilter;
  asker_.work += check.work;
  if (!is_filter && weights_[check.criterion] == 0) return;
  std::copy_n(item(due_), width(), arguments_.data() + option().item.value);
  const Word value = evaluator_.value(*check.term, arguments_.data());
  if (is_filter) {
    if (value == 0) bounds_.set(due_, Tournament::kOut);
    return;
  }
  score(check.criterion, due_) = clamped_score(value);
  bounds_.set(due_, key_for(bound_of(due_), due_));
}

void run_query(Asker& asker, const SpatialQuery& query, const Word* arguments, List<Word>& results) {
  QueryRun run(asker, asker.surroundings.room, query, arguments);
  while (!run.settle()) run.check();
  results.append(run.results());
}

}  // namespace dandori::detail
