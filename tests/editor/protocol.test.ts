import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import * as lsp from "vscode-languageserver-protocol";
import { Editor, program } from "./editor";

// No client library would send these.
function exchange(...bodies: string[]): { status: number | null; codes: (number | undefined)[] } {
  const input = bodies.map((body) => `Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`).join("");
  const { status, stdout } = spawnSync(program, ["lsp", "--stdio"], { input, encoding: "utf8" });
  const replies: lsp.ResponseMessage[] = stdout.split(/Content-Length: \d+\r\n\r\n/).slice(1).map((body) => JSON.parse(body));
  return { status, codes: replies.map(({ error }) => error?.code) };
}

const request = (method: string, params = "{}"): string => `{"jsonrpc":"2.0","id":1,"method":"${method}","params":${params}}`;

test("a bad message gets an error, and the next an answer", () => {
  const { ErrorCodes } = lsp;
  const deep = `{"capabilities":${"[".repeat(100_000)}${"]".repeat(100_000)}}`;
  const steps: [string, number?][] = [
    ["{", ErrorCodes.ParseError],
    ["[]", ErrorCodes.InvalidRequest],
    [request("textDocument/hover"), ErrorCodes.ServerNotInitialized],
    [request("initialize", deep)],
    [request("initialize"), ErrorCodes.InvalidRequest],
    [request("textDocument/hover"), ErrorCodes.InvalidParams],
    [request("textDocument/colour"), ErrorCodes.MethodNotFound],
    [request("shutdown")],
    [request("textDocument/hover"), ErrorCodes.InvalidRequest],
  ];
  assert.deepEqual(exchange(...steps.map(([body]) => body)), { status: 0, codes: steps.map(([, code]) => code) });
});

test("without shutdown the exit code is 1, and after a bad header 2", () => {
  assert.equal(exchange(request("initialize"), '{"method":"exit"}').status, 1);
  assert.equal(exchange(request("initialize")).status, 1);
  for (const input of ["hello\n", "Content-Length: -1\r\n\r\n", "Content-Length: 99999999999\r\n\r\n"]) {
    const { status, stderr } = spawnSync(program, ["lsp"], { input, encoding: "utf8" });
    assert.equal(status, 2);
    assert.match(stderr, /^dandori: error: /);
  }
});

test("odd text and positions outside it do not stop the server", async (t) => {
  const editor = await Editor.start(t, {});
  await editor.type("main.htn", "\uFEFF/* \uD83D \\uD83D */ var hp: int = oops");
  const [{ range }] = await editor.diagnostics("main.htn");
  assert.equal(editor.document("main.htn").getText(range), "oops");
  const outside = { textDocument: { uri: editor.uri("main.htn") }, position: lsp.Position.create(99, 2 ** 31 - 1) };
  assert.equal(await editor.connection.sendRequest(lsp.HoverRequest.type, outside), null);
  await editor.type("main.htn", "var\0");
  assert.match((await editor.diagnostics("main.htn"))[0].message, /zero byte/);
  assert.equal(await editor.outline("main.htn"), null);
  await editor.type("main.htn", "var hp: int");
  assert.deepEqual(await editor.diagnostics("main.htn"), []);
  assert.equal(await editor.outline("missing.htn"), null);
});
