#include "tools/simulate/formula_memory.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "behavior/notes.hpp"
#include "search/plan_data.hpp"
#include "space_nodes.hpp"
#include "state/state_data.hpp"
#include "support/hash.hpp"
#include "tools/common/messages.hpp"

namespace dandori::tools::simulate {

using detail::Word;

namespace {

// 1 for a vector's y, 2 for its z, and 0 for any other.
std::size_t part_number(const detail::Variable& part) { return part.is_component() ? 2U - part.later_parts : 0U; }

const detail::Variable& whole_of(const detail::Variable& part) { return *(&part - part_number(part)); }

}  // namespace

SimulatedWorld::FormulaMemory::FormulaMemory(SimulatedWorld& world, const Formula& formula, const FormulaCode& code,
                                             const Frame& frame)
    : world_(world),
      formula_(formula),
      code_(code),
      frame_(frame),
      linker_(world.formulas_.linker()),
      schema_(*code.domain->schema),
      program_(code.domain->program),
      roster_(detail::Access::data(world.world_)->roster()),
      words_(code.owner_count + code.local_count + program_.def_local_words) {}

std::vector<Value> SimulatedWorld::FormulaMemory::run(std::span<const Value> arguments) {
  std::array<Word, limits::kParameters> row;
  std::size_t given = 0;
  for (std::size_t at = 0; at < code_.parameters.size(); ++at) {
    if (!detail::begins_value(code_.parameters[at])) continue;
    DANDORI_ASSERT(given < arguments.size());
    const detail::TypeId type = detail::whole_type(code_.parameters[at]);
    const detail::Words words = words_for(type, arguments[given++]).value_or(detail::Words());
    std::copy_n(words.begin(), detail::width_of(type), &row[at]);
  }
  return items_of(code_.value.type, run(row.data()));
}

std::vector<Word> SimulatedWorld::FormulaMemory::run(const Word* arguments) {
  Word* locals = words_.data() + code_.owner_count;
  std::copy_n(arguments, code_.parameters.size(), locals);
  for (std::size_t at = 0, number = 0; at < code_.parameters.size() && number < code_.owner_count; ++at) {
    if (detail::begins_value(code_.parameters[at])) words_[number++] = arguments[at];
  }
  std::vector<Word> result;
  detail::Escape escape;
  escape_ = &escape;
  escape.attempt([&] { evaluate(locals, result); });
  escape_ = nullptr;
  if (error_) std::rethrow_exception(error_);
  store_pending();
  return result;
}

// Under an Escape.
void SimulatedWorld::FormulaMemory::evaluate(Word* locals, std::vector<Word>& result) {
  detail::Evaluator evaluator(*code_.domain, roster_, *this, locals + code_.local_count);
  evaluator.run(code_.statements, locals);
  if (code_.value.form == detail::Form::Source) {
    detail::Words item = {};
    evaluator.for_each_item(code_.value, locals, item.data(), [&] {
      guarded([&] { result.insert(result.end(), item.begin(), item.begin() + detail::width_of(code_.value.type)); });
      return !error_;
    });
    return;
  }
  for (const detail::Term& term : code_.value.words()) {
    const Word word = evaluator.value(term, locals);
    guarded([&] { result.push_back(word); });
  }
}

void SimulatedWorld::FormulaMemory::spend(std::uint64_t work, const detail::Origin& /*where*/) {
  guarded([&] { world_.deadline_.spend(formula_.place(), work); });
  if (error_) escape_->fail(Code::TooLarge, {"the formula is given up"});
}

Value SimulatedWorld::FormulaMemory::value_of(detail::TypeId type, const Word* words) const {
  return detail::to_whole_value(schema_, roster_, type, words);
}

std::optional<detail::Words> SimulatedWorld::FormulaMemory::words_for(detail::TypeId type, Value value) const {
  detail::Words words = {};
  const Code code = detail::to_whole_words(schema_, roster_, type, value, words.data());
  return code == Code::Ok ? std::optional(words) : std::nullopt;
}

std::vector<Value> SimulatedWorld::FormulaMemory::values_of(std::span<const detail::TypeId> row,
                                                            const Word* words) const {
  std::vector<Value> values(row.size());
  values.resize(detail::to_values(schema_, roster_, row, words, values.data()));
  return values;
}

std::vector<Value> SimulatedWorld::FormulaMemory::items_of(detail::TypeId type, std::span<const Word> words) const {
  std::vector<Value> items;
  for (std::size_t at = 0; at < words.size(); at += detail::width_of(type)) items.push_back(value_of(type, &words[at]));
  return items;
}

Value SimulatedWorld::FormulaMemory::object_of(Word id) const {
  return id == 0 ? Value() : value_of(schema_.objects[id].type, &id);
}

// Nothing for an agent that is not there.
std::optional<std::size_t> SimulatedWorld::FormulaMemory::find_owner(const Proxy* proxy) {
  const auto agent_called = [&](Word id) {
    return id == 0 ? std::nullopt : world_.find_id(world_.name_of(object_of(id)));
  };
  std::optional<std::size_t> agent_id = frame_.agent_id;
  switch (proxy == nullptr ? Owner::Is::Acting : proxy->owner.is) {
    case Owner::Is::Acting: break;
    case Owner::Is::Agent: agent_id = world_.find_id(proxy->owner.name); break;
    case Owner::Is::Local: agent_id = agent_called(words_[proxy->owner.local]); break;
    case Owner::Is::Value:
      agent_id = agent_called(FormulaMemory(world_, formula_, *proxy->owner.object, frame_).run(nullptr)[0]);
  }
  return agent_id && world_.is_present(*agent_id) ? agent_id : std::nullopt;
}

void SimulatedWorld::FormulaMemory::show_read(std::string text) const {
  if (frame_.reads->size() < kMostReadsShown && std::ranges::count(*frame_.reads, text) == 0)
    frame_.reads->push_back(std::move(text));
}

// Each is kept in the record, or in a mailbox.
void SimulatedWorld::FormulaMemory::count_change() {
  if (++changes_ > kMostChanges)
    formula_.place().fail(fmt::format("this writes and sends more than the limit of {} times", kMostChanges));
}

// The variable as its owner has it, without an index.
std::optional<SimulatedWorld::Cell> SimulatedWorld::FormulaMemory::locate(const detail::Variable& variable) {
  if (variable.info.shared) return Cell{variable.info};
  const Proxy* proxy = linker_.proxy_of(program_, variable);
  if (proxy != nullptr && proxy->is != Proxy::Is::Variable)
    formula_.fail(proxy->name,
                  fmt::format("{} is a skill's parameter; change the var that it stands for", quoted(proxy->name)));
  // The linker has refused all other ways to get here.
  if (proxy == nullptr && !frame_.agent_id) {
    formula_.place().fail(
        fmt::format("a query's default here reads {}, which each agent has its own of; say whose query it is",
                    quoted(variable.info.name)));
  }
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
bool SimulatedWorld::FormulaMemory::has_same_shape(const detail::Variable& one, const detail::Variable& other) const {
  const auto is_object = [&](const detail::Axis& axis) { return schema_.types[axis.type].kind == Kind::Object; };
  return one.info.role == other.info.role && one.later_parts == other.later_parts &&
         std::ranges::equal(one.axes, other.axes, [&](const detail::Axis& a, const detail::Axis& b) {
           return a.type == b.type || (is_object(a) && is_object(b));
         });
}

// Where one agent has a float and this one an int, the formula has worked with floats.
Value SimulatedWorld::FormulaMemory::value_for(const Cell& cell, const detail::Variable& variable,
                                               const Word* words) const {
  const Value value = value_of(variable.value_type(), words);
  if (value.kind() != Kind::Float || cell.variable.type->kind != Kind::Int) return value;
  const float number = value.as_float();
  return number == std::floor(number) && std::abs(number) < 0x1p31F ? Value(static_cast<int>(number)) : value;
}

std::span<const Value> SimulatedWorld::FormulaMemory::index_of(const detail::Variable& variable, std::uint64_t cell,
                                                               Index& index) const {
  std::array<Word, limits::kTableIndices> words;
  detail::indices_of(variable, cell, words.data());
  for (std::size_t at = 0; at < variable.axes.size(); ++at)
    index.at(at) = value_of(variable.axes[at].type, &words.at(at));
  return {index.data(), variable.axes.size()};
}

bool SimulatedWorld::FormulaMemory::is_pending(const Cell& cell, std::uint64_t position) const {
  return pending_ && pending_->position == position && pending_->cell.owner == cell.owner &&
         pending_->cell.variable.handle.id == cell.variable.handle.id;
}

std::optional<Value> SimulatedWorld::FormulaMemory::load(const detail::Variable& variable, Cell cell,
                                                         std::uint64_t position) const {
  Index index;
  cell.index = index_of(variable, position, index);
  return world_.get(cell);
}

void SimulatedWorld::FormulaMemory::store(const detail::Variable& variable, Cell cell, std::uint64_t position,
                                          const Word* words) {
  Index index;
  cell.index = index_of(variable, position, index);
  check_set(variable, world_.set(cell, value_for(cell, variable, words), frame_.agent_id));
}

void SimulatedWorld::FormulaMemory::store_pending() {
  if (!pending_) return;
  const PendingVector vector = *pending_;
  pending_.reset();
  store(*vector.variable, vector.cell, vector.position, vector.words.data());
}

void SimulatedWorld::FormulaMemory::check_set(const detail::Variable& variable, Code code) {
  count_change();
  if (code == Code::Ok) return;
  formula_.fail(variable.info.name,
                fmt::format("cannot set {}: {}", quoted(variable.info.name), dandori::describe(code)));
}

void SimulatedWorld::FormulaMemory::note_read(const detail::Variable& variable, Cell cell, std::uint64_t position,
                                              Value value) const {
  Index index;
  const bool is_sensed = variable.info.role == VariableInfo::Role::Internal;
  if (frame_.inputs != nullptr && is_sensed) frame_.inputs->has_body = true;
  if (frame_.inputs != nullptr && variable.is_body) {
    frame_.inputs->has_body = true;
    if (frame_.agent_id && index_of(variable, position, index)[0] == world_.self(*frame_.agent_id))
      frame_.inputs->has_own_body = true;
  }
  if (frame_.reads == nullptr || is_sensed) return;
  const bool is_foreign = cell.owner && cell.owner != frame_.agent_id;
  show_read(fmt::format("{}{} is {}", is_foreign ? world_.name(*cell.owner) + "." : "",
                        world_.describe(variable.info.name, index_of(variable, position, index)).text(),
                        world_.describe(value).text));
}

Word SimulatedWorld::FormulaMemory::read(const detail::Variable& part, std::uint64_t position) {
  return guarded([&]() -> Word {
    const detail::Variable& variable = whole_of(part);
    if (const Proxy* proxy = linker_.proxy_of(program_, variable); proxy && proxy->is != Proxy::Is::Variable) {
      const auto item = static_cast<Word>(position);
      const std::vector<Word> words = ask_owner(*proxy, &item);
      return words.empty() ? 0 : words[part_number(part)];
    }
    const std::optional<Cell> cell = locate(variable);
    if (!cell) return 0;
    if (is_pending(*cell, position)) return pending_->words.at(part_number(part));
    const std::optional<Value> value = load(variable, *cell, position);
    if (!value) return 0;
    note_read(variable, *cell, position, *value);
    if (const auto words = words_for(variable.value_type(), *value)) return words->at(part_number(part));
    formula_.fail(variable.info.name,
                  fmt::format("{} is {} for one agent and {} for another", quoted(variable.info.name),
                              variable.info.type->name, cell->variable.type->name));
  });
}

void SimulatedWorld::FormulaMemory::write(const detail::Variable& part, std::uint64_t position, Word word) {
  guarded([&] {
    const detail::Variable& variable = whole_of(part);
    const std::optional<Cell> cell = locate(variable);
    if (!cell) return;
    if (!is_pending(*cell, position)) store_pending();
    if (variable.value_type() != detail::kVectorType) return store(variable, *cell, position, &word);
    if (!pending_) {
      const Vec3 before = load(variable, *cell, position).value_or(Vec3()).as_vec3();
      pending_.emplace(PendingVector{&variable, *cell, position, detail::words_of(before)});
    }
    pending_->words.at(part_number(part)) = word;
    if (part.later_parts == 0) store_pending();
  });
}

void SimulatedWorld::FormulaMemory::edit_list(const detail::Variable& variable, module::Op op,
                                              const detail::Words& words) {
  guarded([&] {
    store_pending();
    const std::optional<Cell> list = locate(variable);
    if (!list) return;
    std::vector<Value> items = op == module::Op::Clear ? std::vector<Value>() : world_.items(*list);
    const Value item = value_for(*list, variable, words.data());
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
  });
}

void SimulatedWorld::FormulaMemory::write_layer(std::uint32_t layer, const Word* place, detail::Arith operation,
                                                Word amount) {
  guarded([&] {
    store_pending();
    count_change();
    const LayerInfo& info = world_.space_.layers()[layer];
    const Value at = info.type->kind == Kind::Vector ? Value(detail::vector_at(place)) : object_of(*place);
    const float number = detail::as_float(amount);
    world_.change_layer(info, at, operation == detail::Arith::SubtractFloat ? -number : number,
                        operation != detail::Arith::Equal, frame_.agent_id);
  });
}

void SimulatedWorld::FormulaMemory::send(std::uint32_t event, const Word* payload, const detail::Address& address) {
  guarded([&] {
    store_pending();
    const std::vector<Value> values = values_of(schema_.payloads[event], payload);
    const std::string_view name = schema_.event_infos[event].name;
    count_change();
    if (address.circle != nullptr) {
      world_.send_near(detail::vector_at(address.circle), detail::as_float(address.circle[3]), name, values, frame_);
    } else if (!address.object) {
      world_.send(name, values, frame_);
    } else if (*address.object != 0) {
      world_.send_to(object_of(*address.object), name, values);
    }
  });
}

std::uint64_t SimulatedWorld::FormulaMemory::draw() {
  if (frame_.inputs != nullptr) frame_.inputs->has_random = true;
  if (!frame_.only_looks) return world_.draw();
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
void SimulatedWorld::FormulaMemory::note(detail::Fault fault, const detail::Origin& origin) {
  if (frame_.inputs != nullptr && fault == detail::Fault::ReadAtNone && compiler::is_body_value(*origin.node))
    frame_.inputs->has_body_of_none = true;
  if ((fault != detail::Fault::ListFull && fault != detail::Fault::RangeTooLong) || frame_.only_looks) return;
  guarded([&] {
    count_change();
    world_.add_event(RunEvent::Kind::Fault, frame_.agent_id,
                     {fmt::format("{}: {}", formula_.place().origin(), detail::describe_fault(fault))});
  });
}

std::vector<Value> SimulatedWorld::evaluate_all(const Formula& formula, const Frame& frame) {
  if (formula.code == nullptr) return {formula.constant};
  deadline_.spend(formula.place(), 1);
  const detail::StandardFloatMode mode;
  const FormulaCode& code = formula.code->code_for(frame.agent_id ? &role(*frame.agent_id) : nullptr);
  return FormulaMemory(*this, formula, code, frame).run(frame.arguments);
}

Value SimulatedWorld::evaluate(const Formula& formula, const Frame& frame) {
  return formula.code == nullptr ? formula.constant : evaluate_all(formula, frame).at(0);
}

}  // namespace dandori::tools::simulate
