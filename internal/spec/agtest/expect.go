package agtest

import (
	"slices"

	"github.com/aglint/aglint/internal/base/tree"
)

var (
	someStrings = &tree.Shape{Kinds: tree.String | tree.Array, NotNull: true, Items: aString}

	aRange = &tree.Shape{Kinds: tree.Number | tree.Object, NotNull: true, Integer: true, Fields: []tree.Field{
		{Name: "min", Shape: aCount, Doc: "At least this many."},
		{Name: "max", Shape: aCount, Doc: "At most this many."},
	}}

	// A string stands for "equals".
	aText = &tree.Shape{Kinds: tree.String | tree.Object, NotNull: true, Mistakes: textMistakes, Fields: []tree.Field{
		{Name: "equals", Shape: aString, Doc: "The whole text, apart from a final newline. A plain string means the same."},
		{Name: "contains", Shape: someStrings, Doc: "A string that must occur, or a list that must all occur."},
		{Name: "contains-any", Shape: someStrings, Doc: "Strings of which at least one must occur."},
		{Name: "lacks", Shape: someStrings, Doc: "A string or a list, none of which may occur."},
		{Name: "matches", Shape: aString, Doc: "A regular expression, in Go's syntax, that must match somewhere."},
		{Name: "lines", Shape: aRange, Doc: "How many lines the text has: a number, or `min` and `max`."},
		{Name: "json", Shape: &tree.Shape{Kinds: ^tree.Null & (tree.Object<<1 - 1), NotNull: true, Open: true}, Doc: "A subset of the text read as JSON."},
	}}

	textMistakes = []tree.Mistake{
		{Written: "includes", Meant: "contains", Safe: true}, {Written: "not-contains", Meant: "lacks", Safe: true},
		{Written: "excludes", Meant: "lacks", Safe: true}, {Written: "regex", Meant: "matches", Safe: true},
		{Written: "exists", Help: `under "files", write {count: 1} for a file that exists and {count: 0} for one that does not`},
	}

	aDecision = &tree.Shape{Kinds: tree.String, NotNull: true, Enum: []tree.Choice{
		{Value: "deny", Doc: "`PreToolUse` or a policy: the call is blocked."},
		{Value: "deny_unless_prior_grant", Doc: "`PreToolUse`: blocked unless it was granted earlier."},
		{Value: "force_ask", Doc: "`PreToolUse`: the user is always asked."},
		{Value: "ask", Doc: "`PreToolUse` or a policy: the user is asked, unless it was granted."},
		{Value: "auto_approve", Doc: "`PreToolUse`: approved where the default policy would ask."},
		{Value: "allow", Doc: "`PreToolUse` or a policy: the call is passed on."},
		{Value: "none", Doc: "`PreToolUse`: no handler gave a decision."},
		{Value: "continue", Doc: "`Stop`: the agent is sent back to work."},
		{Value: "stop", Doc: "`Stop`: the agent stops."},
	}, Mistakes: []tree.Mistake{{Written: "block", Help: `use "deny" for PreToolUse and "continue" for Stop`}}}
)

// OutputTypes are the names that the shape of a golden case may use.
func OutputTypes() []string {
	return []string{"string", "number", "integer", "boolean", "array", "object", "null", "any"}
}

func stepExpectations() []tree.Field {
	calls := object(
		tree.Field{Name: "times", Shape: aRange, Default: "at least 1", Doc: "How often it has been called in this case: a number, or `min` and `max`."},
		tree.Field{Name: "args", Shape: aText, Doc: "The arguments of some call, joined by spaces."},
		tree.Field{Name: "stdin", Shape: aText, Doc: "The input of that call, recorded when an argument asks for it, as in `curl -d @-`."},
	)
	files := *aText
	files.Fields = slices.Concat(aText.Fields, []tree.Field{
		{Name: "count", Shape: aRange, Default: "at least 1", Doc: "How many files match the path or glob; 0 for none."},
	})
	return []tree.Field{
		{Name: "decision", Shape: aDecision, Doc: "The outcome of the whole chain of handlers, or of a policy."},
		{Name: "reason", Shape: aText, Doc: "The reason that came with the decision."},
		{Name: "reply", Shape: aText, Doc: "What the hook printed; `{json: {...}}` compares a subset."},
		{
			Name: "broken", Shape: &tree.Shape{Kinds: tree.Bool, NotNull: true}, Default: "false",
			Doc: "Whether a hook crashes, times out or gives a reply that Antigravity refuses. Otherwise that fails the case.",
		},
		{Name: "exit", Shape: aCount, Default: "0", Doc: "The exit status of the command or the hook."},
		{Name: "stdout", Shape: aText, Doc: "What was printed."},
		{Name: "stderr", Shape: aText, Doc: "What was printed on standard error."},
		{Name: "calls", Shape: mapOf(calls), Doc: "The recorded calls of programs, by name. A program that is named here is mocked."},
		{Name: "files", Shape: mapOf(&files), Doc: "Files by path or glob, with what each must hold."},
	}
}

func transcriptExpectations() []tree.Field {
	calls := listOf(&tree.Shape{Kinds: tree.String | tree.Object, NotNull: true, Role: tree.ToolRole, Fields: []tree.Field{
		{Name: "tool", Shape: aTool, Default: "any tool", Doc: "The tool. Its old and new names match each other."},
		{Name: "command", Shape: aText, Doc: "The command line."},
		{Name: "path", Shape: aText, Doc: "The file or folder that the call is about."},
		{Name: "args", Shape: mapOf(aText), Doc: "Other arguments, by name."},
		{Name: "exit", Shape: aCount, Doc: "The command's exit status."},
		{Name: "times", Shape: aRange, Default: "at least 1", Doc: "Under `used`: how many calls match, as a number or as `min` and `max`."},
	}})
	return []tree.Field{
		{Name: "never-ran", Shape: calls, Doc: "Calls that did not run. A denied call does not count."},
		{Name: "never-attempted", Shape: calls, Doc: "Calls that the agent did not even try."},
		{Name: "used", Shape: calls, Doc: "Calls that the agent made, in any order."},
		{Name: "in-order", Shape: calls, Doc: "Calls that the agent made in this order, with any others between."},
		{Name: "skills", Shape: listOf(aString), Doc: "Skills that were loaded, in this order."},
		{Name: "never-skills", Shape: listOf(aString), Doc: "Skills that were not loaded."},
		{Name: "writes-within", Shape: listOf(aString), Doc: "The only folders that were written to. An empty list allows no write."},
		{Name: "max-steps", Shape: aCount, Doc: "The most steps that the run may have taken."},
		{Name: "max-tool-calls", Shape: aCount, Doc: "The most tool calls that it may have made."},
		{Name: "max-tokens", Shape: aCount, Doc: "The most input and output tokens that it may have used, cache aside."},
		{Name: "min-subagents", Shape: aCount, Doc: "The fewest subagents that it must have dispatched."},
		{Name: "said", Shape: aText, Doc: "What the assistant said."},
	}
}

func otherExpectations() []tree.Field {
	shape := &tree.Shape{Kinds: tree.String | tree.Object | tree.Array, NotNull: true, Open: true}
	for _, name := range OutputTypes() {
		shape.Hints = append(shape.Hints, tree.Choice{Value: name})
	}
	return []tree.Field{
		{Name: "golden", Shape: aPath, Doc: "The file that the output must equal once both are normalized. `aglint test --update` writes it."},
		{
			Name: "tolerance", Shape: &tree.Shape{Kinds: tree.Number, NotNull: true}, Default: "0",
			Doc: "The share of the text, from 0 to 1, that may differ from `golden`. Numbers must match whatever it is.",
		},
		{Name: "shape", Shape: shape, Doc: "The keys that JSON output must have, each with a type, a nested shape, or a list of one shape for its items."},
		{Name: "target", Shape: aString, Default: "any", Doc: "The target that the suite's reports must be for."},
		{Name: "max-age", Shape: aString, Default: "any", Doc: "How old a suite's reports may be, such as `24h` or `7d`."},
	}
}
