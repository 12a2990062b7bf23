#include "tools/project/bake.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <map>
#include <set>

#include "agents/agent_linker.hpp"
#include "emit/encode.hpp"
#include "module/decode.hpp"
#include "module/functions.hpp"
#include "module/limits.hpp"
#include "support/access.hpp"
#include "text/unicode.hpp"
#include "throwing_arena.hpp"
#include "tools/common/describe.hpp"
#include "tools/common/messages.hpp"
#include "tools/data/data_file.hpp"
#include "tools/project/setup.hpp"
#include "tools/project/state_writer.hpp"

namespace dandori::tools::project {
namespace {

using module::Node;
using module::Op;

void refuse_ground(const data::Node& file) {
  for (const auto& [key, value] : file.entries("")) {
    if (key.text() != "map" && key.text() != "marks" && key.text() != "up") continue;
    key.fail(
        fmt::format("{} cannot be baked, since the game gives its World the ground; move it to a state file of "
                    "its own, for 'plan', 'explain' and 'run'",
                    quoted(key.text())));
  }
}

class Baker {
 public:
  Baker(const Modules& whole, Monitor& monitor) : project_(whole, monitor) {}

  std::span<const Node> bake(const BakeRequest& request) {
    const std::vector<data::Node> files = SetupData::read({.states = request.states}).states;
    for (const data::Node& file : files) {
      refuse_ground(file);
      if (const data::Node* objects = file.find("objects")) project_.declare_objects(*objects);
    }
    for (const auto& [type, name] : project_.objects())
      declarations_.push_back(parent(Op::Object, name, {{.op = Op::NamedType, .text = type}}));
    characters_.emplace_back();
    for (const std::string_view agent : project_.expect(library().agents()))
      characters_.push_back({std::string(agent)});
    const std::size_t bare = characters_.size();
    for (const std::string& path : request.loadouts) add_loadout(path, bare);

    find_owners(bare);
    ErrorList errors;
    for (const data::Node& file : files) {
      const data::Node* values = file.find("state");
      if (values == nullptr) continue;
      for (const data::Entry& entry : values->entries("variables with their values, as in {hp: 30}"))
        errors.attempt([&] { writer_for(entry.key).write(entry); });
    }
    errors.throw_if_any();
    for (const auto& [name, written] : written_) add_cells(name, written);
    return declarations_;
  }

  // The module's own units stay as they are.
  std::string added_to(const Input& module, std::span<const Node> declarations) {
    const module::Module decoded = project_.expect(module::decode(bytes_of(module), arena_, module.path.string()));
    std::vector<module::Unit> units(decoded.units.begin(), decoded.units.end());
    units.push_back({.name = arena_.join({units.front().name, " (baked data)"}), .declarations = declarations});
    const std::vector<std::byte> bytes = compiler::encode({units}, false);
    if (bytes.size() > limits::kModuleBytes)
      fail(fmt::format("with its data, the module would be over the limit of {} MB", limits::kModuleBytes >> 20));
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
  }

 private:
  // What the files have done to one variable.
  struct Written {
    bool is_optional = false;  // only some characters have it
    bool was_cleared = false;
    std::vector<Node> cells;
    std::set<std::vector<detail::Word>> indices;  // of those cells
  };
  // The first character that has a variable.
  struct Owner {
    std::size_t character = 0;
    std::string declaration;
    std::string other_declaration;  // if another character has it with other types
  };

  Library& library() { return project_.library(); }

  Node parent(Op op, std::string_view text, const std::vector<Node>& children) {
    return {.op = op, .text = arena_.join({text}), .children = arena_.copy(children)};
  }

  Node literal(bool value) { return {.op = value ? Op::True : Op::False}; }
  Node literal(std::int32_t value) { return {.op = Op::Int, .number = static_cast<std::uint32_t>(value)}; }
  Node literal(float value) { return {.op = Op::Float, .number = std::bit_cast<std::uint32_t>(value)}; }
  Node literal(std::string_view text) { return {.op = Op::String, .text = arena_.join({text})}; }
  Node literal(Vec3 vector) {
    return {.op = Op::Function,
            .number = static_cast<std::uint32_t>(module::Function::Vector),
            .children = arena_.copy(std::vector{literal(vector.x), literal(vector.y), literal(vector.z)})};
  }
  Node literal(Value value) {
    switch (value.kind()) {
      case Kind::Bool: return literal(value.as_bool());
      case Kind::Int: return literal(value.as_int());
      case Kind::Vector: return literal(value.as_vec3());
      case Kind::Float: return literal(value.as_float());
      default: return literal(value.is_none() ? std::string_view("none") : library().name(value));
    }
  }

  Node value_of(const SkillArgument& argument) {
    const auto node_of = [this](const SkillValue& given) {
      return std::visit([this](auto value) { return literal(value); }, given);
    };
    if (!argument.items) return node_of(argument.value);
    std::vector<Node> items;
    std::ranges::transform(*argument.items, std::back_inserter(items), node_of);
    return parent(Op::ListOf, "", items);
  }

  // Its weights may be for the preferences of an agent, so it has to suit only one of the first `bare` characters.
  void add_loadout(const std::string& path, std::size_t bare) {
    const std::string name = compiler::normalise(std::filesystem::path(path).stem().string());
    const auto is_namesake = [&](const Node& node) { return node.op == Op::Loadout && node.text == name; };
    if (std::ranges::any_of(declarations_, is_namesake) || library().loadout(name))
      throw BadInput({{.file = path, .message = fmt::format("there is a loadout called {} already", quoted(name))}});
    const auto file =
        std::make_shared<LoadoutFile>(data::read_data_file(path), library(), project_.expect(library().skills()));
    const auto suits = [&](const Character& base) {
      return static_cast<bool>(library().link(Character{base.agent, file}.loadout()));
    };
    const auto bases = std::span(characters_).first(bare);
    const auto base = std::ranges::find_if(bases, suits);
    const Character character = {base == bases.end() ? "" : base->agent, file};
    project_.link(character);
    characters_.push_back(character);

    std::vector<Node> entries;
    for (const SkillUse& use : file->skills()) {
      std::vector<Node> parts = {{.op = Op::Label, .text = use.skill}};
      for (const SkillArgument& argument : use.with)
        parts.push_back(parent(Op::Argument, argument.name, {value_of(argument)}));
      entries.push_back(parent(Op::Use, use.as, parts));
    }
    for (const WeightOverride& weight : file->weights())
      entries.push_back(parent(Op::Reweigh, weight.preference, {literal(weight.weight)}));
    declarations_.push_back(parent(Op::Loadout, name, entries));
  }

  void find_owners(std::size_t bare) {
    const Domain top_level = project_.link();
    compiler::AgentLinker linker(library(), top_level);
    const auto add = [&](std::size_t character, std::span<const VariableInfo> variables) {
      for (const VariableInfo& variable : variables) {
        if (is_hidden(variable)) continue;
        const std::string declaration = describe(variable);
        Owner& owner = owners_.try_emplace(std::string(variable.name), Owner{character, declaration}).first->second;
        if (owner.declaration != declaration) owner.other_declaration = declaration;
      }
    };
    add(0, top_level.variables());
    for (std::size_t at = 1; at < bare; ++at) add(at, project_.expect(linker.link(characters_[at].agent)).variables());
    for (std::size_t at = bare; at < characters_.size(); ++at) add(at, project_.link(characters_[at]).variables());
  }

  // If no character has the variable, the top level's is to say so.
  StateWriter& writer_for(const data::Node& name) {
    const auto found = owners_.find(name.text());
    const Owner owner = found == owners_.end() ? Owner() : found->second;
    if (!owner.other_declaration.empty()) {
      name.fail(fmt::format("one character has {} and another {}, so no value can be baked for both",
                            quoted(owner.declaration), quoted(owner.other_declaration)));
    }
    if (owner.character == 0) {
      if (!top_writer_) top_writer_.emplace(library(), project_.link(), recorder(false));
      return *top_writer_;
    }
    if (std::exchange(latest_owner_, owner.character) != owner.character)
      latest_writer_.emplace(library(), project_.link(characters_[owner.character]), recorder(true));
    return *latest_writer_;
  }

  static std::vector<detail::Word> words_of(std::span<const Value> index) {
    std::vector<detail::Word> words;
    for (const Value member : index) words.push_back(detail::Access::bits(member));
    return words;
  }

  // Of a shared cell that the files have not touched. One that starts with the wanted value need not be baked.
  std::optional<Value> untouched_value(const VariableInfo& variable, std::span<const Value> index) {
    const auto found = written_.find(std::string(variable.name));
    if (found != written_.end() && (found->second.was_cleared || found->second.indices.contains(words_of(index))))
      return std::nullopt;
    if (!variable.shared) return std::nullopt;
    if (!world_) world_.emplace(project_.expect(World::create(library())));
    return world_->get(variable.handle, index);
  }

  VariableStore recorder(bool is_optional) {
    const auto record_of = [this, is_optional](const VariableInfo& variable) -> Written& {
      return written_.try_emplace(std::string(variable.name), Written{is_optional}).first->second;
    };
    const auto set = [this, record_of](const VariableInfo& variable, std::span<const Value> index, Value value) {
      record_of(variable).indices.insert(words_of(index));
      std::vector<Node>& cells = record_of(variable).cells;
      for (const Value member : index) cells.push_back(literal(member));
      cells.push_back(literal(value));
      return Code::Ok;
    };
    const auto get = [this](const VariableInfo& variable, std::span<const Value> index) {
      return untouched_value(variable, index);
    };
    const auto reset = [record_of](const VariableInfo& variable) {
      record_of(variable).was_cleared = true;
      record_of(variable).cells.clear();
      return Code::Ok;
    };
    const auto set_list = [this, record_of](const VariableInfo& variable, std::span<const Value> items) {
      Written& written = record_of(variable);
      written.was_cleared = items.empty();
      written.cells.clear();
      for (const Value item : items) written.cells.push_back(literal(item));
      return Code::Ok;
    };
    return {.set = set, .get = get, .reset = reset, .set_list = set_list, .reset_clears = true};
  }

  void add_cells(std::string_view name, const Written& written) {
    const Node empty = {.op = Op::Cells, .scoped = written.is_optional, .text = name};
    if (written.was_cleared) declarations_.push_back(empty);
    if (!written.cells.empty()) declarations_.emplace_back(empty).children = written.cells;
  }

  Project project_;
  compiler::ThrowingArena arena_;
  std::vector<Character> characters_;  // the top level, each agent, and then each loadout
  std::map<std::string, Owner> owners_;
  std::optional<StateWriter> top_writer_;
  std::optional<StateWriter> latest_writer_;
  std::size_t latest_owner_ = 0;
  std::optional<World> world_;

  std::map<std::string, Written> written_;
  std::vector<Node> declarations_;
};

}  // namespace

void bake_into(Modules& into, const Modules& whole, const BakeRequest& request, Monitor& monitor) {
  Baker baker(whole, monitor);
  Input& module = into.modules.front();
  module.contents = baker.added_to(module, baker.bake(request));
  for (const auto* paths : {&request.states, &request.loadouts})
    into.files_read.insert(into.files_read.end(), paths->begin(), paths->end());
}

}  // namespace dandori::tools::project
