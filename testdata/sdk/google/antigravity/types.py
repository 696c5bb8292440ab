"""The types that a policy sees."""
from __future__ import annotations

from dataclasses import dataclass


@dataclass
class ToolCall:
    name: str
    args: dict[str, object]
    server_name: str | None = None


@dataclass
class HookResult:
    allow: bool
    message: str = ""
