// The pieces that a save is made of: numbers, texts, blocks, and values.
//
// Everything that a Domain knows by a number is stored by its name, so that a save still opens after the modules have
// changed.
#pragma once

#include "agent/crowd_data.hpp"
#include "dandori/save.hpp"
#include "save/format.hpp"
#include "save/object_list.hpp"

namespace dandori::detail {

// Equal for equal modules and objects.
std::uint64_t fingerprint_of(const Schema& schema);

// It fails through its Arena.
class Writer {
 public:
  // For an export, objects are written as their numbers in `listed`.
  Writer(const Schema& schema, Arena& arena, ExportedObjects* listed = nullptr)
      : schema_(schema), arena_(arena), bytes_(arena), texts_(arena), listed_(listed) {}

  bool is_for_export() const { return listed_ != nullptr; }
  // The World's `removals` when the words that follow were last cleared of removed objects.
  void words_are_since(std::uint64_t removals) { since_ = removals; }

  void number(std::uint64_t value);
  void flag(bool value) { number(value ? 1 : 0); }
  void text(std::string_view text) { number(texts_.intern(text)); }
  // As its position in one of the lists of format.hpp.
  template <class T, std::size_t kCount>
  void one_of(const T (&list)[kCount], std::type_identity_t<T> item) {
    number(save_format::position_in(list, item));
  }
  void progress(const Progression& progression);
  void marks(Word marks);
  // A reader can pass over a block.
  std::uint32_t open();
  void close(std::uint32_t block);

  void vector(Vec3 value);
  void value(const Value& value);
  void word(TypeId type, Word word);
  // Of a type that may be kVectorType.
  void whole(TypeId type, const Word* words);
  // With their count.
  void words(std::span<const TypeId> types, const Word* words);
  void cell(const Variable& variable, std::uint64_t cell);
  void variables(std::span<const Variable> variables, const Store& store);
  // What is really left of the timers among them. `left` is by word, and the Store has those of large tables.
  void exact_timers(std::span<const Variable> variables, const double* left, const Store& store);

  // The header, the texts, and all that was written. A capture is laid out in the same way.
  std::span<const std::byte> finish(std::string_view magic = save_format::kMagic,
                                    std::uint32_t version = save_format::kVersion);

 private:
  void listed_object(std::uint32_t place);

  const Schema& schema_;
  Arena& arena_;
  List<std::byte> bytes_;
  Interner texts_;
  ExportedObjects* listed_;
  std::uint64_t since_ = 0;
};

// A save is not trusted. What is malformed fails through the Escape; what only does not fit the Schema gives false.
class Reader {
 public:
  Reader(std::span<const std::byte> save, const Schema& schema, Arena& arena, Escape& escape,
         std::string_view magic = save_format::kMagic);

  void read_objects_as(std::span<const ImportedObject> listed) { listed_ = listed; }
  // Of the save's format.
  std::uint32_t version() const { return version_; }
  std::uint64_t number();
  Word number_to(Word most);
  Word raw() { return number_to(~Word{0}); }
  bool flag() { return number_to(1) != 0; }
  // Of things that take at least a byte each.
  std::uint32_t count();
  std::string_view text();
  template <class T, std::size_t kCount>
  T one_of(const T (&list)[kCount]) {
    return list[number_to(kCount - 1)];
  }
  Progression progress();
  Word marks();
  // Reading stays within a block until `close`, which passes over the rest of it.
  const std::byte* open();
  void close(const std::byte* outer) { next_ = std::exchange(end_, outer); }
  bool has_more() const { return next_ != end_; }
  void require(bool is_sound) const;

  std::optional<Value> value();
  bool word(TypeId type, Word& word);
  bool whole(TypeId type, Word* words);
  float real();  // a finite one
  Vec3 vector();
  bool words(std::span<const TypeId> types, Word* words);
  bool cell(const Variable& variable, std::uint64_t& cell);

  // `lose(what, name)` hears of each variable that is dropped, and once of each that loses values.
  template <class Find, class Lose>
  void variables(Store& store, Find&& find, Lose&& lose) {
    for (std::uint32_t left = count(); left != 0; --left) {
      const std::string_view name = text();
      const std::byte* outer = open();
      const Variable* variable = find(name);
      if (variable == nullptr || variable->is_component() || !cells(*variable, store))
        lose(variable == nullptr ? Loss::What::Variable : Loss::What::Value, name);
      close(outer);
    }
  }

  template <class Find>
  void exact_timers(double* left, Store& store, Find&& find) {
    if (version_ == 1) return;
    const std::byte* all = open();
    while (has_more()) {
      const Variable* variable = find(text());
      const auto seconds = std::bit_cast<double>(number());
      require(seconds >= 0 && seconds <= std::numeric_limits<float>::max());
      const std::byte* outer = open();
      if (std::uint64_t at = 0; variable != nullptr && variable->type == kTimerType && cell(*variable, at)) {
        if (!variable->is_timer_table()) {
          left[variable->place + at] = seconds;
        } else if (!store.add_exact_timer(schema_, *variable, {static_cast<Word>(at), seconds})) {
          run_out();
        }
      }
      close(outer);
    }
    close(all);
  }

  [[noreturn]] void run_out() const { escape_.fail(error_of(Code::OutOfMemory)); }

 private:
  // `slot` is the id of a spawned object, whether or not it lives.
  std::optional<Value> saved_value(Word& slot);

  bool cells(const Variable& variable, Store& store);
  bool items(const Variable& list, Store& store);

  const Schema& schema_;
  Escape& escape_;
  const std::byte* next_;
  const std::byte* end_;
  std::span<std::string_view> texts_;
  std::uint32_t version_ = 0;
  std::optional<std::span<const ImportedObject>> listed_;
};

}  // namespace dandori::detail
