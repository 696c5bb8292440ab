// Drives the packaged extension as a person would. Set SCREENSHOTS to a folder to keep a picture of each step.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import process from "node:process";
import { after, afterEach, before, test } from "node:test";
import { actionsOn } from "./actions.mjs";
import { openEditor } from "./code-server.mjs";

let editor, page, user;

before(async () => {
  // Were these obeyed, no server would start, or hooks would run unasked.
  editor = await openEditor({ workspaceSettings: { "aglint.serverPath": "/no/such/server", "aglint.runHooks": "always" } });
  page = editor.page;
  user = actionsOn(page);
});

afterEach(async (t) => {
  if (process.env.SCREENSHOTS) {
    await page.screenshot({ path: path.join(process.env.SCREENSHOTS, `${t.name.replaceAll(" ", "-")}.png`) });
  }
});

after(() => editor?.close());

const toast = ".notification-toast";
const row = ".monaco-list-row";
const saved = (folder, file) => readFileSync(path.join(folder, file), "utf8");

test("in Restricted Mode a misspelt event is found and fixed", async () => {
  await user.openAt(editor.workspace, ".agents/hooks.json", "PreToolUs");
  await page.locator(".squiggly-error").first().waitFor();
  await user.hover("hook-event-unknown");
  await user.press("Escape");
  await user.until(`.action-widget ${row}.focused`, "PreToolUse", () => user.press("Control+."));
  await user.press("Enter");
  await page.locator(".squiggly-error").waitFor({ state: "detached" });
  await user.press("Control+S");
  await page.locator(".tab.dirty").waitFor({ state: "detached" });
  assert.match(saved(editor.workspace, ".agents/hooks.json"), /"PreToolUse"/);
});

test("in Restricted Mode no hook runs, and the controls say why", async () => {
  await user.status("Hooks not checked in Restricted Mode");
  await user.until(toast, "runs no hook in Restricted Mode", () => user.command("aglint: Try a Call"));
  await user.command("Notifications: Clear All Notifications");
  assert.equal(await page.locator(".codelens-decoration a").count(), 0);
  await user.clickStatus();
  await user.answer("Manage Workspace Trust");
  await user.trustWorkspace();
  await user.status("Hooks: 1 not checked");
});

test("a missed trust question is asked again", async () => {
  await user.until(toast, "Do you trust", user.clickStatus);
  await user.command("Notifications: Toggle Do Not Disturb Mode"); // hides it unanswered, as time would
  await user.command("Notifications: Toggle Do Not Disturb Mode");
  await page.locator(toast).waitFor({ state: "hidden" });
  await user.until(toast, "Do you trust", user.clickStatus);
  await user.answer("Yes, trust and run");
  await user.status("Hooks checked");
});

test("the first completion is a hook, and a trailing comma is one problem", async () => {
  await user.openAt(editor.workspace, ".agents/hooks.json", "no-publishing");
  for (const key of ["Control+End", "ArrowUp", "ArrowUp", "End"]) await user.press(key);
  await page.keyboard.insertText(",");
  await user.see("#status\\.problems", /^\s*1\s+0\s*$/);
  await user.until(`.suggest-widget ${row}.focused`, /new \w+ hook/, () => user.press("Control+Space"));
  await user.command("File: Revert File");
});

test("a plugin that is not installed is checked by aglint alone too", async () => {
  const files = {
    "kit/plugin.json": '{"name": "kit", "description": "Tools for the garden."}',
    "kit/hooks.json": '{"rest": {"Stop": [{"command": "true"}]},}',
    "kit/skills/sow/SKILL.md": "---\nname: sow\ndescription: Sows a bed. Use when the soil is warm.\n---\nRake the bed level, draw rows a hand apart, sow thinly, and water with a fine rose.\n",
  };
  for (const [file, content] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(editor.workspace, file)), { recursive: true });
    writeFileSync(path.join(editor.workspace, file), content);
  }
  const language = "#status\\.editor\\.mode";
  await user.see("#status\\.problems", /^\s*1\s/);
  await user.openAt(editor.workspace, "kit/hooks.json", "rest");
  await user.see(language, "Antigravity JSON");
  await user.see("#status\\.problems", /^\s*1\s+0\s/);
  await user.openAt(editor.workspace, "kit/skills/sow/SKILL.md", "Rake");
  await user.see(language, "Markdown");
});

test("a schedule is explained on hover", async () => {
  await user.openAt(editor.workspace, ".agents/plugins/garden/sidecars/patrol/sidecar.json", "CRON_TZ");
  await user.hover("06:20");
});

test("the terminal has aglint", async () => {
  await user.command("Terminal: Create New Terminal");
  await user.see(".xterm-rows", /[$#]/);
  await page.keyboard.type("aglint list\n");
  await user.see(".xterm-rows", /will\sload/);
  await page.keyboard.type("exit\n");
});

test("an empty folder gets a guard", async () => {
  await editor.open(editor.empty);
  await user.command("Workspaces: Manage Workspace Trust");
  await user.trustWorkspace();
  await page.locator('.activitybar a[aria-label="aglint"]').click();
  await user.click(".welcome-view .monaco-button", "New Hook");
  await user.choose("guard", "denies some commands");
  await user.see(".quick-input-title", "language");
  await user.choose("python", "python");
  await user.see(".quick-input-title", "Name the guard");
  await user.press("Enter");
  await user.answer("Yes, trust and run");
  await user.statusAfterSave("Hooks checked");
  await user.see(`.pane-body ${row}`, "no-push");
  await user.see(".codelens-decoration", /Check "no-push" on PreToolUse \(\d+ probes/);
});

test("a tried call shows its verdict", async () => {
  await user.click(".codelens-decoration a", "Try a call");
  await user.see(".quick-input-title", "Try a call");
  await user.choose("git push --force", "run_command");
  await user.see(".view-line", /Verdict:\srefused/);
});

test("one click saves it as a case", async () => {
  await user.click(".codelens-decoration a", "Save as a case");
  await user.see(".view-line", /git\spush\s--force\sgets\sdeny/);
  assert.match(saved(editor.empty, ".agents/hooks/no-push.agtest.yaml"), /args: \{CommandLine: git push --force\}\n {4}expect: \{decision: deny\}/);
  await user.statusAfterSave("Hooks checked");
});

test("the Testing view runs the cases", async () => {
  await user.command("View: Close All Editors");
  await user.command("Testing: Focus on Test Explorer View");
  await user.click(`.test-explorer ${row}`, "no-push.agtest.yaml");
  await user.see(`.test-explorer ${row}`, "git push --force gets deny");
  await user.command("Test: Clear All Results");
  await user.command("Test: Run All Tests");
  await user.see(".result-summary", "3/3");
});

test("a wrong key is marked on the script's line, and the status leads there", async () => {
  await user.openAt(editor.empty, ".agents/hooks/no-push.py", "CommandLine");
  await user.press("Backspace");
  await page.keyboard.insertText("c");
  await page.locator(".squiggly-error, .squiggly-warning").first().waitFor();
  await user.press("Control+S");
  await user.statusAfterSave("4 failed");
  await user.command("View: Close All Editors");
  await user.clickStatus();
  await user.see(`.quick-input-list ${row}.focused`, 'hook "no-push"');
  await user.press("Enter");
  await user.see(".tab.active", "no-push.py");
  await user.hover("CommandLine");
  await page.locator(".test-explorer .codicon-testing-failed-icon").first().waitFor();
});

test("a rule's page is rendered", async () => {
  await user.press("Escape");
  await user.until(`.action-widget ${row}`, "Explain", () => user.press("Control+."));
  await user.press("ArrowUp");
  await user.see(`.action-widget ${row}.focused`, "Explain");
  await user.press("Enter");
  await page.frameLocator("iframe.webview:visible").frameLocator("#active-frame").locator("h2", { hasText: "What happens" }).waitFor();
});

test("Migrate shows its plan before it writes", async () => {
  mkdirSync(path.join(editor.empty, ".claude", "commands"), { recursive: true });
  writeFileSync(path.join(editor.empty, ".claude", "commands", "tidy.md"), "---\ndescription: Tidies the code.\n---\nRemove dead code.\n");
  await user.command("View: Close All Editors");
  await user.command("aglint: Migrate from Another Tool");
  await user.see(".view-line", "tidy.md");
  await user.answer("Write the Files");
  await user.see(".tab.active", "migrate --write");
  await page.locator('.activitybar a[aria-label="aglint"]').click();
  await user.see(`.pane-body ${row}`, "tidy");
});

test("the server restarts", async () => {
  await user.command("aglint: Restart Server");
  await user.status("Hooks: 1 failed, 3 not checked");
});
