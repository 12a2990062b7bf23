#include "layer/begin_update.hpp"

#include "replay/evaluator.hpp"
#include "state/bodies.hpp"
#include "support/escape.hpp"
#include "support/sort.hpp"

namespace dandori::detail {
namespace {

constexpr std::uint32_t kWorkOfStampingBody = 32;
// The layers' units are smaller than those in which expressions count.
constexpr std::uint32_t kWorkOfSearchUnit = 10;

// The linker has seen to it that a layer's expressions need no more than this.
class SharedMemory final : public Memory {
 public:
  SharedMemory(const WorldData& world, Escape* escape)
      : world_(world), escape_(escape), is_z_up_(world.up == Up::Z ? 1 : 0) {}

  Word read(const Variable& variable, std::uint64_t cell) override { return world_.store.read(variable, cell); }
  void write(const Variable& /*variable*/, std::uint64_t /*cell*/, Word /*value*/) override { unreachable(); }
  std::span<const Word> ask(std::uint32_t /*question*/, const Word* /*arguments*/) override { return {&is_z_up_, 1}; }
  void spend(std::uint64_t units, const Origin& where) override {
    work += kWorkOfSearchUnit * units;
    auto& watchdog = world_.layers->watchdog;
    if (escape_ == nullptr || !call_host(watchdog.is_time_up, watchdog.user)) return;
    if (where.node != nullptr) watchdog.stopped_at = where.position();
    escape_->fail(Code::TooLarge, {"the time is up"});
  }

  std::uint64_t work = 0;

 private:
  const WorldData& world_;
  Escape* escape_;  // null without a watchdog
  Word is_z_up_;
};

// False if there is no memory.
bool gather_links(const WorldData& world, const Layer& declared, LayerCells& cells) {
  const Schema& schema = *world.schema;
  const Type& type = schema.types[declared.type];
  const Variable& table = schema.shared[declared.table];
  bool has_room = true;
  const auto add = [&](Word from, Word to) {
    if (from != to && type.holds(from) && type.holds(to))
      has_room = has_room && cells.links.push(schema.allocator, {from - type.first, to - type.first});
  };
  cells.links.resize(0);
  if (table.initial == 0) {
    const Axis& rows = table.axes[0];
    const Axis& columns = table.axes[1];
    world.store.for_each_changed(table, [&](std::uint64_t cell, Word) {
      add(rows.first + static_cast<Word>(cell / columns.count),
          columns.first + static_cast<Word>(cell % columns.count));
    });
  } else {
    const std::span<const Word> members = members_of(type, world.roster());
    for (std::size_t i = 0; i < members.size() && has_room; ++i) {
      for (const Word to : members) {
        if (world.store.read(table, table.cell_at([&](std::size_t axis) { return axis == 0 ? members[i] : to; })) != 0)
          add(members[i], to);
      }
    }
  }
  if (has_room) arrange_links(cells);
  return has_room;
}

std::optional<std::uint64_t> take_down_rules(WorldData& world, Escape* escape) {
  LayerStore& store = *world.layers;
  const Schema& schema = *world.schema;
  const Layers& bound = store.domain->program.layers;
  store.follow_walls();
  SharedMemory memory(world, escape);
  Word* const locals = store.locals.begin();
  Evaluator evaluator(*store.domain, world.roster(), memory, locals + bound.local_count);
  const auto value_of = [&](const Term& term) {
    return term.is_constant() ? term.value : evaluator.value(term, locals);
  };
  const Bodies bodies(world);
  for (std::uint32_t index = 0; index < schema.layers.size(); ++index) {
    const LayerRules& rules = bound.rules[index];
    LayerCells& cells = store.layers[index];
    cells.fade = std::max(as_float(value_of(rules.fade)), 0.0F);
    cells.spread = std::max(as_float(value_of(rules.spread)), 0.0F);
    if (cells.spread > 0 && cells.are_links_stale && schema.layers[index].table != Layer::kNoTable) {
      if (!gather_links(world, schema.layers[index], cells)) return std::nullopt;
      cells.are_links_stale = false;
    }
    cells.imprints.resize(0);
    for (const StampRule& stamp : rules.stamps) {
      for (const Word body : members_of(schema.types[stamp.type], world.roster())) {
        locals[0] = body;
        memory.work += kWorkOfStampingBody;
        if (value_of(stamp.when) == 0) continue;
        const Imprint imprint = {store.grid.cell_at(bodies.get(BodyValue::Position, body)),
                                 as_float(value_of(stamp.radius)),
                                 bounded_influence(as_float(value_of(stamp.strength)))};
        if (imprint.cell == CellGrid::kNowhere || imprint.radius <= 0 || imprint.strength == 0) continue;
        cells.imprints.resize(cells.imprints.size() + 1);
        cells.imprints.span().back() = imprint;
      }
    }
  }
  store.update = {.is_under_way = true, .seconds = std::exchange(store.elapsed, 0)};
  return memory.work;
}

}  // namespace

// A hashed table lists its cells in an order that depends on its past, and the order decides how sums are rounded.
void arrange_links(LayerCells& cells) {
  const auto key = [](const CellLink& link) { return std::uint64_t{link.from} << 32 | link.to; };
  if (!std::ranges::is_sorted(cells.links, {}, key)) sort_by(cells.links.span(), key);
  // These two are free until the update runs, and a float counts far enough.
  std::ranges::fill(cells.next, 0.0F);
  std::ranges::fill(cells.spare, 0.0F);
  float most = 0;
  for (const CellLink& link : cells.links) most = std::max({most, ++cells.next[link.from], ++cells.spare[link.to]});
  cells.most_links = static_cast<std::uint32_t>(most);
}

std::optional<std::uint64_t> begin_update(WorldData& world) {
  if (world.layers->watchdog.is_time_up == nullptr) return take_down_rules(world, nullptr);
  Escape escape;
  std::optional<std::uint64_t> work;
  escape.attempt([&] { work = take_down_rules(world, &escape); });
  return work;
}

}  // namespace dandori::detail
