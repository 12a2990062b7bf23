// Where a run's work went, as text and as JSON.
#include <fmt/format.h>

#include <algorithm>

#include "dandori/source_text.hpp"
#include "tools/common/messages.hpp"
#include "tools/report/api.hpp"
#include "tools/report/json.hpp"

namespace dandori::tools::report {
namespace {

using simulate::RunProfile;

constexpr std::size_t kMostProfileRows = 12;

// Dearest first, and only those that had any work.
std::vector<WorkKind> kinds_of(const WorkCounts& work) {
  std::vector<WorkKind> kinds;
  for (std::size_t kind = 0; kind < kWorkKinds; ++kind) {
    if (work.by_kind.at(kind) != 0) kinds.push_back(static_cast<WorkKind>(kind));
  }
  std::ranges::stable_sort(kinds, std::greater(), [&](WorkKind kind) { return work[kind]; });
  return kinds;
}

double share_of(std::uint64_t part, std::uint64_t whole) {
  return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

std::uint64_t mean_of(std::uint64_t work, std::uint64_t count) { return count == 0 ? 0 : (work + count / 2) / count; }

// "12,345"
std::string grouped(std::uint64_t number) {
  std::string digits = std::to_string(number);
  for (std::size_t at = digits.size(); at > 3; at -= 3) digits.insert(at - 3, ",");
  return digits;
}

// "search 60%, choice 31%"
std::string main_kinds(const WorkCounts& work) {
  std::string text;
  for (const WorkKind kind : kinds_of(work)) {
    const double percent = 100 * share_of(work[kind], work.total());
    if (percent >= 10) text += fmt::format("{}{} {:.0f}%", text.empty() ? "" : ", ", dandori::describe(kind), percent);
  }
  return text;
}

std::string wait_text(const simulate::RunWait& wait) {
  return wait.ticks == 0 ? "-" : fmt::format("{}, {} on end", counted(wait.ticks, "tick"), wait.longest);
}

// Each row begins with its work and its share.
class WorkTable {
 public:
  WorkTable(std::uint64_t total, std::vector<std::string> headings) : total_(total) {
    headings.insert(headings.begin(), {"work", "share"});
    rows_.push_back(std::move(headings));
  }

  void add(std::uint64_t work, std::vector<std::string> cells) {
    if (rows_.size() > kMostProfileRows) {
      ++left_out_;
      work_left_out_ += work;
      return;
    }
    cells.insert(cells.begin(), {grouped(work), percent(work)});
    rows_.push_back(std::move(cells));
  }

  void print(TextSink& out) const {
    std::vector<std::size_t> widths(rows_[0].size());
    widths[0] = std::max<std::size_t>(grouped(total_).size(), 4);
    widths[1] = percent(total_).size();
    for (const std::vector<std::string>& row : rows_) {
      for (std::size_t at = 0; at < row.size(); ++at) widths[at] = std::max(widths[at], display_width(row[at]));
    }
    out.print("\n{}\n", out.styled(Style::Faint, line_of(rows_[0], widths)));
    for (const std::vector<std::string>& row : std::span(rows_).subspan(1)) out.print("{}\n", line_of(row, widths));
    if (left_out_ == 0) return;
    const std::string rest = fmt::format("{} more, which --json lists", left_out_);
    out.print("{}  {}\n", line_of({grouped(work_left_out_), percent(work_left_out_)}, widths), rest);
  }

 private:
  std::string percent(std::uint64_t work) const { return fmt::format("{:.1f}%", 100 * share_of(work, total_)); }

  static std::string line_of(const std::vector<std::string>& row, const std::vector<std::size_t>& widths) {
    std::string line;
    for (std::size_t at = 0; at < row.size(); ++at) {
      const std::string gap(widths[at] - display_width(row[at]), ' ');
      line.append("  ").append(at < 2 ? gap : "").append(row[at]).append(at < 2 ? "" : gap);
    }
    return line.erase(line.find_last_not_of(' ') + 1);
  }

  std::uint64_t total_;
  std::vector<std::vector<std::string>> rows_;
  std::size_t left_out_ = 0;
  std::uint64_t work_left_out_ = 0;
};

void print_waiting(const RunProfile& profile, TextSink& out) {
  if (!profile.budget) return;
  const auto waited = static_cast<std::size_t>(
      std::ranges::count_if(profile.agents, [](const RunProfile::Agent& agent) { return agent.wait.ticks != 0; }));
  if (waited == 0) return out.print("No agent waited for the budget of {} a tick.\n", grouped(*profile.budget));
  const auto worst =
      std::ranges::max_element(profile.agents, {}, [](const RunProfile::Agent& agent) { return agent.wait.longest; });
  out.print("{} waited for the budget of {} a tick, and {} the longest: {} on end.\n", counted(waited, "agent"),
            grouped(*profile.budget), quoted(worst->name), counted(worst->wait.longest, "tick"));
}

void print_work_of_agents(const RunProfile& profile, TextSink& out) {
  WorkTable characters(profile.work.total(), {"character", "agents", "each", "mostly"});
  for (const RunProfile::Character& character : profile.characters) {
    const std::uint64_t work = character.work.total();
    characters.add(work, {character.name, std::to_string(character.agents), grouped(mean_of(work, character.agents)),
                          main_kinds(character.work)});
  }
  characters.print(out);
  WorkTable agents(profile.work.total(), {"agent", "character", "mostly", profile.budget ? "waited" : ""});
  for (const RunProfile::Agent& agent : profile.agents) {
    agents.add(agent.work.total(),
               {agent.name, agent.character, main_kinds(agent.work), profile.budget ? wait_text(agent.wait) : ""});
  }
  agents.print(out);
}

void print_work_of_lines(const RunProfile& profile, TextSink& out) {
  WorkTable lines(profile.work.total(), {"kind", "name", "line", ""});
  for (const RunProfile::Line& line : profile.lines) {
    const bool is_upkeep = line.kind == WorkKind::Turn && line.name.empty() && line.line == 0;
    lines.add(line.work, {std::string(dandori::describe(line.kind)), line.name.empty() ? "-" : line.name,
                          line.line == 0 ? "-" : fmt::format("{}:{}", line.file, line.line),
                          is_upkeep ? "(what any turn or step costs)" : line.text});
  }
  lines.print(out);
}

Json json_kinds(const WorkCounts& work) {
  Json kinds = Json::object();
  for (std::size_t kind = 0; kind < kWorkKinds; ++kind)
    kinds[std::string(dandori::describe(static_cast<WorkKind>(kind)))] = work.by_kind.at(kind);
  return kinds;
}

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

}  // namespace

Expected<void> print_profile(const RunProfile& profile, TextSink& out) {
  return guarded([&] {
    const std::uint64_t total = profile.work.total();
    if (total == 0) {
      out.print("\nThe agents did no work.\n");
      return print_waiting(profile, out);
    }
    out.print("\n{} {} units: {} a tick on average, and {} at worst, in tick {}.\n",
              out.styled(Style::Heading, "Work:"), grouped(total), grouped(mean_of(total, profile.ticks)),
              grouped(profile.worst_work), profile.worst_tick);
    print_waiting(profile, out);
    WorkTable kinds(total, {"kind"});
    for (const WorkKind kind : kinds_of(profile.work))
      kinds.add(profile.work[kind], {std::string(dandori::describe(kind))});
    kinds.print(out);
    if (profile.agents.size() > 1) print_work_of_agents(profile, out);
    print_work_of_lines(profile, out);
  });
}

Expected<void> print_profile_json(const RunProfile& profile, std::uint64_t tick, TextSink& out) {
  return guarded([&] {
    const std::uint64_t total = profile.work.total();
    const auto share = [&](std::uint64_t work) { return decimal(fmt::format("{:.4f}", share_of(work, total))); };
    Json json = {{"tick", tick},
                 {"event", "profile"},
                 {"agent", nullptr},
                 {"work", total},
                 {"mean", mean_of(total, profile.ticks)},
                 {"worst", profile.worst_work},
                 {"worst_tick", profile.worst_tick},
                 {"budget", profile.budget ? Json(*profile.budget) : Json()},
                 {"kinds", json_kinds(profile.work)}};
    json["characters"] = json_array(profile.characters, [&](const RunProfile::Character& character) {
      return Json{{"name", character.name},
                  {"agents", character.agents},
                  {"work", character.work.total()},
                  {"share", share(character.work.total())},
                  {"kinds", json_kinds(character.work)}};
    });
    json["agents"] = json_array(profile.agents, [&](const RunProfile::Agent& agent) {
      return packed({{"name", agent.name},
                     {"character", agent.character},
                     {"work", agent.work.total()},
                     {"share", share(agent.work.total())},
                     {"kinds", json_kinds(agent.work)},
                     {"waited", agent.wait.ticks},
                     {"longest_wait", agent.wait.longest}});
    });
    json["lines"] = json_array(profile.lines, [&](const RunProfile::Line& line) {
      return Json{{"kind", dandori::describe(line.kind)},
                  {"name", text_or_null(line.name)},
                  {"work", line.work},
                  {"share", share(line.work)},
                  {"file", text_or_null(line.file)},
                  {"line", line.line == 0 ? Json() : Json(line.line)},
                  {"text", text_or_null(line.text)}};
    });
    out.print("{}\n", json_text(json));
  });
}

}  // namespace dandori::tools::report
