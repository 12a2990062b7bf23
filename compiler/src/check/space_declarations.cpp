#include "check/space_declarations.hpp"

#include <algorithm>
#include <bit>

namespace dandori::compiler {
namespace {

using syntax::Kind;

constexpr float kRateAtOnce = 1e9F;
constexpr float kDefaultFade = 1;
constexpr float kDefaultForget = 10;

class SpaceChecker {
 public:
  explicit SpaceChecker(Context& context) : context_(context), expressions_(context) {}

  Nodes query(const syntax::Node& written) {
    const syntax::Node& declared = *written.find(Kind::Type);
    if (declared.text == "list" && !declared.children.empty()) {
      context_.error(declared, "a query's type is that of its items; write `{}`", declared.children[0].text);
      return {};
    }
    const Typed type = context_.type(declared, TypeUse::Value);
    Nodes parts = {type.node};
    add_parameters(written, parts);
    if (written.find_clause(Op::QueryOption) == nullptr) {
      parts.push_back(option(written, type.type));
      return parts;
    }
    for (const syntax::Node& clause : written.children) {
      if (clause.kind != Kind::Clause) continue;
      if (clause.op == Op::QueryOption) {
        parts.push_back(option(clause, type.type));
      } else {
        context_.error(clause, "`{}` cannot stand beside options; move it into each that needs it", clause.keyword);
      }
    }
    return parts;
  }

  Nodes sense(const syntax::Node& written) {
    const syntax::Node* body = written.find(Kind::Parameter);
    if (std::ranges::count(written.children, Kind::Parameter, &syntax::Node::kind) != 1 || body->is_item() ||
        body->children.size() > 1) {
      context_.error(written, "a sense has one parameter, for the body that it looks at; write `sense {}(a: Type)`",
                     written.text);
      return {};
    }
    check_self(written);
    const Typed type = context_.placed_type(body->children[0], "a sense");
    Nodes parts = {context_.make(Op::Parameter, *body, {type.node}, body->text)};
    begin_item(*body, type.type, "a parameter");
    for (const syntax::Node& clause : written.children) {
      if (clause.kind == Kind::Clause) parts.push_back(sense_clause(clause));
    }
    check_once_each(written);
    if (written.find_clause(Op::Cone) == nullptr)
      context_.error(written, "the sense `{}` needs a cone, such as `cone 90 range 20`", written.text);
    // The module says them, so that it never changes its meaning.
    for (const auto& [name, value] : {std::pair("fade", kDefaultFade), std::pair("forget", kDefaultForget)}) {
      if (find_setting(written, name) == nullptr)
        parts.push_back(context_.make(Op::Setting, written, {real(value, written)}, name));
    }
    return parts;
  }

  Nodes layer(const syntax::Node& written) {
    Nodes parts;
    const syntax::Node* objects = written.find(Kind::Index);
    Type type;
    if (objects != nullptr) {
      const Typed declared = context_.type(*objects, TypeUse::Object);
      parts.push_back(declared.node);
      type = declared.type;
    }
    for (const syntax::Node& child : written.children) {
      if (child.kind == Kind::Index && &child != objects) {
        context_.error(child, "a layer lies on the ground, or on the objects of one type");
      } else if (child.kind == Kind::Label && objects == nullptr) {
        context_.error(child, "only a layer on objects is linked by a table; write `layer {}(Type) over {}`",
                       written.text, child.text);
      } else if (child.kind == Kind::Label) {
        parts.push_back(links(child, type));
      } else if (child.op == Op::Stamp && objects != nullptr) {
        context_.error(child, "a layer on objects has no stamps; write to it with `set {{ {}(a) += 1 }}`",
                       written.text);
      } else if (child.kind == Kind::Clause) {
        parts.push_back(child.op == Op::Stamp ? stamp(child) : setting(child, expressions_));
      }
    }
    check_once_each(written);
    return parts;
  }

 private:
  // The item is the name that an option's `from` or a sense binds. It is in scope only for some of their clauses.
  void begin_item(const syntax::Node& binding, Type type, std::string_view what) {
    item_ = &binding;
    item_type_ = type;
    item_what_ = what;
  }

  Node with_item(const syntax::Node& clause, Type wanted) {
    context_.add_local(*item_, item_type_, item_what_);
    const std::string role = in_quotes(clause.keyword);
    const Node node = wanted == kBool ? expressions_.typed(clause.children[0], kBool, role)
                                      : expressions_.number(clause.children[0], role).node;
    context_.keep_locals(context_.locals().size() - 1);
    return node;
  }

  Expressions without_item(const syntax::Node& clause) const { return expressions_.without(*item_, clause.keyword); }

  Node real(float value, const syntax::Node& at) const {
    Node node = context_.make(Op::Float, at);
    node.number = std::bit_cast<std::uint32_t>(value);
    return node;
  }

  static Node number(const syntax::Node& clause, Expressions expressions) {
    return expressions.number(clause.children[0], in_quotes(clause.keyword)).node;
  }

  Node setting(const syntax::Node& clause, Expressions expressions) {
    const bool is_count = clause.keyword == "take" || clause.keyword == "capacity";
    const Node value = is_count ? expressions.constant(clause.children[0], kInt, in_quotes(clause.keyword))
                                : number(clause, expressions);
    return context_.make(Op::Setting, clause, {value}, clause.keyword);
  }

  Node condition(const syntax::Node& when, Expressions expressions) {
    return context_.make(Op::When, when, {expressions.typed(when.children[0], kBool, "`when`")});
  }

  static const syntax::Node* find_setting(const syntax::Node& parent, std::string_view keyword) {
    const auto found = std::ranges::find_if(parent.children, [&](const syntax::Node& clause) {
      return clause.op == Op::Setting && clause.keyword == keyword;
    });
    return found == parent.children.end() ? nullptr : &*found;
  }

  void check_once_each(const syntax::Node& parent) {
    std::set<std::string_view> seen;
    for (const syntax::Node& clause : parent.children) {
      const bool is_single =
          clause.kind == Kind::Clause && (clause.op == Op::Setting || clause.op == Op::When || clause.op == Op::Item);
      if (!is_single || seen.insert(clause.keyword).second) continue;
      context_.error(clause, "`{}` may appear only once here{}", clause.keyword,
                     clause.op == Op::When   ? "; join conditions with `and`"
                     : clause.op == Op::Item ? "; give each source an `option`, or a query of its own"
                                             : "");
    }
  }

  // Of a cone or a stamp, which has to have the first.
  void check_settings(const syntax::Node& parent, std::string_view first, std::string_view second) {
    check_once_each(parent);
    bool has_stray = false;
    for (const syntax::Node& clause : parent.children) {
      if (clause.op != Op::Setting || clause.keyword == first || clause.keyword == second) continue;
      context_.error(clause, "a {} has `{}` and `{}`, but no `{}`", parent.keyword, first, second, clause.keyword);
      has_stray = true;
    }
    if (!has_stray && find_setting(parent, first) == nullptr)
      context_.error(parent, "a {} needs a `{}`, as in `{} 10`", parent.keyword, first, first);
  }

  // A default sees no parameter, so all come into scope at the end.
  void add_parameters(const syntax::Node& query, Nodes& out) {
    std::vector<std::pair<const syntax::Node*, Type>> locals;
    for (const syntax::Node& parameter : query.children) {
      if (parameter.kind != Kind::Parameter) continue;
      if (parameter.is_item()) {
        context_.error(parameter,
                       "a query's parameter needs a type; its items come from a clause such as `from {} in source`",
                       parameter.text);
        locals.emplace_back(&parameter, Type());
        continue;
      }
      const Typed type = context_.type(parameter.children[0], TypeUse::Value);
      Nodes parts = {type.node};
      if (const syntax::Node* initial = parameter.find_clause(Op::Initial))
        parts.push_back(
            expressions_.typed(initial->children[0], type.type, fmt::format("the default of `{}`", parameter.text)));
      out.push_back(
          context_.make(parts.size() == 1 ? Op::Parameter : Op::OptionalParameter, parameter, parts, parameter.text));
      locals.emplace_back(&parameter, type.type);
    }
    for (const auto& [parameter, type] : locals) context_.add_local(*parameter, type, "a parameter");
  }

  Node option(const syntax::Node& written, Type result) {
    const syntax::Node* from = written.find_clause(Op::Item);
    if (from == nullptr) {
      context_.error(written, "this {} needs `from x in source` or `from x: Type`", written.keyword);
      return context_.make(Op::QueryOption, written);
    }
    const syntax::Node& binding = from->children[0];
    const Typed item = expressions_.bind(binding, Op::Parameter, TypeUse::Members, "the query's item");
    context_.keep_locals(context_.locals().size() - 1);
    begin_item(binding, item.type, "the query's item");
    // Items are handed on as they are, so nothing could widen an int.
    if (!item.type.fits(result) || (item.type == kInt && result == kFloat))
      context_.error(binding, "this query gives `{}`, but `{}` is `{}`", result.name(), binding.text, item.type.name());
    Nodes parts = {item.node};
    for (const syntax::Node& clause : written.children) {
      if (clause.kind == Kind::Clause && clause.op != Op::Item) parts.push_back(query_clause(clause));
    }
    check_once_each(written);
    return context_.make(Op::QueryOption, written, parts);
  }

  Node query_clause(const syntax::Node& clause) {
    if (clause.op == Op::When) return condition(clause, without_item(clause));
    if (clause.op == Op::Where) return context_.make(Op::Where, clause, {with_item(clause, kBool)});
    if (clause.op == Op::QueryOption) {
      context_.error(clause, "an option cannot stand in another; draw `from` a query of its own");
      return context_.make(Op::None, clause);
    }
    if (clause.op == Op::Criterion) {
      Nodes parts = {with_item(clause, kFloat)};
      if (const syntax::Node* weight = clause.find_clause(Op::Weight))
        parts.push_back(context_.make(Op::Weight, *weight, {number(*weight, without_item(*weight))}));
      return context_.make(Op::Criterion, clause, parts);
    }
    if (clause.keyword == "apart" && item_type_.is_known() && item_type_ != kVector && !item_type_.is_placed()) {
      context_.error(clause, "`apart` needs points or bodies, but `{}` is `{}`{}", item_->text, item_type_.name(),
                     advice_on_placing(item_type_));
    }
    return setting(clause, without_item(clause));
  }

  void check_self(const syntax::Node& sense) {
    const Symbols& symbols = context_.symbols();
    const Symbol* self = symbols.self();
    const Symbol* named = symbols.top().find(Space::Value, "self");
    if (self != nullptr && self->type.is_placed()) {
      context_.need(*self);
    } else if (self != nullptr) {
      context_.error(sense, "a sense looks out from the body of `self`, but `{}` is not placed{}", self->type.name(),
                     advice_on_placing(self->type));
    } else if (named == nullptr ? !symbols.may_be_hidden("self") : named->type.is_known()) {
      context_.error(
          sense,
          "a sense looks out from the agent's own body; declare `var self: Type` at the top level, with a placed type");
    }
  }

  Node sense_clause(const syntax::Node& clause) {
    if (clause.op == Op::Where) return context_.make(Op::Where, clause, {with_item(clause, kBool)});
    if (clause.keyword == "through")
      return context_.make(Op::Setting, clause, {context_.make(Op::True, clause)}, "through walls");
    if (clause.op != Op::Cone) return setting(clause, without_item(clause));
    check_settings(clause, "range", "rate");
    const syntax::Node* range = find_setting(clause, "range");
    const syntax::Node* rate = find_setting(clause, "rate");
    const Node angle = number(clause, without_item(clause));
    const Node reach = range == nullptr ? real(0, clause) : number(*range, without_item(*range));
    return context_.make(Op::Cone, clause,
                         {angle, reach, rate == nullptr ? real(kRateAtOnce, clause) : with_item(*rate, kFloat)});
  }

  Node links(const syntax::Node& name, Type objects) {
    const Symbol* table = context_.resolve(Space::Value, name).symbol;
    const auto fits = [&](const Parameter& index) { return objects.fits(index.type); };
    if (table != nullptr && objects.is_known() &&
        (table->op() != Op::SharedVariable || !table->type.fits(kBool) || table->parameters.size() != 2 ||
         !std::ranges::all_of(table->parameters, fits))) {
      context_.error(name, "`over` needs a table such as `shared var {0}({1}, {1}): bool`", name.text, objects.name());
      context_.note_declaration(*table);
    }
    return context_.make(Op::Label, name, {}, name.text);
  }

  Node stamp(const syntax::Node& written) {
    const syntax::Node& body = written.children[0];
    if (body.is_item()) {
      context_.error(body, "a stamp goes through all bodies of a type; write `stamp {}: Type when C`", body.text);
      return context_.make(Op::None, written);
    }
    const Typed type = context_.placed_type(body.children[0], "a stamp");
    context_.add_local(body, type.type, "a loop's variable");
    Nodes parts = {context_.make(Op::Parameter, body, {type.node}, body.text)};
    for (const syntax::Node& clause : written.children.subspan(1))
      parts.push_back(clause.op == Op::When ? condition(clause, expressions_) : setting(clause, expressions_));
    check_settings(written, "radius", "strength");
    context_.keep_locals(0);
    return context_.make(Op::Stamp, written, parts);
  }

  Context& context_;
  Expressions expressions_;
  const syntax::Node* item_ = nullptr;
  Type item_type_;
  std::string_view item_what_;
};

}  // namespace

Nodes check_query(const syntax::Node& declaration, Context& context) {
  return SpaceChecker(context).query(declaration);
}

Nodes check_sense(const syntax::Node& declaration, Context& context) {
  return SpaceChecker(context).sense(declaration);
}

Nodes check_layer(const syntax::Node& declaration, Context& context) {
  return SpaceChecker(context).layer(declaration);
}

}  // namespace dandori::compiler
