#!/bin/sh
# An Antigravity PreToolUse hook. It reads the call as JSON on standard input, with jq.
# It prints a decision to deny the call, or nothing to leave it to the usual permissions.
# Any other output spoils the reply, so log to standard error.

deny() {
  printf '{"decision": "deny", "reason": "%s"}\n' "$1"
  exit 0
}

command=$(jq -r '.toolCall.args.CommandLine // empty')
[ -n "$command" ] || deny "The guard could not read the command."

# Words, not the start of the line: this also catches `make && /usr/bin/git -C app "push"`.
words=$(printf '%s' "$command" | tr -d "\"'" | tr -c '[:alnum:]_-' '\n')
has() { printf '%s\n' "$words" | grep -qix -e "$1"; }

if has git && has push; then deny "Leave git push to the user."; fi
if has npm && has publish; then deny "Leave npm publish to the user."; fi
