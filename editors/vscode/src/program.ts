import { execFile } from "node:child_process";
import * as path from "node:path";
import * as vscode from "vscode";
import { bundled } from "./settings";

/** Lets the commands that findings suggest be typed in the editor's terminal. */
export function putOnTerminalPath(context: vscode.ExtensionContext): void {
  const variables = context.environmentVariableCollection;
  variables.description = "Puts `aglint` on the PATH.";
  // A login shell may set PATH afresh, so it is added again once the shell has started.
  variables.prepend("PATH", path.dirname(bundled(context, "aglint")) + path.delimiter, { applyAtProcessCreation: true, applyAtShellIntegration: true });
}

/** Runs the extension's own aglint, and shows what it printed as a document that cannot be edited. */
export class Program implements vscode.TextDocumentContentProvider {
  static readonly scheme = "aglint-output";
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  private readonly outputs = new Map<string, string>();
  readonly onDidChange = this.changed.event;

  constructor(private readonly context: vscode.ExtensionContext) {}

  provideTextDocumentContent(page: vscode.Uri): string {
    return this.outputs.get(page.path) ?? "This output is from an earlier session. Run the command again.\n";
  }

  /** Fails only if aglint did not run to its end. */
  private run(folder: vscode.Uri, args: string[]): Thenable<{ status: number; stdout: string; stderr: string }> {
    const options = { location: vscode.ProgressLocation.Notification, title: `aglint ${args.join(" ")}`, cancellable: true };
    return vscode.window.withProgress(
      options,
      (_, token) =>
        new Promise((resolve, reject) => {
          const how = { cwd: folder.fsPath, maxBuffer: 64 << 20, env: { ...process.env, NO_COLOR: "1" } };
          const child = execFile(bundled(this.context, "aglint"), args, how, (error, stdout, stderr) => {
            const status = error ? error.code : 0;
            if (token.isCancellationRequested) {
              reject(new vscode.CancellationError());
            } else if (typeof status === "number") {
              resolve({ status, stdout, stderr });
            } else {
              reject(new Error(error?.message));
            }
          });
          token.onCancellationRequested(() => child.kill());
        }),
    );
  }

  async show(folder: vscode.Uri, args: string[]): Promise<{ status: number; stdout: string }> {
    const result = await this.run(folder, args);
    const page = vscode.Uri.from({ scheme: Program.scheme, path: `/${args.join(" ")}.aglint.txt` });
    this.outputs.set(page.path, result.stdout + result.stderr);
    this.changed.fire(page);
    await vscode.window.showTextDocument(page);
    return result;
  }
}
