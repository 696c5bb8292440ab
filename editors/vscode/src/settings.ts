import * as path from "node:path";
import * as vscode from "vscode";

export type RunHooks = "ask" | "always" | "never";

/** Reads the user's own value, so that a cloned repository's settings can never supply one. */
function userSetting(name: string): unknown {
  return vscode.workspace.getConfiguration("aglint").inspect(name)?.globalValue;
}

export function runHooks(): RunHooks {
  if (!vscode.workspace.isTrusted) {
    return "never";
  }
  const value = userSetting("runHooks");
  return value === "always" || value === "never" ? value : "ask";
}

/** The path of a program that is inside the extension. */
export function bundled(context: vscode.ExtensionContext, name: string): string {
  return context.asAbsolutePath(path.join("bin", process.platform === "win32" ? `${name}.exe` : name));
}

export function serverPath(context: vscode.ExtensionContext): string {
  const value = userSetting("serverPath");
  if (typeof value !== "string" || value === "") {
    return bundled(context, "aglsp");
  }
  // A relative path would be looked up in the workspace.
  if (!path.isAbsolute(value)) {
    throw new Error(`aglint.serverPath must be an absolute path, not "${value}"`);
  }
  return value;
}
