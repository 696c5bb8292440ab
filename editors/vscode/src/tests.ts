import { posix } from "node:path";
import * as vscode from "vscode";
import type { Range } from "vscode-languageclient/node";
import type { Server } from "./server";
import { asRange, isCancellation, messageOf, plainLabel } from "./text";

/** An element of the server's answer to aglint/cases. */
interface CaseFile {
  uri: string;
  name: string;
  error: string;
  cases: { name: string; label: string; range: Range; results: CaseResult[] }[];
}

interface CaseResult {
  case: string;
  name: string;
  status: "pass" | "fail" | "blocked";
  message: string;
  range: Range;
  expected: string;
  actual: string;
}

const childrenOf = (items: vscode.TestItemCollection): vscode.TestItem[] => [...items].map(([, item]) => item);

/** The cases in the Testing view. A file's id is its URI, and a case's is its name. */
export class CaseExplorer implements vscode.Disposable {
  private readonly controller = vscode.tests.createTestController("aglint", "aglint cases");
  private readonly shown = new WeakMap<vscode.TestItem, string>(); // the results that each case has in the view
  private readonly listening: vscode.Disposable;
  private running = 0;

  constructor(private readonly server: Server) {
    this.controller.refreshHandler = () => this.refresh();
    this.controller.createRunProfile("Run", vscode.TestRunProfileKind.Run, (request, token) => this.run(request, token), true);
    this.listening = server.onDidChange(() => this.refresh().catch(() => undefined)); // the status item says if the server has stopped
  }

  /** Lists the cases, and shows what they gave on a save, so that no tick outlives its truth. */
  private async refresh(): Promise<void> {
    const files = await this.server.request<CaseFile[]>("aglint/cases");
    const results = new Map<vscode.TestItem, CaseResult[]>();
    this.controller.items.replace(files.map((file) => this.fileItem(file, results)));
    const changed = [...results].filter(([item, now]) => JSON.stringify(now) !== (this.shown.get(item) ?? "[]"));
    if (this.running > 0) {
      return;
    }
    for (const [item] of changed.filter(([, now]) => now.length === 0)) {
      this.controller.invalidateTestResults(item);
      this.shown.delete(item);
    }
    if (changed.some(([, now]) => now.length > 0)) {
      // The view counts only the latest run, so that one has every result that still holds.
      const current = [...results].filter(([, now]) => now.length > 0);
      const run = this.controller.createTestRun(new vscode.TestRunRequest(current.map(([item]) => item)), "Latest results", false);
      for (const [item, now] of current) {
        this.report(run, item, now);
      }
      run.end();
    }
  }

  private fileItem(file: CaseFile, byItem: Map<vscode.TestItem, CaseResult[]>): vscode.TestItem {
    const uri = vscode.Uri.parse(file.uri);
    const parent = this.controller.items.get(file.uri) ?? this.controller.createTestItem(file.uri, plainLabel(posix.basename(file.name)), uri);
    parent.description = file.name.includes("/") ? plainLabel(posix.dirname(file.name)) : undefined;
    parent.error = file.error ? new vscode.MarkdownString().appendText(file.error) : undefined;
    const named = new Map(file.cases.filter(({ name }) => name !== "" && !name.includes("\0")).map((one) => [one.name, one]));
    parent.children.replace(
      [...named.values()].map(({ name, label, range, results }) => {
        const item = parent.children.get(name) ?? this.controller.createTestItem(name, plainLabel(label), uri);
        item.range = asRange(range);
        byItem.set(item, results);
        return item;
      }),
    );
    return parent;
  }

  private async run(request: vscode.TestRunRequest, token: vscode.CancellationToken): Promise<void> {
    const isAmong = (item: vscode.TestItem, items: readonly vscode.TestItem[]): boolean => items.some((one) => one === item || one === item.parent);
    const run = this.controller.createTestRun(request);
    this.running++;
    for (const file of childrenOf(this.controller.items)) {
      const cases = childrenOf(file.children).filter((item) => isAmong(item, request.include ?? [file]) && !isAmong(item, request.exclude ?? []));
      const isBrokenWhole = file.children.size === 0 && isAmong(file, request.include ?? [file]);
      if ((cases.length > 0 || isBrokenWhole) && !token.isCancellationRequested) {
        await this.runFile(run, file, cases, token);
      }
    }
    this.running--;
    run.end();
  }

  private async runFile(run: vscode.TestRun, file: vscode.TestItem, cases: vscode.TestItem[], token: vscode.CancellationToken): Promise<void> {
    cases.forEach((item) => {
      run.started(item);
    });
    try {
      const results = await this.server.execute<CaseResult[]>("aglint.runCases", [file.id, cases.map(({ id }) => id)], token);
      for (const item of cases) {
        this.report(run, item, results.filter((result) => result.case === item.id));
      }
    } catch (error) {
      for (const item of cases.length > 0 ? cases : [file]) {
        if (!isCancellation(error)) {
          run.errored(item, new vscode.TestMessage(messageOf(error)));
        }
      }
    }
  }

  /** A blocked case is skipped: it neither passed nor failed. */
  private report(run: vscode.TestRun, item: vscode.TestItem, results: CaseResult[]): void {
    this.shown.set(item, JSON.stringify(results));
    const failed = results.filter(({ status }) => status === "fail");
    const blocked = results.find(({ status }) => status === "blocked");
    for (const { status, name, message } of results) {
      run.appendOutput(`${status}: ${name}\n${message && `${message}\n`}`.replaceAll("\n", "\r\n"));
    }
    item.description = blocked && plainLabel(`blocked: ${blocked.message.split("\n")[0] ?? ""}`);
    if (failed.length > 0) {
      run.failed(item, failed.map((result) => failure(item, result, results.length > 1)));
    } else if (blocked || results.length === 0) {
      run.skipped(item);
    } else {
      run.passed(item);
    }
  }

  dispose(): void {
    this.listening.dispose();
    this.controller.dispose();
  }
}

function failure(item: vscode.TestItem, { name, message, expected, actual, range }: CaseResult, isOneOfSeveral: boolean): vscode.TestMessage {
  const text = isOneOfSeveral ? `${name}: ${message}` : message;
  const shown = expected === actual ? new vscode.TestMessage(text) : vscode.TestMessage.diff(text, expected, actual);
  shown.location = item.uri && new vscode.Location(item.uri, asRange(range));
  return shown;
}
