#include "behavior/loops.hpp"

#include "behavior/trees.hpp"

namespace dandori::detail {
namespace {

using module::Op;

// In one turn, so that a long loop of instant nodes cannot hold a tick up.
constexpr std::uint32_t kMostRounds = 4096;
// Of one `resume`, each for other arguments.
constexpr std::size_t kMostBookmarks = 16;

bool loops_over_objects(const Turn& turn, const Behavior& node) {
  return node.terms.size() == 1 && turn.domain.schema->types[node.terms[0].type].kind == Kind::Object;
}

void go_to(const NodeInstance& instance, Word position) {
  instance.frame[frames::kPosition] = position;
  loop_variable(instance) = loops_over_list(*instance.node) ? loop_items(instance)[position] : position;
}

// False if there is nothing to go through.
bool open_loop(Turn& turn, const NodeInstance& instance) {
  const Behavior& node = *instance.node;
  Word first = 0;
  Word& last = instance.frame[frames::kLastPosition];
  if (loops_over_objects(turn, node)) {
    first = last = next_member(*turn.domain.schema, turn.world.roster(), node.terms[0].type, 0);
    if (first == 0) return false;
  } else if (node.terms.size() == 1) {
    last = turn.domain.schema->types[node.terms[0].type].count - 1;
  } else if (const Term& source = node.terms[1]; source.is_range()) {
    first = turn.value(source.operands[0], instance.locals);
    last = turn.value(source.operands[1], instance.locals);
  } else {
    Word count = 0;
    turn.evaluator(turn).for_each_item(source, instance.locals, &loop_variable(instance), [&] {
      instance.frame[frames::kItems + count++] = loop_variable(instance);
      return true;
    });
    last = count - 1;
  }
  if (as_int(first) > as_int(last)) return false;
  go_to(instance, first);
  instance.child(node.children[0]).frame[0] = 0;
  instance.frame[0] = 1;
  return true;
}

// False after the last.
bool next_round(Turn& turn, const NodeInstance& instance) {
  const Word position = instance.frame[frames::kPosition];
  if (!loops_over_objects(turn, *instance.node)) {
    if (position == instance.frame[frames::kLastPosition]) return false;
    go_to(instance, position + 1);
    return true;
  }
  const Word next = next_member(*turn.domain.schema, turn.world.roster(), instance.node->terms[0].type, position);
  if (next != 0) go_to(instance, next);
  return next != 0;
}

// A Bookmark's words, from the front.
class Path {
 public:
  explicit Path(std::span<const Word> words) : words_(words) {}

  bool empty() const { return words_.empty(); }
  // Nothing if the next value has another type, as it may in a save.
  std::optional<Word> next(TypeId type) {
    if (words_.empty() || words_[0] != type) return std::nullopt;
    return std::exchange(words_, words_.subspan(2))[1];
  }

 private:
  std::span<const Word> words_;
};

void add_value(List<Word>& path, TypeId type, Word value) { path.append({{type, value}}); }

// What a `resume` is about: the locals from outside that it reads. Floats are left out, since they jitter.
List<Word> subject_of(Turn& turn, const NodeInstance& instance) {
  List<Word> words(turn.arena);
  for (const Term& local : instance.node->terms) {
    if (!jitters(local.type)) add_value(words, local.type, instance.locals[local.value]);
  }
  return words;
}

Note bookmark_about(const Turn& turn, std::uint32_t site, std::span<const Word> subject) {
  for (const Note note : turn.agent.notes) {
    if (note.is() == Note::Is::Bookmark && note.key() == site && note.arguments().size() >= subject.size() &&
        std::equal(subject.begin(), subject.end(), note.arguments().begin()))
      return note;
  }
  return Note();
}

// Visits the arguments of a running behaviour that have to be the same for it to go on.
template <class Visit>
void for_each_telling_argument(const Turn& turn, const NodeInstance& instance, Visit&& visit) {
  const auto types = turn.agent.behaviors->routines[instance.node->index].kept;
  for (std::size_t i = 0; i < types.size() && !instance.node->draws; ++i) {
    if (!jitters(types[i])) visit(types[i], instance.frame[frames::kLocals + i]);
  }
}

// False for a node that makes a choice or is all of one piece, and so starts over.
bool add_place(const Turn& turn, const NodeInstance& instance, List<Word>& path) {
  switch (instance.node->op) {
    case Op::Sequence: add_value(path, kIntType, instance.frame[0]); return true;
    case Op::Forever:
    case Op::Repeat: add_value(path, kIntType, instance.frame[frames::kTurnsLeft]); return true;
    case Op::ForEach:
      add_value(path, kIntType, instance.frame[frames::kPosition]);
      add_value(path, instance.node->terms[0].type, loop_variable(instance));
      return true;
    case Op::Invoke:
      for_each_telling_argument(turn, instance, [&](TypeId type, Word value) { add_value(path, type, value); });
      return true;
    case Op::Guard:
    case Op::Timeout:
    case Op::Throttle: return true;
    default: return false;
  }
}

// The list may have changed meanwhile. Of equal items the nearest counts. If it is gone, the one that took its place is
// next.
bool return_to_item(const NodeInstance& instance, Word position, Word item) {
  const std::span<const Word> items = loop_items(instance);
  const auto distance = [&](Word at) { return std::max(at, position) - std::min(at, position); };
  auto found = static_cast<Word>(items.size());
  for (Word at = 0; at < items.size(); ++at) {
    if (items[at] == item && (found == items.size() || distance(at) < distance(found))) found = at;
  }
  if (std::min(found, position) < items.size()) go_to(instance, found < items.size() ? found : position);
  return found < items.size();
}

bool return_to_round(Turn& turn, const NodeInstance& instance, Path& path) {
  const Behavior& node = *instance.node;
  const std::optional<Word> position = path.next(kIntType);
  const std::optional<Word> item = path.next(node.terms[0].type);
  if (!position || !item || !open_loop(turn, instance)) return false;
  if (loops_over_list(node)) return return_to_item(instance, *position, *item);
  if (loops_over_objects(turn, node)) {
    const Schema& schema = *turn.domain.schema;
    const Word from = std::min(*position, static_cast<Word>(schema.objects.size() - 1));
    const bool is_there = *item != 0 && (schema.objects[*item].symbol != 0 || turn.world.roster()[*item] != 0);
    const Word object = is_there ? *item : next_member(schema, turn.world.roster(), node.terms[0].type, from);
    if (object != 0) go_to(instance, object);
    return is_there;
  }
  const bool is_within = as_int(*item) >= as_int(instance.frame[frames::kPosition]) &&
                         as_int(*item) <= as_int(instance.frame[frames::kLastPosition]);
  if (is_within) go_to(instance, *item);
  return is_within;
}

// Opens a node at the place that `add_place` noted, but starts no child. False if all below it starts over.
bool return_to_place(Turn& turn, const NodeInstance& instance, Path& path) {
  const Behavior& node = *instance.node;
  switch (node.op) {
    case Op::Sequence:
    case Op::Forever:
    case Op::Repeat: {
      const Word count = path.next(kIntType).value_or(0);
      if (as_int(count) <= 0 || (node.op == Op::Sequence && count > node.children.size())) return false;
      instance.frame[node.own_words] = 0;
      instance.frame[0] = node.op == Op::Sequence ? count : 1;
      if (node.op != Op::Sequence) instance.frame[frames::kTurnsLeft] = count;
      return true;
    }
    case Op::ForEach: return return_to_round(turn, instance, path);
    case Op::Invoke: {
      bool are_same = open_decorator(turn, instance);
      for_each_telling_argument(turn, instance, [&](TypeId type, Word value) { are_same &= path.next(type) == value; });
      return are_same;
    }
    case Op::Guard:
    case Op::Timeout:
    case Op::Throttle: return open_decorator(turn, instance);
    default: return false;
  }
}

NodeInstance child_of(Turn& turn, const NodeInstance& instance) {
  NodeInstance child;
  Children(turn.agent, instance).next_place(child);
  return child;
}

void open_resume(Turn& turn, const NodeInstance& instance) {
  open_decorator(turn, instance);
  const List<Word> subject = subject_of(turn, instance);
  const Note bookmark = bookmark_about(turn, instance.site, subject.span());
  if (!bookmark) return;
  Path path(turn.arena.copy(bookmark.arguments().subspan(subject.size())));
  turn.agent.notes.erase(bookmark);
  for (NodeInstance below = child_of(turn, instance); !path.empty() && return_to_place(turn, below, path);)
    below = child_of(turn, below);
}

}  // namespace

Outcome tick_for_each(Turn& turn, const NodeInstance& instance) {
  if (!instance.runs() && !open_loop(turn, instance)) return Outcome::Success;
  const NodeInstance child = instance.child(instance.node->children[0]);
  const bool is_of_objects = turn.domain.schema->types[instance.node->terms[0].type].kind == Kind::Object;
  while (true) {
    const bool is_none = is_of_objects && loop_variable(instance) == 0 && !child.runs();
    if (const Outcome outcome = is_none ? Outcome::Success : tick_node(turn, child); outcome != Outcome::Success)
      return outcome;
    if (!next_round(turn, instance)) return Outcome::Success;
    if (++turn.rounds >= kMostRounds) {
      turn.wakes_again = true;
      return Outcome::Running;
    }
  }
}

Outcome tick_resume(Turn& turn, const NodeInstance& instance) {
  if (!instance.runs()) open_resume(turn, instance);
  return tick_node(turn, child_of(turn, instance));
}

void leave_bookmark(Turn& turn, const NodeInstance& instance) {
  List<Word> words = subject_of(turn, instance);
  Notes& notes = turn.agent.notes;
  if (const Note earlier = bookmark_about(turn, instance.site, words.span())) notes.erase(earlier);
  for (NodeInstance below = child_of(turn, instance); below.runs() && add_place(turn, below, words);)
    below = child_of(turn, below);
  std::size_t count = 0;
  for (const Note note : notes) count += note.is() == Note::Is::Bookmark && note.key() == instance.site ? 1 : 0;
  if (count >= kMostBookmarks) notes.erase(notes.find(Note::Is::Bookmark, instance.site));
  turn.add_note(Note::Is::Bookmark, instance.site, kForever, words.span());
}

}  // namespace dandori::detail
