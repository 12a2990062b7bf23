// What agents do to shared variables, resources and each other during a tick, which waits for its end so that threads
// change nothing.
#pragma once

#include "behavior/agent_state.hpp"
#include "program/list_edit.hpp"

namespace dandori::detail {

struct SharedWrite {
  // What it makes of a cell's value. Nothing if an object that names the cell has been removed since.
  std::optional<Word> applied_to(Word old, const WorldData& world) const {
    const Variable& target = world.schema->shared[variable];
    Word result = value[0];
    if (removals != world.removals) {
      if (is_cell_removed(world, target, cell, removals)) return std::nullopt;
      if (world.is_removed(target.type, value[0], removals)) result = 0;
    }
    Fault ignored = Fault::None;
    if (operation != Arith::Equal) result = compute(operation, old, result, 0, ignored);
    return target.type == kTimerType && as_float(result) < 0 ? 0 : result;
  }

  bool edits_list() const { return edit != module::Op::None; }
  // For one that does. An object that has been removed since is neither added nor found.
  template <class Cells>
  void apply_edit(Cells& cells, const Variable& list, const WorldData& world) const {
    if (!world.is_removed(list.type, value[0], removals)) apply_list_edit(cells, list, edit, value);
  }

  Agent agent;
  std::uint32_t order = 0;  // among the writes of this tick
  std::uint32_t variable = 0;
  Arith operation = Arith::Equal;      // which stands for `=`
  module::Op edit = module::Op::None;  // or Push, Remove or Clear
  Words value = {};                    // only the item of a list can be a whole vector
  std::uint64_t cell = 0;
  std::uint64_t removals = 0;  // the World's, when it was written
};

struct LayerWrite {
  std::uint32_t agent = 0;  // its place in agent order
  std::uint32_t order = 0;  // among those of this tick
  std::uint32_t layer = 0;
  bool adds = false;
  float amount = 0;
  Words at = {};               // a place or an object
  std::uint64_t removals = 0;  // the World's, when it was written
};

// See claims.hpp.
struct Claim {
  Agent agent;
  std::uint32_t execution = 0;  // a frame offset
  std::uint32_t own_words = 0;  // where the Crowd's `claim_words` have the agent's variables as they were
  std::uint64_t time_since_win = 0;
};

// Cells of resources that an agent wants, all or none. See holds.hpp.
struct HoldRequest {
  // The greater is served first.
  struct Priority {
    auto operator<=>(const Priority&) const = default;

    std::uint64_t time_since_held = 0;
    std::int64_t minus_turns = 0;  // of those who let go together, the one who has had it least often is next
  };

  Agent agent;
  std::uint32_t first = 0;  // where the Crowd's `hold_words` have each resource, and then its arguments
  std::uint32_t end = 0;
  std::uint64_t removals = 0;  // the World's, when it was made
  Priority priority;
  bool has_equals = false;  // if it loses, its agent will ask for another cell
};

// An event on its way.
struct Message {
  enum class To : std::uint8_t { All, Object, Agent, Circle };

  Agent sender;  // none for the host
  To to = To::All;
  Word object = 0;
  Agent addressee;
  std::array<Word, 4> circle = {};  // a place, and a distance from it
  std::uint32_t event = 0;
  std::uint32_t payload = 0;   // where its Outbox's words have it
  std::uint32_t order = 0;     // among the messages that wait
  std::uint64_t removals = 0;  // the World's, when it was sent

  bool is_from_host() const { return sender == Agent(); }
};

// The messages that wait for the end of a tick.
struct Outbox {
  // False if there is no memory.
  bool add(const Allocator& allocator, Message message, std::span<const Word> payload) {
    message.payload = words.size();
    message.order = messages.size();
    return words.append(allocator, payload) && messages.push(allocator, message);
  }
  void release(const Allocator& allocator) {
    messages.release(allocator);
    words.release(allocator);
  }

  Buffer<Message> messages;
  Buffer<Word> words;
};

}  // namespace dandori::detail
