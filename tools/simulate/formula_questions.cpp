// The part of a FormulaMemory that answers questions: about the run and its agents by itself, those to the host from
// the scenario, and those about space as the runtime does.
#include <fmt/core.h>

#include <algorithm>

#include "behavior/clock.hpp"
#include "query/questions.hpp"
#include "tools/common/memory.hpp"
#include "tools/common/messages.hpp"
#include "tools/simulate/formula_memory.hpp"

namespace dandori::tools::simulate {

using detail::Word;

// Each way of asking may give nothing, which is an empty list or a value of zeros.
std::span<const Word> SimulatedWorld::FormulaMemory::ask(std::uint32_t question, const Word* arguments) {
  // A copy, since asking an agent may add to this Program.
  const detail::Extern asked = program_.externs[question];
  std::vector<Word> words = guarded([&] {
    if (const Proxy* proxy = linker_.proxy_of(program_, question)) return ask_proxy(*proxy, arguments);
    store_pending();
    const bool is_for_host =
        asked.question == detail::Question::HostDef || asked.question == detail::Question::HostQuery;
    return is_for_host ? ask_scenario(asked, arguments) : ask_runtime(asked, arguments);
  });
  if (asked.is_list()) return guarded([&] { return std::span<const Word>(lists_.emplace_back(std::move(words))); });
  answer_ = {};
  std::ranges::copy(words, answer_.begin());
  return answer_;
}

std::vector<Word> SimulatedWorld::FormulaMemory::ask_proxy(const Proxy& proxy, const Word* arguments) {
  const float dt = world_.record_.dt;
  switch (proxy.is) {
    case Proxy::Is::Dt: return {detail::float_word(dt)};
    case Proxy::Is::Time: {
      const double seconds = static_cast<double>(world_.ticks_ended_) * detail::meant_seconds(dt);
      return {detail::float_word(static_cast<float>(std::min<double>(seconds, std::numeric_limits<float>::max())))};
    }
    case Proxy::Is::Spawned:
      return {words_for(proxy.type, world_.spawned_.at(proxy.name).value).value_or(detail::Words())[0]};
    case Proxy::Is::NewOwner: words_[arguments[0]] = arguments[1]; return {1};
    default: return ask_owner(proxy, arguments);
  }
}

std::vector<Word> SimulatedWorld::FormulaMemory::ask_owner(const Proxy& proxy, const Word* arguments) {
  store_pending();
  const std::optional<std::size_t> owner = find_owner(&proxy);
  if (!owner) return {};
  const FormulaCode* definition = linker_.definition(proxy, world_.role(*owner));
  if (definition == nullptr) {
    formula_.fail(proxy.name,
                  fmt::format("{} has no {} of this type", quoted(world_.name(*owner)), quoted(proxy.name)));
  }
  FormulaInputs inputs;
  std::vector<Word> result =
      FormulaMemory(world_, formula_, *definition, {.agent_id = owner, .inputs = frame_.inputs ? &inputs : nullptr})
          .run(arguments);
  if (frame_.inputs != nullptr) {
    frame_.inputs->has_body |= inputs.has_body;
    frame_.inputs->has_own_body |= inputs.has_own_body && owner == frame_.agent_id;
  }
  if (frame_.reads == nullptr) return result;
  std::vector<RunValue> items = world_.describe("", items_of(proxy.type, result)).arguments;
  const std::string name = proxy.reading.empty() ? proxy.name : proxy.name + "." + proxy.reading;
  show_read(fmt::format("{}.{} is {}", world_.name(*owner),
                        world_.describe(name, values_of(proxy.parameters, arguments)).text(),
                        proxy.is_source() ? run_list(std::move(items)).text : items[0].text));
  return result;
}

// As the acting agent would be answered.
std::vector<Word> SimulatedWorld::FormulaMemory::ask_scenario(const detail::Extern& asked,
                                                              const Word* arguments) const {
  std::optional<std::vector<Value>> values;
  if (!detail::is_asked_at_none(schema_, asked, arguments) && frame_.agent_id && world_.answer_)
    values = world_.answer_(asked.name, *frame_.agent_id, values_of(asked.parameters, arguments), frame_.inputs);
  std::vector<Word> words;
  for (const Value value : values.value_or(std::vector<Value>())) {
    if (const std::optional<detail::Words> item = words_for(asked.type, value))
      words.insert(words.end(), item->begin(), item->begin() + detail::width_of(asked.type));
  }
  if (words.empty() && !asked.is_list()) words.assign(asked.declared.begin(), asked.declared.end());
  return words;
}

std::vector<Word> SimulatedWorld::FormulaMemory::ask_runtime(const detail::Extern& asked, const Word* arguments) {
  if (frame_.inputs != nullptr && asked.question == detail::Question::Near) frame_.inputs->has_body = true;
  detail::WorldData& world = *detail::Access::data(world_.world_);
  // The agent's own variables are read through this Memory.
  const detail::Snapshot snapshot{.domain = code_.domain,
                                  .shared_words = world.store.words(),
                                  .shared_tables = world.store.tables(),
                                  .roster = roster_,
                                  .world = &world,
                                  .moves = world.moves};
  detail::Escape escape;
  detail::Arena arena(kRuntimeAllocator);
  arena.fail_through(&escape);
  detail::Asker asker{snapshot, *this, world_.space_.surroundings(), arena};
  asker.seed = world_.seed_;
  std::span<const Word> words;
  // What a query reads of each item would crowd out what the formula itself reads.
  std::vector<std::string>* const reads = std::exchange(frame_.reads, nullptr);
  detail::Escape* const outer = std::exchange(escape_, &escape);
  const bool is_answered = escape.attempt([&] { words = detail::answer_words(asker, asked, arguments); });
  escape_ = outer;
  if (error_) std::rethrow_exception(error_);
  if (!is_answered) throw std::bad_alloc();
  frame_.reads = reads;
  if (reads != nullptr && asked.question != detail::Question::IsZUp && asked.question != detail::Question::Points) {
    std::vector<RunValue> items = world_.describe("", items_of(asked.type, words)).arguments;
    show_read(fmt::format("{} is {}", world_.describe(asked.name, values_of(asked.parameters, arguments)).text(),
                          asked.is_list() ? run_list(std::move(items)).text : items[0].text));
  }
  return {words.begin(), words.end()};
}

}  // namespace dandori::tools::simulate
