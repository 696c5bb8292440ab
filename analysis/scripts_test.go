package analysis

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aglint/aglint/analysis/internal/syntax/python"
	"github.com/aglint/aglint/internal/base/testenv"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/ide"
	"github.com/aglint/aglint/internal/lint/linttest"
	"github.com/aglint/aglint/internal/lint/session"
)

const (
	guardHooks = `{"gate": {"PreToolUse": [{"matcher": "run_command", "hooks": [{"command": "sh ../tools/gate.sh"}]}]}}`
	blindRead  = "line=$(jq -r .tool_input.command)\n"
	validRead  = "line=$(jq -r .toolCall.args.CommandLine)\n"
)

func rulesIn(r *session.Result) (names []string) {
	if r == nil {
		return []string{"not checked"}
	}
	for _, f := range r.Findings {
		names = append(names, f.Rule)
	}
	return names
}

func wantRules(t *testing.T, s session.Session, path string, want ...string) {
	t.Helper()
	if got := rulesIn(s.Result(path)); !slices.Equal(got, want) {
		t.Errorf("%s has %q, want %q", filepath.Base(path), got, want)
	}
}

func TestAScriptIsCheckedAsItIsTypedAndAsItsHandlerChanges(t *testing.T) {
	dir := testenv.Dir(t, map[string]string{".agents/hooks.json": guardHooks, "tools/gate.sh": validRead, "tools/lib.sh": blindRead})
	hooks, gate, lib := filepath.Join(dir, ".agents", "hooks.json"), filepath.Join(dir, "tools", "gate.sh"), filepath.Join(dir, "tools", "lib.sh")
	s := load(t, session.Options{Incremental: true}, dir)
	s.SetBuffer(lib, blindRead)
	wantRules(t, s, lib, "not checked")

	s.SetBuffer(gate, blindRead)
	wantRules(t, s, gate, "script-field-unknown")

	s.SetBuffer(gate, `. "$(dirname "$0")/lib.sh"`)
	wantRules(t, s, gate)
	wantRules(t, s, lib, "script-field-unknown")

	s.SetBuffer(lib, validRead)
	wantRules(t, s, lib)

	s.SetBuffer(hooks, `{"gate": {"Stop": [{"command": "sh ../tools/lib.sh"}]}}`)
	wantRules(t, s, lib, "script-field-unknown")
	wantRules(t, s, gate, "not checked")
}

func TestANamedScriptIsCheckedByTheHooksAboveIt(t *testing.T) {
	dir := testenv.Dir(t, map[string]string{".git/HEAD": "", ".agents/hooks.json": guardHooks, "tools/gate.sh": blindRead, "tools/build.sh": blindRead})
	gate, other := filepath.Join(dir, "tools", "gate.sh"), filepath.Join(dir, "tools", "build.sh")
	for _, paths := range [][]string{{gate, other}, {filepath.Dir(gate)}} {
		s := load(t, session.Options{}, paths...)
		if wantRules(t, s, gate, "script-field-unknown"); len(s.Results()) != 1 {
			t.Errorf("checking %v gives %d results", paths, len(s.Results()))
		}
	}
	s := load(t, session.Options{Incremental: true})
	s.SetBuffer(gate, blindRead)
	wantRules(t, s, gate, "script-field-unknown")
	s.DropBuffer(gate)
	wantRules(t, s, gate, "not checked")
}

func TestTheQuickFixSuppressesAFindingWithoutChangingTheScript(t *testing.T) {
	for name, c := range map[string]struct{ script, comment string }{
		"gate.sh":    {blindRead, "# aglint-ignore"},
		"gate.mjs":   {"console.log('hello');\n", "// aglint-ignore"},
		"quoted.sh":  {"jq -r '\n  .tool_input.command\n' >&2\n", ""},
		"wrapped.sh": {"jq -r \\\n  .tool_input.command >&2\n", ""},
	} {
		dir := testenv.Dir(t, map[string]string{".agents/hooks.json": "{" + guardRunning(name) + "}", ".agents/" + name: c.script})
		s, path := load(t, session.Options{Incremental: true}, dir), filepath.Join(dir, ".agents", name)
		r := s.Result(path)
		fix, ok := ide.Suppress(r.File, r.Config, s.FS(), &r.Findings[0])
		if !ok || fix.IsComment != (c.comment != "") || !strings.HasPrefix(fix.Edit.New, c.comment) {
			t.Fatalf("%s gets %+v", name, fix)
		}
		s.SetBuffer(fix.Path, text.Apply(fix.Before, []text.Edit{fix.Edit}))
		wantRules(t, s, path)
	}
}

func TestWithoutPythonItsScriptsGetOneNote(t *testing.T) {
	t.Cleanup(python.Shared.Close)
	python.Shared.Close()
	t.Setenv("PATH", t.TempDir())
	dir := testenv.Dir(t, map[string]string{
		".agents/hooks.json": "{" + guardRunning("a.py") + "," + guardRunning("b.py") + "," + guardRunning("c.sh") + "}",
		".agents/a.py":       "print('a')", ".agents/b.py": "print('b')", ".agents/c.sh": blindRead + "python3 -c 'print(3)'",
	})
	s := load(t, session.Options{}, dir)
	wantRules(t, s, filepath.Join(dir, ".agents", "a.py"))
	wantRules(t, s, filepath.Join(dir, ".agents", "c.sh"), "script-field-unknown")
	if got := describe(s.Result(filepath.Join(dir, ".agents", "hooks.json"))); strings.Count(got, "Python 3") != 1 || !strings.Contains(got, "3 Python scripts") {
		t.Errorf("hooks.json has %s", got)
	}
}

// hostileScripts would cost a naive reader its stack, its memory or the rest of the day.
func hostileScripts() map[string]string {
	return map[string]string{
		"branches.sh":   numbered(3000, `if test -f a%d; then x="$x$x-"; echo "$x" >&2; fi`, "\n"),
		"doubling.sh":   "x=ab\n" + strings.Repeat("x=$x$x\n", 200) + `echo "$x" >&2`,
		"recursion.sh":  "f() { f; f | f; $(f); }\nf\n. ./recursion.sh\nsh recursion.sh\nc='eval $c'\neval $c",
		"calls.sh":      "f0() { :; }\n" + chain(40, "f%d() { f%[2]d; f%[2]d; }\n") + "f40",
		"pipes.sh":      strings.Repeat("cat | ", 20_000) + "cat >&2",
		"conditions.sh": strings.Repeat("if true; then ", 5000) + ":" + strings.Repeat("; fi", 5000),
		"loops.sh":      strings.Repeat("for x in 1 2 3 4 5 6 7 8; do ", 30) + ":" + strings.Repeat("; done", 30),
		"filter.sh":     "jq '" + strings.Repeat(". | ", 4000) + ".' >&2",
		"large.sh":      strings.Repeat("true\n", 300_000),
		"prints.sh":     numbered(5000, `test -f a && echo '{"decision": "deny", "reason": "%d"}'`, "\n"),
		"cycle.js":      "const a = {}; a.a = a; a.b = [a, a, a]; for (const k of [1, 2, 3, 4, 5, 6, 7, 8]) a['k' + k] = a;\nconsole.error(JSON.stringify(a));",
		"calls.js":      "function f0() {}\n" + chain(40, "function f%d() { f%[2]d(); f%[2]d(); }\n") + "f40();",
		"lists.js":      "let a = [1];\n" + strings.Repeat("a = [...a, ...a, a];\n", 500) + "console.error(a.join(), JSON.stringify(a));",
		"fields.js":     "const e = JSON.parse(require('fs').readFileSync(0));\n" + numbered(5000, "e.k%d;", "\n"),
		"self.js":       "const f = (g) => g(g); f(f); require('./self.js'); class A { constructor() { new A(); } } new A();",
	}
}

// chain numbers lines from 1, giving each the number of the one before as well.
func chain(n int, format string) string {
	var out strings.Builder
	for i := range n {
		fmt.Fprintf(&out, format, i+1, i)
	}
	return out.String()
}

func TestHostileScriptsGetAnAnswer(t *testing.T) {
	for name, script := range hostileScripts() {
		t.Run(name, func(t *testing.T) {
			dir := testenv.Dir(t, map[string]string{".agents/hooks.json": "{" + guardRunning(name) + "}", ".agents/" + name: script})
			s := load(t, session.Options{}, dir)
			if err := session.CrashError(s.Results()); err != nil {
				t.Fatal(err)
			}
			r := s.Result(filepath.Join(dir, ".agents", name))
			if trace := r.File.Traces()[0]; (trace.TooLong || len(trace.Unread) > 0 && trace.Unread[0].File != "") && !slices.Contains(rulesIn(r), "script-unread") {
				t.Errorf("the reading gave up in silence: %s", describe(r))
			}
		})
	}
}

func FuzzScripts(f *testing.F) {
	names := []string{"gate.sh", "gate.mjs", "gate.ts", "gate.ps1", "gate.py"}
	for _, c := range linttest.Cases(f, "../testdata/rules/script-*/fires.txtar") {
		for _, file := range c.Files {
			if i := slices.Index(names, "gate"+filepath.Ext(file.Name)); i >= 0 {
				f.Add(file.Text, uint8(i))
			}
		}
	}
	for _, script := range slices.Concat(scriptsIn(f, "shell.txtar"), scriptsIn(f, "marked.txtar")) {
		extension := strings.Replace(filepath.Ext(strings.Fields(script.Name)[0]), ".js", ".mjs", 1)
		f.Add(string(script.Data), uint8(slices.Index(names, "gate"+extension)))
	}
	var handlers []string
	files := map[string]string{}
	for _, name := range names {
		handlers, files[".agents/"+name] = append(handlers, guardRunning(name)), ""
	}
	files[".agents/hooks.json"] = "{" + strings.Join(handlers, ",") + `, "stop": {"Stop": [{"command": "sh gate.sh"}]}}`
	dir := testenv.Dir(f, files)
	s := load(f, session.Options{Incremental: true}, dir)
	f.Fuzz(func(t *testing.T, script string, language uint8) {
		path := filepath.Join(dir, ".agents", names[int(language)%len(names)])
		s.SetBuffer(path, script)
		s.Fixed(path, true)
		if err := session.CrashError(s.Results()); err != nil {
			t.Fatal(err)
		}
	})
}
