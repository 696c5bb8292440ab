#!/usr/bin/env python3
"""An Antigravity PreToolUse hook. It reads the call as JSON on standard input.

It prints a decision to deny the call, or nothing to leave it to the usual permissions.
A crash blocks the call too. Any other output spoils the reply, so log to standard error.
"""

import json
import re
import sys

# A command is denied if it has all the words of an entry, in any order.
DENIED = ["git push", "npm publish"]


def main() -> None:
    command = json.load(sys.stdin.buffer)["toolCall"]["args"]["CommandLine"]
    # Words, not the start of the line: this also catches `make && /usr/bin/git -C app "push"`.
    words = re.findall(r"[\w-]+", re.sub("[\"']", "", command.lower()))
    for entry in DENIED:
        if all(word in words for word in entry.split()):
            print(json.dumps({"decision": "deny", "reason": f"Leave {entry} to the user."}))
            return


main()
