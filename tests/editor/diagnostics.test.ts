import assert from "node:assert/strict";
import { test } from "node:test";
import * as lsp from "vscode-languageserver-protocol";
import { Editor } from "./editor";
import { project } from "./project";

async function problems(editor: Editor, name: string, count?: number): Promise<string[]> {
  const found = await editor.diagnostics(name, count);
  return found.map(({ range, message }) => `${editor.show({ uri: editor.uri(name), range })}: ${message}`);
}

test("problems come and go while typing, without saving", async (t) => {
  const editor = await Editor.start(t, project);
  await editor.type("goblin.htn");
  assert.deepEqual(await problems(editor, "goblin.htn"), []);
  await editor.type("goblin.htn", project["goblin.htn"].replace("on distance", "on distanse"));
  assert.deepEqual(await problems(editor, "goblin.htn"), [
    "goblin.htn:11:distanse: unknown name `distanse`; did you mean `distance`?",
  ]);
  await editor.close("goblin.htn");
  assert.deepEqual(await problems(editor, "goblin.htn"), []);
});

test("a warning, a note, and a document that has no file", async (t) => {
  const editor = await Editor.start(t, {});
  await editor.type("untitled:1", "def half: int = 1 / 0");
  assert.equal((await editor.diagnostics("untitled:1"))[0].severity, lsp.DiagnosticSeverity.Warning);
  await editor.type("untitled:1", "var a: int\nvar a: bool");
  const [twice] = await editor.diagnostics("untitled:1");
  assert.equal(twice.severity, lsp.DiagnosticSeverity.Error);
  assert.deepEqual(twice.relatedInformation?.map(({ location }) => editor.show(location)), ["untitled:1:1:a"]);
});

test("an unsaved change to an import reaches the files that import it", async (t) => {
  const editor = await Editor.start(t, project);
  await editor.type("goblin.htn");
  await editor.type("base.htn", project["base.htn"].replace("approach", "walk"));
  assert.deepEqual(await problems(editor, "goblin.htn", 1), [
    'goblin.htn:1:"skills/melee.htn": in melee.htn: unknown task `approach`',
  ]);
  await editor.close("base.htn");
  assert.deepEqual(await problems(editor, "goblin.htn", 0), []);
});

test("a file that appears in an import folder is found", async (t) => {
  const editor = await Editor.start(t, {}, { workspace: { didChangeWatchedFiles: { dynamicRegistration: true } } });
  await editor.type("main.htn", 'import "common.htn"\ndef low: bool = hp < 3');
  assert.match((await problems(editor, "main.htn")).join(), /^main.htn:1:"common.htn": cannot find/);
  assert.deepEqual(editor.registered, [lsp.DidChangeWatchedFilesNotification.method]);
  editor.write("shared/common.htn", "var hp: int");
  const changes = [{ uri: editor.uri("shared/common.htn"), type: lsp.FileChangeType.Created }];
  await editor.connection.sendNotification(lsp.DidChangeWatchedFilesNotification.type, { changes });
  assert.deepEqual(await problems(editor, "main.htn", 0), []);
});

test("an import in another encoding is reported on its line", async (t) => {
  const editor = await Editor.start(t, { "old.htn": Buffer.from([0x2f, 0x2f, 0x82, 0xa0]) });
  await editor.type("main.htn", '\nimport "old.htn"');
  assert.match((await problems(editor, "main.htn")).join(), /^main.htn:2:"old.htn": in old.htn: this is not valid UTF-8/);
});

test("a part is checked with the file that puts the parts together", async (t) => {
  const editor = await Editor.start(t, { "all.htn": 'import "data.htn" import "part.htn"', "data.htn": "var hp: int" });
  await editor.type("part.htn", "def low: bool = hp < limit");
  assert.deepEqual(await problems(editor, "part.htn"), ["part.htn:1:limit: unknown name `limit`"]);
  assert.equal(await editor.definition("part.htn", "|hp"), "data.htn:1:hp");
});

test("what shows only once skills are put together is reported too", async (t) => {
  const editor = await Editor.start(t, {});
  await editor.type("main.htn", "skill S { primitive hit {} }\nagent A { prefer p: sometime(did(S.hit)) }");
  assert.match((await problems(editor, "main.htn")).join(), /^main.htn:2:S: .*can match nothing/);
});

for (const [form, lineEnd] of [["NFC", "\n"], ["NFD", "\r\n"], ["NFD", "\r"]]) {
  test(`positions in Japanese text in ${form}, with ${JSON.stringify(lineEnd)}`, async (t) => {
    const saved = (text: string): string => text.normalize(form).replaceAll("\n", lineEnd);
    const base = saved("/* 🐺 がぎぐ 한글 */ var 𠮷野ぶき: int\n");
    const main = saved('import "base.htn"\n\n/* 😀ぱぴぷ */\u3000def 強さ: int = 𠮷野ぶき + ばくだん + 𠮷野ぶき\n');
    const editor = await Editor.start(t, { "base.htn": `\uFEFF${base}` });
    await editor.type("main.htn", main);
    assert.deepEqual(await problems(editor, "main.htn"), [`main.htn:3:${saved("ばくだん")}: unknown name \`ばくだん\``]);
    assert.equal(await editor.definition("main.htn", saved("ん + |𠮷")), saved("base.htn:1:𠮷野ぶき"));
    assert.equal(await editor.definition("main.htn", saved("ん +| 𠮷")), null);
    assert.deepEqual(await editor.rename("main.htn", saved("ぶき| +"), "武器"), {
      "base.htn": base.replace(saved("𠮷野ぶき"), "武器"),
      "main.htn": main.replaceAll(saved("𠮷野ぶき"), "武器"),
    });
  });
}
