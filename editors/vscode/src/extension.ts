// Starts `dandori lsp`, and starts it again when its settings change.
import * as os from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

let client: LanguageClient | undefined;
let lastRestart: Promise<void> = Promise.resolve();

function absolute(written: string): string {
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? os.homedir();
  return /^~[\\/]/.test(written) ? path.join(os.homedir(), written.slice(2)) : path.resolve(folder, written);
}

async function start(): Promise<void> {
  const settings = vscode.workspace.getConfiguration("dandori");
  const program = settings.get<string>("path") || "dandori";
  const command = /[\\/]/.test(program) ? absolute(program) : program;
  const imports = settings.get<string[]>("importFolders", []).flatMap((folder) => ["-I", absolute(folder)]);
  const documentSelector = ["file", "untitled"].map((scheme) => ({ language: "htn", scheme }));
  const starting = new LanguageClient("dandori", "Dandori", { command, args: ["lsp", ...imports] }, { documentSelector });
  try {
    await starting.start();
    client = starting;
  } catch {
    void offerSetting(`Dandori could not start "${command}". Put the dandori program on PATH, or set dandori.path.`);
  }
}

async function offerSetting(message: string): Promise<void> {
  if ((await vscode.window.showErrorMessage(message, "Open the setting")) === undefined) return;
  await vscode.commands.executeCommand("workbench.action.openSettings", "dandori.path");
}

async function stop(): Promise<void> {
  const stopping = client;
  client = undefined;
  // A server that has crashed cannot be stopped, which must not keep the next from starting.
  await stopping?.dispose().catch(() => undefined);
}

function restart(): Promise<void> {
  lastRestart = lastRestart.then(stop).then(start);
  return lastRestart;
}

export function activate(context: vscode.ExtensionContext): Promise<void> {
  context.subscriptions.push(
    vscode.commands.registerCommand("dandori.restart", restart),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("dandori")) void restart();
    }),
  );
  return restart();
}

export function deactivate(): Promise<void> {
  return lastRestart.then(stop);
}
