// Editors differ in the paths that they use, in whether they watch files, and in what they say that they take.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { test } from "node:test";
import * as lsp from "vscode-languageserver-protocol";
import { Editor } from "./editor";
import { project } from "./project";

test("a workspace behind a symbolic link keeps its URIs", async (t) => {
  const editor = await Editor.start(t, project, undefined, "link");
  await editor.type("skills/melee.htn");
  assert.equal(await editor.definition("skills/melee.htn", "do |approach"), "base.htn:8:approach");
  assert.deepEqual(Object.keys(await editor.rename("skills/melee.htn", "pre |distance", "gap")).sort(), [
    "base.htn",
    "goblin.htn",
    "skills/melee.htn",
  ]);
});

test("so does a file behind one, without a workspace", async (t) => {
  const editor = await Editor.start(t, project, undefined, "link without a root");
  await editor.type("skills/melee.htn");
  assert.equal(await editor.definition("skills/melee.htn", "do |approach"), "base.htn:8:approach");
});

test("and a folder or a file that is linked into the workspace", async (t) => {
  const editor = await Editor.start(t, { "../elsewhere/base.htn": "var hp: int" });
  fs.symlinkSync("../elsewhere", path.join(editor.folder, "library"));
  await editor.type("main.htn", 'import "library/base.htn"\ndef low: bool = hp < 3');
  assert.equal(await editor.definition("main.htn", "|hp"), "library/base.htn:1:hp");
  editor.write("../elsewhere/user.htn", 'import "../work/main.htn"\ndef hurt: bool = low');
  fs.symlinkSync("../elsewhere/user.htn", path.join(editor.folder, "user.htn"));
  assert.deepEqual(await editor.references("main.htn", "|low", false), ["user.htn:2:low"]);
});

test("an import that changes, goes or comes is noticed without a watcher", async (t) => {
  const editor = await Editor.start(t, {});
  // A fresh file is read again whatever its stamp, so these are made old.
  const writeLongAgo = (name: string, text: string, seconds: number): void => {
    editor.write(name, text);
    fs.utimesSync(path.join(editor.folder, name), seconds, seconds);
  };
  writeLongAgo("shared/base.htn", "var hp: int\n", 1000);
  await editor.type("main.htn", 'import "base.htn"\ndef low: bool = hp < 3');
  assert.equal(await editor.definition("main.htn", "|hp"), "shared/base.htn:1:hp");
  writeLongAgo("shared/base.htn", "\nvar hp: int", 2000);
  assert.equal(await editor.definition("main.htn", "|hp"), "shared/base.htn:2:hp");
  writeLongAgo("base.htn", "var hp: int", 3000);
  assert.equal(await editor.definition("main.htn", "|hp"), "base.htn:1:hp");
  fs.rmSync(path.join(editor.folder, "base.htn"));
  writeLongAgo("shared/base.htn", "var mp: int", 4000);
  await editor.outline("main.htn");
  assert.match((await editor.diagnostics("main.htn", 1))[0].message, /unknown name `hp`/);
});

test("so is a second change within one step of the file system's clock", async (t) => {
  const editor = await Editor.start(t, {});
  const soon = Math.floor(Date.now() / 1000) + 2;
  await editor.type("main.htn", 'import "base.htn"\ndef low: bool = hp < 3');
  for (const [text, line] of [["var hp: int\n", 1], ["\nvar hp: int", 2]] as const) {
    editor.write("base.htn", text);
    fs.utimesSync(path.join(editor.folder, "base.htn"), soon, soon);
    assert.equal(await editor.definition("main.htn", "|hp"), `base.htn:${line}:hp`);
  }
});

for (const lineEnd of ["\r\r\n", "\n\r", "\r"]) {
  test(`lines that end in ${JSON.stringify(lineEnd)} count the same in open and closed files`, async (t) => {
    const base = ["/* \u2028 \u2029 \u0085 \f \v */", "var  hp: int", "def dead: bool = hp == 0", ""].join(lineEnd);
    const main = 'import "base.htn"\ndef low: bool = hp < 3';
    const editor = await Editor.start(t, { "base.htn": base });
    await editor.type("main.htn", main);
    for (const isOpen of [false, true]) {
      if (isOpen) await editor.type("base.htn");
      const line = lineEnd === "\r" ? 2 : 3;
      assert.equal(await editor.definition("base.htn", "= |hp"), `base.htn:${line}:hp`);
      assert.deepEqual(await editor.rename("main.htn", "|hp", "life"), {
        "base.htn": base.replaceAll("hp", "life"),
        "main.htn": main.replace("hp", "life"),
      });
    }
  });
}

async function iconsOf(editor: Editor): Promise<number[][]> {
  await editor.type("base.htn");
  const items = await editor.connection.sendRequest(lsp.CompletionRequest.type, editor.at("base.htn", "= Range.|Near"));
  return [(await editor.outline("base.htn")).map(({ kind }) => kind), (items as lsp.CompletionItem[]).map(({ kind }) => kind ?? 0)];
}

test("an editor that declares nothing gets only what the first protocol had", async (t) => {
  const editor = await Editor.start(t, project, {});
  assert.equal(editor.offered.renameProvider, true);
  assert.equal(editor.offered.workspace, undefined);
  assert.deepEqual(editor.offered.textDocumentSync, { openClose: true, change: lsp.TextDocumentSyncKind.Full });
  for (const kinds of await iconsOf(editor)) assert.ok(kinds.length > 0 && kinds.every((kind) => kind <= 18), `${kinds}`);
  await editor.type("main.htn", "var a: int\nvar a: bool");
  const [twice] = await editor.diagnostics("main.htn", 1);
  assert.equal(twice.relatedInformation, undefined);
  assert.match(twice.message, /\nmain\.htn:1: /);
  assert.deepEqual(editor.registered, []);
  const hover = await editor.connection.sendRequest(lsp.HoverRequest.type, editor.at("base.htn", "|wolf"));
  assert.ok(lsp.MarkedString.is(hover?.contents));
});

test("one that declares more gets more", async (t) => {
  const editor = await Editor.start(t, project, {
    workspace: { workspaceFolders: true },
    textDocument: {
      synchronization: { didSave: true },
      rename: { prepareSupport: true },
      hover: { contentFormat: ["plaintext", "markdown"] },
      documentSymbol: { symbolKind: { valueSet: [lsp.SymbolKind.Struct] } },
      completion: { completionItemKind: { valueSet: [lsp.CompletionItemKind.EnumMember] } },
    },
  });
  assert.deepEqual(editor.offered.renameProvider, { prepareProvider: true });
  assert.equal(editor.offered.workspace?.workspaceFolders?.supported, true);
  assert.equal((editor.offered.textDocumentSync as lsp.TextDocumentSyncOptions).save, true);
  const [symbols, completions] = await iconsOf(editor);
  assert.deepEqual(symbols.filter((kind) => kind > 18), [lsp.SymbolKind.Struct]);
  assert.ok(completions.includes(lsp.CompletionItemKind.EnumMember));
  assert.equal(await editor.hover("base.htn", "|wolf"), "object wolf: Enemy\nan object");
});
