import * as vscode from "vscode";

/** The parameters of the server's aglint/status notification. */
export interface Status {
  state: string;
  message: string;
}

const labels: Record<string, string | undefined> = {
  idle: "$(circle-large-outline) Hooks not checked",
  running: "$(sync~spin) Checking hooks",
  checked: "$(pass) Hooks checked",
  incomplete: "$(warning) Some hooks not checked",
  failed: "$(error) Hook checks failed",
  untrusted: "$(shield) Hooks not checked",
  off: "$(circle-slash) Hook checks off",
  "no-sandbox": "$(warning) Hooks not checked",
  stopped: "$(error) aglint stopped",
};

/** The status bar item that says whether hooks were checked. */
export class StatusItem implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("aglint.hooks", vscode.StatusBarAlignment.Left);
  private hasHooks = false;
  private state = "idle";

  constructor() {
    this.item.name = "aglint";
    this.show({ state: "idle", message: "Hooks are checked when you save one." });
  }

  show({ state, message }: Status): void {
    this.state = state;
    this.item.text = labels[state] ?? "aglint";
    this.item.tooltip = `aglint: ${message}`;
    this.item.command = state === "stopped" ? "aglint.restart" : "aglint.checkHooks";
    this.update();
  }

  /** In a workspace without hooks the item would be noise. */
  setHasHooks(hasHooks: boolean): void {
    this.hasHooks = hasHooks;
    this.update();
  }

  private update(): void {
    if (this.hasHooks || !["idle", "untrusted", "off"].includes(this.state)) {
      this.item.show();
    } else {
      this.item.hide();
    }
  }

  dispose(): void {
    this.item.dispose();
  }
}
