#include "save/loadout_state.hpp"

namespace dandori::detail {
namespace {

using save_format::ArgumentTag;

void write_skill_value(Writer& out, const SkillValue& value) {
  const auto tag = [&](ArgumentTag which) { out.number(static_cast<std::uint8_t>(which)); };
  if (const auto* flag = std::get_if<bool>(&value)) {
    tag(ArgumentTag::Bool);
    out.flag(*flag);
  } else if (const auto* whole = std::get_if<std::int32_t>(&value)) {
    tag(ArgumentTag::Int);
    out.number(static_cast<Word>(*whole));
  } else if (const auto* real = std::get_if<float>(&value)) {
    tag(ArgumentTag::Float);
    out.number(float_word(*real));
  } else if (const auto* vector = std::get_if<Vec3>(&value)) {
    tag(ArgumentTag::Vector);
    out.vector(*vector);
  } else {
    tag(ArgumentTag::Text);
    out.text(*std::get_if<std::string_view>(&value));
  }
}

void write_argument(Writer& out, const SkillArgument& argument) {
  out.text(argument.name);
  if (!argument.items) return write_skill_value(out, argument.value);
  out.number(static_cast<std::uint8_t>(ArgumentTag::List));
  out.number(argument.items->size());
  for (const SkillValue& item : *argument.items) write_skill_value(out, item);
}

bool fits_parameter(const SkillValue& value, const TypeInfo& type) {
  if (const auto* text = std::get_if<std::string_view>(&value)) {
    return type.kind == Kind::String || (type.kind == Kind::Object && *text == "none") ||
           std::ranges::find(type.members, *text) != type.members.end();
  }
  if (std::holds_alternative<Vec3>(value)) return type.kind == Kind::Vector;
  if (std::holds_alternative<bool>(value)) return type.kind == Kind::Bool;
  return type.kind == Kind::Float || (type.kind == Kind::Int && std::holds_alternative<std::int32_t>(value));
}

bool fits_parameter(const SkillArgument& argument, const ParameterInfo& parameter) {
  const auto is_fit = [&](const SkillValue& value) { return fits_parameter(value, *parameter.type); };
  return argument.items ? parameter.is_list && std::ranges::all_of(*argument.items, is_fit)
                        : !parameter.is_list && is_fit(argument.value);
}

SkillValue read_skill_value(Reader& in, Word tag) {
  switch (static_cast<ArgumentTag>(tag)) {
    case ArgumentTag::Bool: return in.flag();
    case ArgumentTag::Int: return as_int(in.raw());
    case ArgumentTag::Float: return as_float(in.raw());
    case ArgumentTag::Vector: return in.vector();
    case ArgumentTag::Text: break;
    default: in.require(false);
  }
  return in.text();
}

SkillArgument read_argument(Reader& in, Arena& arena) {
  const std::string_view name = in.text();
  const Word tag = in.number_to(static_cast<Word>(ArgumentTag::Vector));
  if (static_cast<ArgumentTag>(tag) != ArgumentTag::List) return {name, read_skill_value(in, tag)};
  const auto items = arena.array<SkillValue>(in.count());
  for (SkillValue& item : items) item = read_skill_value(in, in.number_to(static_cast<Word>(ArgumentTag::Vector)));
  return {name, {}, items};
}

}  // namespace

void write_loadout(Writer& out, const Loadout& loadout) {
  out.text(loadout.agent);
  out.number(loadout.skills.size());
  for (const SkillUse& use : loadout.skills) {
    out.text(use.skill);
    out.text(use.as);
    out.number(use.with.size());
    for (const SkillArgument& argument : use.with) {
      write_argument(out, argument);
    }
  }
  out.number(loadout.weights.size());
  for (const WeightOverride& entry : loadout.weights) {
    out.text(entry.preference);
    out.number(float_word(entry.weight));
  }
}

LoadoutLinker::~LoadoutLinker() {
  for (const DomainData* domain : domains_) drop(domain);
}

Loadout LoadoutLinker::read(Reader& in) {
  Loadout loadout = {in.text()};
  if (!loadout.agent.empty() && !is_strict_ && std::ranges::find(schema_.agents, loadout.agent) == schema_.agents.end())
    loading_.lose(Loss::What::Agent, std::exchange(loadout.agent, {}));
  List<SkillUse> skills(loading_.arena);
  for (std::uint32_t left = in.count(); left != 0; --left) {
    SkillUse use = {in.text()};
    use.as = in.text();
    const SkillInfo* skill = std::ranges::find(schema_.skill_infos, use.skill, &SkillInfo::name);
    List<SkillArgument> with(loading_.arena);
    for (std::uint32_t more = in.count(); more != 0; --more) {
      const SkillArgument argument = read_argument(in, loading_.arena);
      if (skill == schema_.skill_infos.end()) continue;
      const auto parameter = std::ranges::find(skill->parameters, argument.name, &ParameterInfo::name);
      if (parameter != skill->parameters.end() && (is_strict_ || fits_parameter(argument, *parameter))) {
        with.push(argument);
      } else {
        loading_.lose(Loss::What::Value,
                      loading_.arena.join({use.as.empty() ? use.skill : use.as, ".", argument.name}));
      }
    }
    use.with = with.span();
    if (skill != schema_.skill_infos.end()) {
      skills.push(use);
    } else {
      loading_.lose(Loss::What::Skill, use.skill);
    }
  }
  const auto weights = loading_.arena.array<WeightOverride>(in.count());
  for (WeightOverride& entry : weights) {
    entry.preference = in.text();
    entry.weight = as_float(in.raw());
  }
  return {loadout.agent, skills.span(), weights};
}

// Null if it fails, and then `failure_` says why.
const DomainData* LoadoutLinker::try_link(const Loadout& loadout) {
  Access::data(library_)->is_restoring = true;
  const Result<Domain> linked = library_.link(loadout);
  Access::data(library_)->is_restoring = false;
  schema_.names->arena.fail_through(&loading_.escape);
  if (linked) return retain(Access::data(*linked));
  failure_ = linked.error();
  return nullptr;
}

// Which skills and weights still apply only shows by linking with them, one after the other.
template <class Entry>
void LoadoutLinker::add_each(const Loadout& loadout, std::span<const Entry>& entries, std::span<const Entry> wanted,
                             Loss::What what, std::string_view Entry::*name) {
  const DomainData*& domain = domains_.back();
  List<Entry> kept(loading_.arena);
  for (std::size_t i = 0; domain != nullptr && i < wanted.size(); ++i) {
    kept.push(wanted[i]);
    entries = kept.span();
    const DomainData* with_it = try_link(loadout);
    if (with_it != nullptr || failure_->code() == Code::OutOfMemory) {
      drop(std::exchange(domain, with_it));
    } else {
      loading_.lose(what, kept.pop().*name);
    }
  }
  entries = kept.span();
}

const DomainData& LoadoutLinker::link(Loadout loadout) {
  const DomainData*& domain = domains_.push(nullptr);
  domain = try_link(loadout);
  const auto is_misfit = [&] { return domain == nullptr && failure_->code() != Code::OutOfMemory; };
  if (is_misfit()) {
    const auto weights = std::exchange(loadout.weights, {});
    if (!weights.empty()) domain = try_link(loadout);
    if (is_misfit() && !is_strict_) {
      const auto skills = std::exchange(loadout.skills, {});
      domain = try_link(loadout);
      add_each(loadout, loadout.skills, skills, Loss::What::Skill, &SkillUse::skill);
    }
    add_each(loadout, loadout.weights, weights, Loss::What::Preference, &WeightOverride::preference);
  }
  if (domain == nullptr) loading_.escape.fail(*failure_);
  return *domain;
}

}  // namespace dandori::detail
