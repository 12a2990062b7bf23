// A file with a good checksum need not come from the compiler.
#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>

#include "dandori/compiler.hpp"
#include "emit/encode.hpp"
#include "fuzz/fuzz.hpp"
#include "module/decode.hpp"

namespace dandori::fuzz {
namespace {

using module::Node;
using module::Operand;
using module::OpShape;
using module::Roles;

constexpr auto kOddIntegers = std::to_array<std::uint32_t>({0, 1, 2, 3, 7, 33, 64, 65, ~0U, 1U << 31, ~0U >> 1});
constexpr auto kOddReals = std::to_array({0.F, -0.F, 0.0005F, 0.5F, 1.F, -2.5F, 1e-40F, 3e9F, 3e38F, -3e38F});

// Changes a tree and keeps the shapes of ops.def, so that the result gets past decoding, to the linker.
class TreeMutator {
 public:
  TreeMutator(const module::Module& input, const module::Module& donor, detail::Arena& arena, Random& random)
      : arena_(arena), random_(random), units_(arena.copy(input.units)) {
    for (module::Unit& unit : units_) {
      unit.declarations = list(copy(unit.declarations), {.rest = module::kTop}, own_, &unit.declarations);
    }
    for (const module::Unit& unit : donor.units) list(copy(unit.declarations), {}, donated_, nullptr);
  }

  std::string mutated() {
    if (own_.empty() || donated_.empty()) return {};
    const Place& place = random_.among(own_);
    switch (random_.below(8)) {
      case 0: remove(place); break;
      case 1: insert_beside(place); break;
      case 2: add_child(*place.node); break;
      case 3: *place.node = any_node(place.roles, *place.node); break;
      case 4: wrap(place); break;
      case 5: change_op(place); break;
      default: change_operand(*place.node); break;
    }
    return text_of(compiler::encode({units_}, false));
  }

 private:
  struct Place {
    Node* node;
    Roles roles;
    std::span<const Node>* siblings;  // null if the parent needs this child
  };

  std::span<Node> copy(std::span<const Node> nodes) {
    const std::span<Node> copies = arena_.copy(nodes);
    for (Node& node : copies) node.children = copy(node.children);
    return copies;
  }

  std::span<const Node> list(std::span<const Node> nodes, const OpShape& parent, std::vector<Place>& places,
                             std::span<const Node>* siblings) {
    for (std::size_t at = 0; at < nodes.size(); ++at) {
      auto* node = const_cast<Node*>(&nodes[at]);
      const bool fixed = at < parent.first_count();
      places.push_back({node, fixed ? parent.first[at] : parent.rest, fixed ? nullptr : siblings});
      list(node->children, shape_of(node->op), places, &node->children);
    }
    return nodes;
  }

  // A copy, so that no node becomes its own child.
  Node any_node(Roles roles, const Node& otherwise) {
    const std::vector<Place>& places = random_.one_in(4) ? donated_ : own_;
    const Node* found = &otherwise;
    for (int tries = 0; tries < 200 && found == &otherwise; ++tries) {
      const Node* node = random_.among(places).node;
      if ((shape_of(node->op).roles & roles) != 0) found = node;
    }
    return copy({found, 1})[0];
  }

  void splice(std::span<const Node>& nodes, std::size_t at, std::size_t removed, std::span<const Node> added) {
    std::vector<Node> changed(nodes.begin(), nodes.end());
    const auto place = changed.begin() + static_cast<std::ptrdiff_t>(at);
    changed.insert(changed.erase(place, place + static_cast<std::ptrdiff_t>(removed)), added.begin(), added.end());
    nodes = arena_.copy(changed);
  }

  void remove(const Place& place) {
    if (place.siblings != nullptr) splice(*place.siblings, place.node - place.siblings->data(), 1, {});
  }

  void insert_beside(const Place& place) {
    if (place.siblings == nullptr) return;
    Node node = any_node(shape_of(place.node->op).roles, *place.node);
    if ((place.roles & (module::kTop | module::kMethod)) != 0) node.text = arena_.join({node.text, "x"});
    splice(*place.siblings, place.node - place.siblings->data(), 0, {&node, 1});
  }

  void add_child(Node& parent) {
    const OpShape shape = shape_of(parent.op);
    if (shape.rest == module::kNone) return;
    const Node node = any_node(shape.rest, parent);
    const std::size_t at = shape.first_count() + random_.below(parent.children.size() - shape.first_count() + 1);
    splice(parent.children, at, 0, {&node, 1});
  }

  module::Op any_op(Roles roles) {
    for (;;) {
      const auto op = static_cast<module::Op>(random_.below(256));
      if ((shape_of(op).roles & roles) != 0) return op;
    }
  }

  // Keeps the children that still fit.
  void change_op(const Place& place) {
    Node& node = *place.node;
    const Node before = copy({&node, 1})[0];
    const module::Op op = any_op(place.roles);
    const OpShape shape = shape_of(op);
    std::vector<Node> children;
    for (std::size_t at = 0; at < std::max(shape.first_count(), before.children.size()); ++at) {
      const Roles roles = at < shape.first_count() ? shape.first[at] : shape.rest;
      if (at < before.children.size() && (shape_of(before.children[at].op).roles & roles) != 0) {
        children.push_back(before.children[at]);
      } else if (at < shape.first_count()) {
        children.push_back(any_node(roles, before));
      }
    }
    node.op = op;
    node.children = arena_.copy(children);
    if (shape.operand != shape_of(before.op).operand) change_operand(node);
  }

  void wrap(const Place& place) {
    const std::span<Node> inner = copy({place.node, 1});
    place.node->children = inner;
    change_op(place);
  }

  void change_operand(Node& node) {
    switch (shape_of(node.op).operand) {
      case Operand::Nothing: break;
      case Operand::Integer:
      case Operand::Count: node.number = random_.one_in(2) ? random_.below(5) : random_.among(kOddIntegers); break;
      case Operand::Real: node.number = std::bit_cast<std::uint32_t>(random_.among(kOddReals)); break;
      case Operand::Text:
      case Operand::Name: {
        const Node other = any_node(random_.one_in(4) ? ~Roles{0} : shape_of(node.op).roles, node);
        node.text = other.text;
        node.scoped = other.scoped != random_.one_in(10);
      }
    }
  }

  detail::Arena& arena_;
  Random& random_;
  std::span<module::Unit> units_;
  std::vector<Place> own_;
  std::vector<Place> donated_;
};

std::string mutate_module(std::string_view input, std::string_view donor, Random& random) {
  detail::Arena arena;
  const std::string file = with_good_header(input);
  const auto tree = module::decode(bytes_of(file), arena);
  const auto other = module::decode(bytes_of(donor), arena);
  if (!tree || random.one_in(10)) return with_good_header(mutate_bytes(input));
  return TreeMutator(*tree, other ? *other : *tree, arena, random).mutated();
}

// Each source is named after its place in this list, so that a changed module still tells what it came from.
const std::vector<std::string>& compiled_sources() {
  static const std::vector<std::string> compiled_once = [] {
    std::vector<std::string> modules;
    for (std::string& source : project_files(".htn")) {
      const std::string path = DANDORI_SOURCE_DIR "/domains/combat/seed#" + std::to_string(modules.size()) + ".htn";
      const Compilation compiled = compile({{path, std::move(source)}});
      if (compiled) modules.push_back(text_of(compiled.module));
    }
    return modules;
  }();
  return compiled_once;
}

// Only HDDL gives problems, rows and helper tasks.
std::vector<std::string> module_seeds() {
  std::vector<std::string> modules = compiled_sources();
  for (const std::string& input : hddl_target().seeds()) {
    if (const Compilation compiled = compile_hddl_input(input)) modules.push_back(text_of(compiled.module));
  }
  return modules;
}

// Going back to the seed is a reload after a small edit, in which some of what runs still fits.
Depth run_module(std::string_view input) {
  const std::string file = with_good_header(input);
  const std::size_t mark = file.find("seed#");
  const std::size_t seed = mark == std::string::npos ? 0 : std::strtoul(&file[mark + 5], nullptr, 10);
  return exercise(bytes_of(file), nullptr, 1, bytes_of(compiled_sources()[seed % compiled_sources().size()]));
}

}  // namespace

Target module_target() { return {"module", module_seeds, run_module, mutate_module}; }

}  // namespace dandori::fuzz
