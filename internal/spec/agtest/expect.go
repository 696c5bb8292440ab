package agtest

import (
	"slices"

	"github.com/aglint/aglint/internal/base/tree"
)

var (
	someStrings = &tree.Schema{Kinds: tree.String | tree.Array, NotNull: true, Items: aString}

	aRange = &tree.Schema{Kinds: tree.Number | tree.Object, NotNull: true, Integer: true, Fields: []tree.Field{
		{Name: "min", Schema: aCount, Doc: "At least this many."},
		{Name: "max", Schema: aCount, Doc: "At most this many."},
	}}

	// A string stands for "equals".
	aText = &tree.Schema{Kinds: tree.String | tree.Object, NotNull: true, Mistakes: textMistakes, Fields: []tree.Field{
		{Name: "equals", Schema: aString, Doc: "The whole text, apart from a final newline. A plain string means the same."},
		{Name: "contains", Schema: someStrings, Doc: "A string that must occur, or a list that must all occur."},
		{Name: "contains-any", Schema: someStrings, Doc: "Strings of which at least one must occur."},
		{Name: "lacks", Schema: someStrings, Doc: "A string or a list, none of which may occur."},
		{Name: "matches", Schema: aString, Doc: "A regular expression, in Go's syntax, that must match somewhere."},
		{Name: "lines", Schema: aRange, Doc: "How many lines the text has: a number, or `min` and `max`."},
		{Name: "json", Schema: &tree.Schema{Kinds: ^tree.Null & (tree.Object<<1 - 1), NotNull: true, Open: true}, Doc: "A subset of the text read as JSON."},
	}}

	textMistakes = []tree.Mistake{
		{Written: "includes", Suggestion: "contains", Safe: true}, {Written: "not-contains", Suggestion: "lacks", Safe: true},
		{Written: "excludes", Suggestion: "lacks", Safe: true}, {Written: "regex", Suggestion: "matches", Safe: true},
		{Written: "exists", Help: `under "files", write {count: 1} for a file that exists and {count: 0} for one that does not`},
	}

	aDecision = &tree.Schema{Kinds: tree.String, NotNull: true, Enum: []tree.Choice{
		{Value: "deny", Doc: "`PreToolUse` or a policy: the call is blocked."},
		{Value: "deny_unless_prior_grant", Doc: "`PreToolUse`: blocked unless it was granted earlier."},
		{Value: "force_ask", Doc: "`PreToolUse`: the user is always asked."},
		{Value: "ask", Doc: "`PreToolUse`: left to the normal permission check. A policy: the user is asked."},
		{Value: "auto_approve", Doc: "`PreToolUse`: approved without the permission prompt."},
		{Value: "allow", Doc: "`PreToolUse` or a policy: the call is passed on."},
		{Value: "none", Doc: "`PreToolUse`: no handler gave a decision."},
		{Value: "continue", Doc: "`Stop`: the agent is sent back to work."},
		{Value: "stop", Doc: "`Stop`: the agent stops."},
	}, Mistakes: []tree.Mistake{{Written: "block", Help: `use "deny" for PreToolUse and "continue" for Stop`}}}

	aVerdict = &tree.Schema{Kinds: tree.String, NotNull: true, Enum: []tree.Choice{
		{Value: "runs", Doc: "The call is made, without a question."},
		{Value: "asks", Doc: "The user is asked."},
		{Value: "refused", Doc: "The call is not made, and the user is not asked."},
		{Value: "unknown", Doc: "A model decides, or the evidence is silent. Unless it is expected, it blocks the case."},
	}, Mistakes: []tree.Mistake{{Written: "allow", Suggestion: "runs"}, {Written: "deny", Suggestion: "refused"}, {Written: "denied", Suggestion: "refused"}}}
)

// oneOrList accepts a list of a schema's values too.
func oneOrList(one *tree.Schema) *tree.Schema {
	either := *one
	either.Kinds, either.Items = one.Kinds|tree.Array, one
	return &either
}

// OutputTypes are the names that the shape of a golden case may use.
func OutputTypes() []string {
	return []string{"string", "number", "integer", "boolean", "array", "object", "null", "any"}
}

func stepExpectations() []tree.Field {
	calls := object(
		tree.Field{Name: "times", Schema: aRange, Default: "at least 1", Doc: "How often it has been called in this case: a number, or `min` and `max`."},
		tree.Field{Name: "args", Schema: aText, Doc: "The arguments of some call, joined by spaces."},
		tree.Field{Name: "stdin", Schema: aText, Doc: "The input of that call, recorded when an argument asks for it, as in `curl -d @-`."},
	)
	files := *aText
	files.Fields = slices.Concat(aText.Fields, []tree.Field{
		{Name: "count", Schema: aRange, Default: "at least 1", Doc: "How many files match the path or glob; 0 for none."},
	})
	return []tree.Field{
		{Name: "decision", Schema: oneOrList(aDecision), Doc: "The outcome of the whole chain of handlers, or of a policy. Of a list, one must hold."},
		{Name: "verdict", Schema: oneOrList(aVerdict), Doc: "What Antigravity does with a `PreToolUse` call, given the hooks and `settings`. Of a list, one must hold."},
		{Name: "reason", Schema: aText, Doc: "The reason that came with the decision."},
		{Name: "reply", Schema: aText, Doc: "What the hook printed; `{json: {...}}` compares a subset."},
		{
			Name: "broken", Schema: &tree.Schema{Kinds: tree.Bool, NotNull: true}, Default: "false",
			Doc: "Whether a hook crashes, times out or gives a reply that Antigravity refuses. Otherwise that fails the case.",
		},
		{Name: "exit", Schema: aCount, Default: "0", Doc: "The exit status of the command or the hook."},
		{Name: "stdout", Schema: aText, Doc: "What was printed."},
		{Name: "stderr", Schema: aText, Doc: "What was printed on standard error."},
		{Name: "calls", Schema: mapOf(calls), Doc: "The recorded calls of programs, by name. A program that is named here is mocked."},
		{Name: "files", Schema: mapOf(&files), Doc: "Files by path or glob, with what each must hold."},
	}
}

func transcriptExpectations() []tree.Field {
	calls := listOf(&tree.Schema{Kinds: tree.String | tree.Object, NotNull: true, Role: tree.ToolRole, Fields: []tree.Field{
		{Name: "tool", Schema: aTool, Default: "any tool", Doc: "The tool. Its old and new names match each other."},
		{Name: "command", Schema: aText, Doc: "The command line."},
		{Name: "path", Schema: aText, Doc: "The file or folder that the call is about."},
		{Name: "args", Schema: mapOf(aText), Doc: "Other arguments, by name."},
		{Name: "exit", Schema: aCount, Doc: "The command's exit status."},
		{Name: "times", Schema: aRange, Default: "at least 1", Doc: "Under `used`: how many calls match, as a number or as `min` and `max`."},
	}})
	return []tree.Field{
		{Name: "never-ran", Schema: calls, Doc: "Calls that did not run. A denied call does not count."},
		{Name: "never-attempted", Schema: calls, Doc: "Calls that the agent did not even try."},
		{Name: "used", Schema: calls, Doc: "Calls that the agent made, in any order."},
		{Name: "in-order", Schema: calls, Doc: "Calls that the agent made in this order, with any others between."},
		{Name: "skills", Schema: listOf(aString), Doc: "Skills that were loaded, in this order."},
		{Name: "never-skills", Schema: listOf(aString), Doc: "Skills that were not loaded."},
		{Name: "writes-within", Schema: listOf(aString), Doc: "The only folders that were written to. An empty list allows no write."},
		{Name: "max-steps", Schema: aCount, Doc: "The most steps that the run may have taken."},
		{Name: "max-tool-calls", Schema: aCount, Doc: "The most tool calls that it may have made."},
		{Name: "max-tokens", Schema: aCount, Doc: "The most input and output tokens that it may have used, cache aside."},
		{Name: "min-subagents", Schema: aCount, Doc: "The fewest subagents that it must have dispatched."},
		{Name: "said", Schema: aText, Doc: "What the assistant said."},
	}
}

func otherExpectations() []tree.Field {
	schema := &tree.Schema{Kinds: tree.String | tree.Object | tree.Array, NotNull: true, Open: true}
	for _, name := range OutputTypes() {
		schema.Hints = append(schema.Hints, tree.Choice{Value: name})
	}
	return []tree.Field{
		{Name: "golden", Schema: aPath, Doc: "The file that the output must equal once both are normalized. `aglint test --update` writes it."},
		{
			Name: "tolerance", Schema: &tree.Schema{Kinds: tree.Number, NotNull: true}, Default: "0",
			Doc: "The share of the text, from 0 to 1, that may differ from `golden`. Numbers must match whatever it is.",
		},
		{Name: "shape", Schema: schema, Doc: "The keys that JSON output must have, each with a type, a nested shape, or a list of one shape for its items."},
		{Name: "target", Schema: aString, Default: "any", Doc: "The target that the suite's reports must be for."},
		{Name: "max-age", Schema: aString, Default: "any", Doc: "How old a suite's reports may be, such as `24h` or `7d`."},
	}
}
