#include "tools/explain/api.hpp"

#include <algorithm>

#include "tools/explain/analyses.hpp"
#include "tools/explain/captured_decision.hpp"

namespace dandori::tools::explain {
namespace {

// Owns all that an Explanation points into.
class Inquiry {
 public:
  Inquiry(const Request& request, Monitor& monitor) : project_(project::load_files(request.sources, monitor), monitor) {
    if (request.capture) {
      captured_.emplace(*request.capture, project_, project::SetupData::read(request.setup));
      return;
    }
    if (!request.task && !request.query) fail("there is nothing to explain: give a task, a query or a capture");
    const data::Call written = request.query ? data::parse_call_with_names(data::Node::of(*request.query))
                                             : data::parse_call(data::Node::of(*request.task));
    setup_.emplace(project_, project::SetupData::read(request.setup));
    setup_->warn_of_gaps(project_, written.name.text());
    if (request.query) {
      query_.emplace(setup_->state);
    } else {
      query_.emplace(setup_->state, data::ValueReader(library()).read_task(written, setup_->domain));
    }
    query_->query_seed = request.search.seed;
  }

  Library& library() { return project_.library(); }

  Explanation answer(const Request& request, Monitor& monitor) {
    const DecisionQuery& query = captured_ ? captured_->query() : *query_;
    if (request.why_not && !request.query)
      wanted_ = WhyNotPattern::read(data::parse_call(data::Node::of(*request.why_not)), query, library());
    runner_.emplace(query, library(), captured_ ? captured_->options(request.search) : request.search, monitor);
    const CancellableScope cancellable(monitor);
    const std::optional<data::Node> item =
        request.why_not ? std::optional(data::Node::of(*request.why_not)) : std::nullopt;
    Explanation explanation;
    if (!request.query) {
      explanation = explain_decision(*runner_, {wanted_ ? &*wanted_ : nullptr, request.choices});
    } else if (const data::Call call = data::parse_call_with_names(data::Node::of(*request.query));
               !finishes([&] { explanation = explain_query(*runner_, call, item, library()); })) {
      fail("the query has no answer yet: " + project::describe_stop(runner_->stop(), runner_->options()));
    }
    if (captured_) std::ranges::copy(captured_->notes(explanation), std::back_inserter(explanation.notes));
    if (has_plan(explanation.status) && explanation.trace) {
      for (const Warning& warning : explanation.trace->warnings) project_.warn(warning);
    }
    for (const Warning& warning : explanation.query_warnings) project_.warn(warning);
    return explanation;
  }

 private:
  project::Project project_;
  std::optional<CapturedDecision> captured_;
  std::optional<project::Setup> setup_;
  std::optional<DecisionQuery> query_;
  std::optional<WhyNotPattern> wanted_;
  std::optional<WhatIfRunner> runner_;
};

}  // namespace

Expected<Explained> explain(const Request& request, Monitor& monitor) {
  return guarded([&] {
    const auto inquiry = std::make_shared<Inquiry>(request, monitor);
    return Explained{{inquiry, &inquiry->library()}, inquiry->answer(request, monitor)};
  });
}

}  // namespace dandori::tools::explain
