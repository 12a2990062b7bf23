// The public classes hide their data behind a pointer, and make Access their one friend. The runtime gets at the data
// here.
#pragma once

#include "dandori/value.hpp"

namespace dandori::detail {

struct Access {
  static constexpr Value value(Kind kind, std::uint32_t bits, std::uint32_t generation = 0) {
    Value value;
    value.kind_ = kind;
    value.bits_ = bits;
    value.generation_ = generation;
    return value;
  }
  static constexpr std::uint32_t bits(const Value& value) { return value.bits_; }
  static constexpr std::uint32_t generation(const Value& value) { return value.generation_; }

  template <class Public, class Data>
  static Public wrap(Data* data) {
    return Public(data);
  }
  template <class Public>
  static auto& data(Public& object) {
    return object.data_;
  }
  template <class Public>
  static const auto& allocator(const Public& object) {
    return object.allocator_;
  }
  template <class Public>
  static const auto& options(const Public& object) {
    return object.options_;
  }
  template <class Public, class Score, class Steps>
  static void publish(Public& plan, const Score& score, Steps steps) {
    plan.score_ = score;
    plan.steps_ = steps;
  }
};

}  // namespace dandori::detail
