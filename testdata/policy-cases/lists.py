"""Lists for the cases beside this file, mistakes included."""
from __future__ import annotations

import importlib
import os
import sys
from typing import Any

from google.antigravity.hooks.policy import allow, allow_all, ask_user, confirm_run_command, deny, deny_all, workspace_only

print("what a file prints is not the answer")

R = "run_command"
empty: list[Any] = []
both = [allow(R), deny(R)]
exact_first = [deny_all(), allow(R)]
hidden_allow = [allow(R, when=lambda a: True), ask_user(R, handler=sys.exit)]
bypassed = [deny("*", when=lambda a: True), allow(R)]
nested = [[confirm_run_command()], allow_all()]
raises = [allow(R, when=lambda a: 1 / 0), allow_all()]
wrong_key = [deny(R, when=lambda a: "sudo" in a.get("command", ""))]
glob = [deny("run_*")]
bare_name = [deny("close")]
server = [deny("tickets/*")]
from_environment = deny(os.environ.get("FORBIDDEN", "finish"))
unhandled = [ask_user(R)]
contained = workspace_only(["."])


def optional(strict: bool = True, handler: Any = None) -> list[Any]:
    return [ask_user(R, handler=handler)] if strict else []


async def awaited(confirm: Any) -> list[Any]:
    return [ask_user(R, handler=confirm)]


def by_role(role: str) -> list[Any]:
    return [allow_all()] if role == "admin" else [deny_all()]


def exits() -> None:
    sys.exit(0)


def imports() -> None:
    importlib.import_module("not_installed")
