"""Print the syntax tree of each source, without running any of it.

Standard input has one JSON string a line. Standard output has a line about this
interpreter, then a line for each source. The annotations are quoted for Python 3.8.
"""

import ast
import gc
import json
import os
import sys

MAX_DEPTH = 500
MAX_NODES = 60_000
NAME_FIELDS = ("id", "attr", "arg", "name", "module", "rest")
NOWHERE = (0, 0, 0, 0)
# Stands in for a gap in a list, so that defaults and keys keep in step with their parameters and values.
GAP = ast.Pass()


def describe_constant(value: object) -> "tuple[str, str]":
    kind = type(value).__name__
    if isinstance(value, bytes):
        return kind, value.decode("utf-8", "replace")
    if isinstance(value, str) or isinstance(value, (int, float)) and value < 2**53:
        return kind, str(value)
    return kind, ""


def describe(node: ast.AST) -> "tuple[str, str]":
    """Return the node's kind, and its text where that is more than a name."""
    kind = type(node).__name__
    if isinstance(node, ast.Constant) or kind == "MatchSingleton":
        return describe_constant(vars(node)["value"])
    if isinstance(node, ast.alias):
        return kind, node.name + " " + (node.asname or "")
    if isinstance(node, ast.ImportFrom):
        return kind, "." * node.level + (node.module or "")
    if isinstance(node, (ast.Global, ast.Nonlocal)):
        return kind, " ".join(node.names)
    return kind, ""


def flatten(tree: ast.AST) -> "dict[str, object]":
    """Give each node three words (field, kind, text) and five numbers (parent, start and end)."""
    queue: "list[tuple[ast.AST, int, str, int]]" = [(tree, 0, "", 0)]
    words: "list[str]" = []
    numbers: "list[int]" = []
    for index, (node, parent, field, depth) in enumerate(queue):
        if depth > MAX_DEPTH or len(queue) > MAX_NODES:
            return {"deep": True}
        kind, text = describe(node)
        own = vars(node)
        for name in node._fields:
            value = own.get(name)
            if isinstance(value, list):
                queue += [(child or GAP, index, name, depth + 1) for child in value if not isinstance(child, str)]
            elif isinstance(value, ast.AST):
                if not isinstance(value, ast.Load):
                    queue.append((value, index, name, depth + 1))
            elif name in NAME_FIELDS and not text:
                text = value or ""
        words += field, kind, text
        numbers.append(parent)
        if own.get("end_lineno"):
            numbers += own["lineno"], own["col_offset"], own["end_lineno"], own["end_col_offset"]
        else:
            numbers += NOWHERE
    return {"words": words, "numbers": numbers}


def dump(source: str) -> "dict[str, object]":
    try:
        return flatten(ast.parse(source))
    except SyntaxError as error:
        return {"error": error.msg, "line": error.lineno or 1, "column": error.offset or 1}
    except ValueError as error:  # a zero byte, before Python 3.12
        return {"error": str(error), "line": 1, "column": 1}
    except (RecursionError, MemoryError):
        return {"deep": True}


def main() -> None:
    gc.disable()
    os.chdir(os.sep)  # so that the folder it started in can be removed
    print(json.dumps({"minor": sys.version_info[1], "executable": sys.executable}), flush=True)
    for line in sys.stdin.buffer:
        print(json.dumps(dump(json.loads(line)), separators=(",", ":")), flush=True)


main()
