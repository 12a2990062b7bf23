#include "behavior/frames.hpp"

namespace dandori::detail {

using module::Op;

bool Children::next(NodeInstance& child) {
  while (next_place(child)) {
    if (child.runs()) return true;
  }
  return false;
}

bool Children::next_place(NodeInstance& child) {
  DANDORI_ASSERT(parent_.runs());
  const Behavior& node = *parent_.node;
  const Word* frame = parent_.frame;
  const std::uint32_t index = index_++;
  if (node.op == Op::Parallel || node.op == Op::Race) {
    if (index == node.children.size()) return false;
    child = parent_.child(node.children[index], std::exchange(offset_, offset_ + node.children[index].words));
    return true;
  }
  if (node.op == Op::Utility) {
    if (index == 0 && frame[frames::kChosen] != 0) {
      child = parent_.option(frame[frames::kChosen] - 1, frame[frames::kHalf]);
      return true;
    }
    if (std::exchange(index_, 2) > 2 || frame[frames::kChallenger] == 0) return false;
    child = parent_.option(frame[frames::kChallenger] - 1, frame[frames::kHalf] ^ 1);
    return true;
  }
  if (index != 0) return false;
  if (node.is_plan()) {
    if (!is_acting(static_cast<StepState>(frame[0]))) return false;
    child = PlanExecution(agent_, parent_).step();
    return child.node != nullptr;
  }
  if (node.children.empty()) return false;
  switch (node.op) {
    case Op::Sequence:
    case Op::Select: child = parent_.child(node.children[frame[0] - 1]); break;
    case Op::Machine: child = parent_.inside(frame[0] - 1); break;
    case Op::Find:
    case Op::ForEach:
      if (frame[0] == frames::kAsking) return false;
      child = parent_.child(node.children[0]);
      break;
    case Op::Random:
      if (frame[frames::kChosen] == 0) return false;
      child = parent_.inside(frame[frames::kChosen] - 1);
      break;
    default:
      child = parent_.child(node.children[0]);
      if (node.op == Op::Invoke) child.locals = parent_.frame + frames::kLocals;
      break;
  }
  return true;
}

bool is_pinned(AgentState& agent, const NodeInstance& instance) {
  if (instance.node == nullptr || !instance.runs()) return false;
  if (instance.node->op == Op::Uninterrupted) return true;
  // A challenger has not started.
  if (const Word* frame = instance.frame; instance.node->op == Op::Utility)
    return frame[frames::kChosen] != 0 &&
           is_pinned(agent, instance.option(frame[frames::kChosen] - 1, frame[frames::kHalf]));
  NodeInstance child;
  for (Children all(agent, instance); all.next(child);) {
    if (is_pinned(agent, child)) return true;
  }
  return false;
}

std::uint32_t task_after(const Program& program, std::span<const Word> log, std::uint32_t record) {
  for (std::size_t left = 1; left != 0; record = record_after(program, log, record)) {
    left += program.alternatives[log[record]].subtasks.size() - 1;
  }
  return record;
}

std::uint32_t step_from(const Program& program, std::span<const Word> log, std::uint32_t record) {
  while (record < log.size() && program.alternatives[log[record]].method != nullptr)
    record = record_after(program, log, record);
  return record;
}

bool set_plan(const PlanExecution& execution, std::span<const Word> log, std::uint32_t cursor, Arena& scratch) {
  const Program& program = execution.program;
  List<OpenMethod> open(scratch);
  std::span<const OpenMethod> at_cursor;
  std::uint32_t deepest = 0;
  if (!log.empty()) open.reserve(8);
  for (std::uint32_t record = 0; record < log.size(); record = record_after(program, log, record)) {
    if (record == cursor) at_cursor = scratch.copy(open.span());
    open.push({record, static_cast<Word>(program.alternatives[log[record]].subtasks.size())});
    if (open.back().unfinished != 0) deepest = std::max(deepest, open.size());
    while (!open.empty() && open.back().unfinished == 0) {
      open.pop();
      if (!open.empty()) --open.back().unfinished;
    }
  }

  DANDORI_ASSERT(open.empty() && cursor <= log.size());
  Notes& notes = execution.agent.notes;
  const Allocator& allocator = execution.agent.domain().allocator;
  const std::size_t words = Note::kLog + log.size() + 2 * std::size_t{deepest};
  const Note old = notes.find(Note::Is::Plan, execution.key());
  const std::size_t old_words = old ? old.size() : 0;
  if (!notes.reserve(allocator, std::max(Note::kHeader + words, old_words) - old_words)) return false;
  if (old) notes.erase(notes.find(Note::Is::Plan, execution.key()));
  const Note note = notes.add_blank(allocator, Note::Is::Plan, execution.key(), kForever, words);
  note.set_dependencies(program.behaviors.planned_tasks[execution.task()].reads | execution.instance.node->reads);
  note.body()[Note::kFrameEnd] = execution.key() + execution.instance.node->words;
  PlanWatch().keep_in(note);
  note.body()[Note::kLogSize] = static_cast<Word>(log.size());
  Word* next = std::ranges::copy(log, note.body() + Note::kLog).out;
  std::ranges::copy(at_cursor, reinterpret_cast<OpenMethod*>(next));
  execution[frames::kCursor] = cursor;
  execution[frames::kDepth] = static_cast<Word>(at_cursor.size());
  return true;
}

}  // namespace dandori::detail
