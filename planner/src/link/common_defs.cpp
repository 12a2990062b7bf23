#include "link/common_defs.hpp"

#include "support/hash.hpp"

namespace dandori::detail {
namespace {

// Looking a result up costs about as much as a tenth of that.
constexpr std::uint64_t kLeastStepsOfCommonDef = 64;

const Fingerprint& fingerprint_of(Program& program, std::uint32_t def);

void add_to_fingerprint(Program& program, const Term& term, Fingerprint& print) {
  std::uint64_t subject = term.value;
  if (term.form == Form::Variable) {
    // Shared variables have the same numbers in all Domains. Timers run down with no mark in the Journal.
    const Variable& variable = program.variables[term.value];
    print.is_personal |= !variable.info.shared || variable.type == kTimerType;
    print.reads_bodies |= variable.is_body;
  } else if (term.form == Form::Def) {
    const Fingerprint& called = fingerprint_of(program, term.value);
    subject = called.hash;
    print.is_personal |= called.is_personal;
    print.reads_bodies |= called.reads_bodies;
  } else {
    print.is_personal |=
        term.form == Form::Extern || term.form == Form::Draw || term.form == Form::Starts || term.form == Form::Did;
  }
  for (const std::uint64_t part :
       {static_cast<std::uint64_t>(term.form), static_cast<std::uint64_t>(term.arith), std::uint64_t{term.type},
        std::uint64_t{term.over}, subject, std::uint64_t{term.operands.size()}})
    print.hash = scramble(print.hash + kGoldenRatio) ^ part;
  for (const Term& operand : term.operands) {
    if (!print.is_personal) add_to_fingerprint(program, operand, print);
  }
}

const Fingerprint& fingerprint_of(Program& program, std::uint32_t def) {
  Fingerprint& print = program.defs[def].fingerprint;
  if (!std::exchange(print.is_taken, true)) add_to_fingerprint(program, program.defs[def].body, print);
  return print;
}

bool has_own_loop(const Term& term) { return term.is_loop() || std::ranges::any_of(term.operands, has_own_loop); }

}  // namespace

void check_if_common(Program& program, std::uint32_t def) {
  Def& bound = program.defs[def];
  bound.is_common = bound.extent.steps >= kLeastStepsOfCommonDef && has_own_loop(bound.body) &&
                    !fingerprint_of(program, def).is_personal;
}

}  // namespace dandori::detail
