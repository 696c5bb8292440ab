// Builds the .vsix for one platform, with aglsp and aglint inside: node scripts/package.mjs [TARGET] [OUTPUT]
import { execFileSync } from "node:child_process";
import { copyFileSync, readFileSync, rmSync } from "node:fs";
import path from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";

const extension = path.dirname(path.dirname(fileURLToPath(import.meta.url)));
const repository = path.join(extension, "..", "..");
const pages = "https://github.com/aglint/aglint";
const target = process.argv[2] ?? `${process.platform}-${process.arch}`;
const output = path.resolve(process.argv[3] ?? path.join(extension, `aglint-${target}.vsix`));

const [system, processor] = target.split("-");
const GOOS = { linux: "linux", alpine: "linux", darwin: "darwin", win32: "windows" }[system];
const GOARCH = { x64: "amd64", arm64: "arm64" }[processor];
if (!GOOS || !GOARCH) {
  process.stderr.write(`unknown target "${target}": use linux, alpine, darwin or win32, then -x64 or -arm64\n`);
  process.exit(2);
}

const { version } = JSON.parse(readFileSync(path.join(extension, "package.json"), "utf8"));
const bin = path.join(extension, "bin");
const linkerFlags = `-s -w -X github.com/aglint/aglint/internal/base/version.release=${version}`;
rmSync(bin, { recursive: true, force: true });
execFileSync("go", ["build", "-trimpath", "-ldflags", linkerFlags, "-o", bin + path.sep, "./cmd/aglsp", "./cmd/aglint"], {
  cwd: repository,
  env: { ...process.env, GOOS, GOARCH, CGO_ENABLED: "0" },
  stdio: "inherit",
});
await build({
  entryPoints: [path.join(extension, "src", "extension.ts")],
  outfile: path.join(extension, "dist", "extension.js"),
  bundle: true,
  minify: true,
  platform: "node",
  mainFields: ["module", "main"], // the "main" of jsonc-parser hides its imports from a bundler
  external: ["vscode"],
});
copyFileSync(path.join(repository, "LICENSE"), path.join(extension, "LICENSE"));
await createVSIX({ cwd: extension, target, packagePath: output, dependencies: false, allowMissingRepository: true, baseImagesUrl: `${pages}/raw/HEAD/editors/vscode`, baseContentUrl: `${pages}/blob/HEAD/editors/vscode` });
