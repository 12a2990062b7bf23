#include "link/build_schema.hpp"

#include "dandori/state.hpp"
#include "link/bind_baked.hpp"
#include "link/bind_layers.hpp"
#include "link/bind_variables.hpp"
#include "link/binder.hpp"
#include "link/sources.hpp"
#include "support/sort.hpp"

namespace dandori::detail {
namespace {

using module::Node;
using module::Op;

class SchemaBuilder {
 public:
  SchemaBuilder(Schema& schema, Arena& scratch, Escape& escape)
      : schema_(schema),
        arena_(schema.arena),
        scratch_(scratch),
        escape_(escape),
        program_(scratch),
        environment_(schema, program_, schema.arena, scratch, escape),
        top_(scratch),
        declared_(scratch) {}

  void run(std::span<const HostObject> host_objects) {
    for (const Declaration& declaration : schema_.declarations) {
      const Placed& placed = top_.push({declaration.node, scratch_.make(Scope{declaration.source})});
      // The empty name has the number 0, which stands for no name at all.
      const Op op = placed.node->op;
      if (placed.node->text.empty() &&
          ((op >= Op::Enum && op <= Op::Tag) || op == Op::Resource || op == Op::Event || op == Op::Layer)) {
        environment_.fail(placed, {"a declaration has no name"});
      }
    }
    declare_types();
    link_parents();
    link_placed_types();
    declare_objects(host_objects);
    read_capacities();
    number_objects();
    describe_types();
    declare_the_rest();
  }

 private:
  void declare_types() {
    schema_.types.append({{{"bool", Kind::Bool},
                           {"int", Kind::Int},
                           {"float", Kind::Float},
                           {"string", Kind::String},
                           {"timer", Kind::Float},
                           {"none", Kind::Object},
                           {"vec3", Kind::Vector},
                           {"vec3.x", Kind::Float},
                           {"vec3.yz", Kind::Float},
                           {"index", Kind::Int}}});
    for (const Placed& placed : top_) {
      const Node& node = *placed.node;
      if (node.op != Op::Enum && node.op != Op::ObjectType) continue;
      schema_.type_ids.add(node.text, schema_.types.size());
      Type& type = schema_.types.push({node.text, node.op == Op::Enum ? Kind::Enum : Kind::Object,
                                       placed.scope->source->title, schema_.names->symbols.intern(node.text)});
      if (node.op == Op::Enum) list_enum_members(type, placed);
    }
  }

  void list_enum_members(Type& type, const Placed& placed) {
    const auto labels = placed.node->children;
    if (labels.empty()) environment_.fail(placed, {"the enum '{}' has no members", type.name});
    type.count = static_cast<std::uint32_t>(labels.size());
    type.by_name = NameMap<Word>(arena_);
    const auto positions = arena_.array<Word>(labels.size());
    const auto symbols = arena_.array<std::uint32_t>(labels.size());
    for (Word i = 0; i < type.count; ++i) {
      positions[i] = i;
      symbols[i] = schema_.names->symbols.intern(labels[i].text);
      if (type.by_name.add(labels[i].text, i) != nullptr) {
        environment_.fail(placed, {"'{}.{}' is declared twice", type.name, labels[i].text});
      }
    }
    const auto by_symbol = arena_.copy(positions);
    sort_by(by_symbol, [&](Word position) { return symbols[position]; });
    type.members = positions;
    type.member_symbols = symbols;
    type.by_symbol = by_symbol;
  }

  TypeId object_type(const Node& type, const Placed& where) const {
    const TypeId id = environment_.finite_type_of(type, where);
    if (schema_.types[id].kind != Kind::Object) environment_.fail(where, {"'{}' is not an object type", type.text});
    return id;
  }

  Type& type_declared_by(const Placed& placed) { return schema_.types[*schema_.type_ids.find(placed.node->text)]; }

  void link_parents() {
    for (const Placed& placed : top_) {
      const Node* parent = placed.node->op == Op::ObjectType ? placed.node->find(Op::NamedType) : nullptr;
      if (parent != nullptr) type_declared_by(placed).parent = object_type(*parent, placed);
    }
    for (const Placed& placed : top_) {
      if (placed.node->op != Op::ObjectType) continue;
      std::uint32_t depth = 0;
      for (TypeId id = type_declared_by(placed).parent; id != 0; id = schema_.types[id].parent) {
        if (++depth <= limits::kTypeDepth) continue;
        environment_.fail(placed, {"'{}' is its own subtype, or has more ancestors than the limit of {}",
                                   placed.node->text, limits::kTypeDepth});
      }
    }
  }

  // They get a common parent, so that one table and one index serve all bodies.
  void link_placed_types() {
    for (const Placed& placed : top_) {
      if (placed.node->op != Op::ObjectType || placed.node->find(Op::Placed) == nullptr) continue;
      if (type_declared_by(placed).parent != 0)
        environment_.fail(placed, {"only a type without a parent can be placed"});
      if (schema_.body_type == 0) {
        schema_.body_type = schema_.types.size();
        schema_.types.push({kBodyTypeName, Kind::Object});
      }
      type_declared_by(placed).parent = schema_.body_type;
    }
  }

  // Until the capacities are known, an object's id is its order.
  void declare_objects(std::span<const HostObject> host_objects) {
    declared_.push({});
    const auto add = [&](std::string_view name, TypeId type) {
      if (schema_.object_ids.add(name, declared_.size()) != nullptr) return false;
      declared_.push({schema_.names->symbols.intern(name), type, declared_.size()});
      return true;
    };
    NameMap<const Source*> other_values(scratch_);
    for (const Placed& placed : top_) {
      const Node& node = *placed.node;
      if (node.op == Op::Object) add(node.text, object_type(node.children[0], placed));
      if (node.op >= Op::Object && node.op <= Op::ExternDef) other_values.add(node.text, placed.scope->source);
    }
    for (const HostObject& object : host_objects) {
      const TypeId* type = schema_.type_ids.find(object.type);
      if (type == nullptr || schema_.types[*type].kind != Kind::Object) {
        escape_.fail(Code::Link, {"there is no object type '{}' for '{}'", object.type, object.name}, object.origin);
      }
      if (const Source* const* source = other_values.find(object.name)) {
        escape_.fail(Code::Link, {"'{}' is already declared in {}", object.name, (*source)->title}, object.origin);
      }
      if (!add(object.name, *type))
        escape_.fail(Code::Link, {"the object '{}' is declared twice", object.name}, object.origin);
    }
    schema_.objects = declared_.span();
  }

  void declare_consts() {
    environment_.values = NameMap<ValueName*>(scratch_);
    for (const Placed& placed : top_) {
      if (placed.node->op == Op::Const) environment_.declare_const(placed, placed);
    }
  }

  void read_capacities() {
    declare_consts();
    std::uint64_t total = declared_.size() - 1;
    if (total > limits::kObjects) escape_.fail(Code::TooLarge, {"more objects than the limit of {}", limits::kObjects});
    for (const Placed& placed : top_) {
      const Node* capacity = placed.node->op == Op::ObjectType ? placed.node->find(Op::Capacity) : nullptr;
      if (capacity == nullptr) continue;
      const Word slots = Binder(environment_, placed).constant(capacity->children[0], kIntType);
      if (as_int(slots) < 0) environment_.fail(placed, {"a capacity cannot be negative"});
      total += slots;
      if (total > limits::kObjects) {
        environment_.fail(placed, {"with this capacity there are more objects than the limit of {}", limits::kObjects},
                          Code::TooLarge);
      }
      Type& type = type_declared_by(placed);
      type.capacity = slots;
      type.spawnable = schema_.names->spawnable.intern(type.name);
      if (type.spawnable > limits::kTypesWithCapacity) {
        environment_.fail(placed, {"more types have a capacity than the limit of {}", limits::kTypesWithCapacity},
                          Code::TooLarge);
      }
      schema_.spawnable_types.resize(schema_.names->spawnable.size());
      schema_.spawnable_types[type.spawnable] = *schema_.type_ids.find(type.name);
    }
  }

  template <class Visit>
  void up_from(TypeId type, Visit&& visit) {
    for (TypeId id = type; id != 0; id = schema_.types[id].parent) visit(id, schema_.types[id]);
  }

  // A type's run of ids holds its subtypes' runs, then its own objects, then its slots.
  void number_objects() {
    const auto type_count = schema_.types.size();
    const auto next_id = scratch_.array<Word>(type_count);
    const auto members = scratch_.array<List<Word>>(type_count, List<Word>(arena_));
    for (const Object& object : declared_) up_from(object.type, [](TypeId, Type& type) { ++type.count; });
    for (TypeId id = kFirstNamedType; id < type_count; ++id) {
      const std::uint32_t slots = schema_.types[id].capacity;
      up_from(id, [slots](TypeId, Type& type) {
        type.count += slots;
        type.roster |= slots != 0 ? 1 : 0;
      });
    }
    next_id[0] = 1;
    for (TypeId id = kFirstNamedType; id < type_count; ++id) {
      if (schema_.types[id].kind == Kind::Object) give_run(id, next_id);
    }

    schema_.objects = arena_.array<Object>(next_id[0]);
    schema_.objects_by_order = arena_.array<Word>(next_id[0]);
    schema_.objects_by_symbol = arena_.array<Word>(schema_.names->symbols.size());
    std::uint32_t order = 1;
    const auto place = [&](std::uint32_t symbol, TypeId type) {
      const Word id = next_id[type]++;
      schema_.objects[id] = {symbol, type, order};
      schema_.objects_by_order[order++] = id;
      return id;
    };
    for (const Object& object : declared_.span().subspan(1)) {
      const Word id = place(object.symbol, object.type);
      schema_.objects_by_symbol[object.symbol] = id;
      *schema_.object_ids.find(schema_.names->symbols.text(object.symbol)) = id;
      up_from(object.type, [&](TypeId type, Type&) { members[type].push(id); });
    }
    // A World's roster begins with a word for each object.
    std::uint32_t roster_end = next_id[0];
    for (TypeId id = kFirstNamedType; id < type_count; ++id) {
      Type& type = schema_.types[id];
      if (type.kind != Kind::Object) continue;
      type.members = members[id].span();
      type.first_slot = next_id[id];
      for (std::uint32_t slot = 0; slot < type.capacity; ++slot) place(0, id);
      if (type.roster == 0) continue;
      type.roster = std::exchange(roster_end, roster_end + 1 + type.count);
      schema_.roster_words = roster_end;
    }
  }

  void give_run(TypeId id, std::span<Word> next_id) {
    Type& type = schema_.types[id];
    if (type.first != 0) return;
    if (type.parent != 0) give_run(type.parent, next_id);
    next_id[id] = type.first = next_id[type.parent];
    next_id[type.parent] += type.count;
  }

  void describe_types() {
    schema_.type_infos = arena_.array<TypeInfo>(schema_.types.size());
    for (TypeId id = 0; id < schema_.types.size(); ++id) {
      const Type& type = schema_.types[id];
      const auto names = arena_.array<std::string_view>(type.members.size());
      std::ranges::transform(type.members, names.begin(), [&](Word member) {
        return schema_.names->symbols.text(type.kind == Kind::Enum ? type.member_symbols[member]
                                                                   : schema_.objects[member].symbol);
      });
      schema_.type_infos[id] = {type.kind, type.name, type.parent == 0 ? nullptr : &schema_.type_infos[type.parent],
                                names,
                                schema_.body_type != 0 && id >= kFirstNamedType && schema_.fits(id, schema_.body_type)};
    }
  }

  void declare_the_rest() {
    declare_consts();  // again, since objects have new ids
    for (const Placed& placed : top_) {
      const Node& node = *placed.node;
      if (node.op == Op::SharedVariable) {
        bind_variable(environment_, placed, node.text, schema_.shared);
      } else if (node.op == Op::Resource) {
        declare_resource(placed);
      } else if (node.op == Op::Event) {
        schema_.event_ids.add(node.text, schema_.payloads.size());
        schema_.event_infos.push({node.text, environment_.parameters_of(placed, Op::Parameter)});
        schema_.payloads.push(environment_.types_of(schema_.event_infos.back().parameters));
      } else if (node.op == Op::Skill || node.op == Op::Agent) {
        declare_skill(placed);
      } else if (node.op == Op::Cells) {
        schema_.has_starting_cells = true;
      } else if (node.op == Op::Loadout) {
        if (schema_.loadouts.add(node.text, read_loadout(environment_, placed)) != nullptr)
          environment_.fail(placed, {"two loadouts are called '{}'", node.text});
        schema_.loadout_names.push(node.text);
      } else if (node.op == Op::ExternDef || node.op == Op::ExternAction || node.op == Op::ExternQuery) {
        const TypeInfo* result = node.op == Op::ExternAction
                                     ? nullptr
                                     : &schema_.type_infos[environment_.value_type_of(node.children[0], placed)];
        schema_.extern_infos.push(
            {node.text, environment_.parameters_of(placed, Op::Parameter), result, node.op == Op::ExternQuery});
      }
    }
    if (schema_.body_type != 0) declare_bodies();
    declare_layers();
    bind_starting_cells(environment_, top_.span(), schema_.shared.span(), true);
    schema_.layout = lay_out(schema_.shared.span(), true, arena_);
    schema_.shared_by_handle = arena_.array<std::uint32_t>(schema_.names->variables.size());
    for (std::uint32_t i = 0; i < schema_.shared.size(); ++i)
      schema_.shared_by_handle[schema_.shared[i].info.handle.id] = i + 1;
  }

  // A name that the domain has given to a var of its own stays with that.
  void declare_bodies() {
    const auto is_taken = [&](std::string_view name) {
      const auto takes_it = [&](const Node& node) {
        return (node.op == Op::Variable || node.op == Op::SharedVariable) && node.text == name;
      };
      return std::ranges::any_of(top_, [&](const Placed& placed) {
        return takes_it(*placed.node) ||
               (placed.node->op == Op::Agent && std::ranges::any_of(placed.node->children, takes_it));
      });
    };
    schema_.first_body_variable = schema_.shared.size();
    for (const std::string_view name : {"position", "facing", "velocity"}) {
      add_body_variable(environment_, is_taken(name) ? arena_.join({"body.", name}) : name,
                        name == "facing" ? Body().facing : Vec3(), schema_.shared);
    }
  }

  void declare_layers() {
    for (const Placed& placed : top_) {
      if (placed.node->op != Op::Layer) continue;
      schema_.layer_ids.add(placed.node->text, schema_.layers.size());
      const Layer& layer = schema_.layers.push(describe_layer(environment_, placed));
      schema_.layer_infos.push({placed.node->text, &schema_.type_infos[layer.type]});
    }
  }

  void declare_resource(const Placed& placed) {
    const Node& node = *placed.node;
    const Node* written = node.find(Op::Capacity);
    const int capacity =
        written == nullptr ? 1 : as_int(Binder(environment_, placed).constant(written->children[0], kIntType));
    if (capacity < 1) environment_.fail(placed, {"the capacity of '{}' has to be 1 or more", node.text});
    const auto parameters = environment_.parameters_of(placed, Op::Parameter);
    schema_.resource_ids.add(node.text, schema_.resources.size());
    schema_.resource_infos.push({node.text, parameters, capacity});
    schema_.resources.push({environment_.types_of(parameters), schema_.shared.size()});
    schema_.shared.push(bind_resource_table(environment_, placed, VariableInfo::Role::Holders));
  }

  void declare_skill(const Placed& placed) {
    const Node& node = *placed.node;
    schema_.skills.add(node.text, {{&node, placed.scope->source}, schema_.skill_infos.size()});
    if (node.op == Op::Agent) {
      schema_.agents.push(node.text);
    } else {
      schema_.skill_infos.push(
          {node.text, environment_.parameters_of(placed, Op::SkillParameter), placed.origin().position()});
    }
  }

  Schema& schema_;
  Arena& arena_;
  Arena& scratch_;
  Escape& escape_;
  Program program_;  // stays empty: only constants are bound here
  Environment environment_;
  List<Placed> top_;
  List<Object> declared_;
};

}  // namespace

void build_schema(Schema& schema, std::span<LoadedModule* const> modules, std::span<const HostObject> host_objects,
                  Arena& scratch, Escape& escape) {
  schema.modules.append(modules);
  for (LoadedModule* module : modules) retain(module);
  gather_declarations(schema, scratch, escape);
  SchemaBuilder(schema, scratch, escape).run(host_objects);
}

}  // namespace dandori::detail
