// Reports as single web pages. A page holds its data as JSON, and its script makes the elements from that, always as
// text.
#include "tools/report/api.hpp"
#include "tools/report/run_output.hpp"

namespace dandori::tools::report {
namespace {

// The build turns each file of pages/ into a list of its bytes.
constexpr unsigned char kStyle[] = {
#include "report.css.inc"
};
constexpr unsigned char kCommonScript[] = {
#include "common.js.inc"
};
constexpr unsigned char kExplainScript[] = {
#include "explain.js.inc"
};
constexpr unsigned char kQueriesScript[] = {
#include "queries.js.inc"
};
constexpr unsigned char kRunScript[] = {
#include "run.js.inc"
};

template <std::size_t Size>
std::string_view asset(const unsigned char (&bytes)[Size]) {
  return {reinterpret_cast<const char*>(bytes), Size};
}

std::string page_of(std::string_view json, std::string_view script) {
  std::string page = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Dandori</title>
<style>
)";
  page.append(asset(kStyle)).append(R"(</style>
<body>
<noscript>This report needs JavaScript.</noscript>
<script type="application/json" id="data">
)");
  // Only a '<' can end a script element, or open a comment in one. In JSON it can only be inside a string.
  for (const char byte : json) page.append(byte == '<' ? std::string_view("\\u003c") : std::string_view(&byte, 1));
  return page.append("</script>\n<script>\n")
      .append(asset(kCommonScript))
      .append(script)
      .append("</script>\n</html>\n");
}

}  // namespace

Expected<std::string> explanation_page(std::string_view json) {
  return guarded([&] { return page_of(json, std::string(asset(kQueriesScript)).append(asset(kExplainScript))); });
}

Expected<std::string> run_page(const simulate::RunRecord& record, const std::vector<bool>& shown,
                               std::string_view note) {
  return guarded([&] { return page_of(run_page_data(record, shown, note), asset(kRunScript)); });
}

}  // namespace dandori::tools::report
