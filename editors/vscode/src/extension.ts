import * as vscode from "vscode";
import { Server } from "./server";
import { StatusItem } from "./status";

let server: Server | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const status = new StatusItem();
  const log = vscode.window.createOutputChannel("aglint", { log: true });
  const started = (server = new Server(context, status, log));
  const hookFiles = vscode.workspace.createFileSystemWatcher("**/hooks.json", false, true, false);
  const lookForHooks = async (): Promise<void> => {
    status.setHasHooks((await vscode.workspace.findFiles("**/hooks.json", "**/node_modules/**", 1)).length > 0);
  };

  context.subscriptions.push(
    status,
    log,
    hookFiles,
    hookFiles.onDidCreate(lookForHooks),
    hookFiles.onDidDelete(lookForHooks),
    vscode.commands.registerCommand("aglint.restart", () => started.restart()),
    vscode.commands.registerCommand("aglint.checkHooks", () => started.checkHooks()),
    vscode.workspace.onDidGrantWorkspaceTrust(() => started.restart()),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("aglint")) {
        await started.restart();
      }
    }),
  );
  await Promise.all([started.restart(), lookForHooks()]);
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
