#include "save/node_state.hpp"

#include "behavior/loops.hpp"

namespace dandori::detail {
namespace {

using module::Op;
using save_format::kOutcomes;
using save_format::kStepStates;
using save_format::position_in;

// From 1: the child or the state that runs, an action's outcome, or how far a plan's step has come.
Word position_of(const NodeInstance& instance) {
  if (!instance.runs()) return 0;
  const Word state = instance.frame[0];
  switch (instance.node->op) {
    case Op::Sequence:
    case Op::Select:
    case Op::Find:
    case Op::ForEach:
    case Op::Machine: return state;
    case Op::ExternAction: return 1 + position_in(kOutcomes, action_outcome(state));
    case Op::Plan: {
      const auto step_state = static_cast<StepState>(state);
      return 1 + position_in(kStepStates, step_state == StepState::Claiming ? StepState::Between : step_state);
    }
    default: return 1;
  }
}

Word read_position(Reader& in, const Behavior& node) {
  const auto up_to = [&](std::size_t most) { return in.number_to(static_cast<Word>(most)); };
  switch (node.op) {
    case Op::Check:
    case Op::Set: return up_to(0);  // they end at once
    case Op::Sequence:
    case Op::Select:
    case Op::Machine: return up_to(node.children.size());
    case Op::ExternAction: {
      const Word position = up_to(std::size(kOutcomes));
      return position == 0 ? 0 : action_state(kOutcomes[position - 1]);
    }
    case Op::Plan: {
      const Word position = up_to(std::size(kStepStates));
      return position == 0 ? 0 : static_cast<Word>(kStepStates[position - 1]);
    }
    case Op::Find:
    case Op::ForEach: return up_to(node.is_asked ? frames::kAsking : 1);
    default: return up_to(1);
  }
}

void read_utility(Reader& in, const NodeInstance& instance) {
  const auto options = instance.node->children;
  const auto plans = [](const Behavior& option) { return option.children[0].first_plan != nullptr; };
  const Word chosen = instance.frame[frames::kChosen] = in.number_to(static_cast<Word>(options.size()));
  const Word challenger = instance.frame[frames::kChallenger] = in.number_to(static_cast<Word>(options.size()));
  in.require(challenger == 0 || (challenger != chosen && plans(options[challenger - 1])));
  instance.frame[frames::kHalf] = in.number_to(std::ranges::any_of(options, plans) ? 1 : 0);
  instance.frame[frames::kOptionMarks] = in.marks();
  instance.frame[frames::kPossible] = in.version() == 1 ? 0 : in.raw();
}

void write_items(Writer& out, TypeId type, std::span<const Word> words) {
  for (std::size_t at = 0; at < words.size(); at += width_of(type)) out.whole(type, &words[at]);
}

bool read_items(Reader& in, TypeId type, std::span<Word> words) {
  for (std::size_t at = 0; at < words.size(); at += width_of(type)) {
    if (!in.whole(type, &words[at])) return false;
  }
  return true;
}

void write_query_progress(Writer& out, AgentState& agent, const NodeInstance& instance) {
  const std::uint32_t block = out.open();
  if (const std::optional<QueryProgress> progress = loop_progress(agent, instance)) {
    const Program& program = agent.domain().program;
    const SpatialQuery& query = *query_of_loop(program, *instance.node);
    const TypeId type = query.options[progress->option].item.type;
    out.number(progress->option);
    out.words(program.externs[query.question].parameters, progress->arguments.data());
    out.number(progress->items.size() / width_of(type));
    write_items(out, type, progress->items);
    out.number(progress->numbers.size());
    for (const Word number : progress->numbers) out.number(number);
  }
  out.close(block);
}

// With other modules the query may have other clauses, and so it is asked anew.
bool read_query_progress(Reader& in, Loading& loading, AgentState& agent, const NodeInstance& instance) {
  const Program& program = agent.domain().program;
  const SpatialQuery* query = query_of_loop(program, *instance.node);
  if (query == nullptr) return false;
  const std::byte* outer = in.open();
  if (in.has_more() && loading.is_same) {
    const std::span<const TypeId> parameters = program.externs[query->question].parameters;
    QueryProgress progress = {.option = in.raw(), .arguments = loading.arena.array<Word>(parameters.size())};
    in.require(progress.option < query->options.size() && in.words(parameters, progress.arguments.data()));
    const TypeId type = query->options[progress.option].item.type;
    progress.items = loading.arena.array<Word>(std::size_t{in.count()} * width_of(type));
    in.require(read_items(in, type, progress.items));
    progress.numbers = loading.arena.array<Word>(in.count());
    for (Word& number : progress.numbers) number = in.raw();
    in.require(progress.fits(*query));
    if (!keep_progress(agent, instance, progress)) in.run_out();
  }
  in.close(outer);
  return true;
}

void write_loop(Writer& out, AgentState& agent, const NodeInstance& instance) {
  if (is_asking(instance)) return write_query_progress(out, agent, instance);
  const Behavior& node = *instance.node;
  const TypeId type = node.terms[0].type;
  write_items(out, type, loop_variable(instance));
  if (node.terms.size() == 1) return out.word(type, instance.frame[frames::kPosition]);
  out.number(instance.frame[frames::kPosition]);
  out.number(instance.frame[frames::kLastPosition]);
  write_items(out, type, loop_items(agent, instance));
}

bool read_loop(Reader& in, Loading& loading, AgentState& agent, const NodeInstance& instance) {
  if (is_asking(instance)) return read_query_progress(in, loading, agent, instance);
  const Behavior& node = *instance.node;
  const TypeId type = node.terms[0].type;
  Word& position = instance.frame[frames::kPosition];
  Word& last = instance.frame[frames::kLastPosition];
  if (!read_items(in, type, loop_variable(instance))) return false;
  if (node.terms.size() == 1) {
    last = agent.domain().schema->types[type].count - 1;
    return in.word(type, position);
  }
  position = in.raw();
  last = in.raw();
  in.require(loops_over_list(node) ? position <= last : as_int(position) <= as_int(last));
  // A Note has room for the answer of a query that would now take fewer.
  if (loops_over_list(node) && last >= (node.is_asked ? limits::kObjects : node.terms[1].over)) return false;
  if (!node.is_asked) return read_items(in, type, loop_items(agent, instance));
  List<Word> items(loading.arena);
  for (Word index = 0; index <= last; ++index) {
    if (!in.whole(type, items.extend(width_of(type)))) return false;
  }
  if (!keep_items(agent, instance, items.span())) in.run_out();
  return true;
}

std::string_view event_name(const Program& program, const Transition& transition) {
  return transition.event == kNoIndex ? std::string_view() : program.event_infos[transition.event].name;
}

// Each by its place and its event, since transitions are no part of a shape.
void write_signals(Writer& out, const Program& program, const NodeInstance& instance) {
  const std::span<const Word> signals(instance.frame + frames::kSignals,
                                      instance.node->listens ? frames::kMostSignals : 0);
  const auto due = signals.first(static_cast<std::size_t>(std::ranges::find(signals, 0U) - signals.begin()));
  out.number(due.size());
  std::uint32_t state = instance.frame[0] - 1;
  for (const Word signal : due) {
    const Transition& transition = instance.node->children[state].transitions[signal - 1];
    out.number(signal - 1);
    out.text(event_name(program, transition));
    state = transition.target;
  }
}

void read_signals(Reader& in, const Program& program, const NodeInstance& instance) {
  if (instance.node->listens) std::fill_n(instance.frame + frames::kSignals, frames::kMostSignals, 0);
  const Word count = in.version() == 1 ? 0 : in.number_to(frames::kMostSignals);
  std::uint32_t state = instance.frame[0] - 1;
  bool fit = true;
  for (Word i = 0; i < count; ++i) {
    const Word place = in.raw();
    const std::string_view event = in.text();
    const auto transitions = instance.node->children[state].transitions;
    fit =
        fit && instance.node->listens && place < transitions.size() && event_name(program, transitions[place]) == event;
    if (!fit) continue;
    instance.frame[frames::kSignals + i] = place + 1;
    state = transitions[place].target;
  }
}

}  // namespace

void write_node_state(Writer& out, AgentState& agent, const NodeInstance& instance) {
  const DomainData& domain = agent.domain();
  const Behaviors& behaviors = domain.program.behaviors;
  out.number(position_of(instance));
  if (!instance.runs()) return;
  const Behavior& node = *instance.node;
  const Word* frame = instance.frame;
  const auto flag_for_each_child = [&](std::uint32_t first) {
    for (const Word flag : std::span(frame + first, node.children.size())) out.flag(flag != 0);
  };
  switch (node.op) {
    case Op::Invoke: return out.words(behaviors.routines[node.index].kept, frame + frames::kLocals);
    case Op::Wait:
    case Op::Timeout: {
      const Time deadline = load_pair(frame + frames::kDeadline);
      out.number(deadline & 0xFFFFFFFF);
      return out.number(deadline >> 32);
    }
    case Op::Forever:
    case Op::Repeat:
    case Op::Retry: return out.number(frame[frames::kTurnsLeft]);
    case Op::Find:
    case Op::ForEach: return write_loop(out, agent, instance);
    case Op::Machine:
      out.one_of(kOutcomes, static_cast<Outcome>(frame[frames::kStateOutcome]));
      return write_signals(out, domain.program, instance);
    case Op::Parallel: return flag_for_each_child(frames::kHasSucceeded);
    case Op::Random: out.number(frame[frames::kChosen]); return flag_for_each_child(frames::kHasFailed);
    case Op::Utility:
      out.number(frame[frames::kChosen]);
      out.number(frame[frames::kChallenger]);
      out.number(frame[frames::kHalf]);
      out.marks(frame[frames::kOptionMarks]);
      return out.number(frame[frames::kPossible]);
    default:
      // A node that has words of its own needs a case here and below, or a restore would lose them.
      DANDORI_ASSERT(node.own_words == 1 || node.op == Op::ExternAction || node.is_plan());
  }
}

bool read_node_state(Reader& in, Loading& loading, AgentState& agent, const NodeInstance& instance) {
  const DomainData& domain = agent.domain();
  const Behaviors& behaviors = domain.program.behaviors;
  const Behavior& node = *instance.node;
  Word* frame = instance.frame;
  frame[0] = read_position(in, node);
  if (!instance.runs()) return true;
  const auto flag_for_each_child = [&](std::uint32_t first) {
    for (Word& flag : std::span(frame + first, node.children.size())) flag = in.flag() ? 1 : 0;
  };
  switch (node.op) {
    case Op::Invoke: return in.words(behaviors.routines[node.index].kept, frame + frames::kLocals);
    case Op::Wait:
    case Op::Timeout: {
      const Time low = in.raw();
      store_pair(frame + frames::kDeadline, low | Time{in.raw()} << 32);
      break;
    }
    case Op::Forever:
    case Op::Repeat:
    case Op::Retry: frame[frames::kTurnsLeft] = in.raw(); break;
    case Op::Machine: {
      const Outcome outcome = in.one_of(kOutcomes);
      in.require(outcome != Outcome::Aborted);
      frame[frames::kStateOutcome] = static_cast<Word>(outcome);
      read_signals(in, domain.program, instance);
      break;
    }
    case Op::Find:
    case Op::ForEach: return read_loop(in, loading, agent, instance);
    case Op::Parallel: flag_for_each_child(frames::kHasSucceeded); break;
    case Op::Random:
      frame[frames::kChosen] = in.number_to(static_cast<Word>(node.children.size()));
      flag_for_each_child(frames::kHasFailed);
      break;
    case Op::Utility: read_utility(in, instance); break;
    default: break;
  }
  return true;
}

}  // namespace dandori::detail
