#!/usr/bin/env python3
"""An Antigravity Stop hook. When the agent is done, it posts to the webhook in NOTIFY_URL.

Set that variable where you start Antigravity: the address is a secret, so keep it out of this file.
"""

import json
import os
import subprocess
import sys


def main() -> None:
    payload = json.load(sys.stdin.buffer)
    url = os.environ.get("NOTIFY_URL")
    if not url or not payload["fullyIdle"]:  # not idle: a background task still runs
        return
    message = json.dumps({"text": f"Antigravity stopped: {payload['terminationReason']}"})
    # Standard output is the hook's reply, so the server's answer must not go there.
    subprocess.run(
        ["curl", "-fsS", "--max-time", "5", "-H", "Content-Type: application/json", "-d", message, url],
        stdout=subprocess.DEVNULL,
        check=False,
    )


main()
