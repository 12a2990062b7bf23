#include "library/link_warnings.hpp"

namespace dandori::detail {
namespace {

void warn(DomainData& domain, const Origin& origin, Pieces message) {
  const Text text(message);
  const SourcePosition position = origin.position();
  // Each instance of a skill would say the same.
  const auto same = [&](const Warning& earlier) {
    return earlier.position.line == position.line && earlier.position.column == position.column &&
           earlier.position.file == position.file && (position.line != 0 || earlier.message == text.view());
  };
  if (domain.warnings.size() == kMostWarnings || std::ranges::any_of(domain.warnings, same)) return;
  domain.warnings.push({domain.arena.join({text.view()}), position});
}

void warn_of_pattern(DomainData& domain, const Pattern& pattern) {
  const std::string_view name = pattern.origin.node->text;
  if (pattern.ranges.empty()) {
    warn(domain, pattern.origin,
         {"'{}.{}' can match nothing here, because this character has no '{}'", pattern.skill, name, pattern.skill});
    return;
  }
  // A base's preference is about a task that skills extend, and a character need not have any of those skills.
  if (!pattern.is_common_wish &&
      std::ranges::all_of(pattern.ranges, [](AlternativeRange range) { return range.count == 0; }))
    warn(domain, pattern.origin, {"'{}' can match nothing here, because this character has no method for it", name});
}

bool is_free_and_idle(const Alternative& alternative, const AlternativeCode& code) {
  const auto is_open = [](const Clause& clause) {
    return clause.op == module::Op::Let || (clause.term.is_constant() && clause.term.value != 0);
  };
  return alternative.subtasks.empty() && code.picks.empty() && !code.cost.exists() && code.own == Score() &&
         std::ranges::all_of(alternative.clauses, is_open);
}

// In a recursive task, such a method is how the recursion ends. Nobody has written those of a helper.
void warn_of_task(DomainData& domain, const TaskCode& task, std::span<const bool> rewarded) {
  if (task.info->primitive || task.info->helper || task.in_cycle) return;
  const auto source_of = [&](const AlternativeCode& code) -> const Alternative& {
    return domain.program.alternatives[code.index];
  };
  const auto idle = std::ranges::find_if(
      task.alternatives, [&](const AlternativeCode& code) { return is_free_and_idle(source_of(code), code); });
  if (idle == task.alternatives.end() || !idle->at_start.empty() || !idle->at_finish.empty()) return;
  for (const AlternativeCode& sibling : task.alternatives) {
    const bool later = sibling.index > idle->index && task.shuffle == kNoIndex;
    if (sibling.own.fallback != 0 || rewarded[sibling.index] || !(later || sibling.least != Score())) continue;
    return warn(domain, source_of(*idle).origin,
                {"'{}' does nothing and costs nothing, so it beats '{}' unless a preference or a later step needs "
                 "that; mark it 'fallback'",
                 source_of(*idle).method->name, source_of(sibling).method->name});
  }
}

}  // namespace

void add_link_warnings(DomainData& domain, bool is_character, Arena& scratch) {
  if (domain.program.is_problem()) return;
  if (is_character) {
    for (const Pattern& pattern : domain.program.patterns) warn_of_pattern(domain, pattern);
  }
  // A designer who has a `sometime` or a goal on a method's side has thought about why it should win.
  const DomainCode& code = domain.code;
  const auto wishes = scratch.array<Word>(code.relevance_words);
  for (const PreferenceCode& preference : code.preferences) {
    if (preference.source->is_goal() || preference.source->automaton.owing != kBroken) {
      wishes[preference.relevance_bit / 32] |= 1U << preference.relevance_bit % 32;
    }
  }
  const auto rewarded = scratch.array<bool>(code.alternatives.size());
  for (const AlternativeCode& alternative : code.alternatives) {
    for (std::uint32_t i = 0; i < code.relevance_words && !alternative.primitive; ++i)
      rewarded[alternative.index] |= (alternative.body->rest.relevant[i] & wishes[i]) != 0;
  }
  for (const TaskCode& task : code.tasks) warn_of_task(domain, task, rewarded);
}

}  // namespace dandori::detail
