"""The evidence log, and the test report that feeds it."""

from __future__ import annotations

import json
from contextlib import suppress
from datetime import datetime, timezone
from xml.etree import ElementTree

from project import EVIDENCE, LOG, REPORT, Json


def append(conversation: str, entry: Json) -> None:
    time = datetime.now(timezone.utc).isoformat(timespec="seconds")
    line = json.dumps({"time": time, "conversation": conversation, **entry}) + "\n"
    EVIDENCE.mkdir(exist_ok=True)
    # One unbuffered write in append mode, so that parallel agents cannot mix their lines.
    with LOG.open("ab", buffering=0) as log:
        log.write(line.encode())


def entries(conversation: str) -> list[Json]:
    found: list[Json] = []
    for line in LOG.read_bytes().splitlines() if LOG.exists() else []:
        with suppress(ValueError):  # a line that a crash cut off
            found.append(json.loads(line))
    return [entry for entry in found if entry["conversation"] == conversation]


def test_result() -> Json:
    """Reads the report, since a hook is told neither a command's output nor its exit status."""
    try:
        cases = list(ElementTree.parse(REPORT).iter("testcase"))
    except (OSError, ElementTree.ParseError):
        return {"kind": "tests", "result": "pending"}
    ran = [case for case in cases if case.find("skipped") is None]
    failed = [case for case in ran if case.find("failure") is not None or case.find("error") is not None]
    result = "failed" if failed else "passed" if ran else "empty"
    return {"kind": "tests", "result": result, "ran": len(ran), "failed": len(failed)}
