#!/usr/bin/env node
// An Antigravity Stop hook. When the agent is done, it posts to the webhook in NOTIFY_URL.
// Set that variable where you start Antigravity: the address is a secret, so keep it out of this file.
import { spawnSync } from "node:child_process";
import { json } from "node:stream/consumers";

const payload = await json(process.stdin);
const url = process.env.NOTIFY_URL;
// Not idle: a background task still runs.
if (url && payload.fullyIdle) {
  const message = JSON.stringify({ text: `Antigravity stopped: ${payload.terminationReason}` });
  // Standard output is the hook's reply, so the server's answer must not go there.
  spawnSync("curl", ["-fsS", "--max-time", "5", "-H", "Content-Type: application/json", "-d", message, url], {
    stdio: ["ignore", "ignore", "inherit"],
  });
}
