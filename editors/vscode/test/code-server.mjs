// Starts code-server with the packaged extension, and opens a workspace in Chromium, in Restricted Mode.
import { execFileSync, spawn } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const extension = path.dirname(path.dirname(fileURLToPath(import.meta.url)));

function onPath(name) {
  const found = process.env.PATH.split(path.delimiter).map((dir) => path.join(dir, name)).find(existsSync);
  if (!found) throw new Error(`this test needs ${name} on PATH`);
  return found;
}

function write(file, content) {
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, JSON.stringify(content));
}

function listening(server) {
  return new Promise((resolve, reject) => {
    let output = "";
    server.stdout.on("data", (data) => {
      const address = /listening on (http:\/\/127\.0\.0\.1:\d+)/.exec((output += data));
      if (address) resolve(address[1]);
    });
    server.on("exit", () => reject(new Error(`code-server ended:\n${output}`)));
  });
}

export async function openEditor({ workspaceSettings }) {
  const top = realpathSync(mkdtempSync(path.join(tmpdir(), "aglint-vscode-")));
  const [workspace, empty, data, vsix] = ["garden", "shop", "data", "aglint.vsix"].map((name) => path.join(top, name));
  mkdirSync(empty);
  cpSync(path.join(extension, "..", "..", "testdata", "editor"), workspace, { recursive: true });
  write(path.join(workspace, ".vscode", "settings.json"), workspaceSettings);
  write(path.join(data, "User", "settings.json"), {
    "workbench.startupEditor": "none",
    "workbench.colorTheme": "Default Dark Modern",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "chat.disableAIFeatures": true,
    "editor.minimap.enabled": false,
    "files.autoSave": "off",
    "security.workspace.trust.startupPrompt": "never", // so a folder opens in Restricted Mode
    "testing.automaticallyOpenTestResults": "neverOpen", // it would cover the editor, and only at times
    "terminal.integrated.gpuAcceleration": "off", // so its text is in the page
  });
  execFileSync(process.execPath, [path.join(extension, "scripts", "package.mjs"), `linux-${process.arch}`, vsix], { stdio: "inherit" });

  const program = onPath("code-server");
  // It needs its own Node first on PATH; with another, the page loads but no extension starts.
  const env = { PATH: path.dirname(program) + path.delimiter + process.env.PATH, HOME: path.join(top, "home"), EXTENSIONS_GALLERY: "{}" };
  const folders = ["--user-data-dir", data, "--extensions-dir", path.join(top, "extensions")];
  execFileSync(program, [...folders, "--install-extension", vsix], { env });
  const flags = ["--auth", "none", "--bind-addr", "127.0.0.1:0", "--disable-telemetry", "--disable-update-check"];
  const server = spawn(program, [...folders, ...flags], { env, detached: true, stdio: ["ignore", "pipe", "inherit"] });
  let browser;
  const close = async () => {
    await browser?.close();
    process.kill(-server.pid, "SIGKILL");
    rmSync(top, { recursive: true, force: true, maxRetries: 5 });
  };
  try {
    const address = await listening(server);
    browser = await chromium.launch({ executablePath: onPath("chromium"), args: ["--disable-gpu", "--disable-quic"] });
    const page = await browser.newPage({ viewport: { width: 1200, height: 700 } });
    page.setDefaultTimeout(180_000);
    const open = async (folder) => {
      await page.goto(`${address}/?folder=${folder}`);
      await page.locator(".statusbar-item", { hasText: /^\s*Restricted Mode/ }).waitFor();
    };
    await open(workspace);
    return { page, workspace, empty, open, close };
  } catch (error) {
    await close();
    throw error;
  }
}
