"""Put one tool call through a list of policies, with the SDK that is installed.

Standard input has the request and standard output the answer, both as JSON. What
the user's code prints goes to standard error. The annotations are quoted for old Pythons.
"""

import sys

sys.path = [entry for entry in sys.path if entry]  # the workspace must not shadow the imports below

import asyncio
import dataclasses
import importlib
import importlib.machinery
import importlib.util
import inspect
import json
import os
import traceback
from pathlib import Path
from typing import Any


class Failed(Exception):
    """The case cannot pass, through a fault in the case or in the policy."""


class Recorder:
    """Stands in for an ask handler."""

    def __init__(self) -> None:
        self.asked = False

    def __call__(self, call: object, reason: str = "") -> bool:
        self.asked = True
        return False


def load_module(path: Path) -> Any:
    """Import the file, under its full name if it is part of a package."""
    top = path.parent
    while (top / "__init__.py").is_file() and top != Path.cwd():
        top = top.parent
    if top != path.parent:
        sys.path.insert(0, str(top))
        parts = path.relative_to(top).with_suffix("").parts
        return importlib.import_module(".".join(parts[:-1] if path.stem == "__init__" else parts))
    name = "aglint_policy" if path.stem in sys.modules else path.stem
    loader = importlib.machinery.SourceFileLoader(name, str(path))
    spec = importlib.util.spec_from_file_location(name, path, loader=loader)
    assert spec, "a file that is given a loader has a spec"
    module = importlib.util.module_from_spec(spec)
    sys.modules[name] = module
    loader.exec_module(module)
    return module


def flatten(value: Any) -> "list[Any]":
    value = getattr(value, "policies", value)  # an agent's configuration
    return [rule for item in value for rule in flatten(item)] if isinstance(value, (list, tuple)) else [value]


def call_factory(factory: Any) -> "list[Any]":
    args: "list[Any]" = []
    keywords: "dict[str, Recorder]" = {}
    guessed: "dict[str, Recorder]" = {}
    for name, parameter in inspect.signature(factory).parameters.items():
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            continue
        value, is_handler = Recorder(), "handler" in f"{name} {parameter.annotation}".lower()
        if parameter.default is parameter.empty and not is_handler:
            guessed[name] = value
        elif parameter.default is not parameter.empty and not (is_handler and parameter.default is None):
            value = parameter.default
        if parameter.kind is parameter.POSITIONAL_ONLY:
            args.append(value)
        else:
            keywords[name] = value
    advice = "which is no handler; name a list, or a function whose other parameters have defaults"
    try:
        result = factory(*args, **keywords)
        rules = flatten(asyncio.run(result) if inspect.iscoroutine(result) else result)
    except (TypeError, AttributeError, KeyError) as error:
        if guessed and "Recorder" in str(error):
            raise Failed(f'the function needs "{next(iter(guessed))}", {advice}') from None
        raise
    for name, recorder in guessed.items():
        if not any(getattr(rule, "ask_user", None) is recorder for rule in rules):
            raise Failed(f'the function needs "{name}", {advice}')
    return rules


def load_rules(path: Path, name: str) -> "list[Any]":
    value = load_module(path)
    for part in name.split("."):
        if not hasattr(value, part):
            raise Failed(f'{path.name} has nothing named "{name}"')
        value = getattr(value, part)
    return call_factory(value) if callable(value) else flatten(value)


def decide(request: "dict[str, Any]") -> "dict[str, object]":
    path = Path(request["file"])
    sys.path[:0] = [str(path.parent), os.getcwd(), os.path.abspath("src")]
    try:
        policy = importlib.import_module("google.antigravity.hooks.policy")
        types = importlib.import_module("google.antigravity.types")
    except Exception as error:
        return {"noSDK": f"{type(error).__name__}: {error}"}
    recorder = Recorder()
    rules = [
        dataclasses.replace(rule, ask_user=recorder) if isinstance(rule, policy.Policy) and rule.ask_user else rule
        for rule in load_rules(path, request["name"])
    ]
    server, _, tool = request["tool"].rpartition("/")
    call = types.ToolCall(name=tool, args=request["args"], **({"server_name": server} if server else {}))
    context = getattr(sys.modules.get("google.antigravity.hooks.hooks"), "HookContext", object)()
    try:
        hook = policy.enforce(rules, mcp_servers=[])
    except ValueError as error:
        raise Failed(f"the SDK refuses the policy: {error}") from None
    result = asyncio.run(hook.run(context, call))
    return {
        "decision": "ask" if recorder.asked else "allow" if result.allow else "deny",
        "message": "" if recorder.asked else result.message,
        "confined": any(rule.name == "workspace_only" and rule.tool == tool for rule in rules),
    }


def main() -> None:
    request = json.loads(sys.stdin.buffer.read())
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    try:
        answer = decide(request)
    except Failed as error:
        answer = {"fault": str(error)}
    except ModuleNotFoundError as error:
        answer = {"noModule": error.name or str(error)}
    except BaseException as error:
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if not frame.filename.startswith("<")]
        print(
            *traceback.format_list(frames), *traceback.format_exception_only(type(error), error), sep="", end="", file=sys.stderr
        )
        answer = {"fault": f"the policy raised {type(error).__name__}: {error}"}
    print(json.dumps(answer), file=answers, flush=True)
    sys.stdout.flush()
    os._exit(0)  # a thread that the file started must not keep the case waiting


main()
