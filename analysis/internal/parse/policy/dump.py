"""Print the syntax tree of each source, without running any of it.

Standard input has one JSON string a line. Standard output has a line about this
interpreter, then a line for each source. The annotations are quoted for Python 3.8.
"""
import ast
import gc
import json
import sys

MAX_DEPTH = 500
MAX_NODES = 60_000
NAME_FIELDS = ("id", "attr", "arg", "name", "module")


def describe(node: ast.AST) -> "dict[str, object]":
    row: "dict[str, object]" = {"kind": type(node).__name__}
    if isinstance(node, ast.Constant):
        row["kind"] = type(node.value).__name__
        row["text"] = node.value if isinstance(node.value, str) else ""
    elif isinstance(node, ast.alias):
        row["text"] = node.name + " " + (node.asname or "")
    elif isinstance(node, ast.ImportFrom):
        row["text"] = "." * node.level + (node.module or "")
    elif isinstance(node, (ast.Global, ast.Nonlocal)):
        row["text"] = " ".join(node.names)
    else:
        for field in NAME_FIELDS:
            if field in node._fields and isinstance(getattr(node, field), str):
                row["text"] = getattr(node, field)
    if getattr(node, "end_lineno", None):
        row["at"] = [getattr(node, a) for a in ("lineno", "col_offset", "end_lineno", "end_col_offset")]
    return row


def dump(source: str) -> "dict[str, object]":
    try:
        queue: "list[tuple[ast.AST, int, str, int]]" = [(ast.parse(source), 0, "", 0)]
    except SyntaxError as error:
        return {"error": error.msg, "line": error.lineno or 1, "column": error.offset or 1}
    except (RecursionError, MemoryError):
        return {"deep": True}
    rows = []
    for index, (node, parent, field, depth) in enumerate(queue):
        if depth > MAX_DEPTH or len(queue) > MAX_NODES:
            return {"deep": True}
        rows.append(dict(describe(node), parent=parent, field=field))
        for name, value in ast.iter_fields(node):
            for child in value if isinstance(value, list) else [value]:
                if child is None and name == "kw_defaults":
                    child = ast.Pass()  # keeps the defaults in step with their parameters
                if isinstance(child, ast.AST) and not isinstance(child, ast.Load):
                    queue.append((child, index, name, depth + 1))
    return {"nodes": rows}


def main() -> None:
    gc.disable()
    print(json.dumps({"minor": sys.version_info[1], "executable": sys.executable}), flush=True)
    for line in sys.stdin.buffer:
        print(json.dumps(dump(json.loads(line))), flush=True)


main()
