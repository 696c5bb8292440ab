"""What the three hooks share. To adopt the guard, change TEST_COMMAND."""

from __future__ import annotations

import json
import sys
from pathlib import Path
from typing import Any

# Any command will do that writes JUnit XML to REPORT.
TEST_COMMAND = "python3 -m pytest --junitxml=qa-evidence/report.xml"

# A hook runs in the folder of hooks.json, so paths start from this file.
WORKSPACE = Path(__file__).resolve().parents[2]
EVIDENCE = WORKSPACE / "qa-evidence"
REPORT = EVIDENCE / "report.xml"
LOG = EVIDENCE / "log.jsonl"

Json = dict[str, Any]

# What reading a payload of the wrong shape can raise.
MALFORMED = (ValueError, KeyError, TypeError, AttributeError)


def read_payload() -> Json:
    payload = json.loads(sys.stdin.buffer.read())
    if not isinstance(payload, dict):
        raise TypeError("the payload is not an object")
    return payload


def is_test_run(args: Json) -> bool:
    """Compares the whole line, so that nothing can be chained to the approved command."""
    in_workspace = (WORKSPACE / args.get("Cwd", "")).resolve() == WORKSPACE
    return bool(args["CommandLine"].strip() == TEST_COMMAND and in_workspace and not args.get("BypassSandbox"))


def edited_path(args: Json) -> Path:
    """The current file tools send Path, and the older ones TargetFile."""
    path: str = args["Path"] if "Path" in args else args["TargetFile"]
    return (WORKSPACE / path).resolve()
