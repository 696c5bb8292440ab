#!/usr/bin/env python3
"""An Antigravity Stop hook. If a check fails, it sends the agent back to work, once a turn."""

import json
import subprocess
import sys

# Put your own check here, such as ["make", "test"]. It must end within the timeout in hooks.json.
CHECK = ["git", "diff", "--check"]


def main() -> None:
    payload = json.load(sys.stdin.buffer)
    # Above 0, a hook has sent the agent back already. Without this bound it could go round and round.
    if payload["executionNum"] > 0 or not payload["workspacePaths"]:
        return
    # A hook starts in the folder of hooks.json, not in the workspace.
    check = subprocess.run(CHECK, cwd=payload["workspacePaths"][0], capture_output=True, check=False)
    if check.returncode != 0:
        output = (check.stdout + check.stderr).decode(errors="replace")[-2000:]
        print(json.dumps({"decision": "continue", "reason": f"Fix this before you stop:\n{output}"}))


main()
