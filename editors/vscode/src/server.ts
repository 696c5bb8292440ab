import * as vscode from "vscode";
import { ExecuteCommandRequest, LanguageClient, State, type Middleware, type StaticFeature } from "vscode-languageclient/node";
import { takeOver } from "./language";
import { runHooks, serverPath } from "./settings";
import type { Status, StatusItem } from "./status";
import { messageOf, showFailure } from "./text";

/** Asks the server for its aglint/status, aglint/changed and aglint/claimed notifications. */
const viewsFeature: StaticFeature = {
  fillClientCapabilities(capabilities): void {
    capabilities.experimental = { ...(capabilities.experimental as object | undefined), aglintStatus: true, aglintViews: true };
  },
  initialize: (): void => undefined,
  getState: () => ({ kind: "static" }),
  clear: (): void => undefined,
};

/** The one aglsp of a window. */
export class Server {
  private client: LanguageClient | undefined;
  private pending: Promise<void> = Promise.resolve();
  private readonly changed = new vscode.EventEmitter<void>();
  private settling: NodeJS.Timeout | undefined;

  /** Fires once files or results have changed and a moment has passed without more. */
  readonly onDidChange = this.changed.event;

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
        const message = `the server did not start: ${messageOf(error)}`;
        this.status.showStopped(message);
        showFailure(message);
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

  async request<Result>(method: string, params: object = {}, token?: vscode.CancellationToken): Promise<Result> {
    await this.pending;
    if (!this.client?.isRunning()) {
      throw new Error('the server is not running; try "aglint: Restart Server"');
    }
    return token ? this.client.sendRequest(method, params, token) : this.client.sendRequest(method, params);
  }

  execute<Result>(command: string, args: unknown[] = [], token?: vscode.CancellationToken): Promise<Result> {
    return this.request(ExecuteCommandRequest.method, { command, arguments: args }, token);
  }

  private async start(): Promise<void> {
    const client = new LanguageClient(
      "aglint",
      "aglint",
      { command: serverPath(this.context), args: ["--stdio"] },
      {
        // A hook's script can be in any language. The server stays silent on files that are not its own.
        documentSelector: [{ scheme: "file" }, { scheme: "aglint" }],
        initializationOptions: { runHooks: runHooks() },
        outputChannel: this.log,
        middleware: this.middleware(),
      },
    );
    client.registerFeature(viewsFeature);
    client.onNotification("aglint/status", (status: Status) => {
      this.status.show(status);
    });
    client.onNotification("aglint/changed", () => {
      this.announceChange();
    });
    client.onNotification("aglint/claimed", takeOver);
    client.onDidChangeState(({ newState }) => {
      if (newState === State.Stopped && this.client === client) {
        this.status.showStopped("the server stopped. Click to restart it.");
      }
    });
    this.client = client;
    await client.start();
    this.announceChange();
  }

  private announceChange(): void {
    clearTimeout(this.settling);
    this.settling = setTimeout(() => {
      this.changed.fire();
    }, 200);
  }

  private middleware(): Middleware {
    return {
      // The server gets its one setting from runHooks() alone, whatever a workspace's settings say.
      workspace: { configuration: (params) => params.items.map(() => ({ runHooks: runHooks() })) },
      executeCommand: (command, args: unknown[]) => this.execute(command, args).catch(showFailure),
      // VS Code has the headings of Markdown and the paths in its links already.
      provideDocumentSymbols: (document, token, next) => (document.languageId === "markdown" ? null : next(document, token)),
      provideCompletionItem: (document, at, context, token, next) => {
        const isInLink = document.languageId === "markdown" && /\]\([^)]*$/.test(document.lineAt(at).text.slice(0, at.character));
        return isInLink ? null : next(document, at, context, token);
      },
      window: {
        showDocument: async (params, token, next) => {
          const page = vscode.Uri.parse(params.uri);
          if (page.scheme !== "aglint") {
            const result = await next(params, token);
            return result instanceof Error ? { success: false } : result;
          }
          await vscode.commands.executeCommand("vscode.open", page, { viewColumn: vscode.ViewColumn.Two });
          return { success: true };
        },
      },
    };
  }
}
