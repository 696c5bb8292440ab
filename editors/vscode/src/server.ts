import * as vscode from "vscode";
import { ExecuteCommandRequest, LanguageClient, State, type StaticFeature } from "vscode-languageclient/node";
import { runHooks, serverPath } from "./settings";
import type { Status, StatusItem } from "./status";

/** Asks the server for aglint/status notifications. */
const statusFeature: StaticFeature = {
  fillClientCapabilities(capabilities): void {
    capabilities.experimental = { ...(capabilities.experimental as object | undefined), aglintStatus: true };
  },
  initialize: (): void => undefined,
  getState: () => ({ kind: "static" }),
  clear: (): void => undefined,
};

/** The one aglsp of a window. */
export class Server {
  private client: LanguageClient | undefined;
  private pending: Promise<void> = Promise.resolve();

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly status: StatusItem,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  /** Restarts run one after another, so that quick changes of settings cannot leave two servers. */
  restart(): Promise<void> {
    this.pending = this.pending
      .then(() => this.stop())
      .then(() => this.start())
      .catch((error: unknown) => {
        const message = `the server did not start: ${error instanceof Error ? error.message : String(error)}`;
        this.status.show({ state: "stopped", message });
        void vscode.window.showErrorMessage(`aglint: ${message}`);
      });
    return this.pending;
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    if (client?.isRunning()) {
      await client.dispose();
    }
  }

  async checkHooks(): Promise<void> {
    await this.pending;
    await this.client?.sendRequest(ExecuteCommandRequest.type, { command: "aglint.runChecks" });
  }

  private async start(): Promise<void> {
    const client = new LanguageClient(
      "aglint",
      "aglint",
      { command: serverPath(this.context), args: ["--stdio"] },
      {
        // A hook's script can be in any language. The server stays silent on files that are not its own.
        documentSelector: [{ scheme: "file" }],
        initializationOptions: { runHooks: runHooks() },
        outputChannel: this.log,
        middleware: {
          // The server gets its one setting from runHooks() alone, whatever a workspace's settings say.
          workspace: { configuration: (params) => params.items.map(() => ({ runHooks: runHooks() })) },
        },
      },
    );
    client.registerFeature(statusFeature);
    client.onNotification("aglint/status", (status: Status) => {
      this.status.show(status);
    });
    client.onDidChangeState(({ newState }) => {
      if (newState === State.Stopped && this.client === client) {
        this.status.show({ state: "stopped", message: "the server stopped. Click to restart it." });
      }
    });
    this.client = client;
    await client.start();
  }
}
