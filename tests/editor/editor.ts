// An editor, made of the protocol's own client library, with `dandori lsp` behind it and a folder of its own.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import { TestContext } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import * as lsp from "vscode-languageserver-protocol/node";
import { TextDocument } from "vscode-languageserver-textdocument";

export const repository = path.resolve(__dirname, "../../..");
export const program = process.env.DANDORI ?? path.join(repository, "build/bin/dandori");

const fullCapabilities: lsp.ClientCapabilities = {
  textDocument: {
    hover: { contentFormat: ["markdown"] },
    documentSymbol: { hierarchicalDocumentSymbolSupport: true },
    publishDiagnostics: { relatedInformation: true, versionSupport: true },
  },
};

export type Files = Record<string, string | Buffer>;

// How the editor has come to its folder.
type Way = "directly" | "link" | "link without a root";

export class Editor {
  private readonly scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "dandori 段取り#")));
  readonly folder = path.join(this.scratch, "work");
  readonly server = spawn(program, ["lsp", "-I", path.join(this.folder, "shared")], { stdio: ["pipe", "pipe", "inherit"] });
  readonly connection = lsp.createProtocolConnection(this.server.stdout, this.server.stdin);
  readonly registered: string[] = [];
  offered: lsp.ServerCapabilities = {};
  private takesVersions = false;
  private readonly ended = once(this.server, "exit");
  private readonly documents = new Map<string, TextDocument>();
  private readonly published = new Map<string, lsp.PublishDiagnosticsParams>();
  private readonly events = new EventEmitter();

  // The test fails unless the server ends cleanly after it.
  static async start(test: TestContext, files: Files, capabilities = fullCapabilities, way: Way = "directly"): Promise<Editor> {
    const editor = new Editor();
    test.after(() => editor.stop());
    fs.mkdirSync(way === "directly" ? editor.folder : path.join(editor.scratch, "real"));
    if (way !== "directly") fs.symlinkSync("real", editor.folder);
    editor.takesVersions = capabilities.textDocument?.publishDiagnostics?.versionSupport ?? false;
    for (const [name, text] of Object.entries(files)) editor.write(name, text);
    const { connection } = editor;
    connection.onNotification(lsp.PublishDiagnosticsNotification.type, (params) => {
      editor.published.set(params.uri, params);
      editor.events.emit("published");
    });
    connection.onRequest(lsp.RegistrationRequest.type, ({ registrations }) => {
      editor.registered.push(...registrations.map(({ method }) => method));
    });
    void editor.ended.then(() => connection.dispose());
    connection.listen();
    const rootUri = way === "link without a root" ? null : editor.uri("");
    const answer = await connection.sendRequest(lsp.InitializeRequest.type, { processId: null, rootUri, capabilities });
    editor.offered = answer.capabilities;
    await connection.sendNotification(lsp.InitializedNotification.type, {});
    return editor;
  }

  private async stop(): Promise<void> {
    fs.rmSync(this.scratch, { recursive: true });
    await this.connection.sendRequest(lsp.ShutdownRequest.type);
    await this.connection.sendNotification(lsp.ExitNotification.type);
    assert.deepEqual(await this.ended, [0, null]);
  }

  uri(name: string): string {
    return name.startsWith("untitled:") ? name : pathToFileURL(path.join(this.folder, name)).href;
  }

  nameOf(uri: string): string {
    return uri.startsWith("file:") ? path.relative(this.folder, fileURLToPath(uri)) : uri;
  }

  write(name: string, text: string | Buffer): void {
    fs.mkdirSync(path.dirname(path.join(this.folder, name)), { recursive: true });
    fs.writeFileSync(path.join(this.folder, name), text);
  }

  document(name: string): TextDocument {
    const onDisk = (): string => new TextDecoder().decode(fs.readFileSync(path.join(this.folder, name)));
    return this.documents.get(name) ?? TextDocument.create(this.uri(name), "htn", 0, onDisk());
  }

  // Opens the document, or replaces its text, without saving it.
  async type(name: string, text = this.document(name).getText()): Promise<void> {
    const [uri, version] = [this.uri(name), (this.documents.get(name)?.version ?? 0) + 1];
    this.documents.set(name, TextDocument.create(uri, "htn", version, text));
    await (version === 1
      ? this.connection.sendNotification(lsp.DidOpenTextDocumentNotification.type, {
          textDocument: { uri, languageId: "htn", version, text },
        })
      : this.connection.sendNotification(lsp.DidChangeTextDocumentNotification.type, {
          textDocument: { uri, version },
          contentChanges: [{ text }],
        }));
  }

  async close(name: string): Promise<void> {
    this.documents.delete(name);
    const textDocument = { uri: this.uri(name) };
    await this.connection.sendNotification(lsp.DidCloseTextDocumentNotification.type, { textDocument });
  }

  // Those of the present text. A change to another file leaves the version as it is, so `count` tells what to wait for.
  async diagnostics(name: string, count?: number): Promise<lsp.Diagnostic[]> {
    const signal = AbortSignal.timeout(60_000);
    for (;;) {
      const last = this.published.get(this.uri(name));
      const version = this.takesVersions ? this.documents.get(name)?.version : undefined;
      const isCurrent = last !== undefined && last.version === version;
      if (isCurrent && (count ?? last.diagnostics.length) === last.diagnostics.length) return last.diagnostics;
      await once(this.events, "published", { signal }).catch(() => assert.fail(`still ${JSON.stringify(last)}`));
    }
  }

  // `around` is a piece of the text, with `|` at the position.
  at(name: string, around: string): lsp.TextDocumentPositionParams {
    const document = this.document(name);
    const start = document.getText().indexOf(around.replace("|", ""));
    assert.ok(start >= 0 && around.includes("|"), `${around} is not in ${name}`);
    return { textDocument: { uri: document.uri }, position: document.positionAt(start + around.indexOf("|")) };
  }

  // "main.htn:3:text", with the line from 1 and the text that the range covers.
  show({ uri, range }: lsp.Location): string {
    const name = this.nameOf(uri);
    return `${name}:${range.start.line + 1}:${this.document(name).getText(range)}`;
  }

  async definition(name: string, around: string): Promise<string | null> {
    const found = await this.connection.sendRequest(lsp.DefinitionRequest.type, this.at(name, around));
    return found === null ? null : this.show(found as lsp.Location);
  }

  async references(name: string, around: string, includeDeclaration = true): Promise<string[]> {
    const params = { ...this.at(name, around), context: { includeDeclaration } };
    return ((await this.connection.sendRequest(lsp.ReferencesRequest.type, params)) ?? []).map((at) => this.show(at));
  }

  async hover(name: string, around: string): Promise<string | undefined> {
    const found = await this.connection.sendRequest(lsp.HoverRequest.type, this.at(name, around));
    return (found?.contents as lsp.MarkupContent | undefined)?.value;
  }

  // Types the text, and asks at its `|`.
  async complete(name: string, text: string): Promise<string[]> {
    await this.type(name, text.replace("|", ""));
    const items = await this.connection.sendRequest(lsp.CompletionRequest.type, this.at(name, text));
    return (items as lsp.CompletionItem[]).map(({ label }) => label);
  }

  // The new text of each file that changes.
  async rename(name: string, around: string, newName: string): Promise<Record<string, string>> {
    const edit = await this.connection.sendRequest(lsp.RenameRequest.type, { ...this.at(name, around), newName });
    const changes = Object.entries(edit?.changes ?? {}).map(([uri, edits]) => [this.nameOf(uri), edits] as const);
    return Object.fromEntries(changes.map(([file, edits]) => [file, TextDocument.applyEdits(this.document(file), edits)]));
  }

  async outline(name: string): Promise<lsp.DocumentSymbol[]> {
    const textDocument = { uri: this.uri(name) };
    return (await this.connection.sendRequest(lsp.DocumentSymbolRequest.type, { textDocument })) as lsp.DocumentSymbol[];
  }

  format(name: string): Promise<lsp.TextEdit[] | null> {
    const params = { textDocument: { uri: this.uri(name) }, options: { tabSize: 8, insertSpaces: false } };
    return this.connection.sendRequest(lsp.DocumentFormattingRequest.type, params);
  }
}
