#include "replay/common_results.hpp"

namespace dandori::detail {
namespace {

// It names no Domain: whether two agents have the same one or only equal ones is lost in a save.
class CallKey {
 public:
  CallKey(const Def& def, const Word* arguments) : size_(kHead + def.parameters.size()) {
    DANDORI_ASSERT(def.is_common && size_ <= std::size(words_));
    words_[0] = static_cast<Word>(def.fingerprint.hash);
    words_[1] = static_cast<Word>(def.fingerprint.hash >> 32);
    words_[2] = def.body.type;
    std::copy_n(arguments, def.parameters.size(), words_ + kHead);
  }

  std::span<const Word> words() const { return {words_, size_}; }

 private:
  static constexpr std::size_t kHead = 3;

  Word words_[kHead + limits::kParameters];
  std::size_t size_;
};

}  // namespace

std::uint64_t CommonResults::changes_for(const Def& def) const {
  return world_->journal->changes() + (def.fingerprint.reads_bodies ? world_->moves : 0);
}

std::optional<Word> CommonResults::find(const Def& def, const Word* arguments) const {
  const Result* result = results_.find(CallKey(def, arguments).words());
  return result != nullptr && result->changes == changes_for(def) ? std::optional(result->value) : std::nullopt;
}

void CommonResults::keep(const Def& def, const Word* arguments, Word value) {
  const CallKey key(def, arguments);
  Result* result =
      results_.size() < kMostResults ? results_.find_or_add(key.words()).entry : results_.find(key.words());
  if (result == nullptr) return;
  result->changes = changes_for(def);
  result->value = value;
}

}  // namespace dandori::detail
