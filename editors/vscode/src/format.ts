import { format } from "jsonc-parser";
import * as vscode from "vscode";

/** Antigravity's JSON has a language of its own here, so that no fault is reported twice. This gives it back Format Document. */
export const jsonFormatter: vscode.DocumentFormattingEditProvider = {
  provideDocumentFormattingEdits(document, { tabSize, insertSpaces }): vscode.TextEdit[] {
    return format(document.getText(), undefined, { tabSize, insertSpaces, insertFinalNewline: true }).map(({ offset, length, content }) =>
      vscode.TextEdit.replace(new vscode.Range(document.positionAt(offset), document.positionAt(offset + length)), content),
    );
  },
};
