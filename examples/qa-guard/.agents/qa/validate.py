"""Stop: sends the agent back once if its edits are untested, and logs how the turn ended."""

from __future__ import annotations

import json

import evidence
from project import MALFORMED, TEST_COMMAND, Json, read_payload


def status_of(conversation: str) -> str:
    """Judges the test runs since the last edit. A failure stands until the code changes."""
    edited = False
    results: list[str] = []
    for entry in evidence.entries(conversation):
        if entry["kind"] == "edit":
            edited, results = True, []
        elif entry["kind"] == "tests":
            results.append(entry["result"])
    if results[-1:] == ["pending"]:  # the run went into the background, and may have ended since
        late = evidence.test_result()
        evidence.append(conversation, late)
        results.append(late["result"])
    if "failed" in results:
        return "failed"
    if "passed" in results:
        return "passed"
    return "incomplete" if edited or results else "unchanged"


def decide(payload: Json) -> Json:
    conversation = payload["conversationId"]
    status = status_of(conversation) if payload["fullyIdle"] else "waiting"
    # executionNum counts the stops of this turn, which is what keeps this from looping.
    if status == "incomplete" and payload["executionNum"] == 0 and payload["terminationReason"] == "NO_TOOL_CALL":
        return {"decision": "continue", "reason": f"Your edits are untested. Run `{TEST_COMMAND}` and report the result as it is."}
    return finish(conversation, status)


def finish(conversation: str, status: str) -> Json:
    evidence.append(conversation, {"kind": "verdict", "status": status})
    return {"decision": "stop", "reason": f"QA status: {status}"}


def main() -> None:
    try:
        reply = decide(read_payload())
    except MALFORMED:
        reply = finish("unknown", "incomplete")
    print(json.dumps(reply))


if __name__ == "__main__":
    main()
