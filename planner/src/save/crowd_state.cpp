#include "save/crowd_state.hpp"

namespace dandori::detail {
namespace {

using Operation = save_format::WriteOperation;

void write_handle(Writer& out, Agent agent) {
  out.number(agent.index);
  out.number(agent.generation);
}

Word operation_of(const SharedWrite& write) {
  if (write.edits_list())
    return static_cast<Word>(Operation::Push) + save_format::position_in(save_format::kListEdits, write.edit);
  const bool adds = write.operation == Arith::AddInt || write.operation == Arith::AddFloat;
  return static_cast<Word>(write.operation == Arith::Equal ? Operation::Assign
                           : adds                          ? Operation::Add
                                                           : Operation::Subtract);
}

void write_write(Writer& out, const Variable& variable, const SharedWrite& write) {
  out.text(variable.info.name);
  const std::uint32_t block = out.open();
  write_handle(out, write.agent);
  out.number(write.removals);
  out.number(operation_of(write));
  out.cell(variable, write.cell);
  out.whole(write.edits_list() ? variable.value_type() : variable.type, write.value.data());
  out.close(block);
}

// False if it does not fit the variable.
bool take_operation(SharedWrite& write, const Variable& variable, Operation operation) {
  const Kind kind = variable.type == kFloatType ? Kind::Float : variable.info.type->kind;
  if (operation >= Operation::Push) {
    write.edit = save_format::kListEdits[static_cast<Word>(operation) - static_cast<Word>(Operation::Push)];
    return variable.is_list() && !variable.is_component();
  }
  if (operation == Operation::Add) write.operation = kind == Kind::Int ? Arith::AddInt : Arith::AddFloat;
  if (operation == Operation::Subtract) write.operation = kind == Kind::Int ? Arith::SubtractInt : Arith::SubtractFloat;
  if (variable.info.role == VariableInfo::Role::Holders) return operation == Operation::Subtract && write.value[0] <= 1;
  return variable.info.role != VariableInfo::Role::ListSize &&
         (operation == Operation::Assign || kind == Kind::Int || kind == Kind::Float);
}

void read_write(Reader& in, const WorldData& world, Buffer<SharedWrite>& writes) {
  const Variable* variable = shared_named(*world.schema, in.text());
  const std::byte* outer = in.open();
  SharedWrite write = {{in.raw(), in.raw()}, writes.size()};
  write.removals = in.number();
  const auto operation = static_cast<Operation>(in.number_to(static_cast<Word>(Operation::Clear)));
  // What is taken off a timer may be negative.
  if (variable != nullptr && in.cell(*variable, write.cell) &&
      in.whole(variable->type == kTimerType   ? kFloatType
               : operation >= Operation::Push ? variable->value_type()
                                              : variable->type,
               write.value.data()) &&
      take_operation(write, *variable, operation)) {
    write.variable = world.index_of(*variable);
    if (!writes.push(world.schema->allocator, write)) in.run_out();
  }
  in.close(outer);
}

void write_message(Writer& out, const Schema& schema, const Message& message, const Word* payload) {
  out.text(schema.event_infos[message.event].name);
  const std::uint32_t block = out.open();
  write_handle(out, message.sender);
  out.number(message.removals);
  out.one_of(save_format::kAddresses, message.to);
  write_handle(out, message.addressee);
  if (message.to == Message::To::Circle) out.words(kCircle, message.circle.data());
  const TypeId type = message.object == 0 ? kNoneType : schema.objects[message.object].type;
  out.text(schema.types[type].name);
  out.word(type, message.object);
  out.words(schema.payloads[message.event], payload);
  out.close(block);
}

// False if it does not fit.
bool read_message(Reader& in, const Schema& schema, std::uint32_t event, Outbox& outbox) {
  Message message = {.sender = {in.raw(), in.raw()}, .event = event};
  message.removals = in.number();
  message.to = in.one_of(save_format::kAddresses);
  message.addressee = {in.raw(), in.raw()};
  if (message.to == Message::To::Circle) in.require(in.words(kCircle, message.circle.data()));
  const TypeId* named = schema.type_ids.find(in.text());
  const TypeId type = named != nullptr && schema.types[*named].kind == Kind::Object ? *named : kNoneType;
  Word payload[limits::kParameters];
  if (!in.word(type, message.object) || !in.words(schema.payloads[event], payload)) return false;
  if (!outbox.add(schema.allocator, message, {payload, schema.payloads[event].size()})) in.run_out();
  return true;
}

}  // namespace

void write_unsettled(Writer& out, const CrowdData& crowd) {
  const Schema& schema = *crowd.world->schema;
  out.number(crowd.writes.size());
  for (const SharedWrite& write : crowd.writes) write_write(out, schema.shared[write.variable], write);
  out.number(crowd.outbox.messages.size());
  if (crowd.outbox.messages.empty()) return;
  for (const Message& message : crowd.outbox.messages)
    write_message(out, schema, message, crowd.outbox.words.begin() + message.payload);
  for (const AgentSlot& slot : crowd.agents.slots) out.number(slot.first_message);
}

void read_unsettled(Reader& in, Loading& loading, const WorldData& world, AgentTable& agents,
                    Buffer<SharedWrite>& writes, Outbox& outbox) {
  for (std::uint32_t left = in.count(); left != 0; --left) read_write(in, world, writes);
  for (const SharedWrite& write : writes) {
    if (AgentState* writer = agents.find(write.agent)) writer->has_deferred_writes = true;
  }
  const std::uint32_t count = in.version() == 1 ? 0 : in.count();
  if (count == 0) return;
  // How many are kept of those before each.
  const auto kept_before = loading.arena.array<std::uint32_t>(std::size_t{count} + 1);
  for (std::uint32_t i = 0; i < count; ++i) {
    const std::string_view name = in.text();
    const std::uint32_t* event = world.schema->event_ids.find(name);
    const std::byte* outer = in.open();
    if (event == nullptr || !read_message(in, *world.schema, *event, outbox)) loading.lose(Loss::What::Event, name);
    in.close(outer);
    kept_before[i + 1] = outbox.messages.size();
  }
  for (AgentSlot& slot : agents.slots) slot.first_message = kept_before[in.number_to(count)];
}

}  // namespace dandori::detail
