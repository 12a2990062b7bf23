// Which queries an explanation reports on, and in what order.
#include <fmt/core.h>

#include <algorithm>

#include "search/plan_data.hpp"
#include "tools/common/describe.hpp"
#include "tools/common/messages.hpp"
#include "tools/explain/analyses.hpp"

namespace dandori::tools::explain {
namespace {

constexpr std::size_t kMostQueries = 64;

class QueryList {
 public:
  QueryList(WhatIfRunner& runner, Explanation& explanation) : runner_(runner), explanation_(explanation) {}

  // Its stages come right after it. Null if it is left out.
  QueryTrace* add(const AskedQuestion& asked, std::optional<std::size_t> stage_of = std::nullopt) {
    std::vector<QueryTrace>& traces = explanation_.queries;
    const auto [known, is_new] = places_.try_emplace(asked);
    if (is_new && !traces.empty() && (traces.size() == kMostQueries || runner_.is_out_of_time())) {
      ++explanation_.queries_left_out;
    } else if (is_new) {
      known->second = traces.size();
      traces.push_back(trace_query(runner_, asked));
      traces.back().stage_of = stage_of;
      for (const AskedQuestion& stage : stages_of(runner_, asked, traces.back())) add(stage, known->second);
    }
    return known->second ? &traces[*known->second] : nullptr;
  }

  void add_all(std::span<const AskedQuestion> queries) {
    // One that another draws from has to wait for that, and a query is less deep than one that asks it.
    std::vector<AskedQuestion> in_order(queries.begin(), queries.end());
    const Program& program = runner_.program();
    std::ranges::stable_sort(in_order, std::greater(), [&](const AskedQuestion& asked) {
      return program.queries[program.externs[asked.question].subject].depth;
    });
    for (const AskedQuestion& asked : in_order) add(asked);
  }

 private:
  WhatIfRunner& runner_;
  Explanation& explanation_;
  std::map<AskedQuestion, std::optional<std::size_t>> places_;
};

void add_pick(QueryPick pick, QueryTrace& query) {
  OptionTrace& option = query.options.back();
  const auto found =
      std::ranges::find(option.ranking, pick.item, [&](std::size_t at) { return option.items[at].value; });
  DANDORI_ASSERT(found != option.ranking.end());
  option.items[*found].is_picked = true;
  pick.rank = option.items[*found].rank;
  query.picks.push_back(std::move(pick));
}

const detail::SpatialQuery& query_named(const data::Node& name, const Program& program) {
  if (const detail::SpatialQuery* query = find_named<detail::SpatialQuery>(program.queries.span(), name.text()))
    return *query;
  const auto is_listed_by_host = [&](const detail::Extern& each) {
    return each.question == detail::Question::HostQuery && each.name == name.text();
  };
  if (std::ranges::any_of(program.externs, is_listed_by_host))
    name.fail(
        fmt::format("{} is an extern query, so only the game knows why it lists what it does", quoted(name.text())));
  name.fail(fmt::format("this character has no query {}{}", quoted(name.text()),
                        program.queries.empty() ? "; one in a skill or an agent needs --agent or --loadout"
                                                : suggestion(name.text(), names_of(program.queries))));
}

// By parameter. Null for one that is left out.
std::vector<const data::Node*> match_arguments(const detail::SpatialQuery& query, const data::Call& call) {
  if (call.arguments.size() > query.parameters.size()) data::check_count(call, query.parameters);
  std::vector<const data::Node*> given(query.parameters.size());
  for (std::size_t at = 0; at < call.arguments.size(); ++at) given[at] = &call.arguments[at];
  for (const auto& [name, value] : call.named) {
    const ParameterInfo* parameter = find_named(query.parameters, name.text());
    if (parameter == nullptr) {
      name.fail(fmt::format("{}{} has no parameter {}{}", query.name, describe(query.parameters), quoted(name.text()),
                            did_you_mean(name.text(), names_of(query.parameters))));
    }
    if (std::exchange(given[static_cast<std::size_t>(parameter - query.parameters.data())], &value) != nullptr)
      name.fail(quoted(name.text()) + " has a value already");
  }
  return given;
}

// One that is `_`, or is left out, has its default.
Words read_arguments(WhatIfRunner& runner, const detail::SpatialQuery& query, const data::Call& call,
                     Library& library) {
  const std::vector<const data::Node*> arguments = match_arguments(query, call);
  std::vector<Value> values;
  for (const module::Node& parameter : runner.conditions().declaration_of(query).node->children) {
    if (parameter.op != module::Op::Parameter && parameter.op != module::Op::OptionalParameter) continue;
    const data::Node* given = arguments[values.size()];
    if (given != nullptr && (given->shape() != data::Node::Shape::Plain || given->text() != "_")) {
      values.push_back(data::ValueReader(library).read(*given, *query.parameters[values.size()].type));
    } else if (parameter.op == module::Op::OptionalParameter) {
      values.push_back(runner.conditions().default_of(query, parameter, runner.start()));
    } else {
      (given != nullptr ? *given : call.name)
          .fail(
              fmt::format("{}{} needs a value for {}", query.name, describe(query.parameters), quoted(parameter.text)));
    }
  }
  return words_of(runner.start().start(), runner.program().externs[query.question].parameters, values);
}

}  // namespace

void trace_queries(WhatIfRunner& runner, Log log, std::span<const PickedResult> picked,
                   std::span<const AskedQuestion> others, Explanation& explanation) {
  if (runner.program().queries.empty()) return;
  QueryList list(runner, explanation);
  for (const auto& [asked, pick] : picked) {
    if (QueryTrace* query = list.add(asked)) add_pick(pick, *query);
  }
  if (explanation.trace) {
    PlanStepper stepper(runner.query(), runner.query().domain(), log);
    stepper.finish();
    list.add_all(stepper.pad().asked_queries());
  }
  list.add_all(others);
}

Explanation explain_query(WhatIfRunner& runner, const data::Call& call, const std::optional<data::Node>& why_not,
                          Library& library) {
  const detail::SpatialQuery& query = query_named(call.name, runner.program());
  Explanation explanation;
  read_start_state(runner, explanation);
  QueryList list(runner, explanation);
  const AskedQuestion asked = {query.question, read_arguments(runner, query, call, library)};
  const bool has_result = !list.add(asked)->results.empty();
  if (why_not) {
    const TypeInfo& type = runner.start().start().domain->schema->type_infos[query.type];
    explanation.why_not_item = ask_why_not(runner, asked, data::ValueReader(library).read(*why_not, type));
  }
  explanation.status = has_result ? Status::Optimal : Status::NoPlan;
  list.add_all(runner.start().asked_queries());
  for (const auto& [fault, origin] : runner.start().state().faults())
    explanation.query_warnings.push_back({detail::describe_fault(fault, origin), origin.position()});
  return explanation;
}

}  // namespace dandori::tools::explain
