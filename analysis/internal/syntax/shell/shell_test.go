package shell

import (
	"fmt"
	"strings"
	"testing"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/model"
)

func describe(shell *model.Shell) string {
	var all []string
	for _, s := range shell.Scripts {
		d := s.Interpreter + ":" + when(s.Root != "", "<"+s.Root+">") + s.Path
		if s.Unknown {
			d = s.Interpreter + ":?"
		} else if s.Dir+s.DirRoot != "" {
			d += " in " + when(s.DirRoot != "", "<"+s.DirRoot+">") + s.Dir
		}
		all = append(all, d+when(s.Guarded, " guarded")+when(s.Fallback, " fallback")+when(s.Chmod, " chmod")+when(s.OnPath, " on-path")+when(s.Backslashes, " backslashes"))
	}
	return strings.Join(all, "; ")
}

var scriptCases = [][2]string{
	{`./a.sh x.sh`, `:./a.sh`},
	{`a.sh`, `:a.sh on-path`},
	{`jq . a.js`, ``},
	{`LOG=1 python3.12 -u -W ignore a.py --quiet b.py`, `python3.12:a.py`},
	{`/usr/bin/env -u X A=b/c node --no-warnings -r dotenv/config hooks/a`, `node:hooks/a`},
	{`node --stack-size 900 a.js`, ``},
	{`node -e "require('a.js')"`, ``},
	{`python3 -m team.hook`, ``},
	{`python3 -uc 'print(1)'`, ``},
	{`python3 - <a.py`, ``},
	{`perl -ne print a.pl`, ``},
	{`.venv/bin/python a.py`, `:.venv/bin/python; python:a.py`},
	{`uv run --with httpx --script a.py`, `uv:a.py`},
	{`uv --directory .. run python -u a.py`, `python:a.py in ..`},
	{`uv run ruff check a.py`, ``},
	{`timeout -k 1 5 nice -n 3 bash -euo pipefail a.sh`, `bash:a.sh`},
	{`npx -y tsx a.ts`, `tsx:a.ts`},
	{`npx @scope/tool a.ts`, ``},
	{`deno run -A --config d.json a.ts`, `deno:a.ts`},
	{`deno run https://example.test/a.ts`, `deno:?`},
	{`bun run lint`, ``},
	{`go run ./cmd/a`, ``},
	{`go run a.go`, `go:a.go`},
	{`PowerShell.exe -NoProfile -ExecutionPolicy Bypass -File .\hooks\a.ps1`, `powershell:./hooks/a.ps1 backslashes`},
	{`sh with\ space.sh`, `sh:with space.sh`},
	{`sh "$(git rev-parse --show-toplevel)"/a.sh`, `sh:<` + model.RepositoryRoot + `>a.sh`},
	{`sh ~/a.sh; sh "$PWD/b.sh"; sh ${X:-h}/c.sh; sh h/*.sh; sh "${D}x.sh"`, `sh:<HOME>a.sh; sh:./b.sh; sh:?; sh:?; sh:?`},
	{`cd .. && (cd web && sh a.sh) && sh b.sh`, `sh:a.sh in ../web; sh:b.sh in ..`},
	{`cd "$ROOT" || exit 1; sh a.sh`, `sh:a.sh in <ROOT>.`},
	{`cd a || cd b; sh a.sh`, `sh:?`},
	{`if [ -d x ]; then cd y; fi; sh a.sh`, `sh:?`},
	{`bash -lc 'cd .. && sh -c "python3 a.py"'; sh b.sh`, `python3:a.py in ..; sh:b.sh`},
	{`python3 a.py || python a.py`, `python3:a.py fallback; python:a.py`},
	{`[ -x a.sh ] && ./a.sh`, `:./a.sh guarded`},
	{`test -d h || exit 0; sh h/a.sh`, `sh:h/a.sh guarded`},
	{`[ -f flag ] && sh a.sh`, `sh:a.sh`},
	{`curl -o a.sh example.test && sh a.sh`, `sh:a.sh guarded`},
	{`chmod +x a.sh && ./a.sh`, `:./a.sh chmod`},
	{`out=$(sh a.sh); cat | . ./b.sh`, `sh:a.sh; .:./b.sh`},
}

func TestScripts(t *testing.T) {
	for _, c := range scriptCases {
		if got := describe(Parse(c[0])); got != c[1] {
			t.Errorf("%s\n got %s\nwant %s", c[0], got, c[1])
		}
	}
}

func TestRewriteQuotesForEveryShellAround(t *testing.T) {
	for _, c := range [][3]string{
		{`sh "a.sh" 1`, "b.sh", `sh "b.sh" 1`},
		{`sh "$X"/a.sh`, "b.sh", `sh b.sh`},
		{`sh 'a.sh'`, "b $c.sh", `sh "b \$c.sh"`},
		{`bash -c "echo \"é\"; sh \"a.sh\""`, "b.sh", `bash -c "echo \"é\"; sh \"b.sh\""`},
		{`bash -c "sh a.sh"`, "b c.sh", `bash -c "sh \"b c.sh\""`},
		{`bash -c 'sh a.sh'`, "it's.sh", `bash -c 'sh "it'\''s.sh"'`},
	} {
		got := text.Apply(c[0], []text.Edit{Parse(c[0]).Scripts[0].Rewrite(c[1])})
		if got != c[2] || Parse(got).Scripts[0].Path != c[1] {
			t.Errorf("%s\n got %s\nwant %s", c[0], got, c[2])
		}
	}
}

func TestArgvSaysWhichArgumentNamesTheScript(t *testing.T) {
	args := []string{"env", "bash", "-c", "cd lib && python3 'a b.py'"}
	s := Argv(args).Scripts[0]
	if s.Arg != 3 || s.Span.In(args[3]) != "a b.py" || s.Dir != "lib" {
		t.Errorf("got %+v", s)
	}
}

func TestVariablesLeaveOutThoseThatTheCommandHandles(t *testing.T) {
	src := `A=1; [ -n "$B" ] && echo $A $B ${C:-x} $C '$D' "$E"; cd x; sh -c "echo $F"`
	var got []string
	for _, v := range Parse(src).Variables {
		got = append(got, fmt.Sprint(v.Span.In(src), v.Moved))
	}
	if want := `"$E"false $Ftrue`; strings.Join(got, " ") != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestFixedOutput(t *testing.T) {
	for src, want := range map[string]string{
		`echo '{}'`:      "{}\n",
		`echo {"a":"b"}`: "{a:b}\n",
		`cat >/dev/null; printf '%s\n' x && exit 0`: "x\n",
		`echo log >&2; printf {}`:                   "{}",
		`sh a.sh; echo {}`:                          "{}\n",
		`a >log || true; echo {}`:                   "{}\n",
		`a >log || exit 0; echo {}`:                 "",
		`printf {; a; printf }`:                     "",
		`sh a.sh >log || echo {}`:                   "",
		`echo {}; exit 2`:                           "",
		`echo "$X"`:                                 "",
		`echo {} | sh a.sh`:                         "",
	} {
		got := ""
		if out := Parse(src).Prints; out != nil {
			got = out.Text
		}
		if got != want {
			t.Errorf("%s prints %q, want %q", src, got, want)
		}
	}
}

func TestHugeAndDeepTextIsNotParsed(t *testing.T) {
	for _, src := range []string{strings.Repeat("$(", 1000), strings.Repeat("a ", longest)} {
		if !Parse(src).TooLarge {
			t.Errorf("%.20s… was parsed", src)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range scriptCases {
		f.Add(c[0])
	}
	f.Fuzz(func(t *testing.T, src string) {
		shell := Parse(src)
		spans := []text.Span{}
		for _, s := range shell.Scripts {
			if spans = append(spans, s.Span); s.Rewrite != nil {
				spans = append(spans, s.Rewrite("a b").Span)
			}
		}
		for _, v := range shell.Variables {
			spans = append(spans, v.Span)
		}
		for _, b := range shell.Bashisms {
			spans = append(spans, b.Span)
		}
		if shell.Error != nil {
			spans = append(spans, shell.Error.Span)
		}
		for _, span := range spans {
			if span.Len() < 0 || !(text.Span{End: len(src)}).Covers(span) {
				t.Errorf("%v lies outside %q", span, src)
			}
		}
	})
}
