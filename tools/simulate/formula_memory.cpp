// Running formulas on a SimulatedWorld: the Memory that the plain evaluator reads and writes. It reaches variables as a
// game would, so agents notice each write.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <exception>

#include "behavior/clock.hpp"
#include "behavior/notes.hpp"
#include "replay/evaluator.hpp"
#include "search/plan_data.hpp"
#include "state/state_data.hpp"
#include "support/hash.hpp"
#include "tools/common/messages.hpp"
#include "tools/simulate/formula_linker.hpp"
#include "tools/simulate/simulated_world.hpp"

namespace dandori::tools::simulate {

using detail::Word;

class SimulatedWorld::FormulaMemory final : public detail::Memory {
 public:
  FormulaMemory(SimulatedWorld& world, const Formula& formula, const FormulaCode& code, const Frame& frame)
      : world_(world),
        formula_(formula),
        code_(code),
        frame_(frame),
        linker_(world.formulas_.linker()),
        schema_(*code.domain->schema),
        program_(code.domain->program),
        roster_(detail::Access::data(world.world_)->roster()),
        words_(code.owner_count + code.local_count + program_.def_local_words) {}

  Value run(std::span<const Value> arguments) {
    DANDORI_ASSERT(arguments.size() >= code_.parameters.size());
    std::array<Word, limits::kParameters> words;
    for (std::size_t at = 0; at < code_.parameters.size(); ++at)
      words[at] = word_of(code_.parameters[at], arguments[at]).value_or(0);
    return value_of(code_.value.type, run(words.data()));
  }

 private:
  using Index = std::array<Value, limits::kTableIndices>;

  Word run(const Word* arguments) {
    Word* locals = words_.data() + code_.owner_count;
    const std::size_t count = code_.parameters.size();
    std::copy_n(arguments, count, locals);
    std::copy_n(arguments, std::min<std::size_t>(count, code_.owner_count), words_.data());
    detail::Evaluator evaluator(*code_.domain, roster_, *this, locals + code_.local_count);
    evaluator.run(code_.statements, locals);
    const Word result = evaluator.value(code_.value, locals);
    if (error_) std::rethrow_exception(error_);
    return result;
  }

  // The runtime lets no exception through, so one waits until the evaluator returns.
  template <class Work>
  Word guarded(const Work& work) {
    try {
      return error_ ? 0 : work();
    } catch (...) {
      error_ = std::current_exception();
      return 0;
    }
  }

  Value value_of(detail::TypeId type, Word word) const { return detail::to_value(schema_, roster_, type, word); }
  std::optional<Word> word_of(detail::TypeId type, Value value) const {
    Word word = 0;
    return detail::to_word(schema_, roster_, type, value, word) == Code::Ok ? std::optional(word) : std::nullopt;
  }
  std::vector<Value> values_of(std::span<const detail::TypeId> types, const Word* words) const {
    std::vector<Value> values;
    for (const detail::TypeId type : types) values.push_back(value_of(type, *words++));
    return values;
  }

  std::optional<std::size_t> agent_called(Word object) const {
    if (object == 0) return std::nullopt;
    return world_.find_id(world_.name_of(value_of(schema_.objects[object].type, object)));
  }

  // Nothing for an agent that is not there.
  std::optional<std::size_t> find_owner(const Proxy* proxy) {
    std::optional<std::size_t> agent_id = frame_.agent_id;
    switch (proxy == nullptr ? Owner::Is::Acting : proxy->owner.is) {
      case Owner::Is::Acting: break;
      case Owner::Is::Agent: agent_id = world_.find_id(proxy->owner.name); break;
      case Owner::Is::Local: agent_id = agent_called(words_[proxy->owner.local]); break;
      case Owner::Is::Value:
        agent_id = agent_called(FormulaMemory(world_, formula_, *proxy->owner.object, frame_).run(nullptr));
    }
    return agent_id && world_.is_present(*agent_id) ? agent_id : std::nullopt;
  }

  // The variable as its owner has it, without an index.
  std::optional<Cell> locate(const detail::Variable& variable) {
    if (variable.info.shared) return Cell{variable.info};
    const Proxy* proxy = linker_.proxy_of(program_, variable);
    if (proxy != nullptr && proxy->is != Proxy::Is::Variable)
      formula_.fail(proxy->name,
                    fmt::format("{} is a skill's parameter; change the var that it stands for", quoted(proxy->name)));
    const std::optional<std::size_t> owner = find_owner(proxy);
    if (!owner) return std::nullopt;
    const detail::Variable* own = detail::Access::data(*world_.role(*owner).domain)->variable(variable.info.handle.id);
    if (own != nullptr && has_same_shape(*own, variable)) return Cell{own->info, owner};
    const std::string_view name = proxy == nullptr ? variable.info.name : proxy->name;
    const bool has_name = find_named(world_.role(*owner).domain->variables(), name) != nullptr;
    formula_.fail(name, fmt::format("{} has no variable {}{}", quoted(world_.name(*owner)), quoted(name),
                                    has_name ? " of this type" : ""));
  }

  // A table treats an object of another type as none.
  bool has_same_shape(const detail::Variable& one, const detail::Variable& other) const {
    const auto is_object = [&](const detail::Axis& axis) { return schema_.types[axis.type].kind == Kind::Object; };
    return one.info.role == other.info.role &&
           std::ranges::equal(one.axes, other.axes, [&](const detail::Axis& a, const detail::Axis& b) {
             return a.type == b.type || (is_object(a) && is_object(b));
           });
  }

  // Where one agent has a float and this one an int, the formula has worked with floats.
  Value value_for(const Cell& cell, const detail::Variable& variable, Word word) const {
    const Value value = value_of(variable.type, word);
    if (value.kind() != Kind::Float || cell.variable.type->kind != Kind::Int) return value;
    const float number = value.as_float();
    return number == std::floor(number) && std::abs(number) < 0x1p31F ? Value(static_cast<int>(number)) : value;
  }

  std::span<const Value> index_of(const detail::Variable& variable, std::uint64_t cell, Index& index) const {
    std::array<Word, limits::kTableIndices> words;
    detail::indices_of(variable, cell, words.data());
    for (std::size_t at = 0; at < variable.axes.size(); ++at)
      index.at(at) = value_of(variable.axes[at].type, words.at(at));
    return {index.data(), variable.axes.size()};
  }

  void show_read(const detail::Variable& variable, const Cell& cell, Value value) const {
    const bool is_foreign = cell.owner && cell.owner != frame_.agent_id;
    const std::string text =
        fmt::format("{}{} is {}", is_foreign ? world_.name(*cell.owner) + "." : "",
                    world_.describe(variable.info.name, cell.index).text(), world_.describe(value).text);
    if (frame_.reads->size() < kMostReadsShown && std::ranges::count(*frame_.reads, text) == 0)
      frame_.reads->push_back(text);
  }

  Word read(const detail::Variable& variable, std::uint64_t position) override {
    return guarded([&]() -> Word {
      if (const Proxy* proxy = linker_.proxy_of(program_, variable); proxy && proxy->is != Proxy::Is::Variable) {
        const auto item = static_cast<Word>(position);
        return call(*proxy, &item);
      }
      std::optional<Cell> cell = locate(variable);
      if (!cell) return 0;
      Index index;
      cell->index = index_of(variable, position, index);
      const std::optional<Value> value = world_.get(*cell);
      if (!value) return 0;
      if (frame_.reads != nullptr) show_read(variable, *cell, *value);
      if (const std::optional<Word> word = word_of(variable.type, *value)) return *word;
      formula_.fail(variable.info.name,
                    fmt::format("{} is {} for one agent and {} for another", quoted(variable.info.name),
                                variable.info.type->name, cell->variable.type->name));
    });
  }

  // Each is kept in the record, or in a mailbox.
  void count_change() {
    if (++changes_ > kMostChanges)
      formula_.place().fail(fmt::format("this writes and sends more than the limit of {} times", kMostChanges));
  }

  void check_set(const detail::Variable& variable, Code code) {
    count_change();
    if (code == Code::Ok) return;
    formula_.fail(variable.info.name,
                  fmt::format("cannot set {}: {}", quoted(variable.info.name), dandori::describe(code)));
  }

  void write(const detail::Variable& variable, std::uint64_t position, Word word) override {
    guarded([&]() -> Word {
      std::optional<Cell> cell = locate(variable);
      if (!cell) return 0;
      Index index;
      cell->index = index_of(variable, position, index);
      check_set(variable, world_.set(*cell, value_for(*cell, variable, word), frame_.agent_id));
      return 0;
    });
  }

  void edit_list(const detail::Variable& variable, module::Op op, const detail::Words& words) override {
    guarded([&]() -> Word {
      const std::optional<Cell> list = locate(variable);
      if (!list) return 0;
      std::vector<Value> items = op == module::Op::Clear ? std::vector<Value>() : world_.items(*list);
      const Value item = value_for(*list, variable, words[0]);
      if (op == module::Op::Push) {
        if (items.size() < list->variable.capacity) {
          items.push_back(item);
        } else if (items.size() < variable.cells) {
          // The evaluator knows only the room of the agent that has the most.
          note(detail::Fault::ListFull, {});
        }
      } else if (const auto found = std::ranges::find(items, item); found != items.end()) {
        items.erase(found);
      }
      check_set(variable, world_.set_list(*list, items, frame_.agent_id));
      return 0;
    });
  }

  Word call(const Proxy& proxy, const Word* arguments) {
    const std::optional<std::size_t> owner = find_owner(&proxy);
    if (!owner) return 0;
    const FormulaCode* definition = linker_.definition(proxy, world_.role(*owner));
    if (definition == nullptr) {
      formula_.fail(proxy.name,
                    fmt::format("{} has no {} of this type", quoted(world_.name(*owner)), quoted(proxy.name)));
    }
    const std::size_t shown = frame_.reads == nullptr ? 0 : frame_.reads->size();
    const Word result = FormulaMemory(world_, formula_, *definition, {.agent_id = owner}).run(arguments);
    if (frame_.reads != nullptr && shown < kMostReadsShown) {
      frame_.reads->push_back(fmt::format("{}.{} is {}", world_.name(*owner),
                                          world_.describe(proxy.name, values_of(proxy.parameters, arguments)).text(),
                                          world_.describe(value_of(proxy.type, result)).text));
    }
    return result;
  }

  // As the acting agent would be answered.
  Word answer(const detail::Extern& def, const Word* arguments) const {
    const std::vector<Value> values = values_of(def.parameters, arguments);
    const bool is_at_none =
        std::ranges::any_of(values, [](Value value) { return value.kind() == Kind::Object && value.is_none(); });
    if (is_at_none || !frame_.agent_id || !world_.answer_) return def.declared[0];
    const std::optional<Value> value = world_.answer_(def.name, *frame_.agent_id, values);
    return value ? word_of(def.type, *value).value_or(def.declared[0]) : def.declared[0];
  }

  std::span<const Word> ask(std::uint32_t extern_index, const Word* arguments) override {
    answer_[0] = guarded([&]() -> Word {
      const Proxy* proxy = linker_.proxy_of(extern_index);
      if (proxy == nullptr) return answer(program_.externs[extern_index], arguments);
      const float dt = world_.record_.dt;
      switch (proxy->is) {
        case Proxy::Is::Dt: return detail::float_word(dt);
        case Proxy::Is::Time: {
          const double seconds = static_cast<double>(world_.ticks_ended_) * detail::meant_seconds(dt);
          return detail::float_word(static_cast<float>(std::min<double>(seconds, std::numeric_limits<float>::max())));
        }
        case Proxy::Is::Spawned: return word_of(proxy->type, world_.spawned_.at(proxy->name).value).value_or(0);
        case Proxy::Is::NewOwner: words_[arguments[0]] = arguments[1]; return 1;
        default: return call(*proxy, arguments);
      }
    });
    return answer_;
  }
  detail::Words answer_ = {};

  void send(std::uint32_t event, const Word* payload, const detail::Address& address) override {
    const std::optional<Word> to = address.object;
    guarded([&]() -> Word {
      const std::vector<Value> values = values_of(schema_.payloads[event], payload);
      const std::string_view name = schema_.event_infos[event].name;
      count_change();
      if (!to) {
        world_.send(name, values, frame_);
      } else if (*to != 0) {
        world_.send_to(value_of(schema_.objects[*to].type, *to), name, values);
      }
      return 0;
    });
  }

  std::uint64_t draw() override {
    if (!frame_.only_looks) return detail::scramble(world_.random_ += detail::kGoldenRatio);
    if (!own_random_) {
      const std::span<const Word> arguments(words_.data() + code_.owner_count, code_.parameters.size());
      own_random_ = world_.seed_;
      for (const std::uint64_t part : {world_.ticks_ended_, std::uint64_t{frame_.agent_id.value_or(0)},
                                       std::uint64_t{code_.hash} << 32 | detail::hash_text(frame_.def),
                                       std::uint64_t{detail::hash_words(arguments)}}) {
        own_random_ = detail::scramble(*own_random_ + detail::kGoldenRatio) ^ part;
      }
    }
    return detail::scramble(*own_random_ += detail::kGoldenRatio);
  }

  // The other faults are how a scenario says "nobody" or "as far as it goes".
  void note(detail::Fault fault, const detail::Origin& /*origin*/) override {
    if ((fault != detail::Fault::ListFull && fault != detail::Fault::RangeTooLong) || frame_.only_looks) return;
    guarded([&]() -> Word {
      count_change();
      world_.add_event(RunEvent::Kind::Fault, frame_.agent_id,
                       {fmt::format("{}: {}", formula_.place().origin(), detail::describe_fault(fault))});
      return 0;
    });
  }

  static constexpr std::size_t kMostReadsShown = 12;
  static constexpr std::size_t kMostChanges = 1'000'000;

  SimulatedWorld& world_;
  const Formula& formula_;
  const FormulaCode& code_;
  Frame frame_;
  FormulaLinker& linker_;
  const detail::Schema& schema_;
  const detail::Program& program_;
  detail::Roster roster_;
  std::vector<Word> words_;  // the owners by their locals' numbers, the locals, and those of defs
  std::optional<std::uint64_t> own_random_;
  std::size_t changes_ = 0;
  std::exception_ptr error_;
};

Value SimulatedWorld::evaluate(const Formula& formula, const Frame& frame) {
  if (formula.code == nullptr) return formula.constant;
  const detail::StandardFloatMode mode;
  const FormulaCode& code = formula.code->code_for(frame.agent_id ? &role(*frame.agent_id) : nullptr);
  return FormulaMemory(*this, formula, code, frame).run(frame.arguments);
}

}  // namespace dandori::tools::simulate
