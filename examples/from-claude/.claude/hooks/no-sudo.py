"""Written for Claude Code: it reads tool_input, and blocks by exiting with status 2."""
import json
import re
import sys

if re.search(r"\bsudo\b", json.load(sys.stdin)["tool_input"]["command"]):
    print("Leave sudo to the user.", file=sys.stderr)
    sys.exit(2)
