#include "program/footprint.hpp"

namespace dandori::detail {

void mark_locals(const Term& term, Word lowest, std::span<bool> is_read) {
  if (term.form == Form::Local && term.value - lowest < is_read.size()) is_read[term.value - lowest] = true;
  for (const Term& operand : term.operands) mark_locals(operand, lowest, is_read);
}

Footprint::Footprint(const Program& program, Arena& arena)
    : program_(program),
      read_in_(arena.array<std::uint32_t>(program.variables.size())),
      written_in_(arena.array<std::uint32_t>(program.variables.size())),
      def_seen_in_(arena.array<std::uint32_t>(program.defs.size())),
      extern_seen_in_(arena.array<std::uint32_t>(program.externs.size())),
      reads_(arena),
      writes_(arena),
      externs_(arena),
      events_(arena) {}

void Footprint::clear() {
  ++round_;
  reads_.clear();
  writes_.clear();
  externs_.clear();
  events_.clear();
}

void Footprint::add(const Term& term, std::uint32_t unless) {
  if (term.form == Form::Variable && term.value != unless && is_new(read_in_[term.value])) reads_.push(term.value);
  if (term.form == Form::Def && is_new(def_seen_in_[term.value])) add(program_.defs[term.value].body);
  if (term.form == Form::Extern && is_new(extern_seen_in_[term.value])) externs_.push(term.value);
  if (term.form == Form::Starts || term.form == Form::Did) events_.push(&term);
  // The host sees the arguments of an extern def, and a def may pass its own on to one.
  if (term.form == Form::Extern || term.form == Form::Def) unless = kNoIndex;
  for (const Term& operand : term.operands) add(operand, unless);
}

void Footprint::add(const OptionalClause& clause) {
  if (clause.term != nullptr) add(*clause.term);
}

void Footprint::add_write(std::uint32_t variable) {
  if (is_new(written_in_[variable])) writes_.push(variable);
}

void Footprint::add(Statements body) {
  for (const Statement& statement : body) {
    const bool assigns = statement.target.form == Form::Variable && statement.op != module::Op::Send;
    if (assigns) add_write(statement.target.value);
    add(statement.target, assigns ? statement.target.value : kNoIndex);
    add(statement.value, assigns ? statement.target.value : kNoIndex);
    add(statement.body);
    add(statement.otherwise);
  }
}

void Footprint::add(const Alternative& alternative) {
  for (const Clause& clause : alternative.clauses) add(clause.term);
  for (const Term* source : alternative.sources) {
    if (source != nullptr) add(*source);
  }
  for (const Subtask& subtask : alternative.subtasks) {
    for (const Term& argument : subtask.arguments) add(argument);
  }
  if (alternative.order_by != nullptr) add(*alternative.order_by);
  add(alternative.cost);
  add(alternative.duration);
  add(alternative.cooldown);
  add(alternative.effect);
  add(alternative.expect);
  if (alternative.cooldown_timer != kNoIndex) add_write(alternative.cooldown_timer);
}

void Footprint::add(const Preference& preference) {
  for (const Term* term : {&preference.first, &preference.second, &preference.plus, &preference.minus}) add(*term);
}

}  // namespace dandori::detail
