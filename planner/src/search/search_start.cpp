// Making a Search, and setting it up for a query.
#include "search/search.hpp"

namespace dandori::detail {

Search::Search(const Allocator& allocator, std::span<std::byte> memory)
    : allocator_(allocator), capacity_(memory.size()), arena_(memory) {
  arena_.fail_through(&escape_);
  context_.arena = &arena_;
}

Search::~Search() { stop(); }

Search* Search::make(const PlannerOptions& options) {
  const std::size_t size = std::min(options.memory, std::numeric_limits<std::size_t>::max() / 2) & ~std::size_t{7};
  auto* memory = static_cast<std::byte*>(allocate(options.allocator, sizeof(Search) + size));
  return memory == nullptr ? nullptr : new (memory) Search(options.allocator, {memory + sizeof(Search), size});
}

void Search::dispose(Search* search) {
  if (search == nullptr) return;
  const Allocator allocator = search->allocator_;
  const std::size_t size = sizeof(Search) + search->capacity_;
  search->~Search();
  release(allocator, search, size);
}

void Search::refuse(Status status) {
  stop();
  refusal_ = status;
  context_.best.solution = earlier_solution_ = nullptr;
  work_ = 0;
  heuristics_ = nullptr;
  out_of_room_ = solved_at_once_ = false;
}

void Search::start(const Snapshot& snapshot, const Request& request, bool hold) {
  refuse(Status::BadQuery);
  idle_domain_ = nullptr;
  context_.snapshot = snapshot;
  is_proven_ = false;
  chasing_since_.reset();
  work_limit_ = request.work_limit;
  context_.watchdog.begin(work_limit_);
  if (!escape_.attempt([&] { set_up(request, hold); })) end_by_escape();
}

void Search::set_up(const Request& request, bool hold) {
  const DomainData& domain = *context_.snapshot.domain;
  if (domain_.get() != &domain) prepare_for(domain);
  clear_memory();
  context_.seed = request.seed;
  context_.shuffled = nullptr;
  puts_off_hold_ = hold && request.is_advanced_at_once;
  if (hold && !puts_off_hold_) hold_snapshot();
  if (domain.program.asks_world) surroundings_.bodies.forget();
  context_.answers =
      ExternAnswers(arena_, request.surroundings != nullptr ? *request.surroundings : surroundings_, request.answers);
  context_.answers.set_seed(request.query_seed.value_or(request.seed));
  context_.answers.answer_in(request.present);
  context_.answers.tell_work_to(&context_.watchdog);
  context_.place_tolerance = request.place_tolerance;
  first_ = request.first;
  make_root(request.agenda);

  context_.excluded = request.excluded.empty() ? Log() : arena_.copy(request.excluded);
  const bool lone_step =
      request.history == nullptr && context_.root->is == Call::Is::Primitive && request.agenda.size() == 1;
  tracking_ = {!first_, lone_step};
  if (request.history != nullptr)
    tracking_.history = arena_.copy(std::span(request.history, domain.program.history_words)).data();
  ignores_cost_ = false;

  leaves_out_score_ = first_ && (traits_.weighted || !domain.code.preferences.empty());
  const TaskCode* task = context_.root->task;
  if (task == nullptr || task->alone != context_.root || task->script == nullptr || !context_.excluded.empty())
    return begin_gathering_preferences();
  mode_ = Mode::FirstPlan;
  was_first_plan_search_ = true;
}

void Search::clear_memory() {
  arena_.rewind(prepared_size_);
  machine_.stack.forget_growth();
  context_.made_watch_sets = nullptr;
}

// The Machine's constants and the first chunk of its Stack stay from one search to the next.
void Search::prepare_for(const DomainData& domain) {
  domain_ = {};
  arena_.rewind(0);
  machine_ = Machine(domain, context_.snapshot, context_.answers, context_, arena_);
  // Whether or not a search needs it, so that what memory is left cannot depend on that.
  const Layout& own = domain.program.layout;
  const Layout& shared = domain.schema->layout;
  held_words_ = arena_.uninitialized<Word>(own.word_count() + shared.word_count());
  held_tables_ = arena_.uninitialized<Table>(own.table_count + shared.table_count);
  held_blocks_ = arena_.uninitialized<Block*>(2 * std::size_t{own.table_count + shared.table_count} + 2);
  prepared_size_ = arena_.used();
  domain_ = Shared<const DomainData>(&domain);
}

// Large tables are not copied: their owner copies one when it next writes to it.
void Search::hold_snapshot() {
  Snapshot& snapshot = context_.snapshot;
  const Layout& own = snapshot.domain->program.layout;
  const Layout& shared = snapshot.domain->schema->layout;
  std::copy_n(snapshot.shared_words, shared.word_count(),
              std::copy_n(snapshot.own_words, own.word_count(), held_words_));
  std::uninitialized_copy_n(snapshot.shared_tables, shared.table_count,
                            std::uninitialized_copy_n(snapshot.own_tables, own.table_count, held_tables_));
  snapshot.own_words = held_words_;
  snapshot.shared_words = held_words_ + own.word_count();
  snapshot.own_tables = held_tables_;
  snapshot.shared_tables = held_tables_ + own.table_count;

  Block** next = held_blocks_;
  for (const Table& table : std::span(held_tables_, own.table_count + shared.table_count)) {
    if (table.cells != nullptr) *next++ = retain_block(table.cells);
    if (table.index != nullptr) *next++ = retain_block(table.index);
  }
  if (snapshot.roster != nullptr) *next++ = retain_block(Block::holding(snapshot.roster));
  if (snapshot.domain->program.asks_world) {
    held_world_ = snapshot.world->retain();
    *next++ = nullptr;  // so that there is something to release
  }
  held_ = {held_blocks_, next};
}

void Search::release_held() {
  for (Block* block : std::exchange(held_, {})) drop_block(domain_->schema->allocator, block);
  WorldData::drop(std::exchange(held_world_, nullptr));
}

// For each task, those of the methods that finish after it.
std::span<const Word> Search::watches_over(std::span<const PendingTask> agenda) {
  const auto sets = arena_.array<Word>(agenda.size(), kNoWatches);
  Word set = kNoWatches;
  for (std::size_t i = agenda.size(); i-- > 0;) {
    const PendingTask& pending = agenda[i];
    if (!pending.is_finish) {
      DANDORI_ASSERT(set == kNoWatches || domain_->code.tasks[pending.index].may_be_watched);
      sets[i] = set;
    } else if (domain_->program.alternatives[pending.index].is_watched) {
      set = context_.watch_sets().add(set, pending.index, domain_->code.watches[pending.index], pending.arguments);
    }
  }
  return sets;
}

void Search::make_root(std::span<const PendingTask> agenda) {
  DANDORI_ASSERT(!agenda.empty());
  const DomainCode& code = domain_->code;
  if (agenda.size() == 1 && !agenda[0].is_finish) {
    const TaskCode& task = code.tasks[agenda[0].index];
    Word* arguments = arena_.uninitialized<Word>(task.argument_count);
    if (task.takes_watches()) arguments[0] = kNoWatches;
    copy_words(agenda[0].arguments, task.parameters.size(), arguments + (task.argument_count - task.parameters.size()));
    context_.root = first_ ? task.alone : task.alone_for_best;
    context_.root_arguments = arguments;
    traits_ = task.traits;
    return;
  }
  List<Call> body(arena_);
  List<Word> arguments(arena_);
  traits_ = {};
  const std::span<const Word> watches = code.watches.empty() ? std::span<const Word>() : watches_over(agenda);
  for (const PendingTask& pending : agenda) {
    const TaskCode& task =
        code.tasks[pending.is_finish ? domain_->program.alternatives[pending.index].task : pending.index];
    if (pending.is_finish && code.alternatives[pending.index].finish_relevance == nullptr) continue;
    body.push(pending.is_finish ? finish_of(task, code.alternatives[pending.index]) : call_of(task));
    if (task.takes_watches()) arguments.push(watches[&pending - agenda.data()]);
    arguments.append({pending.arguments, task.parameters.size()});
    if (!pending.is_finish) traits_.include(task.traits);
  }
  body.push({});
  complete_body(body.span(), code.call_count, code, arena_);
  context_.root = body.data();
  context_.root_arguments = arguments.data();
}

}  // namespace dandori::detail
