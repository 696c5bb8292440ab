#!/usr/bin/env node
// An Antigravity Stop hook. If a check fails, it sends the agent back to work, once a turn.
import { spawnSync } from "node:child_process";
import { json } from "node:stream/consumers";

// Put your own check here, such as "npm test". It must end within the timeout in hooks.json.
const CHECK = "git diff --check";

const payload = await json(process.stdin);
// Above 0, a hook has sent the agent back already. Without this bound it could go round and round.
if (payload.executionNum === 0 && payload.workspacePaths.length > 0) {
  // A hook starts in the folder of hooks.json, not in the workspace.
  const check = spawnSync(CHECK, { cwd: payload.workspacePaths[0], shell: true, encoding: "utf8" });
  if (check.status !== 0) {
    const output = `${check.stdout}${check.stderr}`.slice(-2000);
    console.log(JSON.stringify({ decision: "continue", reason: `Fix this before you stop:\n${output}` }));
  }
}
