// A loadout file: skills with their arguments, and other weights for preferences. It gives a character more than its
// `agent` declaration does, as a game would when it links one.
#pragma once

#include <deque>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "dandori/library.hpp"
#include "tools/data/values.hpp"

namespace dandori::tools::project {

// Owns the text that a Loadout refers to.
class LoadoutFile {
 public:
  // `skills` are those of `library`, in which all objects are declared. Throws BadInput.
  LoadoutFile(data::Node document, Library& library, std::span<const SkillInfo> skills);
  LoadoutFile(const LoadoutFile&) = delete;
  LoadoutFile& operator=(const LoadoutFile&) = delete;

  std::span<const SkillUse> skills() const { return uses_; }
  std::span<const WeightOverride> weights() const { return weights_; }
  const std::shared_ptr<const TextFile>& file() const { return document_.file(); }

  // Throws BadInput at a weight for a preference that `domain` lacks.
  void check_weights(const Domain& domain) const;

 private:
  void add_skill(const data::Node& entry, data::ValueReader& reader, std::span<const SkillInfo> skills);
  SkillArgument read_argument(const data::Entry& entry, const SkillInfo& skill, data::ValueReader& reader);
  SkillValue read_value(const data::Node& node, const TypeInfo& type, data::ValueReader& reader);
  std::span<const data::Entry> weight_entries() const;
  std::string_view keep(std::string_view text) { return texts_.emplace_back(text); }

  data::Node document_;
  std::deque<std::string> texts_;
  std::deque<std::vector<SkillArgument>> arguments_;
  std::deque<std::vector<SkillValue>> lists_;
  std::vector<SkillUse> uses_;
  std::vector<WeightOverride> weights_;
};

// What is linked to one Domain: an `agent` declaration, a loadout, both or neither.
struct Character {
  std::string agent;                          // none if empty
  std::shared_ptr<const LoadoutFile> extras;  // may be null

  Loadout loadout() const { return extras ? Loadout{agent, extras->skills(), extras->weights()} : Loadout{agent}; }
};

}  // namespace dandori::tools::project
