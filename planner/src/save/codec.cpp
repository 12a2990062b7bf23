#include "save/codec.hpp"

#include "module/format.hpp"

namespace dandori::detail {
namespace {

using Tag = save_format::ValueTag;

void put_fixed(std::byte* bytes, std::size_t value) {
  for (int i = 0; i < 4; ++i) bytes[i] = static_cast<std::byte>(value >> 8 * i);
}

std::uint32_t get_fixed(const std::byte* bytes) {
  std::uint32_t value = 0;
  for (int i = 0; i < 4; ++i) value |= std::to_integer<std::uint32_t>(bytes[i]) << 8 * i;
  return value;
}

// Visits, once, each cell that has another value than it starts with.
template <class Visit>
void for_each_moved_cell(const Variable& variable, const Store& store, Visit&& visit) {
  const std::span<const Variable> parts = variable.parts();
  for (const Variable& part : parts) {
    const auto visit_if_first = [&](std::uint64_t at) {
      const auto has_moved = [&](const Variable& any) { return store.read(any, at) != any.starting_value(at); };
      if (std::to_address(std::ranges::find_if(parts, has_moved)) == &part) visit(at);
    };
    store.for_each_changed(part, [&](std::uint64_t at, Word /*held*/) { visit_if_first(at); });
    for (const StartingCell& baked : part.starting_cells) {
      if (store.read(part, baked.cell) == part.initial) visit_if_first(baked.cell);
    }
  }
}

}  // namespace

std::uint64_t fingerprint_of(const Schema& schema) {
  std::uint64_t print = 0;
  for (const LoadedModule* loaded : schema.modules) {
    for (const module::Unit& unit : loaded->module.units) print = scramble(print + module::checksum(unit.body));
  }
  for (const Object& object : schema.objects)
    print = scramble(print + hash_text(schema.names->symbols.text(object.symbol)));
  return print;
}

void Writer::number(std::uint64_t value) {
  for (; value >= 0x80; value >>= 7) bytes_.push(static_cast<std::byte>(value | 0x80));
  bytes_.push(static_cast<std::byte>(value));
}

void Writer::progress(const Progression& progression) {
  const auto* found = std::ranges::find(save_format::kPhases, progression.phase, &save_format::PhaseNumber::phase);
  DANDORI_ASSERT(found != std::end(save_format::kPhases));
  number(found->number + progression.steps_owing * save_format::kProgressPerStep);
}

std::uint32_t Writer::open() {
  bytes_.extend(4);
  return bytes_.size();
}

void Writer::close(std::uint32_t block) {
  DANDORI_ASSERT(block >= 4 && block <= bytes_.size());
  put_fixed(&bytes_[block - 4], bytes_.size() - block);
}

void Writer::vector(Vec3 value) {
  for (const Word word : words_of(value)) number(word);
}

void Writer::listed_object(std::uint32_t place) {
  number(static_cast<std::uint8_t>(Tag::Listed));
  number(place);
}

void Writer::value(const Value& value) {
  const Interner& symbols = schema_.names->symbols;
  const Word bits = Access::bits(value);
  const Word generation = Access::generation(value);
  const auto tag = [&](Tag which) { number(static_cast<std::uint8_t>(which)); };
  if (value.is_none()) return tag(Tag::None);
  if (listed_ != nullptr && value.kind() == Kind::Object) return listed_object(listed_->number_of(value));
  if (value.kind() == Kind::Vector) {
    tag(Tag::Vector);
    return vector(value.as_vec3());
  }
  if (value.kind() <= Kind::Float) {
    tag(value.kind() == Kind::Bool ? Tag::Bool : value.kind() == Kind::Int ? Tag::Int : Tag::Float);
    return number(bits);
  }
  if (value.kind() == Kind::Object && generation != 0) {
    tag(Tag::Spawned);
    text(schema_.names->spawnable.text(bits >> kSlotBits));
    number(bits & ((1U << kSlotBits) - 1));
    return number(generation);
  }
  tag(value.kind() == Kind::String ? Tag::String : value.kind() == Kind::Enum ? Tag::Member : Tag::Declared);
  if (value.kind() == Kind::Enum) text(symbols.text(generation));
  text(symbols.text(bits));
}

// A word names a slot, whoever has it now. It is written with the generation 1.
void Writer::word(TypeId type, Word word) {
  if (schema_.types[type].kind != Kind::Object || word == 0 || schema_.objects[word].symbol != 0)
    return value(to_value(schema_, nullptr, type, word));
  if (listed_ != nullptr) return listed_object(listed_->number_of(word, since_));
  const Type& own = schema_.types[schema_.objects[word].type];
  value(spawned_value(own, word - own.first_slot, 1));
}

void Writer::whole(TypeId type, const Word* words) {
  if (type == kVectorType) return value(vector_at(words));
  word(type, *words);
}

void Writer::words(std::span<const TypeId> types, const Word* words) {
  number(types.size());
  for (const TypeId type : types) word(type, *words++);
}

void Writer::cell(const Variable& variable, std::uint64_t cell) {
  Word indices[limits::kTableIndices];
  indices_of(variable, cell, indices);
  number(variable.axes.size());
  for (std::size_t i = 0; i < variable.axes.size(); ++i) word(variable.axes[i].type, indices[i]);
}

void Writer::variables(std::span<const Variable> variables, const Store& store) {
  number(variables.size() - static_cast<std::size_t>(std::ranges::count_if(variables, &Variable::is_component)));
  for (const Variable& variable : variables) {
    if (variable.is_component()) continue;
    text(variable.info.name);
    const std::uint32_t block = open();
    const auto write = [&](std::uint64_t at) {
      cell(variable, at);
      whole(variable.value_type(), store.read_whole(variable, at).data());
    };
    if (variable.axes.empty()) {
      write(0);
    } else if (variable.is_list()) {
      for (Word at = 0; at < store.read(variable.list_size(), 0); ++at) write(at);
    } else {
      // Baked values are left out as declared ones are, so that a module with new ones takes effect.
      for_each_moved_cell(variable, store, write);
    }
    close(block);
  }
}

void Writer::marks(Word marks) {
  for (const Word mark : save_format::kMarks) flag((marks & mark) != 0);
}

void Writer::exact_timers(std::span<const Variable> variables, const double* left, const Store& store) {
  const std::uint32_t all = open();
  for (const Variable& variable : variables) {
    const auto write = [&](std::uint64_t at, double seconds) {
      if (seconds == 0) return;
      text(variable.info.name);
      number(std::bit_cast<std::uint64_t>(seconds));
      const std::uint32_t block = open();
      cell(variable, at);
      close(block);
    };
    if (variable.is_timer_table()) {
      for (const ExactTimer& timer : store.exact_timers(variable)) write(timer.cell(), timer.left());
    } else if (variable.type == kTimerType) {
      for (std::uint64_t at = 0; at < variable.cells; ++at) write(at, left[variable.place + at]);
    }
  }
  close(all);
}

std::span<const std::byte> Writer::finish(std::string_view magic, std::uint32_t version) {
  const std::span<const std::byte> body = std::exchange(bytes_, List<std::byte>(arena_)).span();
  bytes_.append(std::as_bytes(std::span(magic)));
  bytes_.resize(module::kHeaderSize);
  number(texts_.size() - 1);
  for (std::uint32_t index = 1; index < texts_.size(); ++index) {
    number(texts_.text(index).size());
    bytes_.append(std::as_bytes(std::span(texts_.text(index))));
  }
  bytes_.append(body);
  put_fixed(&bytes_[module::kVersionOffset], version);
  put_fixed(&bytes_[module::kSizeOffset], bytes_.size());
  put_fixed(&bytes_[module::kChecksumOffset], module::checksum(bytes_.span().subspan(module::kHeaderSize)));
  return bytes_.span();
}

Reader::Reader(std::span<const std::byte> save, const Schema& schema, Arena& arena, Escape& escape,
               std::string_view magic)
    : schema_(schema), escape_(escape), next_(save.data()), end_(save.data() + save.size()) {
  if (save.size() < module::kHeaderSize || !std::ranges::equal(save.first(4), std::as_bytes(std::span(magic))))
    escape.fail(Code::BadSave,
                {"this is not {}", magic == save_format::kMagic ? "a Dandori save" : "an exported agent"});
  version_ = get_fixed(next_ + module::kVersionOffset);
  if (version_ > save_format::kVersion)
    escape.fail(Code::NewerSave,
                {"the save has format {}, and this release reads up to {}", version_, save_format::kVersion});
  if (const std::uint32_t size = get_fixed(next_ + module::kSizeOffset); size != save.size())
    escape.fail(Code::BadSave, {"the save has {} bytes, but should have {}", save.size(), size});
  require(version_ != 0 &&
          get_fixed(next_ + module::kChecksumOffset) == module::checksum(save.subspan(module::kHeaderSize)));
  next_ += module::kHeaderSize;
  texts_ = arena.array<std::string_view>(std::size_t{count()} + 1);
  for (std::string_view& text : texts_.subspan(1)) {
    const std::uint32_t size = count();
    text = {reinterpret_cast<const char*>(std::exchange(next_, next_ + size)), size};
  }
}

void Reader::require(bool is_sound) const {
  if (!is_sound) escape_.fail(error_of(Code::BadSave));
}

std::uint64_t Reader::number() {
  std::uint64_t value = 0;
  for (int shift = 0;; shift += 7) {
    require(has_more() && shift < 64);
    const auto byte = std::to_integer<std::uint64_t>(*next_++);
    value |= (byte & 0x7F) << shift;
    if (byte < 0x80) return value;
  }
}

Word Reader::number_to(Word most) {
  const std::uint64_t value = number();
  require(value <= most);
  return static_cast<Word>(value);
}

std::uint32_t Reader::count() {
  const Word value = raw();
  require(value <= static_cast<std::size_t>(end_ - next_));
  return value;
}

std::string_view Reader::text() { return texts_[number_to(static_cast<Word>(texts_.size() - 1))]; }

Word Reader::marks() {
  if (version_ == 1) return save_format::kFormat1Marks;
  Word marks = 0;
  for (const Word mark : save_format::kMarks) marks |= flag() ? mark : 0;
  return marks;
}

Progression Reader::progress() {
  const Word stored = raw();
  const auto* found = std::ranges::find(save_format::kPhases, stored % save_format::kProgressPerStep,
                                        &save_format::PhaseNumber::number);
  require(found != std::end(save_format::kPhases));
  return {found->phase, stored / save_format::kProgressPerStep};
}

const std::byte* Reader::open() {
  require(end_ - next_ >= 4);
  const std::uint32_t size = get_fixed(std::exchange(next_, next_ + 4));
  require(size <= static_cast<std::size_t>(end_ - next_));
  return std::exchange(end_, next_ + size);
}

float Reader::real() {
  const float value = as_float(raw());
  require(is_finite(value));
  return value;
}

Vec3 Reader::vector() { return {real(), real(), real()}; }

std::optional<Value> Reader::saved_value(Word& slot) {
  slot = 0;
  const auto tag = static_cast<Tag>(number_to(static_cast<Word>(listed_ ? Tag::Listed : Tag::Vector)));
  if (tag == Tag::None) return Value();
  if (tag == Tag::Bool) return Value(flag());
  if (tag == Tag::Int) return Value(as_int(raw()));
  if (tag == Tag::Float) return Value(real());
  if (tag == Tag::Vector) return Value(vector());
  if (listed_ && tag >= Tag::Declared) {
    const Word place = raw();
    require(tag == Tag::Listed && place < listed_->size());
    slot = (*listed_)[place].id;
    return slot == 0 ? std::nullopt : std::optional((*listed_)[place].value);
  }
  const std::string_view name = text();
  if (tag == Tag::String) return Access::value(Kind::String, schema_.names->symbols.intern(name));
  if (tag == Tag::Declared) {
    const Word* id = schema_.object_ids.find(name);
    if (id == nullptr) return std::nullopt;
    return Access::value(Kind::Object, schema_.objects[*id].symbol);
  }
  const TypeId* type = schema_.type_ids.find(name);
  if (tag == Tag::Member) {
    const std::string_view member = text();
    const Word* position = type == nullptr ? nullptr : schema_.types[*type].by_name.find(member);
    if (position == nullptr) return std::nullopt;
    return to_value(schema_, nullptr, *type, *position);
  }
  const Word place = raw();
  const Word generation = raw();
  require(generation != 0);
  if (type == nullptr || place >= schema_.types[*type].capacity) return std::nullopt;
  slot = schema_.types[*type].first_slot + place;
  return spawned_value(schema_.types[*type], place, generation);
}

std::optional<Value> Reader::value() {
  Word slot = 0;
  return saved_value(slot);
}

bool Reader::word(TypeId type, Word& word) {
  Word slot = 0;
  const std::optional<Value> saved = saved_value(slot);
  if (slot == 0) return saved && to_word(schema_, nullptr, type, *saved, word) == Code::Ok;
  word = slot;
  return schema_.types[type].kind == Kind::Object && schema_.types[type].holds(slot);
}

bool Reader::whole(TypeId type, Word* words) {
  if (type != kVectorType) return word(type, *words);
  const std::optional<Value> saved = value();
  return saved && to_whole_words(schema_, nullptr, type, *saved, words) == Code::Ok;
}

bool Reader::words(std::span<const TypeId> types, Word* words) {
  const std::uint32_t saved = count();
  bool fit = saved == types.size();
  for (std::uint32_t i = 0; i < saved; ++i) {
    if (fit) {
      fit = word(types[i], words[i]);
    } else {
      value();
    }
  }
  return fit;
}

bool Reader::cell(const Variable& variable, std::uint64_t& cell) {
  TypeId types[limits::kTableIndices];
  Word indices[limits::kTableIndices];
  std::ranges::transform(variable.axes, types, &Axis::type);
  if (!words({types, variable.axes.size()}, indices)) return false;
  cell = variable.cell_at([&](std::size_t i) { return indices[i]; });
  return cell != kNoCell;
}

// Those that do not fit are left out.
bool Reader::items(const Variable& list, Store& store) {
  std::size_t count = 0;
  bool is_whole = true;
  while (has_more()) {
    Word index = 0;
    Words item = {};
    const bool is_item = words({&list.axes[0].type, 1}, &index);
    const bool fits = whole(list.value_type(), item.data()) && is_item && count < list.cells;
    if (fits && !store.write_whole(schema_, list, count++, item)) run_out();
    is_whole &= fits;
  }
  if (!store.resize_list(schema_, list, count)) run_out();
  return is_whole;
}

bool Reader::cells(const Variable& variable, Store& store) {
  if (variable.is_list()) return items(variable, store);
  // It goes by the items.
  if (variable.info.role == VariableInfo::Role::ListSize) return true;
  if (!variable.true_cells.empty()) {
    store.reset(schema_, variable);
    for (const auto& [at, baked] : variable.starting_cells) {
      if (!store.write(schema_, variable, at, baked)) run_out();
    }
  }
  bool is_whole = true;
  while (has_more()) {
    std::uint64_t at = 0;
    Words held = {};
    const bool has_cell = cell(variable, at);
    if (!whole(variable.value_type(), held.data()) || !has_cell) {
      is_whole = false;
    } else if (!store.write_whole(schema_, variable, at, held)) {
      run_out();
    }
  }
  return is_whole;
}

}  // namespace dandori::detail
