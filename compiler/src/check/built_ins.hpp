// The names that the language has without any declaration: types, functions, preference forms, nodes and statements.
// They come from the checker's own tables, so an editor offers exactly what compiles.
#pragma once

#include <string_view>
#include <vector>

namespace dandori::compiler {

constexpr std::string_view kBuiltInTypes[] = {"bool", "int", "float", "string", "timer", "vec3"};
constexpr std::string_view kSendExample = "send(Event(arguments), to = a)";

constexpr std::string_view kSenseEvents[] = {"Noticed", "Lost"};

struct BuiltInName {
  std::string_view name;
  std::string_view example;
};

std::vector<BuiltInName> built_in_functions();
std::vector<BuiltInName> built_in_space_functions();  // those of them that are in functions.def
std::vector<BuiltInName> built_in_sources();
std::vector<BuiltInName> sense_readings();
std::vector<BuiltInName> built_in_forms();
std::vector<BuiltInName> built_in_nodes();
std::vector<BuiltInName> built_in_statements();

template <class Table>
std::vector<BuiltInName> names_in_table(const Table& table) {
  std::vector<BuiltInName> names;
  names.reserve(std::size(table));
  for (const auto& row : table) names.push_back({row.name, row.example});
  return names;
}

}  // namespace dandori::compiler
