// A game's decision, set up again from a capture. The domain may have been edited since: what no longer fits is left
// out, and named.
#pragma once

#include <map>
#include <set>

#include "tools/explain/capture_file.hpp"
#include "tools/explain/decision_query.hpp"
#include "tools/explain/explanation.hpp"
#include "tools/explain/recorded_answers.hpp"
#include "tools/project/setup.hpp"

namespace dandori::tools::explain {

class CapturedDecision {
 public:
  // The preferences and assignments of `extras` go on top. Throws BadInput.
  CapturedDecision(const std::string& path, project::Project& project, project::SetupData extras);
  CapturedDecision(const CapturedDecision&) = delete;
  CapturedDecision& operator=(const CapturedDecision&) = delete;

  const DecisionQuery& query() const { return *query_; }
  // With the game's seed and its `first`.
  project::SearchOptions options(project::SearchOptions limits) const;
  // Whether the plan is the game's, and what was missing. Call it after the searches.
  std::vector<std::string> notes(const Explanation& explanation) const;

 private:
  using Record = CaptureFile::Record;
  using Fields = std::span<const CaptureFile::Field>;

  std::vector<const Record*> all(captures::Record kind) const;
  const Record& one(captures::Record kind) const;
  const std::string& name_of(const Record& record) const { return file_.texts[record.name]; }
  std::string text_of(const CaptureFile::Field& field) const;
  std::string call_text(const Record& record) const;
  // False if it does not fit the type.
  bool read_words(const CaptureFile::Field& field, TypeId type, Word* words);
  std::optional<Value> value_of(const CaptureFile::Field& field, const TypeInfo& type);
  detail::Store& store_of(const Variable& variable);
  std::optional<std::vector<Value>> values_of(Fields fields, std::span<const ParameterInfo> parameters);
  std::optional<data::TaskCall> call_of(const Record& record);

  void declare_objects();
  void bind_externs();
  void read_answers();
  void set_space();
  data::Node loadout_document() const;
  void set_state();
  bool set_cell(const Variable& variable, Fields fields);
  bool set_list(const Variable& list, Fields fields);
  void set_holders();
  void set_history();
  void set_excluded();

  CaptureFile file_;
  project::Project& project_;
  Library& library_;
  std::map<std::uint64_t, std::string> spawned_names_;
  RecordedAnswers answers_{library_};
  std::optional<project::Setup> setup_;
  std::optional<DecisionQuery> query_;
  std::set<std::string> lost_;
};

}  // namespace dandori::tools::explain
