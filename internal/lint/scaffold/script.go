package scaffold

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// language is how to start a script. In answer, REPLY stands for a JSON object with no single quote in it.
type language struct {
	extensions   []string
	interpreters []string // for a script without an extension
	opening      string
	comment      string
	read, answer string
	template     string // the ending of its files in templates, if it has any
}

// languages ends with the default.
var languages = []language{
	{
		extensions: []string{".py"}, interpreters: []string{"python", "python3", "py", "uv"},
		opening: "#!/usr/bin/env python3\n", comment: "#", template: ".py",
		read:   "import json\nimport sys\n\npayload: dict = json.load(sys.stdin)\n",
		answer: "print(json.dumps(REPLY))\n",
	},
	{
		// This is both a module and a CommonJS script, whichever package.json makes it, and TypeScript too.
		extensions: []string{".js", ".mjs", ".cjs", ".ts", ".mts", ".cts"}, interpreters: []string{"node", "bun", "deno"},
		opening: "#!/usr/bin/env node\n", comment: "//", template: ".mjs",
		read: "let input = \"\";\nprocess.stdin.setEncoding(\"utf8\");\nprocess.stdin.on(\"data\", (chunk) => (input += chunk));\n" +
			"process.stdin.on(\"end\", () => main(JSON.parse(input)));\n",
		answer: "function main(payload = {}) {\n  console.log(JSON.stringify(REPLY));\n}\n",
	},
	{
		extensions: []string{".rb"}, interpreters: []string{"ruby"},
		opening: "#!/usr/bin/env ruby\n", comment: "#",
		read:   "require \"json\"\n\npayload = JSON.parse($stdin.read.force_encoding(\"UTF-8\"))\n",
		answer: "puts JSON.generate(REPLY)\n",
	},
	{
		extensions: []string{".pl"}, interpreters: []string{"perl"},
		opening: "#!/usr/bin/env perl\n", comment: "#",
		read:   "my $payload = do { local $/; <STDIN> };\n",
		answer: "print 'REPLY';\n",
	},
	{
		extensions: []string{".ps1"}, interpreters: []string{"pwsh", "powershell"},
		opening: "#!/usr/bin/env pwsh\n", comment: "#",
		read:   "$payload = [Console]::In.ReadToEnd() | ConvertFrom-Json\n",
		answer: "Write-Output 'REPLY'\n",
	},
	{
		extensions: []string{".cmd", ".bat"},
		opening:    "@echo off\n", comment: "rem",
		read:   "more > nul\n",
		answer: "echo REPLY\n",
	},
	{
		opening: "#!/bin/sh\n", comment: "#", template: ".sh",
		read:   "payload=$(cat)\n",
		answer: "echo 'REPLY'\n",
	},
}

// Script returns a first version of a script that f names. For a PreToolUse hook on commands alone, that is
// the guard that `aglint new` writes. Any other hook's gives a valid reply that changes nothing.
func Script(f *model.File, path string) string {
	handlers := handlersOf(f, path)
	l := languageOf(path, handlers)
	if len(handlers) == 0 {
		return l.opening
	}
	note := func(lines ...string) string { return l.comment + " " + strings.Join(lines, "\n"+l.comment+" ") + "\n" }
	event := handlers[0].Event
	if slices.ContainsFunc(handlers, func(h *model.Handler) bool { return h.Event != event }) {
		silent := strings.Join(slices.DeleteFunc(strings.SplitAfter(l.answer, "\n"), func(line string) bool { return strings.Contains(line, "REPLY") }), "")
		return l.opening + note("An Antigravity hook for several events. Each arrives as JSON on standard input.",
			"Printing nothing is the only reply that all events accept; log to standard error.") + l.read + silent
	}
	if l.template != "" && !slices.ContainsFunc(handlers, seesMoreThanCommands) {
		return template(Guard + l.template)
	}
	reply := event.Contract(antigravity.Newest).Example
	return l.opening + note("An Antigravity "+event.Name+" hook. The event arrives as JSON on standard input.") + l.read + "\n" +
		note(adviceFor(event), "Print the reply and nothing else; log to standard error.") + strings.Replace(l.answer, "REPLY", reply, 1)
}

func seesMoreThanCommands(h *model.Handler) bool {
	return h.Event != antigravity.PreToolUse || h.Matcher == nil || !slices.Equal(h.Matcher.Tools, []string{commandTool})
}

func handlersOf(f *model.File, script string) []*model.Handler {
	if f.Hooks() == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(f.Hooks().Handlers), func(h *model.Handler) bool {
		return !slices.ContainsFunc(h.Scripts, func(r *model.Reference) bool { return r.Path == script })
	})
}

func languageOf(path string, handlers []*model.Handler) language {
	extension := strings.ToLower(filepath.Ext(path))
	var words []string
	if len(handlers) > 0 && extension == "" {
		words = strings.Fields(handlers[0].Command.Text)
	}
	for _, l := range languages {
		runs := func(word string) bool { return slices.Contains(l.interpreters, filepath.Base(word)) }
		if slices.Contains(l.extensions, extension) || slices.ContainsFunc(words, runs) {
			return l
		}
	}
	return languages[len(languages)-1]
}

func adviceFor(event *antigravity.Event) string {
	switch event {
	case antigravity.PreToolUse:
		return `The call is in toolCall.name and toolCall.args. "ask" leaves it to the user; "deny", with a "reason", blocks it.`
	case antigravity.PostToolUse:
		return "The call is in toolCall.name and toolCall.args. The reply has no fields."
	case antigravity.Stop:
		return `A "decision" of "continue", with a "reason", sends the agent back to work. Do that only while executionNum is 0.`
	}
	return `To tell the model something, add "injectSteps": [{"systemMessage": {"systemMessage": "text"}}].`
}
