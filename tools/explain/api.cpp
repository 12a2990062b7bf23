#include "tools/explain/api.hpp"

#include <algorithm>

#include "tools/explain/captured_decision.hpp"
#include "tools/explain/explain.hpp"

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
    if (!request.task) fail("there is nothing to explain: give a task or a capture");
    const data::Call written = data::parse_call(data::Node::of(*request.task));
    setup_.emplace(project_, project::SetupData::read(request.setup));
    question_.emplace(setup_->state, data::ValueReader(library()).read_task(written, setup_->domain));
  }

  Library& library() { return project_.library(); }

  Explanation answer(const Request& request, Monitor& monitor) {
    const Question& question = captured_ ? captured_->question() : *question_;
    if (request.why_not)
      wanted_ = Wanted::read(data::parse_call(data::Node::of(*request.why_not)), question, library());
    laboratory_.emplace(question, library(), captured_ ? captured_->options(request.search) : request.search, monitor);
    const CancellableScope cancellable(monitor);
    Explanation explanation = explain_decision(*laboratory_, {wanted_ ? &*wanted_ : nullptr, request.choices});
    if (captured_) std::ranges::copy(captured_->notes(explanation), std::back_inserter(explanation.notes));
    if (has_plan(explanation.status)) {
      for (const Warning& warning : explanation.story->warnings) project_.warn(warning);
    }
    return explanation;
  }

 private:
  project::Project project_;
  std::optional<CapturedDecision> captured_;
  std::optional<project::Setup> setup_;
  std::optional<Question> question_;
  std::optional<Wanted> wanted_;
  std::optional<Laboratory> laboratory_;
};

}  // namespace

Expected<Explained> explain(const Request& request, Monitor& monitor) {
  return guarded([&] {
    const auto inquiry = std::make_shared<Inquiry>(request, monitor);
    return Explained{{inquiry, &inquiry->library()}, inquiry->answer(request, monitor)};
  });
}

}  // namespace dandori::tools::explain
