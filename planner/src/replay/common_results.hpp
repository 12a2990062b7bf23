// The values of common defs, which the agents of a Crowd work out once between them.
//
// A def is *common* if it has a long loop, and reads only its arguments and shared variables. A result holds until
// anything in the World changes. None outlasts its tick, so a Crowd does the same work after a restore as without one.
#pragma once

#include "state/state_data.hpp"
#include "support/key_table.hpp"

namespace dandori::detail {

class CommonResults {
 public:
  CommonResults(const Allocator& allocator, Escape& escape) : arena_(allocator) { arena_.fail_through(&escape); }

  // A restore gives a Crowd other WorldData.
  void begin_tick(const WorldData& world) {
    world_ = &world;

    arena_.recycle();
    results_ = KeyTable<Result>(arena_);
    is_in_tick_ = true;
  }
  void end_tick() { is_in_tick_ = false; }
  bool is_in_tick() const { return is_in_tick_; }

  std::optional<Word> find(const Def& def, const Word* arguments) const;
  void keep(const Def& def, const Word* arguments, Word value);

 private:
  struct Result : KeyEntry {
    std::uint64_t changes = 0;
    Word value = 0;
  };
  // Later ones are not kept, so that a def which each agent calls with its own arguments takes little memory.
  static constexpr std::uint32_t kMostResults = 256;

  std::uint64_t changes_for(const Def& def) const;

  const WorldData* world_ = nullptr;
  Arena arena_;
  KeyTable<Result> results_;
  bool is_in_tick_ = false;
};

}  // namespace dandori::detail
