// Why one query gave what it gave: the runtime's report on it, in the words of the source.
#include <map>

#include "format/expression_text.hpp"
#include "state/bodies.hpp"
#include "tools/common/messages.hpp"
#include "tools/explain/analyses.hpp"
#include "tools/project/bodies.hpp"

namespace dandori::tools::explain {
namespace {

class QueryTracer {
 public:
  QueryTracer(WhatIfRunner& runner, const AskedQuestion& asked)
      : runner_(runner),
        pad_(runner.start()),
        asked_(asked),
        question_(runner.program().externs[asked.question]),
        query_(runner.program().queries[question_.subject]),
        declaration_(runner.conditions().declaration_of(query_)) {}

  QueryTrace run() {
    QueryTrace trace = {.name = query_.name,
                        .arguments = values_of(pad_.start(), question_.parameters, asked_.arguments.data()),
                        .position = query_.origin.position(),
                        .option_count = query_.options.size()};
    for (const detail::OptionReport& report : pad_.report(asked_)) {
      const OptionTrace& option = trace.options.emplace_back(option_of(report));
      for (const std::size_t item : option.ranking) {
        if (option.items[item].fate == QueryItem::Fate::Taken) trace.results.push_back(option.items[item].value);
      }
    }
    add_landmarks(trace);
    return trace;
  }

 private:
  using Node = module::Node;
  using Op = module::Op;

  SourcePosition position_of(const Node& node) const {
    return detail::Placed{&node, declaration_.scope}.origin().position();
  }

  OptionTrace option_of(const detail::OptionReport& report) {
    using Verdict = detail::OptionReport::Verdict;
    const Node& written = *report.option->origin.node;
    OptionTrace option = {
        .source = "from " + compiler::expression_text(written.children[0], names_of(query_.parameters)),
        .position = position_of(written)};
    if (report.verdict == Verdict::WhenIsFalse) {
      option.when = runner_.conditions().failed_when(query_, written, asked_.arguments.data(), pad_);
      return option;
    }
    option.outcome = report.verdict == Verdict::Answered  ? OptionTrace::Outcome::Answered
                     : report.verdict == Verdict::NoItems ? OptionTrace::Outcome::NoItems
                                                          : OptionTrace::Outcome::AllRemoved;
    if (report.verdict == Verdict::NoItems) option.bad_spacing = bad_spacing_of(*report.option);
    option.take = report.option->take;
    option.apart = report.apart;
    option.shuffle = report.shuffle;
    add_clauses(written, report, option);
    for (const detail::ItemReport& item : report.items) {
      option.items.push_back(item_of(written, item));
      if (item.removed_by != nullptr) ++option.filters[option.items.back().removed_by].removed;
    }
    for (const std::uint32_t item : report.ranking) {
      option.ranking.push_back(item);
      option.items[item].rank = option.ranking.size();
    }
    return option;
  }

  std::optional<float> bad_spacing_of(const detail::QueryOption& option) {
    Words locals = asked_.arguments;
    locals.resize(query_.local_count);
    const auto points = question_behind(option.source, detail::Question::Points, pad_.evaluator(), locals.data());
    const float spacing = points ? detail::as_float(points->arguments.back()) : 1;
    return spacing > 0 ? std::nullopt : std::optional(spacing);
  }

  void add_clauses(const Node& written, const detail::OptionReport& report, OptionTrace& option) {
    std::vector<std::string_view> locals = names_of(query_.parameters);
    locals.push_back(written.children[0].text);
    for (const Node& clause : written.children) {
      if (clause.op == Op::Criterion) {
        option.criteria.push_back({"score " + compiler::expression_text(clause.children[0], locals),
                                   position_of(clause), report.weights[option.criteria.size()]});
      }
      if (clause.op != Op::Where) continue;
      first_filters_[&clause] = option.filters.size();
      const Node& whole = clause.children[0];
      for (const Node& part : whole.op == Op::And ? whole.children : std::span(&whole, 1))
        option.filters.push_back({"where " + compiler::expression_text(part, locals), position_of(clause)});
    }
  }

  QueryItem item_of(const Node& option, const detail::ItemReport& report) {
    using Fate = detail::ItemReport::Fate;
    QueryItem item = {.value = value_of(pad_.start(), query_.type, report.value.data())};
    item.place = place_of(item.value);
    if (report.fate == Fate::Removed) {
      item.removed_by = filter_of(option, report);
      return item;
    }
    item.fate = report.fate == Fate::Taken     ? QueryItem::Fate::Taken
                : report.fate == Fate::TooNear ? QueryItem::Fate::TooNear
                                               : QueryItem::Fate::Beaten;
    item.scores.assign(report.scores.begin(), report.scores.end());
    item.total = report.total;
    item.is_drawn = report.is_drawn;
    item.too_near_to = report.too_near_to;
    return item;
  }

  // Linking may have folded or split the operands of an `and`, so one item shows which of them a Filter came from.
  std::size_t filter_of(const Node& option, const detail::ItemReport& removed) {
    const auto [known, is_new] = filters_.try_emplace(removed.removed_by);
    if (is_new) {
      const Node& where = *removed.removed_by->origin.node;
      known->second =
          first_filters_.at(&where) +
          runner_.conditions().false_operand(query_, option, where, asked_.arguments.data(), removed.value, pad_);
    }
    return known->second;
  }

  std::optional<Vec3> place_of(Value value) const { return project::place_of(value, detail::Bodies(pad_.start())); }

  void add_landmarks(QueryTrace& trace) {
    const auto add = [&](std::string_view name, Value value) {
      if (const std::optional<Vec3> place = place_of(value)) trace.landmarks.push_back({std::string(name), *place});
    };
    if (const Program& program = runner_.program(); program.self != detail::kNoIndex)
      add("self", pad_.value(program.variables[program.self], 0));
    for (std::size_t at = 0; at < trace.arguments.size(); ++at) add(query_.parameters[at].name, trace.arguments[at]);
  }

  WhatIfRunner& runner_;
  Scratchpad& pad_;
  const AskedQuestion& asked_;
  const detail::Extern& question_;
  const detail::SpatialQuery& query_;
  const detail::Placed& declaration_;
  // Both give a place among an option's filters.
  std::map<const Node*, std::size_t> first_filters_;
  std::map<const detail::Filter*, std::size_t> filters_;
};

}  // namespace

QueryTrace trace_query(WhatIfRunner& runner, const AskedQuestion& asked) { return QueryTracer(runner, asked).run(); }

std::vector<AskedQuestion> stages_of(WhatIfRunner& runner, const AskedQuestion& asked, const QueryTrace& trace) {
  const detail::SpatialQuery& query = runner.program().queries[runner.program().externs[asked.question].subject];
  Words locals = asked.arguments;
  locals.resize(query.local_count);
  std::vector<AskedQuestion> stages;
  for (std::size_t at = 0; at < trace.options.size(); ++at) {
    if (trace.options[at].outcome == OptionTrace::Outcome::WhenIsFalse) continue;
    if (const auto stage = query_behind(query.options[at].source, runner.start().evaluator(), locals.data()))
      stages.push_back(*stage);
  }
  return stages;
}

}  // namespace dandori::tools::explain
