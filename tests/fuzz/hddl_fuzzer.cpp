// Any HDDL gives a module that the runtime takes, or an error. An input is a domain, and then perhaps a problem.
#include "dandori/compiler.hpp"
#include "fuzz/fuzz.hpp"

namespace dandori::fuzz {
namespace {

constexpr char kBetweenFiles = '\f';

// The word after "(domain" or "(:domain".
std::string domain_named_in(const std::string& text, const std::string& keyword) {
  const std::size_t found = text.find(keyword);
  if (found == std::string::npos) return {};
  const std::size_t start = found + keyword.size();
  return text.substr(start, text.find(')', start) - start);
}

std::vector<std::string> domains_with_problems() {
  const std::vector<std::string> files = without_comments(project_files(".hddl"), ";");
  std::vector<std::string> seeds;
  for (const std::string& domain : files) {
    const std::string name = domain_named_in(domain, "(domain ");
    if (name.empty()) continue;
    seeds.push_back(domain);
    for (const std::string& problem : files) {
      if (domain_named_in(problem, "(:domain ") == name) seeds.push_back(domain + kBetweenFiles + problem);
    }
  }
  return seeds;
}

Depth run_hddl(std::string_view input) { return exercise(compile_hddl_input(input)); }

}  // namespace

Compilation compile_hddl_input(std::string_view input) {
  const std::size_t gap = input.find(kBetweenFiles);
  std::vector<Input> files = {{"domain.hddl", std::string(input.substr(0, gap))}};
  if (gap != std::string_view::npos) files.push_back({"problem.hddl", std::string(input.substr(gap + 1))});
  return compile_hddl(files);
}

Target hddl_target() { return {"hddl", domains_with_problems, run_hddl, mutate_text}; }

}  // namespace dandori::fuzz
