#!/bin/sh
# An Antigravity Stop hook. When the agent is done, it posts to the webhook in NOTIFY_URL. It needs jq.
# Set that variable where you start Antigravity: the address is a secret, so keep it out of this file.
set -eu

# Not idle: a background task still runs, and the message is empty.
message=$(jq -c 'select(.fullyIdle) | {text: ("Antigravity stopped: " + .terminationReason)}')
if [ -n "${NOTIFY_URL:-}" ] && [ -n "$message" ]; then
  # Standard output is the hook's reply, so the server's answer must not go there.
  curl -fsS --max-time 5 -H 'Content-Type: application/json' -d "$message" "$NOTIFY_URL" >/dev/null || true
fi
