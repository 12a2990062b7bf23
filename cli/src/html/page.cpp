#include "html/page.hpp"

#include "load/modules.hpp"
#include "support/errors.hpp"

namespace dandori::cli {
namespace {

// The build turns each file of this folder into a list of its bytes.
constexpr unsigned char kStyle[] = {
#include "report.css.inc"
};
constexpr unsigned char kCommonScript[] = {
#include "common.js.inc"
};
constexpr unsigned char kExplainScript[] = {
#include "explain.js.inc"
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

void check_page_name(const std::string& path) {
  if (path.empty()) fail("the name of an output file is empty");
  for (const char* extension : {".htn", ".htnb", ".htnc", ".hddl", ".yaml", ".yml", ".json"}) {
    if (has_extension(path, extension))
      throw BadInput({{.file = path, .message = "this could be an input; the name after --html should end in .html"}});
  }
}

std::string explanation_page(std::string_view json) { return page_of(json, asset(kExplainScript)); }

std::string run_page(std::string_view data) { return page_of(data, asset(kRunScript)); }

}  // namespace dandori::cli
