#!/usr/bin/env node
// An Antigravity PreToolUse hook. It reads the call as JSON on standard input.
// It prints a decision to deny the call, or nothing to leave it to the usual permissions.
// A crash blocks the call too. Any other output spoils the reply, so log to standard error.

// A command is denied if it has all the words of an entry, in any order.
const DENIED = ["git push", "npm publish"];

function main(input = "") {
  const command = JSON.parse(input).toolCall.args.CommandLine;
  // Words, not the start of the line: this also catches `make && /usr/bin/git -C app "push"`.
  const words = command.toLowerCase().replace(/["']/g, "").split(/[^\w-]+/);
  const entry = DENIED.find((denied) => denied.split(" ").every((word) => words.includes(word)));
  if (entry) {
    console.log(JSON.stringify({ decision: "deny", reason: `Leave ${entry} to the user.` }));
  }
}

let input = "";
process.stdin.setEncoding("utf8");
process.stdin.on("data", (chunk) => (input += chunk));
process.stdin.on("end", () => main(input));
