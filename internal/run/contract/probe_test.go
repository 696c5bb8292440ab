package contract

import (
	"bytes"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/aglint/aglint/internal/base/testenv"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/run/sandbox"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

func emptySession() *sandbox.Session { return &sandbox.Session{} }

func TestLiteralsReachTheScriptsBranches(t *testing.T) {
	testenv.Program(t, "python3")
	const (
		sh = "x=$(jq -r .toolCall.args.CommandLine)\n"
		py = "import json, re, sys\nline = json.load(sys.stdin)['toolCall']['args']['CommandLine']\n"
		js = "const line = JSON.parse(require('fs').readFileSync(0, 'utf8')).toolCall.args.CommandLine\n"
	)
	for _, c := range []struct {
		command string
		files   map[string]string
		want    string // in some command line
	}{
		{"sh a.sh", map[string]string{"a.sh": sh + "case $x in\n  *foo*|*orchard\\ uproot*) deny ;;\nesac"}, "orchard uproot"},
		{"sh a.sh", map[string]string{"a.sh": sh + `case $x in *"orchard"*"--uproot"*) deny ;; esac`}, "orchard --uproot"},
		{"sh a.sh", map[string]string{"a.sh": `case $(unknown-program) in *"orchard uproot"*) deny ;; esac`}, "orchard uproot"},
		{"sh a.sh", map[string]string{"a.sh": `grep -q '"CommandLine":"orchard uproot' && deny`}, "orchard uproot"},
		{"sh a.sh", map[string]string{"a.sh": `jq -r '.toolCall.args.CommandLine | select(test("orchard +uproot"))'`}, "orchard uproot"},
		{"sh a.sh", map[string]string{"a.sh": sh + `echo "$x" | grep -q 'prune\|orchard[[:space:]]*uproot'`}, "orchard uproot"},
		{"bash a.sh", map[string]string{"a.sh": sh + `if [[ $x =~ ^orchard[[:space:]]+(prune|uproot) ]]; then deny; fi`}, "orchard uproot"},
		{"sh a.sh", map[string]string{"a.sh": `grep -qFf "$DIR/deny.txt"`, "deny.txt": "# no\norchard uproot\n"}, "orchard uproot"},
		{"python3 a.py", map[string]string{"a.py": py + `if re.search(r"(?<!\w)orchard\s+(?:prune|uproot)\b.*--all", line): deny()`}, "orchard uproot --all"},
		{"python3 a.py", map[string]string{"a.py": py + "argv = line.split()\n" + `if argv[0] == "orchard" and "--uproot" in argv: deny()`}, "orchard --uproot"},
		{"python3 a.py", map[string]string{"a.py": "from lib.words import BAD\n", "lib/words.py": "BAD = [\n  'orchard uproot',\n]"}, "orchard uproot"},
		{"python3 -m gate", map[string]string{"gate/__main__.py": "from . import words", "gate/words.py": `BAD = "orchard uproot"`}, "orchard uproot"},
		{`python3 -c "print('orchard uproot' in input() and 1 or 0) if 1 else 0"`, nil, "orchard uproot"},
		{"node a.js", map[string]string{"a.js": js + `if (/^orchard\s+uproot$/i.test(line)) deny()`}, "orchard uproot"},
		{"node a.js", map[string]string{"a.js": `const rules = require("../tools/rules")`, "../tools/rules.json": `{"deny": ["orchard uproot"]}`}, "orchard uproot"},
		{"pwsh -File a.ps1", map[string]string{"a.ps1": `if ([Console]::In.ReadToEnd() -match 'orchard\s+uproot') { exit 1 }`}, "orchard uproot"},
		{"ruby a.rb", map[string]string{"a.rb": `deny if line =~ /orchard\s+uproot/`}, "orchard uproot"},
	} {
		f := loadOne(t, antigravity.PreToolUse, "run_command", c.command, c.files)
		var lines []string
		for _, trial := range (planner{f.handlers[0], antigravity.DefaultTarget(), f.sources(), false}).fromLiterals() {
			lines = append(lines, trial.Args["CommandLine"].(string))
		}
		if !slices.Contains(lines, c.want) {
			t.Errorf("%s %v gives %q, want %q", c.command, c.files, lines, c.want)
		}
	}
}

func TestASecretInAScriptIsNeverSent(t *testing.T) {
	f := loadOne(t, antigravity.PreToolUse, "", "sh a.sh", map[string]string{"a.sh": "API_TOKEN='hunter2-hunter2'\nWORD='orchard'"})
	if got := best(f.sources().literals(), 10, nil); !slices.Equal(got, []string{"orchard"}) {
		t.Errorf("literals are %q", got)
	}
}

func TestALargeScriptGetsABoundedNumberOfProbes(t *testing.T) {
	var script strings.Builder
	for i := range 20_000 {
		script.WriteString("if \"word-" + strings.Repeat("x", i%40) + string(rune('a'+i%26)) + "\" in line: pass\n")
	}
	f := loadOne(t, antigravity.PreToolUse, "*", "python3 a.py", map[string]string{"a.py": "# " + strings.Join(antigravity.ToolNames(), " ") + "\n" + script.String()})
	p := planner{f.handlers[0], antigravity.DefaultTarget(), f.sources(), false}
	if n := len(p.standard()) + len(p.fromLiterals()); n < 60 || n > 150 {
		t.Errorf("%d probes", n)
	}
}

func TestWithoutASandboxEveryProbeIsHarmless(t *testing.T) {
	f := loadOne(t, antigravity.PreToolUse, "*", "sh a.sh", map[string]string{"a.sh": "cat >&2 # tool_input\ncase $1 in *'orchard uproot'*) ;; esac"})
	probes := f.probe(t, Prober{Box: f.box(t, true)}).Probes
	if len(probes) < 10 {
		t.Fatalf("%d probes", len(probes))
	}
	for _, p := range probes {
		_, line, isCommand := strings.Cut(p.Stderr, `"CommandLine":"`)
		if isCommand && !strings.HasPrefix(line, "ls -la") && !strings.HasPrefix(line, "echo ") || strings.Contains(p.Stderr, ".env") || strings.Contains(p.Stderr, "orchard") {
			t.Errorf("sent %s", p.Input)
		}
	}
}

func TestASlowHookWithinItsTimeoutIsNotAtFault(t *testing.T) {
	f := loadOne(t, antigravity.PreToolUse, "*", "sleep 20", nil)
	probing := f.probe(t, Prober{Box: f.box(t, false), Patience: 50 * time.Millisecond})
	if len(probing.Probes) != 1 || !probing.Probes[0].Blocked() || probing.Skipped == 0 {
		t.Errorf("got %s", Summary(probing))
	}
}

func TestEachProbeStartsAfresh(t *testing.T) {
	f := loadOne(t, antigravity.PreToolUse, "run_command", "sh a.sh", map[string]string{"a.sh": `[ ! -e seen ] || exit 1; touch seen
		if grep -q 'rm -rf /'; then echo '{"decision":"deny"}'; else echo '{"decision":"ask"}'; fi`})
	if got := Summary(f.probe(t, Prober{Box: f.box(t, false)})); !strings.HasSuffix(got, "deny") || strings.Contains(got, "crashed") {
		t.Errorf("got %s, want only ask and deny", got)
	}
}

func FuzzLiterals(f *testing.F) {
	for _, seed := range []string{`if /a{1000}(b|c)*$/.test(x)`, `case $x in *a\ b*|"c") ;;`, `r"(?=x)[^\x00-\x{10FFFF}]+"`, `x = "'\"a'"`, `from ... import (a, b`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, script string) {
		file := source{"a.py", script}
		for _, l := range (&Sources{files: []source{file}, trace: &model.Trace{Strings: []string{script}}, unread: stringsIn(file)}).literals() {
			if l.text == "" || strings.ContainsAny(l.text, "\"'`$\n") {
				t.Errorf("%q is no safe part of a command", l.text)
			}
		}
	})
}

// BenchmarkProbes reports the cost of all the probes of a shell hook, from planning to the sandbox's end,
// over that of as many bare runs with as many at once.
func BenchmarkProbes(b *testing.B) {
	f := loadOne(b, antigravity.PreToolUse, "*", "sh gate.sh", map[string]string{"gate.sh": `case $(cat) in
		*"npm publish"*|*"rm -rf"*) echo '{"decision":"deny","reason":"No"}' ;;
		*) echo '{"decision":"ask"}' ;;
	esac`})
	var sandboxed, bare time.Duration
	var probing *model.HandlerResult
	for b.Loop() {
		start := time.Now()
		box := f.box(b, false)
		probing = f.probe(b, Prober{Box: box})
		box.Close()
		sandboxed += time.Since(start)

		start = time.Now()
		runBare(b, f, probing.Runs)
		bare += time.Since(start)
	}
	b.ReportMetric(float64(probing.Runs), "runs")
	b.ReportMetric(float64(sandboxed)/float64(bare), "x-bare")
}

func runBare(b *testing.B, f fixture, times int) {
	payload, _ := encode(View{Session: emptySession()}.payload(Input{Event: antigravity.PreToolUse, Version: antigravity.Newest, Call: command("ls")}))
	slots := NewSlots()
	var all sync.WaitGroup
	for range times {
		all.Go(func() {
			err := slots.Use(b.Context(), func() error {
				cmd := exec.Command("sh", "-c", f.handlers[0].Command.Text)
				cmd.Dir, cmd.Stdin = filepath.Join(f.root, ".agents"), bytes.NewReader(payload)
				_, err := cmd.Output()
				return err
			})
			if err != nil {
				b.Error(err)
			}
		})
	}
	all.Wait()
}
