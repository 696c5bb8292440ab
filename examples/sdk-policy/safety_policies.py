"""What a coding agent may do: pass policies(handler) to LocalAgentConfig(policies=...)."""
from collections.abc import Callable

from google.antigravity import types
from google.antigravity.hooks import policy

ROUTINE_COMMANDS = ("npm test", "git status", "git diff")


def is_routine(args: dict) -> bool:
    return args.get("CommandLine", "") in ROUTINE_COMMANDS


def uses_sudo(args: dict) -> bool:
    return "sudo" in args.get("CommandLine", "").split()


def policies(handler: Callable[[types.ToolCall], bool]) -> list[policy.Policy]:
    return [
        policy.deny("run_command", when=uses_sudo),
        policy.allow("run_command", when=is_routine),
        policy.allow("view_file"),
        # An ask on "run_command" would go before the allow above, and hide it. One on "*" comes after.
        policy.ask_user("*", handler=handler),
    ]
