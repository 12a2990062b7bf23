// The part of Expressions that deals with what passes between agents: resources and events.
#include <algorithm>

#include "check/built_ins.hpp"
#include "check/expressions.hpp"

namespace dandori::compiler {
namespace {

// "Hit(by, damage)".
std::string with_names(const Symbol& event) {
  std::string text(event.name);
  for (const Parameter& parameter : event.parameters) {
    text.append(&parameter == event.parameters.data() ? "(" : ", ").append(parameter.name);
  }
  return event.parameters.empty() ? text : text + ")";
}

}  // namespace

Node Expressions::resource(const syntax::Node& reference, Op op) {
  if (reference.kind != syntax::Kind::Reference) {
    context_.error(reference, "a resource is needed here, as in `forge` or `attack_turn(a)`");
    return failed(reference).node;
  }
  const Found found = context_.resolve(Space::Resource, reference);
  return context_.make(op, reference, arguments(reference, found.symbol), reference.text);
}

// No Symbol declares the event of a sense, so `of_sense` is filled in for one. Null after an error.
const Symbol* Expressions::event_of(const syntax::Node& trigger, Symbol& of_sense) {
  const Found sense = sense_before_dot(trigger);
  if (!sense) return context_.resolve(Space::Event, trigger).symbol;
  const syntax::Node head = before_last_dot(trigger);
  context_.record(head, *sense.symbol);
  if (std::ranges::find(kSenseEvents, after_last_dot(trigger.text)) == std::end(kSenseEvents)) {
    context_.error(trigger, "the events of a sense are `{0}.Noticed(a)` and `{0}.Lost(a)`", head.text);
    return nullptr;
  }
  of_sense.name = trigger.text;
  of_sense.parameters = sense.symbol->parameters;
  return &of_sense;
}

Node Expressions::trigger(const syntax::Node& reference) {
  Symbol of_sense;
  const Symbol* event = event_of(reference, of_sense);
  const std::span<const syntax::Node> names = reference.children;
  if (event != nullptr && !names.empty() && names.size() != event->parameters.size()) {
    context_.error(reference, "`{}` carries {}, but is given {}; write `on {}`{}", reference.text,
                   counted(event->parameters.size(), "value"), counted(names.size(), "name"), with_names(*event),
                   event->parameters.empty() ? "" : ", with `_` for one that is not needed");
    event = nullptr;
  }
  Nodes parameters;
  for (const syntax::Node& name : names) {
    const bool is_name =
        name.kind == syntax::Kind::Reference && name.children.empty() && name.text.find('.') == std::string_view::npos;
    if (name.kind == syntax::Kind::Parameter) {
      context_.error(name, "the event's declaration gives the types; write only `{}`", name.text);
    } else if (!is_name) {
      context_.error(name, "after `on {}` come names for what it carries; test them in `score`, `if` or `when`",
                     reference.text);
    }
    const Type type = event == nullptr ? Type() : event->parameters[parameters.size()].type;
    context_.add_local(name, type, "carried by the event");
    if (is_name) context_.record_local(name, name.place);
    parameters.push_back(context_.make(Op::Parameter, name, {context_.make_type(type, name)}, name.text));
  }
  return context_.make(Op::Trigger, reference, parameters, reference.text);
}

[[gnu::noinline]] Node Expressions::send(const syntax::Node& call) {
  if (!allowed_.send) {
    context_.error(call,
                   "`send` cannot stand here, since a plan only imagines these statements; make it the step's "
                   "`action`, or a part of it");
    return failed(call).node;
  }
  const std::span<const syntax::Node> given = call.children;
  if (given.empty() || given[0].kind != syntax::Kind::Reference) {
    context_.error(given.empty() ? call : given[0], "`send` begins with an event; the form is `{}`", kSendExample);
    return failed(call).node;
  }
  if (sense_before_dot(given[0])) {
    context_.error(given[0], "only the sense itself sends `{}`; declare an `event` of your own", given[0].text);
    return failed(call).node;
  }
  const Found event = context_.resolve(Space::Event, given[0]);
  // In `send(Hit, a, 1)`, the one mistake is where the arguments stand.
  const bool has_strays = given.size() > 1 && given[1].kind != syntax::Kind::NamedArgument;
  Nodes parts = arguments(given[0], has_strays ? nullptr : event.symbol);
  add_audience(given.subspan(1), parts);
  return context_.make(Op::Send, call, parts, given[0].text);
}

// What follows the event in a `send`: `to`, or `from` and `within`, or nothing.
void Expressions::add_audience(std::span<const syntax::Node> given, Nodes& out) {
  if (given.empty()) return;
  const auto named = [&](std::string_view name) {
    const auto found = std::ranges::find_if(given, [&](const syntax::Node& argument) {
      return argument.kind == syntax::Kind::NamedArgument && argument.text == name;
    });
    return found == given.end() ? nullptr : &*found;
  };
  const syntax::Node* to = named("to");
  const syntax::Node* from = named("from");
  const syntax::Node* within = named("within");
  if (to != nullptr && given.size() == 1) {
    const Typed receiver = any(to->children[0]);
    if (receiver.type.is_known() && receiver.type.kind != Type::Kind::Object) {
      context_.error(to->children[0], "`to` needs the object that is an agent's `self`, but this is `{}`",
                     receiver.type.name());
    }
    out.push_back(context_.make(Op::Argument, *to, {receiver.node}, "to"));
  } else if (from != nullptr && within != nullptr && given.size() == 2) {
    out.push_back(context_.make(Op::Argument, *from, {typed(from->children[0], kVector, "`from`")}, "from"));
    out.push_back(context_.make(Op::Argument, *within, {number(within->children[0], "`within`").node}, "within"));
  } else if (from != nullptr || within != nullptr) {
    context_.error(given[0],
                   "`from` and `within` stand together, and without `to`; the form is `send(Event(arguments), from = "
                   "p, within = r)`");
  } else {
    context_.error(given[0], "after its event, `send` takes only `to = a`, or `from = p, within = r`; the form is `{}`",
                   kSendExample);
  }
}

}  // namespace dandori::compiler
