import * as vscode from "vscode";

/** The languages under which VS Code checks a file itself, each with the one under which only aglint does. */
const quieter: Record<string, string | undefined> = { json: "antigravity-json", skill: "markdown" };

/** A user who switches a file back is left alone. */
const switched = new WeakSet<vscode.TextDocument>();

/** package.json can tell Antigravity's files only by their paths. The server also knows those of a plugin or a library of skills. */
export async function takeOver({ uri }: { uri: string }): Promise<void> {
  const document = vscode.workspace.textDocuments.find((open) => open.uri.toString() === uri);
  const language = document && quieter[document.languageId];
  if (language && !switched.has(document)) {
    switched.add(document);
    await vscode.languages.setTextDocumentLanguage(document, language);
  }
}
