#include "tools/explain/domain_variant.hpp"

#include "link/binder.hpp"
#include "lower/lower.hpp"
#include "throwing_arena.hpp"
#include "tools/common/errors.hpp"

namespace dandori::tools::explain {
namespace {

using detail::constant_term;
using detail::Form;
using detail::Term;

template <class T>
void make_own(detail::List<T>& list, detail::Arena& arena) {
  detail::List<T> own(arena);
  own.append(list.span());
  list = own;
}

}  // namespace

DomainVariant::DomainVariant(Scratchpad& start, const DomainChanges& changes) : start_(start) {
  const DomainData& original = *start.start().domain;
  domain_ = detail::Shared<DomainData>::make(compiler::kThrowingAllocator, *original.schema);
  Program& program = domain_->program = original.program;
  make_own(program.externs, domain_->arena);
  make_own(program.patterns, domain_->arena);
  make_own(program.preferences, domain_->arena);
  make_own(program.preference_infos, domain_->arena);

  for (std::uint32_t index = 0; index < program.preferences.size(); ++index) {
    const Preference& written = original.program.preferences[index];
    Preference& preference = program.preferences[index];
    preference.when =
        changes.lifted.contains(index) ? constant_term(detail::kBoolType, 0) : freeze(written, written.when);
    preference.weight = changes.weight && changes.weight->first == index
                            ? constant_term(detail::kFloatType, detail::float_word(changes.weight->second))
                            : freeze(written, written.weight);
  }
  if (changes.wanted != nullptr) require(*changes.wanted);
  compiler::ThrowingArena scratch;
  // The original may be just within the limit on a Domain's size.
  detail::Escape too_large;
  domain_->arena.fail_through(&too_large);
  const bool lowered =
      too_large.attempt([&] { domain_->code = detail::lower(*domain_->schema, program, domain_->arena, scratch); });
  domain_->arena.fail_through(nullptr);
  if (!lowered) fail(std::string(too_large.error().message()));
}

// With parameters, it becomes an extern def that is answered from the start state.
Term DomainVariant::freeze(const Preference& original, const Term& term) {
  if (term.is_constant()) return term;
  const auto count = static_cast<std::uint32_t>(original.parameters.size());
  if (count == 0) return constant_term(term.type, start_.evaluator().value(term, Words(original.local_count).data()));

  Program& program = domain_->program;
  const std::span<Term> parameters = domain_->arena.array<Term>(count);
  for (std::uint32_t at = 0; at < count; ++at)
    parameters[at] = {.form = Form::Local, .type = original.parameters[at], .value = at, .origin = term.origin};
  frozen_.push_back({&start_, &original, &term});
  program.externs.push({.parameters = original.parameters, .type = term.type, .binding = {answer, &frozen_.back()}});
  program.def_local_words = std::max(program.def_local_words, count);
  return {.form = Form::Extern,
          .type = term.type,
          .value = program.externs.size() - 1,
          .operands = parameters,
          .origin = term.origin};
}

Value DomainVariant::answer(void* user, std::uint64_t /*asker*/, std::span<const Value> arguments) {
  const auto& [start, preference, term] = *static_cast<const Frozen*>(user);
  Words locals = words_of(start->start(), preference->parameters, arguments);
  locals.resize(preference->local_count);
  const Word word = start->evaluator().value(*term, locals.data());
  return value_of(start->start(), term->type, &word);
}

// With an empty row, it matches any arguments.
Term DomainVariant::starts(const WhyNotPattern& wanted, const WhyNotPattern::Row& row) {
  Program& program = domain_->program;
  const std::span<Term> arguments = domain_->arena.array<Term>(wanted.ranges[0].count == 0 ? 0 : row.size());
  for (std::size_t at = 0; at < arguments.size(); ++at) {
    const TypeId type = wanted.types[at];
    arguments[at] = {.form = row[at] ? Form::Constant : Form::Wildcard,
                     .type = detail::jitters(type) ? detail::kFloatType : type,
                     .value = row[at].value_or(0)};
  }
  program.patterns.push({domain_->arena.copy(wanted.ranges)});
  return {.form = Form::Starts, .value = program.patterns.size() - 1, .operands = arguments};
}

void DomainVariant::require(const WhyNotPattern& wanted) {
  Program& program = domain_->program;
  const std::span<Term> ways = domain_->arena.array<Term>(wanted.rows.size());
  std::ranges::transform(wanted.rows, ways.begin(), [&](const WhyNotPattern::Row& row) { return starts(wanted, row); });
  program.preferences.push({.form = module::Op::Sometime,
                            .hard = true,
                            .when = constant_term(detail::kBoolType, 1),
                            .weight = constant_term(detail::kIntType, 1),
                            .first = ways.size() == 1 ? ways[0] : Term{.form = Form::Or, .operands = ways},
                            .automaton = detail::automaton_for(module::Op::Sometime),
                            .first_word = program.history_words++});
  program.preference_infos.push({.hard = true});
}

}  // namespace dandori::tools::explain
