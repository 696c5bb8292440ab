import * as vscode from "vscode";
import type { Location } from "vscode-languageclient/node";
import { openCommand, plainLabel } from "./text";

/** The parameters of the server's aglint/status notification. */
export interface Status {
  state: string;
  message: string;
  label?: string;
  problems?: { name: string; cause: string; failed: boolean; location: Location }[] | null;
}

const warning = "statusBarItem.warningBackground";
const error = "statusBarItem.errorBackground";

/** How each state looks, and what a click does if it has no better cause to show. */
const states: Record<string, { icon: string; colour?: string; click?: string } | undefined> = {
  checked: { icon: "pass" },
  running: { icon: "sync~spin", click: "aglint.showOutput" },
  idle: { icon: "circle-large-outline", colour: warning, click: "aglint.checkHooks" },
  untrusted: { icon: "shield", colour: warning, click: "aglint.checkHooks" },
  restricted: { icon: "shield", colour: warning, click: "aglint.checkHooks" },
  incomplete: { icon: "warning", colour: warning },
  "no-sandbox": { icon: "warning", colour: warning },
  failed: { icon: "error", colour: error },
  off: { icon: "circle-slash" },
  stopped: { icon: "error", colour: error, click: "aglint.restart" },
};

type Choice = vscode.QuickPickItem & { command: string; arguments?: unknown[] };

/** The status bar item that says whether hooks were checked. */
export class StatusItem implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("aglint.hooks", vscode.StatusBarAlignment.Left);
  private status: Status = { state: "idle", message: "The server is starting." };

  constructor() {
    this.item.name = "aglint";
  }

  show(status: Status): void {
    if (status.state === "off" && !vscode.workspace.isTrusted) {
      const label = status.label && "Hooks not checked in Restricted Mode";
      status = { ...status, state: "restricted", label, message: "No hook runs until you trust this workspace." };
    }
    this.status = status;
    const hasFailure = status.state === "untrusted" && status.problems?.[0]?.failed === true; // found without running anything
    const { icon = "info", colour, click = "aglint.showStatus" } = states[hasFailure ? "failed" : status.state] ?? {};
    this.item.text = `$(${icon}) ${status.label ?? "aglint"}`;
    this.item.tooltip = `aglint: ${status.message}`;
    this.item.backgroundColor = colour === undefined ? undefined : new vscode.ThemeColor(colour);
    this.item.command = click;
    if (status.label === "") {
      this.item.hide(); // in a workspace without hooks it would be noise
    } else {
      this.item.show();
    }
  }

  showStopped(message: string): void {
    this.show({ state: "stopped", label: "aglint stopped", message });
  }

  /** Goes to the one failure, or else offers each problem and what can be done next. */
  async explain(): Promise<void> {
    const { state, message, problems } = this.status;
    const places = (problems ?? []).map(
      ({ name, cause, failed, location }): Choice => ({
        ...openCommand(location),
        label: `$(${failed ? "error" : "warning"}) ${plainLabel(name)}`,
        description: failed ? "failed" : "not checked",
        detail: plainLabel(cause),
      }),
    );
    const actions: Choice[] = [
      state === "off"
        ? { label: "$(gear) Turn hook checks on", command: "workbench.action.openSettings", arguments: ["aglint.runHooks"] }
        : { label: "$(run-all) Run all hook checks", command: "aglint.checkHooks" },
      { label: "$(beaker) Open the cases in the Testing view", command: "workbench.view.extension.test" },
      { label: "$(output) Show the output", command: "aglint.showOutput" },
    ];
    const isOneFailure = places.length === 1 && problems?.[0]?.failed === true;
    const choice = isOneFailure ? places[0] : await vscode.window.showQuickPick([...places, ...actions], { placeHolder: message });
    if (choice) {
      await vscode.commands.executeCommand(choice.command, ...(choice.arguments ?? []));
    }
    if (isOneFailure) {
      await vscode.commands.executeCommand("editor.action.showHover");
    }
  }

  dispose(): void {
    this.item.dispose();
  }
}
