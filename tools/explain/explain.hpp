// The parts of an explanation, and the whole.
#pragma once

#include "tools/explain/laboratory.hpp"

namespace dandori::tools::explain {

struct Extent {
  const Wanted* why_not = nullptr;
  bool choices = true;  // why the other methods lost, which takes a search for each
};

Explanation explain_decision(Laboratory& laboratory, const Extent& extent);

// The plan that others are compared with.
struct Chosen {
  Log log;
  Tally tally;
};

// In story.cpp.
Story tell_story(Laboratory& laboratory, Log log);
void read_start_state(Laboratory& laboratory, Explanation& explanation);

// In choices.cpp. Returns at how many choices a limit came before all alternatives were examined.
std::size_t examine_choices(Laboratory& laboratory, const Changes& changes, const Found& chosen, Story& story);

// In rival.cpp. `chosen` may be null. The rival's steps are listed from the first after `outset` on.
Rival find_rival(Laboratory& laboratory, const Changes& changes, const Outset& outset, const Chosen* chosen,
                 std::size_t most_steps, Words& log);

// In why_not.cpp.
WhyNot ask_why_not(Laboratory& laboratory, const Wanted& wanted, const Chosen* chosen);

// In blocker.cpp. It is proven that there is no plan with these changes.
Blocker find_blocker(Laboratory& laboratory, const Changes& changes, const Outset& outset);

// In dead_ends.cpp. It is proven that there is no plan, even without the requires.
Blocker find_dead_ends(Laboratory& laboratory, const Outset& outset, const Wanted* wanted);

}  // namespace dandori::tools::explain
