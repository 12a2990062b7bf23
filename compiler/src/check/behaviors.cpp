#include "check/behaviors.hpp"

#include <algorithm>

#include "check/built_ins.hpp"

namespace dandori::compiler {
namespace {

using syntax::Kind;

struct BuiltIn {
  std::string_view name;
  Op op;
  Type argument;  // unknown if it takes no value
  bool has_block;
  std::string_view example;
};

constexpr BuiltIn kBuiltIns[] = {
    {"check", Op::Check, kBool, false, "check(condition)"},
    {"set", Op::Set, {}, true, "set { x = value }"},
    {"wait", Op::Wait, kFloat, false, "wait(seconds)"},
    {"sequence", Op::Sequence, {}, true, "sequence { ... }"},
    {"select", Op::Select, {}, true, "select { ... }"},
    {"random", Op::Random, {}, true, "random { weight(2) { ... } ... }"},
    {"utility", Op::Utility, {}, true, "utility { score(0.5) { ... } ... }"},
    {"parallel", Op::Parallel, {}, true, "parallel { ... }"},
    {"race", Op::Race, {}, true, "race { ... }"},
    {"while", Op::Guard, kBool, true, "while(condition) { ... }"},
    {"timeout", Op::Timeout, kFloat, true, "timeout(seconds) { ... }"},
    {"cooldown", Op::Throttle, kFloat, true, "cooldown(seconds) { ... }"},
    {"repeat", Op::Repeat, kInt, true, "repeat(times) { ... }"},
    {"retry", Op::Retry, kInt, true, "retry(times) { ... }"},
    {"invert", Op::Invert, {}, true, "invert { ... }"},
    {"uninterrupted", Op::Uninterrupted, {}, true, "uninterrupted { ... }"},
    {"plan", Op::Plan, {}, false, "plan(task(arguments))"},
    {"machine", Op::Machine, {}, true, "machine { state name { ... } ... }"},
    {"resume", Op::Resume, {}, true, "resume { ... }"},
    {"send", Op::Send, {}, false, kSendExample},
    {"find", Op::Find, {}, true, "find(x in source) { ... }"},
};

class BehaviorChecker {
 public:
  explicit BehaviorChecker(Context& context) : context_(context), expressions_(context) {}

  Node node(const syntax::Node& written) {
    if (written.kind == Kind::Control) return loop(written);
    const syntax::Node* block = written.find(Kind::Block);
    const BuiltIn* built_in = std::ranges::find(kBuiltIns, written.text, &BuiltIn::name);
    if (built_in == std::end(kBuiltIns) || (block == nullptr && is_hidden(written, *built_in))) {
      return invocation(written, block);
    }
    if (built_in->has_block != (block != nullptr)) {
      context_.error(written, "`{}` {}; the form is `{}`", written.text,
                     block == nullptr ? "needs braces" : "takes no braces", built_in->example);
      return context_.make(Op::Sequence, written);
    }
    if (built_in->op == Op::Plan) return plan_node(written, *built_in);
    if (built_in->op == Op::Send) return expressions_.allowing(kRandomAndSend).send(written);
    if (built_in->op == Op::Find) return find_node(written, *built_in);
    const bool is_endless = built_in->op == Op::Repeat && arguments_of(written).empty();
    const std::size_t count = built_in->argument.is_known() && !is_endless ? 1 : 0;
    Nodes parts;
    if (expressions_.has_arguments(written, count, built_in->example) && count == 1) {
      parts.push_back(expressions_.allowing({.random = built_in->op != Op::Guard})
                          .typed(written.children[0], built_in->argument, in_quotes(written.text)));
    }
    if (block != nullptr) add_children(written, built_in->op, *block, parts);
    return context_.make(is_endless ? Op::Forever : built_in->op, written, parts);
  }

 private:
  // A source from before `resume`, `send` and `find` may run an action of that name, even from a file that it does not
  // import.
  bool is_hidden(const syntax::Node& written, const BuiltIn& built_in) const {
    const Found declared = context_.find(Space::Behavior, written.text);
    if (built_in.op < Op::Resume) return context_.hides_built_in(declared);
    return declared && (built_in.op != Op::Send || written.children.empty() || !is_only_event(written.children[0]));
  }

  bool is_value(const syntax::Node& reference) const {
    return context_.find(Space::Value, reference.text) || context_.find_local(reference.text) != nullptr ||
           !context_.symbols().members_named(reference.text).empty();
  }

  bool is_only_event(const syntax::Node& written) const {
    return written.kind == Kind::Reference && context_.find(Space::Event, written.text) && !is_value(written);
  }

  Node loop(const syntax::Node& written) {
    Nodes parts = {expressions_.allowing(kRandom)
                       .bind(written.children[0], Op::Parameter, TypeUse::Members, "a loop's variable")
                       .node};
    add_nodes(written.children[1], parts);
    context_.keep_locals(context_.locals().size() - 1);
    return context_.make(Op::ForEach, written, parts);
  }

  Node find_node(const syntax::Node& written, const BuiltIn& built_in) {
    if (!expressions_.has_arguments(written, 1, built_in.example)) return context_.make(Op::Sequence, written);
    if (written.children[0].kind != Kind::Parameter) {
      context_.error(written.children[0], "`find` begins with a name for what it finds; the form is `{}`",
                     built_in.example);
      return context_.make(Op::Sequence, written);
    }
    Nodes parts = {expressions_.bind(written.children[0], Op::Parameter, TypeUse::Members, "a loop's variable").node};
    add_nodes(written.children[1], parts);
    context_.keep_locals(context_.locals().size() - 1);
    return context_.make(Op::Find, written, parts);
  }

  void add_nodes(const syntax::Node& block, Nodes& out) {
    for (const syntax::Node& child : block.children) out.push_back(node(child));
  }

  void add_children(const syntax::Node& written, Op op, const syntax::Node& block, Nodes& out) {
    if (op == Op::Set) {
      out = expressions_.allowing(kRandomAndSend).statements(block);
    } else if (op == Op::Machine) {
      add_states(written, block, out);
    } else if (op == Op::Random || op == Op::Utility) {
      for (const syntax::Node& child : block.children) out.push_back(option(child, op == Op::Utility));
    } else {
      add_nodes(block, out);
    }
  }

  Node invocation(const syntax::Node& written, const syntax::Node* block) {
    std::vector<std::string_view> names;
    for (const BuiltIn& built_in : kBuiltIns) names.push_back(built_in.name);
    const Found found = context_.resolve(Space::Behavior, written, names);
    if (block != nullptr && found) {
      context_.error(written, "`{}` is {}, and takes no braces", written.text, found.symbol->what());
    }
    // A misspelt `plan` has a task for its argument, and a misspelt `random` has options for its children.
    return context_.make_use(Op::Invoke, written, found,
                             found ? expressions_.allowing(kRandom).arguments(written, found.symbol) : Nodes());
  }

  Node plan_node(const syntax::Node& written, const BuiltIn& built_in) {
    if (expressions_.has_arguments(written, 1, built_in.example)) {
      const syntax::Node& task = written.children[0];
      if (task.kind == Kind::Reference) return expressions_.task_call(task, Op::Plan);
      context_.error(task, "`plan` needs a task; the form is `{}`", built_in.example);
    }
    return context_.make(Op::Sequence, written);
  }

  Node option(const syntax::Node& written, bool is_scored) {
    const syntax::Node* block = written.find(Kind::Block);
    const auto given = arguments_of(written);
    Nodes parts(3, context_.make(Op::Int, written));
    if (written.text != (is_scored ? "score" : "weight") || block == nullptr || given.empty()) {
      context_.error(written, "each child of `{}` has the form `{}(number) {{ ... }}`",
                     is_scored ? "utility" : "random", is_scored ? "score" : "weight");
      return context_.make(Op::Option, written, parts);
    }
    parts[0] = expressions_.allowing({.random = !is_scored}).number(given[0], in_quotes(written.text)).node;
    bool is_given[3] = {};
    for (const syntax::Node& argument : given.subspan(1)) {
      const std::size_t index = argument.text == "commit" ? 1 : 2;
      if (!is_scored) {
        context_.error(argument, "`weight` takes only one number");
      } else if (argument.kind != Kind::NamedArgument || (index == 2 && argument.text != "cooldown")) {
        context_.error(argument, "after its number, `score` takes only `commit = number` and `cooldown = seconds`");
      } else if (std::exchange(is_given[index], true)) {
        context_.error(argument, "`{}` is given twice", argument.text);
      } else {
        parts[index] = expressions_.allowing({.random = argument.text == "cooldown"})
                           .number(argument.children[0], in_quotes(argument.text))
                           .node;
      }
    }
    add_nodes(*block, parts);
    return context_.make(Op::Option, written, parts);
  }

  using States = std::unordered_map<std::string_view, const syntax::Node*>;

  void add_states(const syntax::Node& machine, const syntax::Node& block, Nodes& out) {
    if (block.children.empty()) context_.error(machine, "a machine needs at least one `state name {{ ... }}`");
    States states;
    for (const syntax::Node& state : block.children) {
      if (!states.emplace(state.text, &state).second)
        context_.error(state, "the state `{}` is declared twice", state.text);
    }
    for (const syntax::Node& state : block.children) {
      Nodes parts;
      for (const syntax::Node& part : state.children) {
        parts.push_back(part.kind == Kind::Transition ? transition(part, block, states) : node(part));
      }
      out.push_back(context_.make(Op::MachineState, state, parts, state.text));
    }
  }

  Node transition(const syntax::Node& written, const syntax::Node& block, const States& states) {
    const syntax::Node& condition = written.children[0];
    const syntax::Node& target = written.children.back();
    if (const auto state = states.find(target.text); state != states.end()) {
      context_.record_local(target, state->second->place);
    } else if (context_.wants_errors()) {
      std::vector<std::string_view> names;
      for (const syntax::Node& other : block.children) names.push_back(other.text);
      context_.error(target, "this machine has no state `{}`{}", target.text, did_you_mean(target.text, names));
    }
    const syntax::Node* when = written.find_clause(Op::When);
    const bool is_outcome = condition.kind == Kind::Reference && condition.children.empty() &&
                            (condition.text == "success" || condition.text == "failure");
    if (!is_outcome && means_event(condition, when != nullptr)) return event_transition(written, when);
    if (when != nullptr) {
      context_.error(*when, "only a transition on an event has `when`{}",
                     is_outcome ? "" : "; join conditions with `and`");
    }
    if (is_outcome)
      return context_.make(condition.text == "success" ? Op::OnSuccess : Op::OnFailure, written, {}, target.text);
    return context_.make(Op::On, written, {expressions_.typed(condition, kBool, "`on`")}, target.text);
  }

  bool means_event(const syntax::Node& written, bool has_when) const {
    if (written.kind != Kind::Reference) return false;
    // What a sense knows is in lower case.
    if (expressions_.sense_before_dot(written)) return after_last_dot(written.text)[0] <= 'Z';
    const Found event = context_.find(Space::Event, written.text);
    if (context_.hides_built_in(event)) return true;
    if (is_value(written)) return false;
    const std::vector<BuiltInName> functions = built_in_functions();
    if (std::ranges::find(functions, written.text, &BuiltInName::name) != functions.end()) return false;
    return event || has_when || (context_.wants_errors() && context_.resembles(Space::Event, written.text));
  }

  Node event_transition(const syntax::Node& written, const syntax::Node* when) {
    const std::size_t outer_locals = context_.locals().size();
    const Node trigger = expressions_.trigger(written.children[0]);
    const Node condition =
        when == nullptr ? context_.make(Op::True, written) : expressions_.typed(when->children[0], kBool, "`when`");
    context_.keep_locals(outer_locals);
    return context_.make(Op::OnEvent, written, {trigger, condition}, written.children.back().text);
  }

  Context& context_;
  Expressions expressions_;
};

}  // namespace

Node check_behavior_node(const syntax::Node& written, Context& context) {
  return BehaviorChecker(context).node(written);
}

std::vector<BuiltInName> built_in_nodes() { return names_in_table(kBuiltIns); }

}  // namespace dandori::compiler
