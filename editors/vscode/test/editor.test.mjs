// Drives the packaged extension as a person would. Set SCREENSHOTS to a folder to keep a picture of each step.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import process from "node:process";
import { after, afterEach, before, test } from "node:test";
import { openEditor } from "./code-server.mjs";

let editor, page;

before(async () => {
  // Were these obeyed, no server would start, or hooks would run unasked.
  editor = await openEditor({ workspaceSettings: { "aglint.serverPath": "/no/such/server", "aglint.runHooks": "always" } });
  page = editor.page;
});

afterEach(async (t) => {
  if (process.env.SCREENSHOTS) {
    await page.screenshot({ path: path.join(process.env.SCREENSHOTS, `${t.name.replaceAll(" ", "-")}.png`) });
  }
});

after(() => editor?.close());

const visible = (selector, text) => page.locator(selector, { hasText: text }).filter({ visible: true }).first().waitFor();

async function pick(query, row) {
  await page.keyboard.press("Escape");
  await page.keyboard.press("Control+P");
  await page.locator(".quick-input-box input").fill(query);
  await visible(".quick-input-list .monaco-list-row.focused", row);
  await page.keyboard.press("Enter");
  await page.locator(".quick-input-widget").waitFor({ state: "hidden" });
}

const command = (title) => pick(`>${title}`, title);

/** Opens a file with the cursor just inside the first occurrence of some text. */
async function openAt(file, text) {
  const before = readFileSync(path.join(editor.workspace, file), "utf8").split(text)[0].split("\n");
  await pick(`${file}:${before.length}:${before.at(-1).length + 2}`, path.basename(file));
  await visible(".tab.active", path.basename(file));
  await visible(".view-line", text);
}

test("a misspelt event gets a squiggle", async () => {
  await openAt(".agents/hooks.json", "PreToolUs");
  await page.locator(".squiggly-error").first().waitFor();
  await command("Show or Focus Hover");
  await visible(".monaco-hover", "hook-event-unknown");
  await visible(".statusbar-item", "Hooks not checked");
});

test("its quick fix is applied", async () => {
  await page.keyboard.press("Escape");
  await page.keyboard.press("Control+.");
  await visible(".action-widget .monaco-list-row.focused", "PreToolUse");
  await page.keyboard.press("Enter");
  await visible(".view-line", '"PreToolUse"');
  await page.locator(".squiggly-error").waitFor({ state: "detached" });
});

test("saving asks before hooks run", async () => {
  await page.keyboard.press("Control+S");
  await page.locator(".notification-toast .monaco-button").first().click();
  await visible(".statusbar-item", "Hooks checked");
  assert.match(readFileSync(path.join(editor.workspace, ".agents/hooks.json"), "utf8"), /"PreToolUse"/);
});

test("tool names are completed in a matcher", async () => {
  await openAt(".agents/hooks.json", "run_command");
  await page.keyboard.press("Control+Space");
  await visible(".suggest-widget .monaco-list-row", "read_file");
});

test("a schedule is explained on hover", async () => {
  await openAt(".agents/plugins/garden/sidecars/patrol/sidecar.json", "CRON_TZ");
  await command("Show or Focus Hover");
  await visible(".monaco-hover", "06:20");
});

test("saving a script that prints an empty object fails its contract", async () => {
  await openAt(".agents/hooks/gate.sh", "#!/bin/sh");
  await page.keyboard.press("Control+A");
  await page.keyboard.insertText("cat >/dev/null; printf '\\173\\175'");
  await page.keyboard.press("Control+S");
  await visible(".statusbar-item", "Hook checks failed");
  await openAt(".agents/hooks.json", "sh hooks/gate.sh");
  await visible(".codelens-decoration", /probes: every reply was invalid\)/);
  await command("Show or Focus Hover");
  await visible(".monaco-hover", "aglint simulate");
  await visible(".monaco-hover", "Quick Fix");
});

test("the server restarts and checks hooks on command", async () => {
  await command("aglint: Restart Server");
  await visible(".statusbar-item", "Hooks not checked");
  await command("aglint: Run Hook Checks");
  await visible(".statusbar-item", "Hook checks failed");
});
