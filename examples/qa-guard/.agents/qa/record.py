"""PostToolUse: appends what happened to the evidence log.

Redaction misses secrets that it does not know, so no argument, file content or
error text is logged at all: only paths, program names and counts.
"""

from __future__ import annotations

import re
import sys

import evidence
from project import MALFORMED, WORKSPACE, Json, edited_path, is_test_run, read_payload


def describe(payload: Json) -> Json:
    call = payload["toolCall"]
    if call["name"] != "run_command":
        path = edited_path(call["args"])
        if not path.is_relative_to(WORKSPACE):
            return {"kind": "edit-elsewhere"}  # such as the agent's own plan, which needs no test
        return {"kind": "edit", "path": path.relative_to(WORKSPACE).as_posix()}
    if is_test_run(call["args"]):
        return evidence.test_result()
    program = re.match(r"\s*([a-z][\w.-]{0,19})(\s|$)", call["args"]["CommandLine"])
    return {"kind": "command", "program": program[1] if program else "other", "error": bool(payload.get("error"))}


def main() -> None:
    try:
        payload = read_payload()
        evidence.append(payload["conversationId"], describe(payload))
    except MALFORMED:
        print("qa-guard: could not read the payload, so nothing was recorded", file=sys.stderr)
    print("{}")


if __name__ == "__main__":
    main()
