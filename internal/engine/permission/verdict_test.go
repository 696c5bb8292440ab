package permission

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"strings"
	"testing"

	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

var newest = System{Version: antigravity.Newest}

var modeSettings = map[string]map[string]any{
	"unset":      {},
	"review":     {"agentMode": ""},
	"edits":      {"agentMode": "accept-edits"},
	"auto":       {"agentMode": "auto"},
	"sandbox":    {"agentMode": "", "toolPermission": "proceed-in-sandbox", "enableTerminalSandbox": true},
	"in-sandbox": {"toolPermission": "proceed-in-sandbox"},
	"proceed":    {"toolPermission": "always-proceed"},
	"strict":     {"toolPermission": "strict"},
	"outside":    {"allowNonWorkspaceAccess": true},
}

func jsonFile(t *testing.T, kind model.Kind, content any) *model.File {
	source, err := json.MarshalIndent(content, "", " ")
	if err != nil {
		t.Fatal(err)
	}
	f := &model.File{Text: string(source), Doc: tree.ParseJSON(string(source))}
	f.Kind, f.Content = kind, &model.Settings{Lists: f.Tree()}
	return f
}

// policyOf reads rules such as "allow command(ls); shared deny command(rm)", and a mode such as "review windows 1.5.7".
func policyOf(t *testing.T, rules, mode string) *Policy {
	p := &Policy{System: newest, Folders: Folders{"/work/shop", "/home/u", "/tmp"}, Servers: []string{"tracker", "kit_almanac"}}
	lists := map[string]map[string][]string{"": {}, "shared": {}, "project": {}, "workspace": {}}
	for rule := range strings.SplitSeq(strings.TrimPrefix(rules, "-"), "; ") {
		scope, rest, _ := strings.Cut(rule, " ")
		if lists[scope] == nil {
			scope, rest = "", rule
		}
		list, written, _ := strings.Cut(rest, " ")
		lists[scope][list] = append(lists[scope][list], written)
	}
	settings := map[string]any{"permissions": lists[""]}
	for word := range strings.FieldsSeq(mode) {
		if version, err := antigravity.ParseVersion(word); err == nil {
			p.Version = version
		} else if word == "windows" {
			p.Windows = true
		} else if modeSettings[word] == nil {
			t.Fatalf("no mode is named %q", word)
		}
		maps.Copy(settings, modeSettings[word])
	}
	p.Read(jsonFile(t, model.KindCLISettings, settings))
	p.Read(jsonFile(t, model.KindUserConfig, lists["shared"]))
	p.Read(jsonFile(t, model.KindProject, lists["project"]))
	return p
}

func callOf(written string) Call {
	kind, value, _ := strings.Cut(written, " ")
	server, tool, _ := strings.Cut(value, "/")
	return map[string]Call{
		"$":      {"run_command", map[string]any{"CommandLine": value}},
		"bypass": {"run_command", map[string]any{"CommandLine": value, "BypassSandbox": true}},
		"read":   {"read_file", map[string]any{"Path": value}},
		"write":  {"write_to_file", map[string]any{"TargetFile": value}},
		"edit":   {"edit_file", map[string]any{"Path": value}},
		"url":    {"read_url_content", map[string]any{"Url": value}},
		"mcp":    {"call_mcp_tool", map[string]any{"ServerName": server, "ToolName": tool}},
		"tool":   {value, nil},
	}[kind]
}

func answersOf(written string) (answers []Answer) {
	for word := range strings.FieldsSeq(strings.TrimPrefix(written, "-")) {
		switch word {
		case "broken":
			answers = append(answers, Answer{Hook: "gate", Broken: "exits with status 1"})
		case "overrides":
			answers[len(answers)-1].NamesGrants = true
		case "unchecked":
			answers = append(answers, Answer{Hook: "gate", Unchecked: "ruby is missing"})
		default:
			answers = append(answers, Answer{Hook: "gate", Decision: word})
		}
	}
	return answers
}

func TestVectors(t *testing.T) {
	vectors, err := os.ReadFile("testdata/vectors.txt")
	if err != nil {
		t.Fatal(err)
	}
	for i, vector := range strings.Split(string(vectors), "\n") {
		if vector = strings.TrimSpace(vector); vector == "" || vector[0] == '#' {
			continue
		}
		t.Run(fmt.Sprint("line ", i+1), func(t *testing.T) {
			field := strings.Split(vector, " :: ")
			if v := policyOf(t, field[0], field[1]).Decide(callOf(field[3]), answersOf(field[2])); string(v.Outcome) != field[4] {
				t.Errorf("%s\ngot %s: %s", vector, v.Outcome, v.Reason)
			}
		})
	}
}

func TestAVerdictNamesWhatDecided(t *testing.T) {
	for _, c := range []struct{ rules, mode, hooks, call, by, reason, at string }{
		{"allow command(ls); deny command(git push)", "auto", "", "$ ls; git push", ByPermission, "the deny rule command(git push) matches", "command(git push)"},
		{"allow command(git); allow command(wc)", "review", "", "$ git log | wc", ByPermission, "allow rules cover every part of the line", "command(git)"},
		{"allow command(make)", "strict", "", "$ make", ByMode, "strict mode asks about everything, whatever is allowed", "strict"},
		{"", "proceed", "force_ask", "$ make", ByMode, "always-proceed allows commands", "always-proceed"},
		{"", "auto", "auto_approve", "$ make", ByMode, "auto mode allows commands inside Antigravity's sandbox", "auto"},
		{"", "review", "auto_approve", "$ make", ByHook, `the hook "gate" answers auto_approve`, ""},
		{"deny command(make)", "review", "broken", "$ make", ByHook, `the hook "gate" is broken: it exits with status 1`, ""},
	} {
		v := policyOf(t, c.rules, c.mode).Decide(callOf(c.call), answersOf(c.hooks))
		if v.By != c.by || v.Reason != c.reason || v.Node.Str() != c.at {
			t.Errorf("%+v\ngot by %s at %q: %s", c, v.By, v.Node.Str(), v.Reason)
		}
	}
}

func TestAChainShowsItsUncoveredPart(t *testing.T) {
	parts := policyOf(t, "allow command(git)", "review").Decide(callOf("$ git status && make  all"), nil).Parts
	if len(parts) != 2 || parts[0].Rule.Text != "command(git)" || parts[1] != (Part{Command: "make  all"}) {
		t.Errorf("got %+v", parts)
	}
}

func TestInvalidSettingsFallBackAndSaySo(t *testing.T) {
	wrongValue := jsonFile(t, model.KindCLISettings, map[string]any{"agentMode": "acceptEdits"})
	cutOff := &model.File{Text: `{"agentMode": ""`, Doc: tree.ParseJSON(`{"agentMode": ""`)}
	cutOff.Kind = model.KindCLISettings
	noList := jsonFile(t, model.KindCLISettings, map[string]any{"permissions": map[string]any{"deny": "command(make)"}})
	noSwitch := jsonFile(t, model.KindCLISettings, map[string]any{"enableTerminalSandbox": "true"})
	for _, file := range []*model.File{wrongValue, cutOff, noList, noSwitch} {
		p := &Policy{System: newest}
		p.Read(file)
		if v := p.Decide(callOf("$ make"), nil); v.Outcome != Runs || !strings.Contains(v.Assumes[0], "goes on without") {
			t.Errorf("%s: got %+v", file.Text, v)
		}
	}
}

func TestSettingsWithATrailingCommaCountAndSaySo(t *testing.T) {
	file := &model.File{Text: `{"agentMode": "",}`, Doc: tree.ParseJSON(`{"agentMode": "",}`)}
	file.Kind = model.KindCLISettings
	p := &Policy{System: newest}
	p.Read(file)
	if v := p.Decide(callOf("$ make"), nil); v.Outcome != Asks || len(v.Assumes) != 1 || !strings.Contains(v.Assumes[0], "not strict JSON") {
		t.Errorf("got %+v", v)
	}
}

func TestWhatIsTooLongToTryIsUnknown(t *testing.T) {
	for rule, line := range map[string]string{
		"regex:" + strings.Repeat(".{0,999}", 120) + "x": "ls",
		"regex:" + strings.Repeat("x", 1025):             "ls",
		"regex:x":                                        "ls " + strings.Repeat("a", longestLine),
		"git push":                                       "git push " + strings.Repeat("a", longestLine),
		"ls":                                             strings.Repeat("(", 49) + "; ls",
	} {
		if v := policyOf(t, "deny command("+rule+")", "proceed").Decide(callOf("$ "+line), nil); v.Outcome != Unknown {
			t.Errorf("%.20s on %.20s: %s, because %s", rule, line, v.Outcome, v.Reason)
		}
	}
}

func TestPromptsSuggestOnlyHarmlessRules(t *testing.T) {
	for lines, want := range map[string]string{
		"go test ./a\ngo test -v ./b":     "command(go test)",
		"ls && git log -5\ngit log -5 -p": "command(git log -5)",
		"npm run lint\nnpm run lint -- a": "command(npm run lint)",
		"timeout 9 pytest a\npytest b":    "command(pytest)",
		"bash a.sh":                       "",
		"/usr/bin/python3.12 a.py":        "",
		"Rename-Item a b":                 "",
		"echo 'a; b":                      "",
		"rm a.txt":                        "",
		"git push":                        "",
		"git -C a status\ngit -C b log":   "",
		"docker run x":                    "",
		"gh pr view 1\ngh pr view 2":      "command(gh pr view)",
		"make test\nmake test -j2":        "command(make test)",
		"make test 2>&1":                  "",
	} {
		var all []Asked
		for line := range strings.SplitSeq(lines, "\n") {
			all = append(all, Asked{line, ByMode})
		}
		got := policyOf(t, "allow command(ls)", "review").Prompts(all)
		if len(got) != 1 || got[0].Rule != want || got[0].Count != len(all) || (got[0].WhyNot == "") == (want == "") {
			t.Errorf("%q: got %+v, want %q", lines, got, want)
		}
	}
}

func TestNoRuleIsSuggestedForWhatRunsCodeOrDestroys(t *testing.T) {
	const lines = `git push --force, git -c alias.x=y x, git filter-branch, git update-ref -d a, git switch -f a, git gc, git commit --amend, git fetch --prune,
		find . -delete, xargs rm, env, env A=1 sh, nice rm a, npx jest, docker build ., docker compose up, podman start a, make, make deploy, make build clean,
		npm run db:reset, npm run build:release, npm install a, yarn wipe, go run ., go generate, go test -exec a, cargo run, uv run a, pip install a,
		stdbuf -oL sh, setsid a, chroot a, strace a, flock a b, mise x, direnv exec, nix-shell, elixir a, Rscript a, mksh, vim, tar xf a, gzip a, sort -o a b,
		rg --pre a b, aws s3 sync a b, kubectl drain a, gh api a, ./deploy.sh, alembic downgrade`
	for line := range strings.SplitSeq(lines, ",") {
		if got := policyOf(t, "-", "review").Prompts([]Asked{{line, ByMode}}); len(got) != 1 || got[0].Rule != "" {
			t.Errorf("%s: got %+v", line, got)
		}
	}
}

func FuzzRulesAndLines(f *testing.F) {
	for _, seed := range [][2]string{
		{"command(git push)", "A=1 timeout 5 git push | tee {a,b} > c"}, {"command(regex:^a( .*)?$)", "a $(b `c`) <<E\nx\nE"},
		{"command(a * b)", "sudo -u"}, {" read_file (C:\\a/**)", "../a"}, {"read_url(*.a:1/b)", "http://[::1"}, {"mcp(a/(b|c))", "a/b"},
		{"command(regex:.*a.*)", strings.Repeat("$((", 40)}, {"command(regex: )", ">a"}, {"command(a)", strings.Repeat("{a,", 1000)},
		{"command(a)", "sudo " + strings.Repeat("-u env ", 200)}, {"command(regex:(.{0,999}){0,1}.{999}.{999})", "a"},
	} {
		f.Add(seed[0], seed[1])
	}
	f.Fuzz(func(t *testing.T, written, value string) {
		for _, system := range []System{newest, {Version: 1_000_012, Windows: true}} {
			deny, allow := Parse(written, Deny, system), Parse(written, Allow, system)
			if written[deny.TargetAt:][:len(deny.Target)] != deny.Target {
				t.Fatalf("the target %q is not at %d", deny.Target, deny.TargetAt)
			}
			deny.Describe(strings.TrimSpace)
			allow.Describe(strings.TrimSpace)
			Overridden([]*Rule{deny, allow})
			denying, allowing := &Policy{System: system, Rules: []*Rule{deny}}, &Policy{System: system, Rules: []*Rule{allow}}
			allowing.Prompts([]Asked{{value, ByMode}})
			for _, kind := range []string{"$ ", "write ", "url ", "mcp ", "tool mcp_"} {
				if v := denying.Decide(callOf(kind+value), nil); v.Outcome == Refused && deny.Dropped() {
					t.Errorf("a dropped rule refuses %s%s", kind, value)
				}
				if v := allowing.Decide(callOf(kind+value), nil); v.Outcome == Refused {
					t.Errorf("an allow rule refuses %s%s", kind, value)
				}
			}
		}
	})
}
