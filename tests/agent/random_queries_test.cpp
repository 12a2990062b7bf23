// Random queries on random maps, against a plain version here that shares no code with the compiler or the runtime.
#include <cmath>

#include "agent/dice.hpp"
#include "agent/game.hpp"
#include "dandori/grid.hpp"
#include "query/extern_answers.hpp"
#include "query/query_report.hpp"

namespace dandori::testing_agents {
namespace {

using Places = std::vector<Vec3>;

float gap_between(Vec3 a, Vec3 b) {
  const Vec3 d = {a.x - b.x, a.y - b.y, a.z - b.z};
  return std::sqrt(d.x * d.x + d.y * d.y + d.z * d.z);
}

float plain_ramp(double x, double from, double to) {
  return static_cast<float>(std::clamp((x - from) / (to - from), 0.0, 1.0));
}

bool is_lucky(Vec3 place) { return static_cast<int>(place.x * 3 + place.z * 5 + 1000) % 3 != 0; }

// A map, some bodies, and a query `spots` in two forms: as a source, and as functions of a place.
class RandomQuery {
 public:
  explicit RandomQuery(std::uint64_t seed)
      : dice_(seed), grid(must(Grid::create({.width = kSide, .height = kSide}))), scratch_(must(grid.make_scratch())) {
    for (int walls = roll(90); walls > 0; --walls) {
      const int column = roll(kSide);
      must(grid.set({column, roll(kSide)}, Terrain::wall()));
    }
    home = some_place();
    foe = some_place();
    while (bodies.size() < 24) {
      if (const Vec3 place = some_place(); std::ranges::count(bodies, place) == 0) bodies.push_back(place);
    }
    are_objects_ = roll(3) == 0;
    source = R"(
      type Actor placed capacity 32  shared var home: vec3  shared var foe: vec3
      extern def lucky(p: vec3): bool  extern action Go(p: vec3)  primitive go(p: vec3) {}
      def hidden(p: vec3, r: float): bool = not clear_line(p, foe) and distance(p, home) < r
      def along(p: vec3, q: vec3): float = dot(p - home, q - home) / 64
    )";
    const bool has_stage = roll(3) == 0;
    if (has_stage) source += declare("stage", stage_, false);
    source += declare("spots", options_, has_stage);
    const std::string place = are_objects_ ? "position(x)" : "x";
    source += "compound main { do for x in spots() { go(" + place + ") } }\n";
    source += "agent A { goal g { score 1  cooldown 1000  run sequence { invert { find(x in spots()) { Go(" + place +
              ") check(false) } } wait(1000) } } }";
  }

  // A `shuffle` leaves a choice, and there it follows `given`. The result is `given` if that is a right answer.
  Places answer(const Places& given) { return answer_of(options_, given); }
  bool gives_objects() const { return are_objects_; }

 private:
  static constexpr int kSide = 16;

  struct Clause {
    std::string text;  // with @ for the place
    std::function<float(Vec3)> value;
    float weight = 1;
  };
  struct Option {
    bool is_on = true;
    std::function<Places()> items;
    std::vector<Clause> filters;
    std::vector<Clause> criteria;
    std::size_t take = 1;
    float apart = 0;
    std::optional<float> shuffle;
  };

  int roll(int count) { return static_cast<int>(dice_.below(static_cast<std::size_t>(count))); }
  Vec3 some_place() { return {static_cast<float>(roll(kSide)) + 0.5F, 0, static_cast<float>(roll(kSide)) + 0.5F}; }
  float bodies_within(Vec3 p, float radius) const {
    return static_cast<float>(std::ranges::count_if(bodies, [&](Vec3 body) { return gap_between(body, p) < radius; }));
  }

  Clause filter() {
    const int number = 2 + roll(8);
    const auto k = static_cast<float>(number);
    const std::string text = std::to_string(number);
    switch (roll(10)) {
      case 0: return {"walkable(@)", [this](Vec3 p) { return grid.walkable(p); }};
      case 1: return {"clear_line(@, foe)", [this](Vec3 p) { return grid.clear_line(p, foe); }};
      case 2: return {"not clear_line(@, foe)", [this](Vec3 p) { return !grid.clear_line(p, foe); }};
      case 3: return {"reachable(home, @)", [this](Vec3 p) { return grid.reachable(scratch_, home, p); }};
      case 4: return {"distance(@, foe) > " + text, [=, this](Vec3 p) { return gap_between(p, foe) > k; }};
      case 5:
        return {"hidden(@, " + text + ")",
                [=, this](Vec3 p) { return !grid.clear_line(p, foe) && gap_between(p, home) < k; }};
      case 6: return {"lucky(@)", is_lucky};
      case 7:
        return {"exists(b: Actor, distance(position(b), @) < 2)", [this](Vec3 p) { return bodies_within(p, 2) > 0; }};
      case 8:
        return {"@.x > " + text + " or clear_line(home, @)",
                [=, this](Vec3 p) { return p.x > k || grid.clear_line(home, p); }};
      default:
        return {"(@.z <= reach or not (@.x == 4.5)) and @.x < 14",
                [](Vec3 p) { return (p.z <= 5 || p.x != 4.5F) && p.x < 14; }};
    }
  }

  Clause score() {
    switch (roll(8)) {
      case 0:
        return {"ramp(distance(@, home), 9, 0)", [this](Vec3 p) { return plain_ramp(gap_between(p, home), 9, 0); }};
      case 1: return {"@.x / 7 - 0.5", [](Vec3 p) { return p.x / 7 - 0.5F; }};
      case 2: return {"floor(@.z / 3) * 0.25", [](Vec3 p) { return std::floor(p.z / 3) * 0.25F; }};
      case 3:
        return {"if clear_line(@, foe) then 1 else 0.25",
                [this](Vec3 p) { return grid.clear_line(p, foe) ? 1 : 0.25F; }};
      case 4:
        return {"ramp(path_length(home, @), 20, 0)", [this](Vec3 p) {
                  const float length = grid.path_length(scratch_, home, p);
                  return length < 0 ? 0 : plain_ramp(length, 20, 0);
                }};
      case 5:
        return {"along(@, foe)", [this](Vec3 p) {
                  return ((p.x - home.x) * (foe.x - home.x) + (p.z - home.z) * (foe.z - home.z)) / 64;
                }};
      case 6:
        return {"count(b: Actor, distance(position(b), @) < 4) / 7.0",
                [this](Vec3 p) { return bodies_within(p, 4) / 7; }};
      default: return {"if @.x < reach then 0.1 else 0.7", [](Vec3 p) { return p.x < 5 ? 0.1F : 0.7F; }};
    }
  }

  std::string from(Option& option, bool has_stage) {
    if (has_stage && roll(3) != 0) {
      option.items = [this] { return answer_of(stage_, {}); };
      return "from x in stage()";
    }
    const int radius = 1 + roll(8);
    option.items = [=, this] {
      Places places;
      for (const Vec3 body : are_objects_ ? bodies : Places()) {
        if (radius > 6 || gap_between(body, home) <= static_cast<float>(radius)) places.push_back(body);
      }
      for (int j = -radius; !are_objects_ && j <= radius; ++j) {
        for (int i = -radius; i <= radius; ++i) {
          if (i * i + j * j <= radius * radius)
            places.push_back({home.x + static_cast<float>(i), 0, home.z + static_cast<float>(j)});
        }
      }
      return places;
    };
    if (!are_objects_) return "from x in grid(home, " + std::to_string(radius) + ", 1)";
    return radius > 6 ? "from x: Actor" : "from x in near(Actor, home, " + std::to_string(radius) + ")";
  }

  std::string clauses(Option& option, bool has_stage, bool may_shuffle) {
    std::vector<std::string> lines;
    const auto add_after = [&](std::size_t first, std::string line) {
      const std::size_t at = first + dice_.below(lines.size() - first + 1);
      for (std::size_t mark = line.find('@'); mark != std::string::npos; mark = line.find('@'))
        line.replace(mark, 1, are_objects_ ? "position(x)" : "x");
      lines.insert(lines.begin() + static_cast<std::ptrdiff_t>(at), line);
      return at;
    };
    // A large weight makes the sum round.
    constexpr std::pair<const char*, float> kWeights[] = {
        {"1", 1}, {"2", 2}, {"-1", -1}, {"0", 0}, {"0.1", 0.1F}, {"-0.3", -0.3F}, {"reach", 5}, {"3000000", 3e6F}};
    for (int left = roll(5); left > 0; --left) {
      Clause& criterion = option.criteria.emplace_back(score());
      const auto [text, weight] = kWeights[dice_.below(std::size(kWeights))];
      criterion.weight = weight;
      add_after(lines.size(), "score " + criterion.text + " weight " + text);
    }
    for (int left = roll(4); left > 0; --left) add_after(0, "where " + option.filters.emplace_back(filter()).text);
    option.take = 1 + dice_.below(roll(3) == 0 || !may_shuffle ? 30 : 4);
    add_after(0, "take " + std::to_string(option.take));
    if (roll(3) == 0) add_after(0, "apart " + std::to_string(option.apart = static_cast<float>(1 + roll(4))));
    if (may_shuffle && roll(4) == 0)
      add_after(0, "shuffle " + std::to_string(*(option.shuffle = static_cast<float>(roll(4)) / 8)));
    option.is_on = roll(6) != 0;
    add_after(0, option.is_on ? "when reach > 0" : "when reach > 9");
    std::string text = from(option, has_stage);
    for (const std::string& line : lines) text += "\n    " + line;
    return text;
  }

  std::string declare(const std::string& name, std::vector<Option>& options, bool has_stage) {
    std::string text = "query " + name + "(reach: float = 5): " + (are_objects_ ? "Actor" : "vec3") + " {\n";
    options.resize(1 + dice_.below(3));
    for (Option& option : options) text += "  option { " + clauses(option, has_stage, &options == &options_) + " }\n";
    return text + "}\n";
  }

  static Places answer_of(const Option& option, const Places& given) {
    std::vector<std::pair<float, Vec3>> left;
    for (const Vec3 item : option.items()) {
      if (std::ranges::any_of(option.filters, [&](const Clause& filter) { return filter.value(item) == 0; })) continue;
      float total = 0;
      for (const Clause& criterion : option.criteria)
        total += std::clamp(criterion.value(item), 0.0F, 1.0F) * criterion.weight;
      left.emplace_back(total, item);
    }
    std::ranges::stable_sort(left, std::greater(), &std::pair<float, Vec3>::first);
    const float best = left.empty() ? 0 : left[0].first;
    Places taken;
    while (!left.empty() && taken.size() < option.take) {
      const auto drawn = std::ranges::find_if(left, [&](const auto& item) {
        return option.shuffle && item.first >= best - std::abs(best) * *option.shuffle && taken.size() < given.size() &&
               item.second == given[taken.size()];
      });
      const Vec3 next = taken.emplace_back((drawn != left.end() ? *drawn : left[0]).second);
      std::erase_if(
          left, [&](const auto& item) { return item.second == next || gap_between(item.second, next) < option.apart; });
    }
    return taken;
  }

  static Places answer_of(const std::vector<Option>& options, const Places& given) {
    for (const Option& option : options) {
      if (Places taken = option.is_on ? answer_of(option, given) : Places(); !taken.empty()) return taken;
    }
    return {};
  }

  Dice dice_;
  bool are_objects_ = false;
  std::vector<Option> stage_;
  std::vector<Option> options_;

 public:
  Grid grid;
  Vec3 home;
  Vec3 foe;
  Places bodies;
  std::string source;

 private:
  Grid::Scratch scratch_;
};

struct QueryGame : Game {
  QueryGame(const RandomQuery& query, const Bytes& module) : Game(module, {.agent = ""}) {
    must(library.bind("lucky", {[](void*, std::uint64_t, std::span<const Value> place) {
                        return Value(is_lucky(place[0].as_vec3()));
                      }}));
    agent = add("A");
    must(world->set_ground(query.grid.ground()));
    set("home", query.home);
    set("foe", query.foe);
    for (const Vec3 place : query.bodies) must(world->place({{{must(world->spawn("Actor")), place}}}));
    on_action = [this](std::string_view, ActionCall& call) { visited.push_back(call.arguments[0].as_vec3()); };
  }

  // Until its `find` has ended.
  std::string play(std::uint64_t budget, bool saves) {
    std::string trace;
    do {
      trace += run(1, budget);
      trace += " " + std::to_string(stats.work) + "/" + std::to_string(stats.rays) + "/" + std::to_string(stats.paths);
      if (saves) trace += restore(save());
    } while (stats.waiting != 0);
    return trace;
  }

  Places visited;
};

std::string text_of_places(const Places& places) {
  std::string text;
  for (const Vec3 place : places) text += test_support::text_of(place);
  return text;
}

Places reported_places(const State& state, std::uint64_t seed, const RandomQuery& random) {
  using namespace detail;
  const Snapshot snapshot = Access::data(state)->view();
  Arena arena;
  Surroundings surroundings({});
  ExternAnswers answers(arena, surroundings);
  SnapshotMemory present(snapshot, answers);
  Asker asker = {snapshot, present, surroundings, arena, seed};
  const Word reach = float_word(5);
  const OptionReport last = report_query(asker, snapshot.domain->program.queries.back(), &reach).back();
  Places places;
  for (const std::uint32_t index : last.ranking) {
    const Words& value = last.items[index].value;
    if (last.items[index].fate == ItemReport::Fate::Taken)
      places.push_back(random.gives_objects() ? Bodies(snapshot).get(BodyValue::Position, value[0])
                                              : vector_at(value.data()));
  }
  return places;
}

TEST(RandomQueries, APlanAndAReportHaveTheAnswerOfTestingEverything) {
  Planner planner;
  Plan plan;
  std::uint64_t answered = 0;
  const std::uint64_t seeds = seed_count(150);
  for (std::uint64_t seed = 0; seed < seeds && !HasFailure(); ++seed) {
    RandomQuery query(seed);
    SCOPED_TRACE(query.source + "\nseed " + std::to_string(seed));
    QueryGame game(query, module_of(query.source));
    const State state = must(State::create(game.domain(), *game.world));
    ASSERT_EQ(planner.find(state, {.task = must(game.domain().task("main")), .details = true, .seed = seed}, plan),
              Status::Optimal);
    Places planned;
    for (const Step& step : plan.steps()) planned.push_back(step.arguments[0].as_vec3());
    EXPECT_EQ(text_of_places(planned), text_of_places(query.answer(planned)));
    EXPECT_EQ(text_of_places(planned), text_of_places(reported_places(state, seed, query)));
    answered += planned.empty() ? 0 : 1;
  }
  EXPECT_GT(answered, seeds / 2);
}

TEST(RandomQueries, AFindHasThatAnswerTooHoweverItIsSlicedAndSaved) {
  std::uint64_t sliced = 0;
  const std::uint64_t seeds = seed_count(80);
  for (std::uint64_t seed = 0; seed < seeds && !HasFailure(); ++seed) {
    RandomQuery query(seed + 1'000'000);
    SCOPED_TRACE(query.source + "\nseed " + std::to_string(seed));
    const Bytes module = module_of(query.source);
    QueryGame whole(query, module);
    whole.play(kNoBudget, false);
    EXPECT_EQ(whole.tick, 1);
    EXPECT_EQ(text_of_places(whole.visited), text_of_places(query.answer(whole.visited)));

    const std::uint64_t budget = 1 + whole.stats.work / (2 + seed % 20);
    QueryGame slow(query, module);
    QueryGame saved(query, module);
    EXPECT_EQ(slow.play(budget, false), saved.play(budget, true));
    EXPECT_EQ(text_of_places(slow.visited), text_of_places(whole.visited));
    sliced += slow.tick > 1 ? 1 : 0;
  }
  EXPECT_GT(sliced, seeds / 3);
}

}  // namespace
}  // namespace dandori::testing_agents
