// The Evaluator is the plain way to work out a Program's terms: it walks their trees.
//
// It is slow beside the search's Machine, but it can read any Memory and say where a fault arose. So it serves all that
// is not the search itself: running agents, a finished plan's details, and explanations.
#pragma once

#include "library/domain_data.hpp"
#include "replay/memory.hpp"

namespace dandori::detail {

// Of the words of a Source's items. It notes a fault if that is not all of them.
std::span<const Word> items_that_count(const Term& source, std::span<const Word> items, Memory& memory);

// A task that starts or finishes at the present point.
struct Event {
  Form form = Form::Constant;  // Starts or Did; anything else is a quiet point
  std::uint32_t alternative = 0;
  const Word* arguments = nullptr;
};

// It does not allocate. `locals` are a declaration's slots; those of the defs that it calls go to `def_locals`, which
// needs Program::def_local_words.
class Evaluator {
 public:
  Evaluator(const DomainData& domain, Roster roster, Memory& memory, Word* def_locals)
      : domain_(domain), roster_(roster), memory_(memory), def_locals_(def_locals), first_def_local_(def_locals) {}

  const Schema& schema() const { return *domain_.schema; }
  const Program& program() const { return domain_.program; }
  const DomainCode& code() const { return domain_.code; }
  Roster roster() const { return roster_; }
  void set_event(const Event& event) { event_ = event; }

  Word value(const Term& term, Word* locals) {
    return kShortcuts[static_cast<std::size_t>(term.shortcut)](*this, term, locals);
  }
  bool holds(const Term& term, Word* locals) { return value(term, locals) != 0; }
  // A negative one counts as 0, and is noted as that fault.
  double amount(const Term& term, Word* locals, Fault if_negative, const Origin& origin);
  // 0 if the clause was not written.
  double amount(const OptionalClause& clause, Word* locals, Fault if_negative) {
    return clause.term == nullptr ? 0 : amount(*clause.term, locals, if_negative, clause.origin);
  }
  void run(Statements statements, Word* locals);
  // Puts each item of a Source in the words from `item` on, and calls `visit()`, until that gives false.
  template <class Visit>
  void for_each_item(const Term& source, Word* locals, Word* item, Visit&& visit) {
    const std::span<const Term> words = source.item();
    if (program().question_of(source) != nullptr) {
      const std::span<const Word> items = listed_items(source, locals);
      for (std::size_t at = 0; at < items.size(); at += words.size()) {
        for (std::size_t part = 0; part < words.size(); ++part) item[part] = items[at + part];
        count_round(source.origin);
        if (!visit()) break;
      }
      return spend_steps(source.origin);
    }
    const auto [first, count] = bounds_of(source, locals);
    for (Word i = 0; i < count; ++i) {
      locals[source.value] = first + i;
      for (std::size_t part = 0; part < words.size(); ++part) item[part] = value(words[part], locals);
      count_round(source.origin);
      if (!visit()) break;
    }
    spend_steps(source.origin);
  }
  // Of a Source whose items are the answer to a question: all their words.
  std::span<const Word> listed_items(const Term& source, Word* locals);

  // With the alternative's parameters and picks in `locals`, works out its lets. Returns the first clause that fails,
  // or null.
  const Clause* failed_clause(const Alternative& alternative, Word* locals);
  // The same, but it works out all the lets and tests nothing.
  void work_out_lets(const Alternative& alternative, Word* locals);
  // The first `while` that fails with the locals that the alternative started with, or null.
  const Clause* failed_while(const Alternative& alternative, Word* locals);
  // What the planner assumes of a primitive: its cooldown, its duration, `effect` and `expect`.
  void apply(const Alternative& alternative, Word* locals);
  // Lets that much time pass for all timers.
  void run_down_timers(float seconds, const Origin& where);

  // For one round of a loop, besides what is evaluated in it.
  void count_round(const Origin& loop) {
    steps_ += kStepsOfRound;
    if (steps_ >= kStepsOfPortion) spend_steps(loop);
  }
  // For the end of a loop.
  void spend_steps(const Origin& where);

 private:
  struct Shortcuts;
  using TermCode = Word (*)(Evaluator& self, const Term& term, Word* locals);
  using CodeTable = std::array<TermCode, kShortcutCount>;
  static const CodeTable kShortcuts;

  // A step is about one operation of a term. Reading a leaf is a part of that.
  static constexpr std::uint32_t kStepsOfWork = 4;
  static constexpr std::uint32_t kStepsOfRound = 1;
  static constexpr std::uint32_t kStepsOfWrite = 4;
  static constexpr std::uint32_t kStepsOfLookUp = 6;
  static constexpr std::uint32_t kStepsOfPortion = 32 * kStepsOfWork;

  Word* take_def_locals(std::size_t count) {
    DANDORI_ASSERT(def_locals_ + count <= first_def_local_ + program().def_local_words);
    return std::exchange(def_locals_, def_locals_ + count);
  }
  Word operand(const Term& term, Word* locals);
  const Variable& variable_of(const Term& term) const { return program().variables[term.value]; }
  Word value_by_form(const Term& term, Word* locals);
  Word faulty(Word result, Fault fault, const Origin& origin);
  Word next_object(const Term& term, Word* locals);
  Word read_cell(const Term& term, Word* locals);
  Word decide(const Term& term, Word* locals);
  Word compute_term(const Term& term, Word* locals);
  Word call(const Term& term, Word* locals);
  Word common_value(const Def& def, Word* locals);
  Word ask(const Term& term, Word* locals);
  Word with_local(const Term& term, Word* locals);
  Word loop(const Term& term, Word* locals);
  Word matches(const Term& term, Word* locals);
  std::pair<Word, Word> bounds_of(const Term& source, Word* locals);
  bool take_into_loop(const Term& term, Word* locals, Word& result, double& highest);
  Word draw(const Term& term, Word* locals);
  void run_other(const Statement& statement, Word* locals);
  void send(const Statement& statement, Word* locals);
  void write_layer(const Statement& statement, Word* locals);
  std::uint64_t cell_of(const Term& term, Word* locals);
  void assign(const Statement& statement, Word* locals);
  void run_down_cell(const Variable& timer, std::uint64_t cell, float seconds);
  void run_down_table(const Variable& timers, float seconds, const Origin& where);
  Word noted(Arith operation, Word a, Word b, Word c, const Origin& origin);

  const DomainData& domain_;
  Roster roster_;
  Memory& memory_;
  Word* def_locals_;
  const Word* first_def_local_;
  Event event_;
  std::uint32_t steps_ = 0;  // that have not been spent
};

}  // namespace dandori::detail
