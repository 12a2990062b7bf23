// Two uses of a query that give the same answer again where a new one is expected: in a plan whose steps change what
// it filters by, and in a loop that relies on its `shuffle`.
#pragma once

#include <map>
#include <set>

#include "analysis/constants.hpp"

namespace dandori::compiler {

class QueryUses {
 public:
  struct Stale {
    const module::Node* use;  // of the query, or of a def that asks it
    const Symbol* query;
    const Symbol* table;  // or list
  };

  QueryUses(const Symbols& symbols, const Dependencies& dependencies, const Constants& constants);

  // Of a method or a primitive task, once for each query. A table that it tests by itself does not count.
  std::vector<Stale> stale_in(const module::Node& alternative, const Scope* scope) const;
  // The source of a `find` that this loop runs, if that is a query with `shuffle`. An inner loop speaks for itself.
  const module::Node* shuffled_source_in(const module::Node& loop, const Scope* scope) const;

 private:
  // The numbers are the ids of tables and lists that steps write.
  struct Reads {
    std::set<std::uint32_t> in_plan;                    // read outside any query
    std::map<std::uint32_t, const Symbol*> in_present;  // with a query that filters by it
    bool is_shuffled = false;
  };

  void note_writes(const module::Node& statement, const Scope* scope);
  void note_query(const Definition& query, const Constants& constants);
  void add_reads(const module::Node& node, const Scope* scope, Reads& reads) const;
  const Symbol* value_used_by(const module::Node& node, const Scope* scope) const;

  const Symbols& symbols_;
  const Dependencies& dependencies_;
  std::unordered_set<const Symbol*> written_;
  std::vector<Reads> reads_;  // for each def and query; empty if there is no query
};

}  // namespace dandori::compiler
