// What a person does in the editor. Each action waits for what it leads to, never for a time.
import { readFileSync } from "node:fs";
import path from "node:path";

export function actionsOn(page) {
  const find = (selector, text) => page.locator(selector, { hasText: text }).filter({ visible: true }).first();
  const see = (selector, text) => find(selector, text).waitFor();
  const click = (selector, text) => find(selector, text).click();
  const press = (keys) => page.keyboard.press(keys);

  /** Makes an attempt again, each time with twice as long to succeed. */
  async function persist(attempt) {
    for (let timeout = 4000; ; timeout *= 2) {
      try {
        return await attempt(timeout);
      } catch (error) {
        if (timeout > 100_000) throw error;
      }
    }
  }

  /** Repeats an action until something shows: a hover, a menu or a list that was asked for too early stays empty. */
  const until = (selector, text, action) =>
    persist(async (timeout) => {
      await action();
      await find(selector, text).waitFor({ timeout });
    });

  const firstRow = ".quick-input-list .monaco-list-row.focused";

  /** Types in the open quick input, and takes the row that comes first. */
  async function choose(typed, row) {
    await page.locator(".quick-input-box input").fill(typed);
    await see(firstRow, row);
    await press("Enter");
  }

  async function pick(query, row) {
    await persist(async (timeout) => {
      await press("Escape");
      await press("F1");
      await page.locator(".quick-input-box input").fill(query, { timeout });
      await find(firstRow, row).waitFor({ timeout });
    });
    await press("Enter");
  }

  const command = (title) => pick(`>${title}`, title);

  /** Opens a file with the cursor just inside the first occurrence of some text. */
  async function openAt(folder, file, text) {
    const before = readFileSync(path.join(folder, file), "utf8").split(text)[0].split("\n");
    await pick(`${file}:${before.length}:${before.at(-1).length + 2}`, path.basename(file));
    await see(".editor-group-container.active .tab.active", path.basename(file));
    await see(".editor-group-container.active .monaco-editor.focused .view-line", text);
  }

  /** Clicks a button of a notification. One that has hidden itself meanwhile is still under the bell. */
  const answer = (button) =>
    persist((timeout) =>
      find(".notification-list-item .monaco-button", button).click({ timeout }).catch(async (error) => {
        await command("Notifications: Show Notifications");
        throw error;
      }),
    );

  async function trustWorkspace() {
    await click(".workspace-trust-editor .monaco-button", /^\s*Trust\s*/);
    await see(".workspace-trust-editor", "You trust this folder");
    await press("Escape");
    await command("View: Close All Editors");
  }

  const statusItem = '.statusbar-item[id$="aglint.hooks"]';

  /** On a busy machine, the run that follows a save can reach its time limit. One that is asked for has none. */
  async function statusAfterSave(text) {
    // The status item names a failure first, and then only the notification tells of the limit.
    const outOfTime = page.locator(`${statusItem}[aria-label*="no time"]`).or(find(".notification-toast", "no time"));
    await find(statusItem, text).or(outOfTime).first().waitFor();
    if (await outOfTime.count()) await command("aglint: Run Hook Checks");
    await see(statusItem, text);
  }

  return {
    statusAfterSave, find, see, click, press, choose, pick, command, openAt, until, answer, trustWorkspace,
    hover: (text) => until(".monaco-hover", text, () => command("Show or Focus Hover")),
    status: (text) => see(statusItem, text),
    clickStatus: () => click(statusItem),
  };
}
