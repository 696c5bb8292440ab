import * as vscode from "vscode";
import { Program } from "./program";
import type { Server } from "./server";
import type { StatusItem } from "./status";
import { plainLabel, showFailure } from "./text";

/** Every command asks what it must, and leaves the work to the server or to aglint. One that fails says why. */
export function registerCommands(context: vscode.ExtensionContext, server: Server, status: StatusItem, log: vscode.OutputChannel): vscode.Disposable[] {
  const program = new Program(context);
  const commands: Record<string, () => unknown> = {
    checkHooks: whenTrusted(() => server.execute("aglint.runChecks")),
    try: whenTrusted(() => tryCall(server)),
    migrate: whenTrusted(() => migrate(server, program)),
    doctor: async () => program.show(await chooseFolder(), ["doctor"]),
    newHook: () => newHook(server),
    newSkill: () => create(server, "skill", "review-changes"),
    newRule: () => create(server, "rule", "code-style"),
    newSidecar: () => create(server, "sidecar", "nightly-review"),
    fixWorkspace: () => server.execute("aglint.fix"),
    fixRule: () => fixRule(server),
    forgetTrust: () => server.execute("aglint.revokeTrust"),
    showStatus: () => status.explain(),
    showOutput: log.show.bind(log),
    getStarted: () => vscode.commands.executeCommand("workbench.action.openWalkthrough", `${context.extension.id}#start`),
    restart: () => server.restart(),
  };
  return [
    vscode.workspace.registerTextDocumentContentProvider(Program.scheme, program),
    ...Object.entries(commands).map(([name, run]) =>
      vscode.commands.registerCommand(`aglint.${name}`, () => Promise.resolve().then(run).catch(showFailure)),
    ),
  ];
}

function whenTrusted(run: () => Promise<unknown>): () => Promise<unknown> {
  return async () => {
    if (vscode.workspace.isTrusted) {
      return run();
    }
    const choice = await vscode.window.showWarningMessage("aglint runs no hook in Restricted Mode.", "Manage Workspace Trust");
    return choice && vscode.commands.executeCommand("workbench.trust.manage");
  };
}

/** Ends the command quietly if the user dismissed a question. */
async function answered<Answer>(question: Thenable<Answer | undefined>): Promise<Answer> {
  const answer = await question;
  if (answer === undefined) {
    throw new vscode.CancellationError();
  }
  return answer;
}

async function chooseFolder(): Promise<vscode.Uri> {
  const [first, second] = vscode.workspace.workspaceFolders ?? [];
  if (!first) {
    throw new Error("open a folder first");
  }
  return second ? (await answered(vscode.window.showWorkspaceFolderPick())).uri : first.uri;
}

/** The file being edited says which workspace is meant. */
async function currentPlace(): Promise<string> {
  const file = vscode.window.visibleTextEditors.map(({ document }) => document.uri).find((uri) => vscode.workspace.getWorkspaceFolder(uri));
  const active = vscode.window.activeTextEditor?.document.uri;
  return ((active && vscode.workspace.getWorkspaceFolder(active) ? active : file) ?? (await chooseFolder())).toString();
}

async function tryCall(server: Server): Promise<void> {
  const [place, tools] = await Promise.all([currentPlace(), server.request<{ name: string; doc: string }[]>("aglint/tools")]);
  const picker = vscode.window.createQuickPick();
  picker.title = "Try a call: only the hooks run, never the call itself";
  picker.placeholder = "Type a command or a path, and choose the tool that gets it";
  picker.items = tools.map(({ name, doc }) => ({ label: name, description: doc.replaceAll("`", ""), alwaysShow: true }));
  const call = await answered(
    new Promise<string[] | undefined>((resolve) => {
      picker.onDidAccept(() => {
        resolve([picker.value, picker.activeItems[0]?.label ?? "run_command"]);
        picker.hide();
      });
      picker.onDidHide(() => {
        resolve(undefined);
        picker.dispose();
      });
      picker.show();
    }),
  );
  const progress = { location: vscode.ProgressLocation.Window, title: "Trying the call" };
  await vscode.window.withProgress(progress, () => server.execute("aglint.tryCall", [...call, place]));
}

async function newHook(server: Server): Promise<void> {
  const kinds = [
    { label: "guard", description: "denies some commands", example: "no-push" },
    { label: "stop-gate", description: "sends the agent back to work, once, if a check fails", example: "tests-pass" },
    { label: "notifier", description: "posts to a webhook when the agent is done", example: "notify" },
  ];
  const kind = await answered(vscode.window.showQuickPick(kinds, { title: "What should the hook do?" }));
  const language = await answered(vscode.window.showQuickPick(["python", "sh", "node"], { title: "In which language?" }));
  await create(server, kind.label, kind.example, language);
}

async function create(server: Server, kind: string, example: string, language = ""): Promise<void> {
  const place = await currentPlace();
  const name = await answered(vscode.window.showInputBox({ title: `Name the ${kind}`, prompt: "Use small letters, digits and hyphens.", value: example }));
  await server.execute("aglint.new", [kind, name, language, place]);
}

async function fixRule(server: Server): Promise<void> {
  const counts = new Map<string, number>();
  for (const { source, code } of vscode.languages.getDiagnostics().flatMap(([, diagnostics]) => diagnostics)) {
    if (source === "aglint" && code !== undefined) {
      const rule = String(typeof code === "object" ? code.value : code);
      counts.set(rule, (counts.get(rule) ?? 0) + 1);
    }
  }
  if (counts.size === 0) {
    void vscode.window.showInformationMessage("aglint has no finding to fix.");
    return;
  }
  const rules = [...counts].sort(([, a], [, b]) => b - a).map(([rule, count]) => ({ label: plainLabel(rule), description: String(count) }));
  const choice = await answered(vscode.window.showQuickPick(rules, { title: "Apply every fix of which rule? Review the result; Undo takes it all back" }));
  await server.execute("aglint.fix", [choice.label]);
}

/** Migrating runs the old hooks and the new ones to compare them, so it needs trust. */
async function migrate(server: Server, program: Program): Promise<void> {
  const folder = await chooseFolder();
  await server.execute("aglint.askTrust", [folder.toString()]);
  const { status, stdout } = await program.show(folder, ["migrate"]);
  const hasPlan = status === 0 && stdout.includes("--write"); // aglint suggests that flag only when there is something to write
  if (hasPlan && (await vscode.window.showInformationMessage("Nothing has been written yet. Carry out this plan?", "Write the Files"))) {
    await program.show(folder, ["migrate", "--write"]);
  }
}
