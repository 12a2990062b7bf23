// For tests that play a scenario on the domain d.htn.
#pragma once

#include <sstream>

#include "cli/harness.hpp"

namespace dandori::cli::testing {

class Scenarios : public InScratchFolder {
 protected:
  static Outcome play(std::string_view scenario, std::string_view flags) {
    write("s.yaml", scenario);
    return run(fmt::format("run d.htn --scenario s.yaml {}", flags));
  }

  // "3 Walk success; " for each JSON event of this kind: its tick, and the values of these keys.
  static std::string events(const Outcome& outcome, std::string_view kind,
                            std::initializer_list<std::string_view> keys) {
    std::string text = outcome.err;
    std::istringstream lines(outcome.out);
    for (std::string line; std::getline(lines, line);) {
      const data::Node event = parse(line);
      if (event.find("event")->text() != kind) continue;
      text += event.find("tick")->text();
      for (const std::string_view key : keys) text += " " + canonical(*event.find(key));
      text += "; ";
    }
    return text;
  }
};

}  // namespace dandori::cli::testing
