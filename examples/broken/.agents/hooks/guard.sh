#!/bin/sh
# Written for Claude Code, whose payload has the command under "command".
if grep -q '"command": *"git push --force'; then
  echo '{"decision": "deny", "reason": "No force pushes."}'
fi
