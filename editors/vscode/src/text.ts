import * as vscode from "vscode";
import { LSPErrorCodes, ResponseError, type Location, type Range } from "vscode-languageclient/node";

/** Labels draw $(name) as an icon, and a hook's text may hold that. */
export function plainLabel(text: string): string {
  return text.replace(/\$\([\w~-]+\)/g, "\\$&");
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function isCancellation(error: unknown): boolean {
  return error instanceof vscode.CancellationError || (error instanceof ResponseError && error.code === LSPErrorCodes.RequestCancelled);
}

/** Shows why something failed. A notification would make a link of [words](command:name). */
export function showFailure(error: unknown): void {
  if (!isCancellation(error)) {
    void vscode.window.showErrorMessage(`aglint: ${messageOf(error).replaceAll("](", "] (")}`);
  }
}

export function asRange({ start, end }: Range): vscode.Range {
  return new vscode.Range(start.line, start.character, end.line, end.character);
}

export function openCommand({ uri, range }: Location): vscode.Command & { arguments: unknown[] } {
  return { title: "Open", command: "vscode.open", arguments: [vscode.Uri.parse(uri), { selection: asRange(range) }] };
}
