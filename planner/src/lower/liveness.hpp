// A variable is live after a step if a preference, or some task that can come later in a plan, reads it. A search need
// not write the others. Most plans of a game end with a blow, whose cooldown and duration then matter to nothing.
//
// This holds for every search that begins with a task, or with what is left of the methods around one.
#pragma once

#include "lower/code.hpp"
#include "program/footprint.hpp"

namespace dandori::detail {

// A Fluent has one of 64 bits, by its relevance bit. Sharing one only makes more of them live.
class FluentSet {
 public:
  FluentSet(const DomainCode& code, std::uint64_t bits) : code_(&code), bits_(bits) {}

  bool has(std::uint32_t variable) const { return (bits_ & bit_of(variable)) != 0; }
  void add_reads(const Footprint& footprint) {
    for (const std::uint32_t variable : footprint.reads()) bits_ |= bit_of(variable);
  }
  std::uint64_t bits() const { return bits_; }

 private:
  std::uint64_t bit_of(std::uint32_t variable) const {
    const std::uint32_t bit = code_->relevance_bits[variable];
    return bit == kNoIndex ? 0 : std::uint64_t{1} << bit % 64;
  }

  const DomainCode* code_;
  std::uint64_t bits_;
};

// By task, the bits of what is live after it.
std::span<const std::uint64_t> find_live_fluents(const Program& program, std::span<const RelevanceSet> own_relevance,
                                                 const DomainCode& code, Footprint& footprint, Arena& scratch);

}  // namespace dandori::detail
