"""Just enough of a policy engine to give the measured results."""
from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from google.antigravity.types import HookResult, ToolCall

STRONGEST_FIRST = ["deny", "ask", "allow"]


@dataclass(frozen=True)
class Policy:
    tool: str
    decision: str
    when: Any = None
    ask_user: Any = None
    name: str = ""


def allow(tool: str, **options: Any) -> Policy:
    return Policy(tool, "allow", **options)


def deny(tool: str, **options: Any) -> Policy:
    return Policy(tool, "deny", **options)


def ask_user(tool: str, handler: Any = None, **options: Any) -> Policy:
    return Policy(tool, "ask", ask_user=handler, **options)


def allow_all() -> Policy:
    return allow("*")


def deny_all() -> Policy:
    return deny("*")


def confirm_run_command() -> list[Policy]:
    return [deny("run_command"), allow_all()]


def workspace_only(workspaces: list[str]) -> list[Policy]:
    return [deny(tool, name="workspace_only") for tool in ("view_file", "create_file", "edit_file")]


@dataclass
class Hook:
    rules: list[Policy]

    async def run(self, context: object, call: ToolCall) -> HookResult:
        targets = [f"{call.server_name}/{call.name}", f"{call.server_name}/*"] if call.server_name else [call.name]
        targets.append("*")
        fitting = [r for r in self.rules if r.tool in targets and r.name != "workspace_only"]
        fitting.sort(key=lambda r: (targets.index(r.tool), STRONGEST_FIRST.index(r.decision)))
        try:
            rule = next((r for r in fitting if r.when is None or r.when(call.args)), allow_all())
            return HookResult(bool(rule.ask_user(call)) if rule.decision == "ask" else rule.decision == "allow")
        except Exception as error:
            return HookResult(False, f"Policy evaluation failed: {error!r}")


def enforce(rules: list[Policy], *, mcp_servers: list[object] | None = None) -> Hook:
    for rule in rules:
        if not isinstance(rule, Policy):
            raise ValueError("an item is no rule")
        if rule.decision == "ask" and rule.ask_user is None:
            raise ValueError("ASK_USER is missing its handler")
        if "/" in rule.tool and mcp_servers is None:
            raise ValueError("a rule names a server, and mcp_servers is missing")
    return Hook(rules)
