// The part of Expressions that deals with what passes between agents: resources and events.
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

Node Expressions::trigger(const syntax::Node& reference) {
  const Symbol* event = context_.resolve(Space::Event, reference).symbol;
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
  const Found event = context_.resolve(Space::Event, given[0]);
  const bool has_receiver = given.size() == 2 && given[1].kind == syntax::Kind::NamedArgument && given[1].text == "to";
  if (given.size() > 1 && !has_receiver) {
    context_.error(given[1], "after its event, `send` takes only `to = a`; the form is `{}`", kSendExample);
    return failed(call).node;
  }
  Nodes parts = arguments(given[0], event.symbol);
  if (has_receiver) {
    const Typed receiver = any(given[1].children[0]);
    if (receiver.type.is_known() && receiver.type.kind != Type::Kind::Object) {
      context_.error(given[1].children[0], "`to` needs the object that is an agent's `self`, but this is `{}`",
                     receiver.type.name());
    }
    parts.push_back(context_.make(Op::Argument, given[1], {receiver.node}, "to"));
  }
  return context_.make(Op::Send, call, parts, given[0].text);
}

}  // namespace dandori::compiler
