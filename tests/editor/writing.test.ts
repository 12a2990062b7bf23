import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { test } from "node:test";
import * as lsp from "vscode-languageserver-protocol";
import { TextDocument } from "vscode-languageserver-textdocument";
import { Editor, repository } from "./editor";
import { project } from "./project";

function shapeOf(symbols: lsp.DocumentSymbol[]): string {
  return symbols.map(({ name, children }) => (children?.length ? `${name}(${shapeOf(children)})` : name)).join(" ");
}

test("completion offers what fits, in text that does not parse", async (t) => {
  const editor = await Editor.start(t, project);
  const agent = "agent A {\n  use Melee as club\n  ";
  const shared = "resource forge\nevent Hit(by: Enemy, n: int)\nvar foes: list<Enemy>\n";
  const space =
    "type Body placed\nvar self: Body\nvar aim: vec3\nlayer Danger {}\nsense sight(a: Body) { cone 90 range 5 }\n" +
    "query foe(reach: float = 5): Body { from a: Body }\n";
  // The text, what must be offered, and what must not. Without the third, nothing else may be.
  const cases: [string, string, string?][] = [
    ["pri|", "primitive skill import", "use pre distance"],
    [`${agent}|`, "use extend goal", "import agent"],
    ["primitive p {\n  pre true\n  |\n}", "pre effect action", "do run method distance and"],
    ["primitive p {\n  pre\n  cost 1 |", "effect and", "distance"],
    ["compound c { |", "method do shuffle", "effect"],
    ["compound c { method m { |", "pick do", "method"],
    ["goal g { |", "score run", "action"],
    ["primitive |", ""],
    ["var x: |", "Range Enemy bool int float string timer vec3 list"],
    ["compound c { do approach(wolf), |", "approach attack if for"],
    ["compound c(near: Enemy) { pick e: Enemy  let n = 1  do approach(|", "near e n wolf Near min", "approach blows"],
    ["def a(x: int): bool = exists(e: Enemy, true) and |", "x distance", "e"],
    ["def a(x: int): int = x\ndef b: int = |", "a", "x"],
    ["def a: Range = Range.|", "Near Far"],
    ["primitive p { effect { |", "distance if else for let push remove clear send position facing velocity"],
    ["primitive p { action |", "Play sequence", "distance"],
    ["prefer p when true: |", "always before at_end", "int distance"],
    ["agent A { use |", "Melee"],
    ["agent A { set |", "distance"],
    ["agent A { use Melee(|", "damage", "blows"],
    [`${agent}prefer p: never(did(|`, "club Melee attack", "distance"],
    [`${agent}prefer p: never(did(club.|`, "hit attack"],
    [`${agent}prefer p: never(did(club.attack.cl|`, "close_in"],
    [`${agent}def d: float = club.hit.|\n}`, "cooldown"],
    ["skill S(size: int) {\n  var own: int\n  primitive p {\n    pre |\n}\nvar later: int", "size own later", "p"],
    ["goal g { uses |", "Legs"],
    ["behavior B { machine { state a { on true -> | } state b {} } }", "a b"],
    ["behavior B { plan(|", "approach attack"],
    [`${shared}goal g { hold |`, "forge"],
    [`${shared}def d: bool = available(|`, "forge"],
    [`${shared}on |`, "Hit"],
    [`${shared}goal g |`, "on", "Hit"],
    [`${shared}goal g on |`, "Hit"],
    [`${shared}goal g on Hit(|`, ""],
    [`${shared}goal g on Hit(who, n) { |`, "keep restart hold let", "pre"],
    [`${shared}goal g on Hit(who, n) { score |`, "who n size", "by Hit"],
    [`${shared}on Hit(who, n) { let m = n  push(foes, |`, "who n m", "Hit"],
    [`${shared}on Hit { push(|`, "foes"],
    [`${shared}behavior B { send(|`, "Hit"],
    [`${shared}behavior B { send(Hit(wolf, 1), |`, "to from within"],
    [`${shared}behavior B { machine { state a { on |`, "Hit distance success", "forge"],
    [`${shared}behavior B { machine { state a { on Hit(who, n) when |`, "who n", "Hit success"],
    [`${shared}behavior B { for e in |`, "foes", "Play"],
    [`${shared}behavior B { for e in foes { Play(|`, "e", "in"],
    [`${shared}compound c { do for e in foes { |`, "approach attack if for", "pre foes"],
    [`${shared}compound c { do for e in foes { approach(e), attack(|`, "e", "attack"],
    [`${shared}compound c { do for e in foes { approach(e) }, attack(|`, "wolf", "e"],
    [`${shared}compound c { do if true { attack(wolf) } else {}, |`, "approach attack if for", "pre foes"],
    [`${shared}compound c { pick e in [wolf], i in 1..2  pre foes[|`, "e i", "pre"],
    [`${shared}def d: int = sum(i in 1..3, |`, "i", "in"],
    ["type T |", "placed capacity", "tolerance"],
    ["type T placed |", "capacity var", "wolf"],
    ["var d: float |", "tolerance", "placed"],
    ["extern |", "def action query"],
    ["query q: vec3 { |", "from where score take apart shuffle when option"],
    ["query q: vec3 { option { |", "from where score take apart shuffle when option"],
    ["query q(r: float): vec3 { from p in |", "near grid ring fan line r", "from"],
    ["query q(r: float): vec3 { from p in grid(r, r, 1)  score p.x |", "weight take", "pre"],
    ["query q(r: float): vec3 { from p in grid(r, r, 1)  shuffle |", "r", "take"],
    ["query q(r: float): vec3 { from p in grid(r, r, 1)  where |", "p r walkable", "grid take"],
    ["query q(r: float): vec3 { from p in grid(r, r, 1)  where p.|", "x y z"],
    ["sense s(a: Enemy) { |", "cone where fade forget through"],
    ["sense s(a: Enemy) { cone 90 |", "range rate fade", "radius"],
    ["sense s(a: Enemy) { cone 90 range 5 rate |", "a", "fade"],
    ["sense s(a: Enemy) { through |", "walls"],
    ["layer L { |", "stamp fade spread"],
    ["layer L { stamp e: Enemy when true radius |", "e", "stamp"],
    [`${space}def d: float = aim.|`, "x y z"],
    [`${space}def d: float = position(self).|`, "x y z"],
    [`${space}def d: float = self.|`, ""],
    [`${space}def d: float = sight.|`, "now awareness last_position age"],
    [`${space}def d: int = count(a in near(|`, "Body", "aim"],
    [`${space}def d: Body = foe(|`, "reach aim", "Body"],
    [`${space}goal g on |`, "sight"],
    [`${space}goal g on sight.|`, "Noticed Lost"],
    [`${space}goal g on sight.Lost(who) { score |`, "who sight Danger", "Lost"],
    [`${space}goal g { run find(b in sight) { Play(|`, "b", "in"],
    [`${space}on sight.Lost { |`, "Danger aim position", "foe sight"],
    ["var l: list<|", "Enemy int", "distance"],
    ["var t(Range): int = {|", "Near Far", "var"],
    ["var 体力: int\ndef 元気: bool = 体|", "体力", "approach"],
    ["def a: int = 1 // dis|", ""],
    ['def a: string = "dis|', ""],
    ["def a: float = 1.|", ""],
  ];
  for (const [text, offered, leftOut] of cases) {
    const labels = await editor.complete("main.htn", `import "skills/melee.htn"\n${text}`);
    const wanted = offered.match(/\S+/g) ?? [];
    const relevant = labels.filter((label) => leftOut === undefined || `${offered} ${leftOut}`.split(" ").includes(label));
    assert.deepEqual(relevant.sort(), [...wanted].sort(), text);
  }
});

test("the outline nests members, methods and states", async (t) => {
  const editor = await Editor.start(t, project);
  assert.equal(shapeOf(await editor.outline("base.htn")), "Range(Near Far) Enemy wolf distance Legs Play approach attack(wait)");
  assert.equal(shapeOf(await editor.outline("skills/melee.htn")), "Melee(blows hit attack(close_in))");
  const outline = await editor.outline("goblin.htn");
  assert.equal(shapeOf(outline), "Goblin(club Melee showy tired watch) Sentry(calm chase)");
  assert.deepEqual(outline[0].range, lsp.Range.create(1, 0, 7, 1));
  assert.deepEqual(outline[0].selectionRange, lsp.Range.create(1, 6, 1, 12));
});

test("the outline has resources, events and handlers", async (t) => {
  const editor = await Editor.start(t, {});
  await editor.type("main.htn", "resource forge\nevent Hit(n: int)\nagent A { on Hit(n) { let m = n }  goal g on Hit { score 1  run wait(1) } }");
  assert.equal(shapeOf(await editor.outline("main.htn")), "forge Hit A(on Hit g)");
});

test("queries, senses and layers are outlined, followed and renamed", async (t) => {
  const files = {
    "base.htn": `type Actor placed
var self: Actor
var aim: vec3
shared var knows(Actor, Actor): bool
query foe(reach: float = 5): Actor { when reach > 0  from item in near(Actor, aim, reach)  where item != self }
sense sight(other: Actor) { where other != self  cone 90 range 5 }
layer Rumour(Actor) over knows {}
`,
    "main.htn": `import "base.htn"
goal chase on sight.Noticed(who) { score sight.awareness(who) + Rumour(foe(reach = aim.x))  run wait(1) }
`,
  };
  const editor = await Editor.start(t, files);
  await editor.type("main.htn");
  assert.equal(shapeOf(await editor.outline("base.htn")), "Actor self aim knows foe sight Rumour");
  assert.equal(await editor.definition("main.htn", "(|reach"), "base.htn:5:reach");
  assert.equal(await editor.definition("main.htn", "on |sight"), "base.htn:6:sight");
  assert.match((await editor.hover("main.htn", "|foe")) ?? "", /query foe\(reach: float = 5\): Actor\n/);
  assert.match((await editor.hover("main.htn", ".|awareness")) ?? "", /what a sense knows/);
  for (const name of ["aim", "knows", "foe", "reach", "item", "sight", "other", "Rumour", "who"]) {
    const holders = Object.entries(files).filter(([, text]) => text.includes(name));
    const wanted = holders.map(([file, text]) => [file, text.replaceAll(name, "新しい名前")]);
    assert.deepEqual(await editor.rename(holders[0][0], `|${name}`, "新しい名前"), Object.fromEntries(wanted), name);
  }
});

test("a plain editor gets a flat outline and plain text", async (t) => {
  const editor = await Editor.start(t, project, {});
  const symbols = (await editor.outline("base.htn")) as unknown as lsp.SymbolInformation[];
  assert.deepEqual([symbols[1].containerName, editor.show(symbols[1].location)], ["Range", "base.htn:1:Near"]);
  assert.equal(await editor.hover("base.htn", "|wolf"), "object wolf: Enemy\nan object");
});

test("a half-written part leaves the rest of its file known", async (t) => {
  const editor = await Editor.start(t, {});
  for (const part of ["primitive p {\n  pre hp >", "primitive p {\n  pre hp > 1\n  }\n}", 'def s: string = hp + "{', "def d: int = hp /* why"]) {
    await editor.type("main.htn", `var hp: int\n${part}\ncompound c { pre hp > 0  do rest }\nprimitive rest {}\n`);
    assert.notDeepEqual(await editor.diagnostics("main.htn"), [], part);
    assert.match(shapeOf(await editor.outline("main.htn")), /^hp .*c rest$/, part);
    assert.match((await editor.definition("main.htn", "do |rest")) ?? "", /:rest$/, part);
    assert.equal(await editor.definition("main.htn", part.replace("hp", "|hp")), "main.htn:1:hp", part);
  }
});

test("every question has an answer at any stage of typing", async (t) => {
  const editor = await Editor.start(t, {});
  const whole = fs.readFileSync(path.join(repository, "tests/compiler/every_construct.htn"), "utf8");
  const step = Number(process.env.DANDORI_TYPING_STEP ?? 41);
  for (let typed = 0; typed < whole.length; typed += step) {
    // Every other time, the rest of the file is there already, from a little further on.
    await editor.type("main.htn", whole.slice(0, typed) + (typed % 2 === 0 ? "" : whole.slice(typed + 9)));
    const at = { textDocument: { uri: editor.uri("main.htn") }, position: editor.document("main.htn").positionAt(typed) };
    const [completions, outline] = await Promise.all([
      editor.connection.sendRequest(lsp.CompletionRequest.type, at),
      editor.outline("main.htn"),
      editor.connection.sendRequest(lsp.HoverRequest.type, at),
      editor.connection.sendRequest(lsp.DocumentHighlightRequest.type, at),
      editor.format("main.htn"),
      editor.diagnostics("main.htn"),
    ]);
    assert.ok(Array.isArray(completions));
    if (typed > whole.indexOf("type Actor")) assert.match(shapeOf(outline), /^Range\(Near Mid Far\) Sight/);
  }
});

test("formatting edits only the lines that differ, and never a broken file", async (t) => {
  const editor = await Editor.start(t, {});
  for (const [before, after, lines] of [
    ["tag A\r\nvar  体力:int // 😀\r\n\r\n\r\ntag B\r\n", "tag A\r\nvar 体力: int  // 😀\r\n\r\ntag B\r\n", [1, 3]],
    ["tag  𠮷", "tag 𠮷\n", [0, 0]],
    ["\n\n", "", [0, 2]],
  ] as const) {
    await editor.type("main.htn", before);
    const edits = (await editor.format("main.htn")) ?? [];
    assert.equal(TextDocument.applyEdits(editor.document("main.htn"), edits), after);
    assert.deepEqual(edits.flatMap(({ range }) => [range.start.line, range.end.line]), lines);
    await editor.type("main.htn", after);
    assert.deepEqual(await editor.format("main.htn"), []);
  }
  await editor.type("main.htn", "primitive  p {");
  assert.equal(await editor.format("main.htn"), null);
});
