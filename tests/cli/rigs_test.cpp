// The example domains' clip tables come from the models in domains/rigs, and from nothing else.
#include "cli/harness.hpp"

namespace dandori::cli::testing {
namespace {

class Rigs : public InScratchFolder {
 protected:
  Rigs() { std::filesystem::copy(kDomains / "rigs", "."); }

  static void expect_to_give(const std::string& models, const char* domain) {
    const Outcome outcome = run("sample " + models + " -o clips.yaml");
    EXPECT_EQ(outcome.err, "");
    EXPECT_EQ(canonical(parse(read("clips.yaml"))), canonical(parse(read(kDomains / domain / "clips.yaml"))))
        << "in domains/rigs, run: dandori sample " << models << " -o ../" << domain << "/clips.yaml";
  }
};

TEST_F(Rigs, GiveTheCombatLibrarysClips) { expect_to_give("goblin.gltf elf.gltf ogre.gltf", "combat"); }

TEST_F(Rigs, GiveTheRaidsClips) { expect_to_give("troll.gltf knight.gltf ranger.gltf imp.gltf", "raid"); }

}  // namespace
}  // namespace dandori::cli::testing
