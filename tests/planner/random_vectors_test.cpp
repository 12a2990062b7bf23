// A domain with vectors has to plan just as the same domain does when it is written out in floats.
#include <gtest/gtest.h>

#include <array>

#include "agent/dice.hpp"
#include "planner/tunings.hpp"
#include "support/loaded.hpp"

namespace dandori::test_support {
namespace {

// The same text in both domains, or nearly.
struct Twin {
  Twin(const char* same) : vectors(same), floats(same) {}
  Twin(const std::string& same) : vectors(same), floats(same) {}
  Twin(std::string with_vectors, std::string with_floats)
      : vectors(std::move(with_vectors)), floats(std::move(with_floats)) {}
  friend Twin operator+(const Twin& one, const Twin& other) {
    return {one.vectors + other.vectors, one.floats + other.floats};
  }

  std::string vectors;
  std::string floats;
};

struct TwinVector {
  // As the arguments of a call.
  Twin spread() const { return {whole, parts[0] + ", " + parts[1] + ", " + parts[2]}; }

  std::string whole;
  std::array<std::string, 3> parts;
};

class TwinMaker {
 public:
  explicit TwinMaker(std::uint64_t seed) : dice_(seed) {}

  Twin domain() {
    Twin text = "enum Spot { s0, s1, s2 }\nvar n: int\nvar at: Spot\n";
    text = text + declare("var ", "a", "", literal()) + declare("shared var ", "b", "", literal());
    text = text + declare("var ", "t", "(Spot)", literal());
    const TwinVector first = literal();
    text = text + Twin("var l: list<vec3> capacity 3 = [" + first.whole + "]\n", each([&](int i) {
                         return "var l" + suffix(i) + ": list<float> capacity 3 = [" + first.parts[i] + "]\n";
                       }));
    names_ = {"a", "b", "v"};
    const TwinVector body = vector(1);
    text =
        text + Twin("def f(v: vec3): vec3 = " + body.whole + "\n", each([&](int i) {
                      return "def f" + suffix(i) + "(" + parameter("v").floats + "): float = " + body.parts[i] + "\n";
                    }));
    has_def_ = true;
    for (const char* name : {"p0", "p1"}) text = text + primitive(name);
    text = text + "compound inner(" + parameter("v") + ") {\n" + method("x") + method("y") + "}\n";
    names_ = {"a", "b"};
    text = text + "compound main { do inner(" + vector(1).spread() + "), inner(" + vector(1).spread() + ") }\n";
    text = text + "prefer small: minimize(min(abs(" + number(2) + "), 50))\n";
    return text + "prefer calm weight 2: always(" + condition() + ")\n";
  }

 private:
  static std::string suffix(int part) { return std::string("_") + "xyz"[part]; }
  template <class Part>
  static std::string each(Part&& part) {
    return part(0) + part(1) + part(2);
  }
  template <class Part>
  static TwinVector by_parts(std::string whole, Part&& part) {
    return {std::move(whole), {"(" + part(0) + ")", "(" + part(1) + ")", "(" + part(2) + ")"}};
  }
  static TwinVector named(const std::string& name, const std::string& index = "") {
    return {name + index, {name + suffix(0) + index, name + suffix(1) + index, name + suffix(2) + index}};
  }
  static Twin parameter(const std::string& name) {
    return {name + ": vec3", name + "_x: float, " + name + "_y: float, " + name + "_z: float"};
  }
  static Twin declare(const std::string& word, const std::string& name, const std::string& index,
                      const TwinVector& value) {
    return {word + name + index + ": vec3 = " + value.whole + "\n",
            each([&](int i) { return word + name + suffix(i) + index + ": float = " + value.parts[i] + "\n"; })};
  }
  static Twin let(const std::string& name, const TwinVector& value) {
    return {"let " + name + " = " + value.whole + "\n",
            each([&](int i) { return "let " + name + suffix(i) + " = " + value.parts[i] + "\n"; })};
  }
  static std::string dot(const TwinVector& u, const TwinVector& v) {
    return "(" + u.parts[0] + " * " + v.parts[0] + " + " + u.parts[1] + " * " + v.parts[1] + " + " + u.parts[2] +
           " * " + v.parts[2] + ")";
  }
  static TwinVector cross(const TwinVector& u, const TwinVector& v) {
    return by_parts("cross(" + u.whole + ", " + v.whole + ")", [&](int i) {
      return u.parts[(i + 1) % 3] + " * " + v.parts[(i + 2) % 3] + " - " + u.parts[(i + 2) % 3] + " * " +
             v.parts[(i + 1) % 3];
    });
  }
  static TwinVector joined(const TwinVector& u, const std::string& sign, const TwinVector& v) {
    return by_parts("(" + u.whole + sign + v.whole + ")", [&](int i) { return u.parts[i] + sign + v.parts[i]; });
  }

  std::string constant() { return dice_.one_of({"0.0", "1.0", "(-1.0)", "2.0", "0.5", "3.0", "0.1"}); }
  TwinVector literal() {
    const std::array<std::string, 3> parts = {constant(), constant(), constant()};
    return {"vec3(" + parts[0] + ", " + parts[1] + ", " + parts[2] + ")", parts};
  }

  TwinVector leaf() {
    switch (dice_.below(8)) {
      case 0: return literal();
      case 1: return named("t", dice_.one_of({"(at)", "(s1)", "(if n > 1 then s2 else s0)"}));
      case 2: return named("l", dice_.one_of({"[0]", "[n]", "[size_of_l - 1]"}));
      default: return named(names_[dice_.below(names_.size())]);
    }
  }

  // NOLINTBEGIN(misc-no-recursion)
  TwinVector vector(int depth) {
    if (depth == 0) return leaf();
    const TwinVector u = vector(depth - 1);
    const TwinVector v = vector(depth - 1);
    const Twin k = number(depth - 1);
    switch (dice_.below(has_def_ ? 11 : 10)) {
      case 0: return joined(u, " + ", v);
      case 1: return joined(u, " - ", v);
      case 2:
        return by_parts("(" + k.vectors + " * -" + u.whole + ")",
                        [&](int i) { return "-" + u.parts[i] + " * " + k.floats; });
      case 3:
        return by_parts("(" + u.whole + " / (" + k.vectors + " + n))",
                        [&](int i) { return u.parts[i] + " / (" + k.floats + " + n)"; });
      case 4: return cross(u, v);
      case 5:
        return by_parts("normalize(" + u.whole + ")",
                        [&](int i) { return u.parts[i] + " / sqrt(" + dot(u, u) + " + 0 * n)"; });
      case 6:
        return by_parts("lerp(" + u.whole + ", " + v.whole + ", " + k.vectors + ")", [&](int i) {
          return u.parts[i] + " + (" + v.parts[i] + " - " + u.parts[i] + ") * " + k.floats;
        });
      case 7:
        return by_parts("(if " + k.vectors + " > 0.7 then " + u.whole + " else " + v.whole + ")",
                        [&](int i) { return "if " + k.floats + " > 0.7 then " + u.parts[i] + " else " + v.parts[i]; });
      case 8:
        return {"vec3(" + u.whole + ".z, " + k.vectors + ", " + v.whole + ".x)", {u.parts[2], k.floats, v.parts[0]}};
      case 9: {
        const std::string index = "j" + std::to_string(depth);
        const std::string item = "q" + std::to_string(depth);
        return by_parts("sum(" + item + " in l, cross(" + item + ", " + u.whole + "))", [&](int i) {
          return "sum(" + index + " in 0..2, if " + index + " < size_of_l then " +
                 cross(named("l", "[" + index + "]"), u).parts[i] + " else 0.0)";
        });
      }
      default:
        return by_parts("f(" + u.whole + ")", [&](int i) { return "f" + suffix(i) + "(" + u.spread().floats + ")"; });
    }
  }

  Twin number(int depth) {
    if (depth == 0) return constant();
    const TwinVector u = vector(depth - 1);
    const TwinVector v = vector(depth - 1);
    switch (const std::uint32_t kind = dice_.below(8)) {
      case 3: return {"length(" + u.whole + ")", "sqrt(" + dot(u, u) + ")"};
      case 4:
        return {"distance(" + u.whole + ", " + v.whole + ")",
                "sqrt(" + dot(joined(u, " - ", v), joined(u, " - ", v)) + ")"};
      case 5: return {"dot(" + u.whole + ", " + v.whole + ")", dot(u, v)};
      case 6:
        return {"angle(" + u.whole + ", " + v.whole + ")",
                "atan2(sqrt(" + dot(cross(u, v), cross(u, v)) + "), " + dot(u, v) + ")"};
      case 7:
        return {"sum(q in l, dot(q, " + u.whole + "))",
                "sum(i in 0..2, if i < size_of_l then " + dot(named("l", "[i]"), u) + " else 0.0)"};
      default: return {u.whole + "." + "xyz"[kind], u.parts[kind]};
    }
  }
  // NOLINTEND(misc-no-recursion)

  Twin condition() {
    const Twin measure = number(2);
    if (dice_.below(4) != 0) return measure + dice_.one_of({" < 6", " > -1", " < 100"});
    const TwinVector u = vector(1);
    const TwinVector v = leaf();
    return {u.whole + " != " + v.whole,
            "not (" + each([&](int i) { return u.parts[i] + " == " + v.parts[i] + " and "; }) + "true)"};
  }

  Twin statement() {
    const TwinVector value = vector(2);
    const std::string copy = "c" + std::to_string(++copies_);
    const std::string sign = dice_.one_of({" = ", " += ", " -= "});
    const std::array targets = {named("a"), named("b"), named("t", "(at)"), named("l", "[0]")};
    const TwinVector& target = targets.at(dice_.below(targets.size()));
    switch (dice_.below(7)) {
      case 0: return dice_.one_of({"n += 1\n", "at = s2\n"});
      case 1: return Twin(target.whole + ".y", target.parts[1]) + sign + number(1) + "\n";
      case 2:
        return {"push(l, " + value.whole + ")\n", let(copy, value).floats + each([&](int i) {
                                                    return "push(l" + suffix(i) + ", " + copy + suffix(i) + ")\n";
                                                  })};
      default:
        return {target.whole + sign + value.whole + "\n", let(copy, value).floats + each([&](int i) {
                                                            return target.parts[i] + sign + copy + suffix(i) + "\n";
                                                          })};
    }
  }

  Twin primitive(const char* name) {
    names_ = {"a", "b", "v"};
    Twin text = Twin("primitive ") + name + "(" + parameter("v") + ") {\n" + let("w", vector(1));
    names_.emplace_back("w");
    if (dice_.below(2) == 0) text = text + "pre " + condition() + "\n";
    text = text + "cost min(abs(" + number(2) + "), 20)\neffect {\n";
    for (int i = 0; i < 2; ++i) text = text + statement();
    return text + "} }\n";
  }

  Twin method(const char* name) {
    names_ = {"a", "b", "v"};
    Twin text = Twin("method ") + name + " {\n";
    const std::array items = {vector(1), leaf(), leaf()};
    const TwinVector chosen = by_parts("", [&](int i) {
      return "if k == 0 then " + items[0].parts[i] + " else if k == 1 then " + items[1].parts[i] + " else " +
             items[2].parts[i];
    });
    text = text + (dice_.below(3) == 0
                       ? Twin("pick p in l\n", "pick k in 0..size_of_l - 1\n" + let("p", named("l", "[k]")).floats)
                       : Twin("pick p in [" + items[0].whole + ", " + items[1].whole + ", " + items[2].whole + "]\n",
                              "pick k in 0..2\n" + let("p", chosen).floats));
    names_.emplace_back("p");
    if (dice_.below(2) == 0) text = text + "pre " + condition() + "\n";
    if (dice_.below(3) == 0) text = text + "order by " + number(1) + "\n";
    text = text + "do p0(" + vector(1).spread() + ")";
    if (dice_.below(2) == 0) text = text + ", if " + condition() + " { p1(" + vector(1).spread() + ") }";
    return text + "\n}\n";
  }

  testing_agents::Dice dice_;
  std::vector<std::string> names_;
  bool has_def_ = false;
  int copies_ = 0;
};

// Each step's name, and the bits of all the floats in its arguments.
std::string outcome_of(Planner& planner, const Loaded& loaded) {
  Plan plan;
  const Status status = planner.find(loaded.state, {.task = loaded.task("main"), .details = true}, plan);
  std::ostringstream text;
  text << describe(status) << ' ' << plan.score().penalty << ' ' << plan.score().cost << std::hexfloat;
  for (const Step& step : plan.steps()) {
    text << ' ' << step.task->name;
    for (const Value& value : step.arguments) {
      const Vec3 vector = value.as_vec3();
      text << ' ' << vector.x;
      if (value.kind() == Kind::Vector) text << ' ' << vector.y << ' ' << vector.z;
    }
  }
  return text.str();
}

TEST(RandomVectors, PlanAsTheSameDomainInFloatsDoes) {
  const std::uint64_t count = testing_agents::seed_count(60);
  std::uint64_t with_plans = 0;
  Planner planner;
  for (std::uint64_t seed = 0; seed < count && !HasFailure(); ++seed) {
    const Twin text =
        TwinMaker(seed).domain() + Twin("def size_of_l: int = size(l)\n", "def size_of_l: int = size(l_x)\n");
    SCOPED_TRACE("seed " + std::to_string(seed) + "\n" + text.vectors);
    const Loaded vectors(text.vectors);
    detail::search_of(planner)->tuning() = {};
    const std::string wanted = outcome_of(planner, Loaded(text.floats));
    with_plans += wanted.starts_with("optimal") ? 1 : 0;
    for (const detail::Tuning& tuning : kTunings) {
      detail::search_of(planner)->tuning() = tuning;
      EXPECT_EQ(outcome_of(planner, vectors), wanted);
    }
  }
  EXPECT_GT(with_plans, count / 2);
}

}  // namespace
}  // namespace dandori::test_support
