import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import * as lsp from "vscode-languageserver-protocol";
import { Editor, program } from "./editor";
import { project } from "./project";

const melee = "skills/melee.htn";

test("definition, across imports and for each part of a dotted name", async (t) => {
  const editor = await Editor.start(t, project);
  await editor.type("goblin.htn");
  for (const [file, around, wanted] of [
    ["goblin.htn", "on dis|tance", "base.htn:5:distance"],
    ["goblin.htn", "Near| ->", "base.htn:1:Near"],
    ["goblin.htn", "use |Melee(", "skills/melee.htn:2:Melee"],
    ["goblin.htn", "(|damage", "skills/melee.htn:2:damage"],
    ["goblin.htn", "did(|club.", "goblin.htn:3:club"],
    ["goblin.htn", "club.|attack", "base.htn:9:attack"],
    ["goblin.htn", "attack.|close_in", "skills/melee.htn:11:close_in"],
    ["goblin.htn", "hit.|cooldown", "skills/melee.htn:7:cooldown"],
    ["goblin.htn", "uses |Legs", "base.htn:6:Legs"],
    ["goblin.htn", "-> |chase", "goblin.htn:12:chase"],
    ["goblin.htn", '"skills/|melee', "skills/melee.htn:1:"],
    ["goblin.htn", "|sometime", null],
    [melee, "+= |force", "skills/melee.htn:5:force"],
    [melee, "hit(|e)", "skills/melee.htn:10:e"],
    [melee, "extend |attack", "base.htn:9:attack"],
  ] as const) {
    assert.equal(await editor.definition(file, around), wanted, around);
  }
});

test("references reach files that are not open, and tell namesakes apart", async (t) => {
  const editor = await Editor.start(t, { ...project, "other.htn": "var distance: int  def d: int = distance" });
  await editor.type("base.htn");
  const uses = ["base.htn:8:distance", "goblin.htn:11:distance", "skills/melee.htn:6:distance"];
  assert.deepEqual(await editor.references("base.htn", "var |distance", false), uses);
  assert.deepEqual(await editor.references(melee, "pre |distance"), ["base.htn:5:distance", ...uses]);
  assert.deepEqual(await editor.references("base.htn", "approach(|e"), ["base.htn:8:e"]);
  const highlights = await editor.connection.sendRequest(lsp.DocumentHighlightRequest.type, editor.at(melee, "|force"));
  assert.deepEqual(highlights?.map(({ range }) => range.start.line + 1), [5, 6, 8]);
});

test("rename changes a name of each kind in every file, and nothing else", async (t) => {
  const editor = await Editor.start(t, project);
  const names = "Range Near Enemy wolf distance Legs Play attack Melee damage blows hit force close_in club chase Sentry";
  for (const name of names.split(" ")) {
    const holders = Object.entries(project).filter(([, text]) => text.includes(name));
    const wanted = holders.map(([file, text]) => [file, text.replaceAll(name, "新しい名前")]);
    assert.deepEqual(await editor.rename(holders[0][0], `|${name}`, "新しい名前"), Object.fromEntries(wanted), name);
  }
});

test("resources, events, items and what an event carries are names like any other", async (t) => {
  const text = `type Foe
object wolf: Foe
resource turn(x: Foe)
event Hit(attacker: Foe, damage: int)
var seen: list<Foe>
var fear(Foe): int = {wolf: 1}
on Hit(who, _) { let known = contains(seen, who)  if not known { push(seen, who) } }
compound round { pick first in seen  hold turn(first)  pre available(turn(seen[0])) }
goal watch on Hit(_, amount) { score amount  run for each in seen { send(Hit(each, amount)) } }
behavior B { machine { state s { on Hit(_, blow) when blow > 1 -> s } } }
`;
  const editor = await Editor.start(t, { "main.htn": text });
  for (const name of "wolf turn Hit seen who known first amount each blow".split(" ")) {
    assert.deepEqual(await editor.rename("main.htn", `|${name}`, "other"), { "main.htn": text.replaceAll(name, "other") }, name);
  }
  assert.equal(await editor.definition("main.htn", "send(|Hit"), "main.htn:4:Hit");
  assert.equal(await editor.definition("main.htn", "when |blow"), "main.htn:10:blow");
  assert.equal(await editor.hover("main.htn", "score |amount"), "```htn\namount: int\n```\nthe `damage` of the event `Hit`");
  assert.equal(await editor.hover("main.htn", "hold |turn"), "```htn\nresource turn(x: Foe)\n```\na resource");
  assert.equal(await editor.hover("main.htn", "(|each"), "```htn\neach in seen\n```\na local name");
});

test("rename refuses what would break the domain or change its meaning", async (t) => {
  const editor = await Editor.start(t, project);
  await assert.rejects(editor.rename(melee, "|blows", "two words"), /cannot be a name/);
  await assert.rejects(editor.rename(melee, "|blows", "not"), /cannot be a name/);
  await assert.rejects(editor.rename("base.htn", "|Enemy", "Range"), /would give an error/);
  await assert.rejects(editor.rename(melee, "|force", "blows"), /melee.htn:8/);
  await assert.rejects(editor.rename("goblin.htn", "hit.|cooldown", "rest"), /not a name that the sources chose/);
  const onKeyword = editor.connection.sendRequest(lsp.PrepareRenameRequest.type, editor.at(melee, "|effect"));
  await assert.rejects(onKeyword, /not a name that the sources chose/);

  await editor.type("main.htn", "var hp: int\ndef over(limit: int): bool = hp > limit");
  await assert.rejects(editor.rename("main.htn", "|limit", "hp"), /would change what main.htn:2 means/);
  await editor.type("goblin.htn", `${project["goblin.htn"]}def far: bool = distance ==`);
  await assert.rejects(editor.rename("base.htn", "|distance", "gap"), /an error hides .* at goblin.htn:15/);
  assert.deepEqual(Object.keys(await editor.rename("base.htn", "|wolf", "fox")), ["base.htn", "goblin.htn"]);
});

test("hover shows the declaration and its comments", async (t) => {
  const editor = await Editor.start(t, project);
  assert.equal(
    await editor.hover(melee, "pre |distance"),
    "```htn\nvar distance: Range = Far\n```\na var\n\nHow far the \\<target> is.\n\nin steps",
  );
  assert.equal(await editor.hover(melee, ", |hit"), "```htn\nprimitive hit(foe: Enemy)\n```\na primitive task, in `Melee`");
  assert.match((await editor.hover("goblin.htn", "|never")) ?? "", /never\(condition\)/);
  assert.equal(await editor.hover("base.htn", "How |far"), undefined);
});

test("a compiled module's names are known, but have no place to go to", async (t) => {
  const editor = await Editor.start(t, project);
  execFileSync(program, ["compile", "base.htn", "-o", "base.htnb"], { cwd: editor.folder });
  await editor.type("main.htn", 'import "base.htnb"\ncompound hunt { do approach(wolf), approach(wolf) }');
  assert.deepEqual(await editor.diagnostics("main.htn"), []);
  assert.match((await editor.hover("main.htn", "|approach")) ?? "", /approach\(e: Enemy\)/);
  assert.equal(await editor.definition("main.htn", "|approach"), null);
  assert.deepEqual(await editor.references("main.htn", "|wolf"), ["main.htn:2:wolf", "main.htn:2:wolf"]);
  await assert.rejects(editor.rename("main.htn", "|wolf", "fox"), /compiled module/);
});
