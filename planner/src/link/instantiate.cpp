#include "link/instantiate.hpp"

#include "link/bind_baked.hpp"
#include "link/binder.hpp"

namespace dandori::detail {
namespace {

using module::Node;
using module::Op;

class Instantiator {
 public:
  explicit Instantiator(Environment& environment)
      : environment_(environment),
        schema_(environment.schema),
        placed_(environment.scratch),
        instance_names_(environment.scratch) {}

  std::span<const Placed> run(const Loadout& loadout) {
    const Scope* top = nullptr;
    for (const Declaration& declaration : schema_.declarations) {
      if (top == nullptr || top->source != declaration.source)
        top = environment_.scratch.make(Scope{.source = declaration.source, .is_top_level = true});
      if (declaration.node->op != Op::Skill && declaration.node->op != Op::Agent) placed_.push({declaration.node, top});
    }
    if (!loadout.agent.empty()) {
      const Schema::Skill* agent = schema_.skills.find(loadout.agent);
      if (agent == nullptr || agent->declaration.node->op != Op::Agent) {
        environment_.escape.fail(Code::NotFound, {"there is no agent '{}'", loadout.agent});
      }
      place_members(*agent->declaration.node, *environment_.scratch.make(Scope{agent->declaration.source}), 0);
    }
    for (const SkillUse& use : loadout.skills) use_from_loadout(use);
    return placed_.span();
  }

 private:
  const Schema::Skill* find_skill(std::string_view name) const {
    const Schema::Skill* skill = schema_.skills.find(name);
    return skill != nullptr && skill->declaration.node->op == Op::Skill ? skill : nullptr;
  }

  void place_members(const Node& owner, const Scope& scope, std::uint32_t depth) {
    for (const Node& member : owner.children) {
      if (member.op == Op::Use) {
        use_from_source({&member, &scope}, depth + 1);
      } else if (member.op != Op::SkillParameter && member.op != Op::When) {
        placed_.push({&member, &scope});
      }
    }
  }

  // Null if the name is taken.
  const Scope* open_instance(const Schema::Skill& skill, std::string_view name, const Scope* user,
                             const Node* when = nullptr) {
    const std::string_view prefix = environment_.arena.join({user == nullptr ? "" : user->prefix, name, "."});
    if (instance_names_.add(prefix, true) != nullptr) return nullptr;
    const Node& node = *skill.declaration.node;
    List<InstanceInfo>& instances = environment_.program.instances;
    if (instances.size() == limits::kSkillInstances) {
      environment_.escape.fail(Code::TooLarge, {"more skill instances than the limit of {}", limits::kSkillInstances},
                               skill.declaration.position());
    }
    instances.push({{prefix.data(), prefix.size() - 1}, &schema_.skill_infos[skill.index]});
    environment_.instances_of.add(node.text, List<std::string_view>(environment_.scratch));
    environment_.instances_of.find(node.text)->push(prefix);
    return environment_.scratch.make(
        Scope{skill.declaration.source, prefix, user, node.find(Op::When), instances.size() - 1, {when, user}});
  }

  void use_from_source(const Placed& use, std::uint32_t depth) {
    const std::string_view skill_name = use.node->children[0].text;
    const Schema::Skill* skill = find_skill(skill_name);
    if (skill == nullptr) environment_.fail_missing(use, "skill", skill_name);
    if (depth > limits::kSkillDepth) {
      environment_.fail(use, {"the skill '{}' uses itself, or is nested deeper than the limit of {}", skill_name,
                              limits::kSkillDepth});
    }
    const Scope* scope = open_instance(*skill, use.node->text, use.scope, use.node->find(Op::When));
    if (scope == nullptr) environment_.fail(use, {"two skill instances are called '{}'", use.node->text});

    const auto arguments = use.node->children.subspan(1);
    const std::string_view home = scope->source->title;
    for (const Node& argument : arguments) {
      if (argument.op == Op::When || find_parameter(*skill, argument.text) != nullptr) continue;
      environment_.fail(use, {"{} passes '{}' to '{}', which has no such parameter in {}", use.scope->source->title,
                              argument.text, skill_name, home});
    }
    for (const Node& parameter : skill->declaration.node->children) {
      if (parameter.op != Op::SkillParameter) continue;
      const auto argument = std::ranges::find(arguments, parameter.text, &Node::text);
      const Placed value =
          argument != arguments.end() ? Placed{&*argument, use.scope} : Placed{parameter.find(Op::Initial), scope};
      if (value.node == nullptr) {
        environment_.fail(use, {"{} does not pass '{}', which '{}' needs in {}", use.scope->source->title,
                                parameter.text, skill_name, home});
      }
      environment_.declare_const({&parameter, scope}, value);
    }
    place_members(*skill->declaration.node, *scope, depth);
  }

  static const Node* find_parameter(const Schema::Skill& skill, std::string_view name) {
    for (const Node& child : skill.declaration.node->children) {
      if (child.op == Op::SkillParameter && child.text == name) return &child;
    }
    return nullptr;
  }

  void use_from_loadout(const SkillUse& use) {
    Escape& escape = environment_.escape;
    const Schema::Skill* skill = find_skill(use.skill);
    if (skill == nullptr) escape.fail(Code::NotFound, {"there is no skill '{}'", use.skill}, use.origin);
    const std::string_view name = use.as.empty() ? use.skill : use.as;
    if (name.find('.') != std::string_view::npos)
      escape.fail(Code::Link, {"the instance name '{}' cannot have a dot", name}, use.origin);
    const Scope* scope = open_instance(*skill, name, nullptr);
    if (scope == nullptr)
      escape.fail(Code::Link, {"two skill instances are called '{}'; give one another name with 'as'", name},
                  use.origin);

    for (const SkillArgument& argument : use.with) {
      if (find_parameter(*skill, argument.name) == nullptr) {
        escape.fail(Code::NotFound, {"the skill '{}' has no parameter '{}'", use.skill, argument.name}, use.origin);
      }
      if (&*std::ranges::find(use.with, argument.name, &SkillArgument::name) != &argument) {
        escape.fail(Code::Link, {"'{}' is given twice", argument.name}, use.origin);
      }
    }
    for (const Node& parameter : skill->declaration.node->children) {
      if (parameter.op != Op::SkillParameter) continue;
      ValueName& value = environment_.declare_const({&parameter, scope}, {parameter.find(Op::Initial), scope});
      const auto argument = std::ranges::find(use.with, parameter.text, &SkillArgument::name);
      if (argument != use.with.end()) {
        take_argument(value, *argument, use);
        value.progress = ValueName::Progress::Bound;
      } else if (value.expression.node == nullptr) {
        escape.fail(Code::Link, {"the skill '{}' needs a value for '{}'", use.skill, parameter.text}, use.origin);
      }
    }
    place_members(*skill->declaration.node, *scope, 1);
  }

  void take_argument(ValueName& value, const SkillArgument& argument, const SkillUse& use) const {
    if ((value.list != nullptr) != argument.items.has_value()) {
      environment_.escape.fail(
          Code::WrongType,
          {"'{}' of '{}' must {}be a list", argument.name, use.skill, value.list != nullptr ? "" : "not "}, use.origin);
    }
    if (!argument.items) {
      value.words = words_of(argument.value, argument, value.type, use);
      return;
    }
    if (argument.items->size() > limits::kListItems) {
      environment_.escape.fail(
          Code::TooLarge,
          {"'{}' of '{}' has more items than the limit of {}", argument.name, use.skill, limits::kListItems},
          use.origin);
    }
    List<Term> items(environment_.arena);
    const Binder binder(environment_, value.declaration);
    for (const SkillValue& item : *argument.items)
      items.push(binder.constant_of(value.type, words_of(item, argument, value.type, use)));
    value.list->items = items.span();
  }

  Words words_of(const SkillValue& given, const SkillArgument& argument, TypeId id, const SkillUse& use) const {
    const Type& type = schema_.types[id];
    if (const std::optional<Words> words = words_of_literal(schema_, given, id)) return *words;
    if (const auto* text = std::get_if<std::string_view>(&given); text != nullptr && id >= kFirstNamedType) {
      environment_.escape.fail(
          Code::WrongType,
          {"'{}' is not a member of {}, as '{}' of '{}' must be", *text, type.name, argument.name, use.skill},
          use.origin);
    }
    environment_.escape.fail(Code::WrongType, {"'{}' of '{}' must be of type {}", argument.name, use.skill, type.name},
                             use.origin);
  }

  Environment& environment_;
  const Schema& schema_;
  List<Placed> placed_;
  NameMap<bool> instance_names_;
};

}  // namespace

std::span<const Placed> instantiate(Environment& environment, const Loadout& loadout) {
  return Instantiator(environment).run(loadout);
}

}  // namespace dandori::detail
