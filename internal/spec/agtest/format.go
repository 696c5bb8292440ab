// Package agtest describes *.agtest.yaml files, for checking, completion, hover and the JSON Schema.
// Which keys go together is for the parser to say.
package agtest

import (
	"slices"

	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// Version is the only version of the format.
const Version = 1

// DefaultTool is the tool of a tool event that names none.
const DefaultTool = "run_command"

// Null is refused almost everywhere: a key without a value must not pass for an expectation.
var (
	refused = tree.Consequence{Level: tree.Error}

	aString  = &tree.Schema{Kinds: tree.String, NotNull: true}
	aPath    = &tree.Schema{Kinds: tree.String, NotNull: true, Role: tree.PathRole}
	aTool    = &tree.Schema{Kinds: tree.String, NotNull: true, Role: tree.ToolRole}
	aCount   = &tree.Schema{Kinds: tree.Number, NotNull: true, Integer: true}
	anObject = &tree.Schema{Kinds: tree.Object, NotNull: true, Open: true}
)

func listOf(item *tree.Schema) *tree.Schema {
	return &tree.Schema{Kinds: tree.Array, NotNull: true, Items: item}
}

func mapOf(value *tree.Schema) *tree.Schema {
	return &tree.Schema{Kinds: tree.Object, NotNull: true, Values: value}
}

func object(fields ...tree.Field) *tree.Schema {
	return &tree.Schema{Kinds: tree.Object, NotNull: true, Fields: fields}
}

// Format describes a case file.
func Format() *antigravity.Format {
	root := object(
		tree.Field{Name: "version", Schema: aCount, Default: "1", Doc: "The version of this file's format."},
		tree.Field{Name: "cases", Schema: listOf(caseSchema()), Missing: refused, Doc: "The tests. Each runs in a fresh view of the workspace."},
	)
	root.Wrong, root.Unknown, root.Repeated = refused, refused, refused
	root.Mistakes = []tree.Mistake{{Written: "tests", Suggestion: "cases", Safe: true}}
	return &antigravity.Format{
		Syntax: antigravity.YAML,
		Schema: root,
		Doc:    "Test cases for `aglint test`. Paths in them start at the workspace root and cannot leave it.",
		Skeleton: "version: 1\ncases:\n  - name: ${1:publishing is denied}\n    event: ${2:PreToolUse}\n    tool: ${3:run_command}\n" +
			"    args: {CommandLine: ${4:npm publish}}\n    expect: {decision: ${5:deny}}\n",
		Unparseable: refused,
		BOM:         antigravity.Support{Since: antigravity.Always},
	}
}

func caseSchema() *tree.Schema {
	ofSteps := stepExpectations()
	shared := stepFields()
	step := object(slices.Concat(
		[]tree.Field{{Name: "name", Schema: aString, Doc: "What to call the step in a failure."}},
		shared,
		[]tree.Field{{Name: "expect", Schema: object(ofSteps...), Doc: "What must be so after this step."}},
	)...)
	all := object(slices.Concat(ofSteps, transcriptExpectations(), otherExpectations())...)
	whole := object(slices.Concat(
		[]tree.Field{{Name: "name", Schema: aString, Missing: refused, Doc: "What the case shows, as reports print it and `--run` matches it."}},
		shared,
		[]tree.Field{
			{Name: "each", Schema: listOf(anObject), Doc: "Sets of arguments, each merged over `args`. The case gives one result for each."},
			{Name: "steps", Schema: listOf(step), Doc: "Events or commands that share one sandbox, so that state carries over."},
		},
		subjectFields(),
		[]tree.Field{{Name: "expect", Schema: all, Doc: "What must be so at the end. A case that expects nothing is an error."}},
	)...)
	whole.Mistakes = []tree.Mistake{
		{Written: "command", Suggestion: "run"}, {Written: "input", Suggestion: "payload"}, {Written: "assert", Suggestion: "expect", Safe: true},
		{Written: "decision", Help: `put it under "expect"`},
	}
	step.Mistakes = slices.Concat(whole.Mistakes, []tree.Mistake{{Written: "each", Help: `put it on the case, beside "steps"`}})
	return whole
}

// stepFields are the keys of a step, which a case without steps has itself.
func stepFields() []tree.Field {
	event := &tree.Schema{Kinds: tree.String, NotNull: true, Role: tree.EventRole}
	for _, e := range antigravity.Events {
		event.Enum = append(event.Enum, tree.Choice{Value: e.Name, Doc: e.Doc})
	}
	answer := object(
		tree.Field{Name: "stdout", Schema: aString, Doc: "What the program prints."},
		tree.Field{Name: "stderr", Schema: aString, Doc: "What it prints on standard error."},
		tree.Field{Name: "exit", Schema: aCount, Default: "0", Doc: "Its exit status."},
	)
	mock := &tree.Schema{Kinds: tree.Object | tree.Array, Fields: answer.Fields, Items: answer}
	pastCall := object(
		tree.Field{Name: "tool", Schema: aTool, Missing: refused, Doc: "The tool that the agent called."},
		tree.Field{Name: "args", Schema: anObject, Doc: "Its arguments."},
	)
	return []tree.Field{
		{Name: "event", Schema: event, Doc: "Runs every enabled handler of the workspace for this event, in file order."},
		{Name: "hook", Schema: aString, Default: "every hook", Doc: "Runs only the hook of this name."},
		{Name: "tool", Schema: aTool, Default: DefaultTool, Doc: "The tool that is called, for `PreToolUse`, `PostToolUse` or a policy."},
		{Name: "args", Schema: anObject, Doc: "The tool's arguments, merged over realistic ones."},
		{Name: "payload", Schema: anObject, Doc: "Fields merged over the complete payload that Antigravity would send."},
		{Name: "settings", Schema: settingsSchema(), Default: "those of a new install", Doc: "The rules and the mode for `verdict`: the keys of the CLI's `settings.json`, or the path of such a file."},
		{Name: "stdin", Schema: aString, Doc: "Text to send in place of the payload, or to a command."},
		{Name: "history", Schema: listOf(pastCall), Default: "an edit and a command", Doc: "The calls that a hook finds at `transcriptPath`."},
		{Name: "run", Schema: &tree.Schema{Kinds: tree.String, NotNull: true, Role: tree.CommandRole}, Doc: "A shell command, run at the workspace root."},
		{Name: "sidecar", Schema: aString, Doc: "Runs the command of this sidecar once, in its own folder."},
		{Name: "timeout", Schema: aString, Default: "30s", Doc: "How long `run` or `sidecar` may take, such as `90s`. A hook has its own."},
		{Name: "parallel", Schema: aCount, Default: "1", Doc: "Runs this many copies at once, each with its own `conversationId`."},
		{Name: "env", Schema: mapOf(aString), Doc: "Environment variables. None of yours reaches the sandbox otherwise."},
		{Name: "files", Schema: mapOf(tree.AnyString), Doc: "Files to write first, by path. `null` removes one."},
		{Name: "mocks", Schema: mapOf(mock), Doc: "Programs to put first on `PATH`, each with its answer. A list gives one answer for each call."},
	}
}

// settingsSchema offers the keys that bear on a verdict, and accepts the others.
func settingsSchema() *tree.Schema {
	schema := &tree.Schema{Kinds: tree.Object | tree.String, NotNull: true, Role: tree.PathRole}
	offered := []string{"permissions", antigravity.AgentModeKey, antigravity.ToolPermissionKey, antigravity.SandboxKey, antigravity.OutsideAccessKey}
	for _, field := range antigravity.CLISettingsFormat.Schema.Fields {
		if !slices.Contains(offered, field.Name) {
			field = tree.Field{Name: field.Name, Hidden: true}
		} else if field.Schema.Open {
			closed := *field.Schema
			closed.Open, field.Schema = false, &closed
		}
		schema.Fields = append(schema.Fields, field)
	}
	return schema
}

// subjectFields make a case a transcript, golden, policy or suite case.
func subjectFields() []tree.Field {
	transcript := &tree.Schema{Kinds: tree.String, NotNull: true, Role: tree.PathRole, Hints: []tree.Choice{
		{Value: "latest", Doc: "The newest log in your Antigravity folders."},
	}}
	replacement := object(
		tree.Field{Name: "pattern", Schema: aString, Missing: refused, Doc: "A regular expression for text that differs from run to run."},
		tree.Field{Name: "with", Schema: aString, Default: "nothing", Doc: "What to put in its place; `$1` is the first group."},
	)
	return []tree.Field{
		{Name: "transcript", Schema: transcript, Doc: "The log of a recorded run: a path, a glob that gives a result for each log, or `latest`."},
		{Name: "root", Schema: aString, Default: "inferred from the log", Doc: "The workspace folder in which the run was recorded."},
		{Name: "output", Schema: aPath, Default: "what `run` prints", Doc: "The file to compare with `golden` or `shape`."},
		{Name: "retries", Schema: aCount, Default: "0", Doc: "How many more times to try `run` when its output does not match."},
		{Name: "normalize", Schema: listOf(replacement), Doc: "Noise to remove before comparing, besides times, UUIDs, run ids and temporary paths."},
		{Name: "policy", Schema: aString, Doc: "`FILE:NAME`: a list of SDK policies in a Python file, or a function that returns one."},
		{Name: "suite", Schema: aString, Doc: "A suite of `agent-test-suites.json`, whose required cases must have passed."},
	}
}
