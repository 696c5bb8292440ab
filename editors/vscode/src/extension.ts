import * as vscode from "vscode";
import { registerCommands } from "./commands";
import { jsonFormatter } from "./format";
import { putOnTerminalPath } from "./program";
import { Server } from "./server";
import { StatusItem } from "./status";
import { CaseExplorer } from "./tests";
import { LoadedTree } from "./tree";

let server: Server | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const status = new StatusItem();
  const log = vscode.window.createOutputChannel("aglint", { log: true });
  const started = (server = new Server(context, status, log));
  putOnTerminalPath(context);
  context.subscriptions.push(
    status,
    log,
    new CaseExplorer(started),
    vscode.window.registerTreeDataProvider("aglint.loaded", new LoadedTree(started)),
    vscode.languages.registerDocumentFormattingEditProvider("antigravity-json", jsonFormatter),
    ...registerCommands(context, started, status, log),
    vscode.workspace.onDidGrantWorkspaceTrust(() => started.restart()),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("aglint")) {
        await started.restart();
      }
    }),
  );
  await started.restart();
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
