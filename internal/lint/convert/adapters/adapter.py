"""Runs a hook that was written for Claude Code, Cursor or Gemini CLI under Antigravity.

    python3 hooks/adapter.py EVENT NAME

NAME is an entry of adapted.json, beside this file. Its command gets the input, variables
and folder that it was written for. Its exit status and reply become Antigravity's reply.
"""

from __future__ import annotations

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from typing import Any

HERE = os.path.dirname(os.path.abspath(__file__))
PROJECT = os.path.dirname(os.path.dirname(HERE))


def load(name: str) -> Any:
    with open(os.path.join(HERE, name), encoding="utf-8-sig") as file:
        return json.load(file)


def old_call(table: Any, hook: Any, call: Any) -> tuple[list[str], Any]:
    """Returns the names that a tool call may have had, and its arguments."""
    name, args = call.get("name", ""), call.get("args") or {}
    spell = table["mcp"][hook["from"]].format
    if name == "call_mcp_tool":
        old = spell(server=args.get("ServerName"), tool=args.get("ToolName"))
        return [old], args.get("Arguments") or {}
    if name.startswith("mcp_"):  # any underscore may end the server's name
        cuts = [i for i in range(5, len(name)) if name[i] == "_"]
        return [spell(server=name[4:i], tool=name[i + 1 :]) for i in cuts], args
    old_args = {table["arguments"].get(key, key): args[key] for key in args}
    chunks = args.get("ReplacementChunks")
    if chunks:
        old_args["old_string"] = "\n".join(c.get("TargetContent", "") for c in chunks)
        old_args["new_string"] = "\n".join(c.get("ReplacementContent", "") for c in chunks)
    if "file_path" in old_args:
        old_args["file_path"] = os.path.join(PROJECT, old_args["file_path"])
    if "url" in old_args:
        old_args.setdefault("prompt", old_args["url"])
    return table["tools"][hook["from"]].get(name, [name]), old_args


def tool_fields(table: Any, hook: Any, payload: Any) -> Any:
    """Returns what the script is told of a tool call, or None if it is not for it."""
    names, args = old_call(table, hook, payload.get("toolCall") or {})
    names = [name for name in names if re.search(hook.get("matcher", ""), name)]
    for key, pattern in hook.get("only", {}).items():
        if not re.search(pattern, str(args.get(key, ""))):
            return None
    event, error = hook["event"].lower(), payload.get("error", "")
    if not names or event == ("posttooluse" if error else "posttoolusefailure"):
        return None
    if "new_string" in args and names[0] in ("MultiEdit", "Write"):  # Cursor's Write
        edit = {key: args.get(key, "") for key in ("old_string", "new_string")}
        args.update(edits=[edit], content=args["new_string"])
    fields = {"tool_name": names[0], "tool_input": args}
    fields["tool_use_id"] = (payload.get("toolCall") or {}).get("id", "")
    if "error" in payload:
        fields["tool_response"] = {"error": error} if error else {}
    if error:
        fields["error"] = fields["error_message"] = error
    if event.endswith("mcpexecution"):
        fields.update(tool_name=names[0].partition(":")[2], tool_input=json.dumps(args))
    elif hook["from"] == "cursor" and "tooluse" not in event:
        fields.update(args, task=args.get("prompt", ""))
    if event == "beforereadfile" and os.path.isfile(args.get("file_path", "")):
        with open(args["file_path"], encoding="utf-8", errors="replace") as file:
            fields["content"] = file.read()
    return fields


def old_input(table: Any, hook: Any, event: str, payload: Any) -> Any:
    """Returns the script's input, or None if the script would not have run."""
    fields: Any = {}
    if event in ("PreToolUse", "PostToolUse"):
        fields = tool_fields(table, hook, payload)
    elif event == "PreInvocation" and hook["event"] != "BeforeModel":
        prompt = payload.get("lastUserInput", "")
        is_new = not payload.get("invocationNum") and payload.get("lastUserInput") != ""
        fields = {"prompt": prompt} if is_new else None
    elif event == "SessionStart":
        fields = {"source": "startup"}
    elif event == "Stop":
        count = payload.get("executionNum", 0)
        fields = {"stop_hook_active": count > 0, "loop_count": count}
        fields["status"] = "error" if payload.get("error") else "completed"
        if count >= hook.get("loop_limit", count + 1):
            return None
    if fields is None:
        return None
    return {
        "hook_event_name": hook["event"],
        "session_id": payload.get("conversationId"),
        "conversation_id": payload.get("conversationId"),
        "transcript_path": payload.get("transcriptPath"),
        "cwd": payload.get("cwd") or PROJECT,
        "workspace_roots": payload.get("workspacePaths") or [PROJECT],
        "model": payload.get("modelName"),
        **fields,
    }


def run(table: Any, hook: Any, sent: Any) -> tuple[int, str, str]:
    """Returns the command's exit status, standard output and standard error."""
    variables = dict.fromkeys(table["variables"][hook["from"]], PROJECT)
    text = json.dumps(sent, ensure_ascii=False, separators=(",", ":"))
    # With files, not pipes, nothing waits for what the script leaves in the background.
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
        try:
            status = subprocess.run(
                [shutil.which("bash") or "sh", "-c", hook["command"]],
                input=text.encode(errors="replace"),
                stdout=out,
                stderr=err,
                cwd=PROJECT,
                env={**os.environ, **hook.get("env", {}), **variables},
                timeout=hook["timeout"],
                check=False,
            ).returncode
        except subprocess.TimeoutExpired:
            return -1, "", "the hook timed out"
        out.seek(0)
        err.seek(0)
        said = [file.read().decode("utf-8-sig", "replace") for file in (out, err)]
    return status, said[0].strip(), said[1].strip()


def as_object(value: Any) -> Any:
    return value if isinstance(value, dict) else {}


def meaning(hook: Any, status: int, out: str, err: str) -> Any:
    """Returns what the script meant: a decision, and a reason, args or context."""
    try:
        said = json.loads(out or "{}")
    except ValueError:
        said = None
    is_reply = isinstance(said, dict)
    if status == 2 or hook.get("failClosed") and (status != 0 or not is_reply):
        told = said.get("agent_message") if is_reply else None
        return {"decision": "deny", "reason": told or err}
    if status != 0:  # the other tools go on, where Antigravity would refuse the call
        return {}
    if not is_reply:
        return {"context": out} if hook["from"] == "claude" else {}
    halts = said.get("continue") is False
    if hook["from"] == "cursor":
        more = said.get("followup_message")
        word = "deny" if halts or more else said.get("permission")
        return {
            "decision": word if word != "allow" else None,
            "reason": more or said.get("agent_message") or said.get("user_message"),
            "args": said.get("updated_input"),
            "context": said.get("additional_context"),
        }
    inner = as_object(said.get("hookSpecificOutput"))
    asked = as_object(inner.get("decision"))  # of PermissionRequest
    decision: Any = str(said.get("decision"))
    if hook["from"] == "gemini":
        decision = {"block": "deny", "deny": "deny", "ask": "ask"}.get(decision)
    else:
        decision = {"block": "deny", "approve": "allow"}.get(decision)
        decision = inner.get("permissionDecision") or asked.get("behavior") or decision
    reason = inner.get("permissionDecisionReason") or asked.get("message")
    args = inner.get("updatedInput") or asked.get("updatedInput")
    return {
        "decision": "halt" if halts else decision,
        "reason": reason or said.get("reason") or said.get("stopReason"),
        "args": args or inner.get("tool_input"),
        "context": inner.get("additionalContext"),
    }


def overwrite(table: Any, call: Any, changed: Any) -> Any:
    """Returns changed arguments under Antigravity's names."""
    if call["name"] == "call_mcp_tool":
        return {"Arguments": {**(call["args"].get("Arguments") or {}), **changed}}
    old = {key: table["arguments"].get(key, key) for key in call["args"]}
    return {key: changed[old[key]] for key in old if old[key] in changed}


def new_reply(table: Any, name: str, event: str, payload: Any, meant: Any) -> Any:
    decision, reason = meant.get("decision"), str(meant.get("reason") or "")
    refuses = decision in ("deny", "halt")
    reason = reason or f"The hook {name} objects."
    if event == "PreToolUse":
        if refuses:
            return {"decision": "deny", "reason": reason}
        reply: Any = {}
        if decision == "ask":
            reply = {"decision": "force_ask", "reason": reason}
        elif decision == "allow":
            reply = {"decision": "auto_approve"}
        if as_object(meant.get("args")):
            changed = overwrite(table, payload["toolCall"], meant["args"])
            reply = {"decision": "allow", **reply, "overwrite": changed}
        return reply
    if event == "Stop" and decision == "deny":
        return {"decision": "continue", "reason": reason}
    if event == "PreInvocation" and refuses:
        step = {"errorMessage": {"userMessage": reason}}
        return {"terminationBehavior": "terminate", "injectSteps": [step]}
    if event in ("SessionStart", "PreInvocation") and meant.get("context"):
        step = {"systemMessage": {"systemMessage": str(meant["context"])}}
        return {"injectSteps": [step]}
    return None


def main(event: str, name: str) -> None:
    table, payload = load("adapted.json"), json.load(sys.stdin.buffer)
    hook = table["hooks"][name]
    sent = old_input(table, hook, event, payload)
    if sent is None:
        return
    status, out, err = run(table, hook, sent)
    if status != 0:  # for Antigravity's log, and for aglint --run-hooks
        sys.stderr.write(f"adapter: the script exited with status {status}\n")
    sys.stderr.write(err)
    meant = {} if hook.get("async") else meaning(hook, status, out, err)
    reply = new_reply(table, name, event, payload, meant)
    if reply:  # Antigravity takes {} for a refusal
        print(json.dumps(reply))


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2])
