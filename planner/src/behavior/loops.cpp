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

void go_to(Turn& turn, const NodeInstance& instance, Word position) {
  instance.frame[frames::kPosition] = position;
  const std::span<Word> variable = loop_variable(instance);
  const Word* item =
      loops_over_list(*instance.node) ? &loop_items(turn.agent, instance)[position * variable.size()] : &position;
  for (Word& word : variable) word = *item++;
}

enum class Opened : std::uint8_t { Empty, Asking, AtFirstItem };

Opened open_loop(Turn& turn, const NodeInstance& instance, bool may_wait) {
  const Behavior& node = *instance.node;
  Word first = 0;
  Word& last = instance.frame[frames::kLastPosition];
  if (loops_over_objects(turn, node)) {
    first = last = next_member(*turn.domain.schema, turn.world.roster(), node.terms[0].type, 0);
    if (first == 0) return Opened::Empty;
  } else if (node.terms.size() == 1) {
    last = turn.domain.schema->types[node.terms[0].type].count - 1;
  } else if (const Term& source = node.terms[1]; source.is_range()) {
    first = turn.value(source.operands[0], instance.locals);
    last = turn.value(source.operands[1], instance.locals);
  } else if (const std::optional<Word> count = fetch_items(turn, instance, may_wait)) {
    last = *count - 1;
  } else {
    instance.frame[0] = frames::kAsking;
    return Opened::Asking;
  }
  if (as_int(first) > as_int(last)) return Opened::Empty;
  instance.child(node.children[0]).frame[0] = 0;
  instance.frame[0] = 1;
  go_to(turn, instance, first);
  return Opened::AtFirstItem;
}

// False after the last.
bool next_round(Turn& turn, const NodeInstance& instance) {
  const Word position = instance.frame[frames::kPosition];
  if (!loops_over_objects(turn, *instance.node)) {
    if (position == instance.frame[frames::kLastPosition]) return false;
    go_to(turn, instance, position + 1);
    return true;
  }
  const Word next = next_member(*turn.domain.schema, turn.world.roster(), instance.node->terms[0].type, position);
  if (next != 0) go_to(turn, instance, next);
  return next != 0;
}

Outcome run_rounds(Turn& turn, const NodeInstance& instance, Outcome goes_on) {
  const NodeInstance child = instance.child(instance.node->children[0]);
  const bool is_of_objects = turn.domain.schema->types[instance.node->terms[0].type].kind == Kind::Object;
  while (true) {
    const bool is_none = is_of_objects && loop_variable(instance)[0] == 0 && !child.runs();
    if (const Outcome outcome = is_none ? goes_on : tick_node(turn, child); outcome != goes_on) return outcome;
    if (!next_round(turn, instance)) return goes_on;
    turn.charge(1);
    if (++turn.rounds >= kMostRounds) {
      turn.wakes_again = true;
      return Outcome::Running;
    }
  }
}

// The type under which a Bookmark has each word of a loop's variable.
TypeId bookmarked_type(const Behavior& loop) {
  return loop.terms[0].type == kVectorType ? kFloatType : loop.terms[0].type;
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
    case Op::Find:
    case Op::ForEach:
      if (is_asking(instance)) return false;
      add_value(path, kIntType, instance.frame[frames::kPosition]);
      for (const Word word : loop_variable(instance)) add_value(path, bookmarked_type(*instance.node), word);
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

// The list may have changed meanwhile. Of equal items the nearest counts. If it is gone, a `for` takes the one in its
// place, and a `find` its first.
bool return_to_item(Turn& turn, const NodeInstance& instance, Word position, const Words& item) {
  const TypeId& type = instance.node->terms[0].type;
  const auto row = type == kVectorType ? std::span<const TypeId>(kCircle).first(3) : std::span(&type, 1);
  const std::span<const Word> items = loop_items(turn.agent, instance);
  const Word count = instance.frame[frames::kLastPosition] + 1;
  const auto distance = [&](Word at) { return std::max(at, position) - std::min(at, position); };
  Word found = count;
  for (Word at = 0; at < count; ++at) {
    if (turn.are_alike(row, &items[at * row.size()], item.data()) && (found == count || distance(at) < distance(found)))
      found = at;
  }
  const Word next = found < count || instance.node->op == Op::Find ? found : position;
  if (next < count) go_to(turn, instance, next);
  return found < count;
}

// It cannot wait for a query, since the Bookmark is used up.
bool return_to_round(Turn& turn, const NodeInstance& instance, Path& path) {
  const Behavior& node = *instance.node;
  const std::optional<Word> position = path.next(kIntType);
  Words words = {};
  for (Word& word : std::span(words).first(width_of(node.terms[0].type))) {
    const std::optional<Word> part = path.next(bookmarked_type(node));
    if (!part) return false;
    word = *part;
  }
  if (!position || open_loop(turn, instance, false) == Opened::Empty) return false;
  if (loops_over_list(node)) return return_to_item(turn, instance, *position, words);
  const Word item = words[0];
  if (loops_over_objects(turn, node)) {
    const Schema& schema = *turn.domain.schema;
    const Word from = std::min(*position, static_cast<Word>(schema.objects.size() - 1));
    const bool is_there = item != 0 && (schema.objects[item].symbol != 0 || turn.world.roster()[item] != 0);
    if (!is_there && node.op == Op::Find) return false;
    const Word object = is_there ? item : next_member(schema, turn.world.roster(), node.terms[0].type, from);
    if (object != 0) go_to(turn, instance, object);
    return is_there;
  }
  const bool is_within = as_int(item) >= as_int(instance.frame[frames::kPosition]) &&
                         as_int(item) <= as_int(instance.frame[frames::kLastPosition]);
  if (is_within) go_to(turn, instance, item);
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
    case Op::Find:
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

Outcome tick_loop(Turn& turn, const NodeInstance& instance) {
  const Outcome goes_on = instance.node->op == Op::Find ? Outcome::Failure : Outcome::Success;
  if (is_asking(instance) && !turn.may_start()) return turn.put_off();
  if (!instance.runs() || is_asking(instance)) {
    const Opened opened = open_loop(turn, instance, true);
    if (opened != Opened::AtFirstItem) return opened == Opened::Empty ? goes_on : Outcome::Running;
  }
  if (turn.plans_ahead) return Outcome::Running;
  const Outcome outcome = run_rounds(turn, instance, goes_on);
  if (outcome != Outcome::Running && instance.node->is_asked) drop_items(turn.agent, instance);
  return outcome;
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
