// What the .vsix holds, with its grammar run by the libraries that VS Code uses.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { isBuiltin } from "node:module";
import * as os from "node:os";
import * as path from "node:path";
import { after, test } from "node:test";
import * as oniguruma from "vscode-oniguruma";
import * as textmate from "vscode-textmate";
import { Editor, program, repository } from "./editor";

const unpacked = fs.mkdtempSync(path.join(os.tmpdir(), "dandori-vsix"));
after(() => fs.rmSync(unpacked, { recursive: true }));
execFileSync("cmake", ["-E", "tar", "xf", path.join(repository, "editors/vscode/dist/dandori.vsix")], { cwd: unpacked });
const packaged = (file: string): string => fs.readFileSync(path.join(unpacked, "extension", file), "utf8");
const manifest = JSON.parse(packaged("package.json"));

const grammar = new textmate.Registry({
  onigLib: oniguruma.loadWASM(fs.readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm"))).then(() => oniguruma),
  loadGrammar: async () => textmate.parseRawGrammar(packaged(manifest.contributes.grammars[0].path), "htn.json"),
}).loadGrammar(manifest.contributes.grammars[0].scopeName);

// The innermost scope at the `|`.
async function scopeAt(marked: string): Promise<string> {
  const loaded = await grammar;
  assert.ok(loaded);
  let state = textmate.INITIAL;
  for (const line of marked.split("\n")) {
    const { tokens, ruleStack } = loaded.tokenizeLine(line.replace("|", ""), state);
    const token = tokens.find(({ endIndex }) => endIndex > line.indexOf("|"));
    if (line.includes("|")) return token?.scopes.at(-1)?.replace(/\.htn$/, "") ?? "";
    state = ruleStack;
  }
  assert.fail(`no | in ${marked}`);
}

test("the package has what its manifest names, and needs only VS Code and Node", () => {
  const required = [...packaged(manifest.main).matchAll(/\brequire\("([^"]+)"\)/g)].map(([, name]) => name);
  assert.deepEqual([...new Set(required)].filter((name) => !isBuiltin(name)), ["vscode"]);
  assert.match(packaged("dist/licenses.txt"), /vscode-languageclient/);
  const { pattern, flags } = JSON.parse(packaged(manifest.contributes.languages[0].configuration)).wordPattern;
  assert.deepEqual("club.こんぼう_2 + 𠮷".match(new RegExp(pattern, `g${flags}`)), ["club", "こんぼう_2", "𠮷"]);
  assert.ok(execFileSync(program, ["--version"], { encoding: "utf8" }).includes(manifest.version));
});

test("highlighting", async () => {
  const cases: Record<string, string[]> = {
    "storage.type": ["|primitive swing {", "agent A { |use Melee }", "extern |action Play", "shared |var x: int", "|event Hit", "|resource forge", "|sense sight(a: Actor) {", "extern |query covers: vec3"],
    "entity.name.function": ["primitive |近づく {", "do a, |hit(e)", "  method |run { do x }", "prefer |quiet: never(x)"],
    "entity.name.type": ["skill |Melee(clip: Clip)", "var 距離: |間合い = 遠い", "var l: list<|Spot>"],
    "support.type": ["def a(x: |int): bool", "var l: |list<int>", "var l: list<|int>"],
    "keyword.control": [
      "  |cost 2", "method m { pre x  |do y }", "a; |effect { x = 1 }", "method m { |fallback }", "  |order by x",
      "  |pre -x > 0", "prefer p when x |weight 2", "use Melee(Swing) |as club", "x = |if a then 1 else 2",
      "goal g |on Hit(by) {", "|on Hit {", "for s |in route {", "pick n |in [1, 2]", "  |hold forge", "score 1  |restart  run A",
      "type Actor |placed", "type Actor placed |capacity 9", "  |from p in grid(a, 1, 1)", "cone 90 |range 10", "  through |walls",
      "var d: float |tolerance 0.5", "layer L(A) |over knows {", "  |option {",
    ],
    "keyword.operator.expression": ["pre a |and b", "pre |not(b)"],
    "keyword.operator": ["x |+= 1", "on x |-> calm", "for i in 1|..3"],
    "constant.language": ["pre x == |none", "  on |success -> calm"],
    "constant.numeric": ["cost 1.|5e3", "for i in |1..3", "for i in 1..|3"],
    "support.function": ["cost |min(a, b)", "for i in 0..|size(l)", "wait(|random(1, 2))"],
    "support.function.form": ["prefer p when x: |always(y)"],
    "support.function.node": ["action |sequence { A }", "  |while(x) { A }"],
    "string.quoted.double": ['Play("a |// b")'],
    "constant.character.escape": ['Play("a|\\"b")'],
    "invalid.illegal.escape": ['import "a|\\b.htn"'],
    "comment.line.double-slash": ['x // |"pre'],
    "comment.block": ["/* a\n|primitive p */"],
    // Keywords are names too, and names may hold keywords and digits.
    "variable.other": [
      "var |cost: int", "effect { |cost += 1 }", "  |state = 2", "pre |weight > 2", "pre x > |cost and y", "do |run, hide",
      "pre club.|uses > 0", "pre |android", "pre 剣|2", "pre ア・|not", 'Play("open\npre |x', "/* a */ pre |count > 1",
      "pre |in and x", "pre x > |keep", "var |in: int", "pre |range > 2", "pre |placed", "var |layer: int", "effect { |fade += 1 }", "pre v.|x > 0",
    ],
  };
  for (const [scope, texts] of Object.entries(cases)) {
    for (const text of texts) assert.equal(await scopeAt(text), scope, text);
  }
});

test("every keyword and built-in name that the compiler offers is highlighted", async (t) => {
  const editor = await Editor.start(t, {});
  const endings: Record<string, string> = { import: ' "a"', shared: " var a", extern: " def a", order: " by a", list: "<int>", through: " walls" };
  const places: [string, string[]][] = [
    ["", [" a"]], ["agent A { ", [" a"]], ["primitive p { ", [" a", " {"]], ["compound c { ", [" a", " {"]],
    ["goal g { ", [" a", " {"]],
    ["def d: int = ", ["("]], ["prefer p: ", ["("]], ["behavior B { ", ["(", " {"]], ["var v: ", [""]],
    ["on E { ", ["(", " a"]], ["query q: T { ", [" a", " {"]], ["sense s(a: T) { ", [" a"]], ["layer L { ", [" a"]],
    ["def d: int = count(p in ", ["("]],
  ];
  for (const [start, usual] of places) {
    const words = (await editor.complete("main.htn", `${start}|`)).filter((word) => word.length > 1);
    assert.ok(words.length > 2, start);
    for (const word of words) {
      const scopes = await Promise.all(usual.map((ending) => scopeAt(`${start}|${word}${endings[word] ?? ending}`)));
      assert.match(scopes.join(), /\b(keyword|storage|support|constant)\./, `${start}${word}`);
    }
  }
});
