// The part of an explanation that is about queries. Its text has the best few items of each, and its JSON has them all.
#pragma once

#include "tools/explain/query_phrases.hpp"
#include "tools/report/json.hpp"

namespace dandori::tools::report {

void print_queries(const explain::Explanation& explanation, const Library& library, TextSink& out);

// Without its picks.
Json json_query(const explain::QueryTrace& query, const explain::QueryPhrases& phrases, const Library& library);
Json json_query_item(const explain::OptionTrace& option, const explain::QueryItem& item,
                     const explain::QueryPhrases& phrases, const Library& library);

}  // namespace dandori::tools::report
