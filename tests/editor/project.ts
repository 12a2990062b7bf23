// A small project: a base, a skill in a folder below it, and an agent.
export const project = {
  "base.htn": `enum Range { Near, Far }
type Enemy
object wolf: Enemy
// How far the <target> is.
var distance: Range = Far  // in steps
tag Legs
extern action Play(clip: string)
primitive approach(e: Enemy) { effect { distance = Range.Near } }
compound attack(e: Enemy) {
  method wait { fallback }
}
`,
  "skills/melee.htn": `import "../base.htn"
skill Melee(damage: int = 10) {
  var blows: int
  primitive hit(foe: Enemy) {
    let force = damage * 2
    pre distance == Near and force > 0
    cooldown 2
    effect { blows += force }
  }
  extend attack(e: Enemy) {
    method close_in { do approach(e), hit(e) }
  }
}
`,
  "goblin.htn": `import "skills/melee.htn"
agent Goblin {
  use Melee(damage = 25) as club
  use Melee
  prefer showy when club.hit.cooldown == 0: sometime(did(club.attack.close_in))
  prefer tired when Melee.blows > 3: never(did(Melee.hit))
  goal watch { score 1  uses Legs  run Sentry }
}
behavior Sentry {
  machine {
    state calm { Play("calm")  on distance == Near -> chase }
    state chase { plan(attack(wolf))  on success -> calm }
  }
}
`,
};
