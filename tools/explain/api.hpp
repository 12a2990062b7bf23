// The entry point for asking why: why a plan was chosen, why another was not, or why there is none. The answer is plain
// data (explanation.hpp), which tools/report turns into text, JSON or a web page. docs/explain.md is the user's view.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "tools/common/expected.hpp"
#include "tools/explain/explanation.hpp"

namespace dandori::tools::explain {

struct Request {
  project::Sources sources;
  project::SetupRequest setup;
  project::SearchOptions search;
  // The decision: a task, or else the path of a capture that a game recorded.
  std::optional<Snippet> task;
  std::optional<std::string> capture;
  std::optional<Snippet> query;  // in place of a decision, a `query` to ask in its state, as in "cover(foe)"
  std::optional<Snippet>
      why_not;          // a task or a method that the plan lacks, as in "strike(_)", or an item that the query lacks
  bool choices = true;  // also why the other methods and the other results of queries lost
};

struct Explained {
  // It names the explanation's values, and keeps alive all that the explanation points into.
  std::shared_ptr<const Library> library;
  Explanation explanation;
};

Expected<Explained> explain(const Request& request, Monitor& monitor);

}  // namespace dandori::tools::explain
