#!/bin/sh
# An Antigravity Stop hook. If a check fails, it sends the agent back to work, once a turn. It needs jq.
set -eu

# Put your own check here, such as `make test`. It must end within the timeout in hooks.json.
check() { git diff --check; }

payload=$(cat)
stops=$(printf '%s' "$payload" | jq -r '.executionNum')
workspace=$(printf '%s' "$payload" | jq -r '.workspacePaths[0] // empty')

# Above 0, a hook has sent the agent back already. Without this bound it could go round and round.
if [ "$stops" -gt 0 ] || [ -z "$workspace" ]; then exit 0; fi

# A hook starts in the folder of hooks.json, not in the workspace.
cd "$workspace"
if ! output=$(check 2>&1); then
  printf '%s' "$output" | jq -Rs '{decision: "continue", reason: ("Fix this before you stop:\n" + .[-2000:])}'
fi
