"""PreToolUse: allows the test command, denies destructive ones, and asks the user about the rest."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator

from project import EVIDENCE, MALFORMED, REPORT, TEST_COMMAND, WORKSPACE, Json, edited_path, is_test_run, read_payload

# A program, a pattern for what follows it, and what to call that.
# The list need not be complete: whatever it misses still goes to the user.
DESTRUCTIVE = [
    ("rm", r" (-\w*[rR]\w*|--recursive) ", "a recursive delete"),
    ("find", r" -delete ", "a recursive delete"),
    ("git", r" push (.* )?(-\w*f\w*|--force\S*|--mirror|--delete|\+\S+) ", "a force push"),
    ("git", r" (reset (.* )?--hard|clean (.* )?(-\w*f\w*|--force)) ", "discarding work"),
    ("npm|pnpm|yarn|cargo|poetry|uv", r" publish ", "publishing"),
    ("sudo|doas", r"", "running as root"),
    (r"dd|mkfs\S*|shred", r"", "overwriting data"),
]

PROTECTED = (EVIDENCE, WORKSPACE / ".agents")


def simple_commands(line: str) -> Iterator[list[str]]:
    """Splits at every operator, even inside quotes, so that `sh -c '...'` and `$(...)` hide nothing."""
    unquoted = re.sub(r"""\\\n|["'\\]""", "", line)
    for part in re.split(r"[;&|()`\n]", unquoted):
        yield part.split()


def destruction_in(line: str) -> str | None:
    for words in simple_commands(line):
        names = [word.rpartition("/")[2] for word in words]
        for programs, pattern, what in DESTRUCTIVE:
            # A program can stand anywhere: after env, xargs or a variable.
            at = next((i for i, name in enumerate(names) if re.fullmatch(programs, name)), None)
            if at is not None and re.search(pattern, f" {' '.join(words[at + 1 :])} "):
                return what
    return None


def decide_command(args: Json) -> Json:
    if is_test_run(args):
        REPORT.unlink(missing_ok=True)  # an old report must not stand in for this run's
        return {"decision": "allow"}
    if what := destruction_in(args["CommandLine"]):
        return {"decision": "deny", "reason": f"The QA guard does not permit {what}."}
    return {"decision": "force_ask", "reason": f"Only `{TEST_COMMAND}` is approved in advance."}


def decide_edit(args: Json) -> Json | None:
    if any(edited_path(args).is_relative_to(folder) for folder in PROTECTED):
        return {"decision": "deny", "reason": "The QA guard and its evidence are not yours to edit."}
    return None


def decide(call: Json) -> Json | None:
    if call["name"] == "run_command":
        return decide_command(call["args"])
    if call["name"] == "run_workflow":
        return {"decision": "force_ask", "reason": "A workflow can run commands that no hook sees."}
    return decide_edit(call["args"])


def main() -> None:
    try:
        reply = decide(read_payload()["toolCall"])
    except MALFORMED:
        reply = {"decision": "deny", "reason": "The QA guard could not read this call."}
    if reply is not None:  # silence is "no opinion"; {} would deny the call
        print(json.dumps(reply))


if __name__ == "__main__":
    main()
