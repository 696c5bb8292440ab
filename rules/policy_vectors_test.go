package rules_test

import (
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/aglint/aglint/analysis"
	"github.com/aglint/aglint/internal/base/testenv"
	"github.com/aglint/aglint/internal/lint/session"
)

// policyVectors are lists whose results were measured through enforce() on version 0.1.14 of the SDK.
var policyVectors = []struct {
	rules string
	dead  string // the rule that lost to another of its own target
	other string // another finding that explains the result
}{
	{rules: ``},
	{rules: `allow("view_file")`},
	{rules: `allow(R), deny(R)`, dead: `allow(R)`},
	{rules: `deny_all(), allow(R)`},
	{rules: `allow(R, when=true), ask_user(R, handler=no)`, dead: `allow(R, when=true)`},
	{rules: `deny("*", when=true), allow(R)`, other: "policy-deny-bypassed"},
	{rules: `confirm_run_command(), allow(R)`, dead: `allow(R)`},
	{rules: `confirm_run_command(), allow_all()`, dead: `allow_all()`},
	{rules: `confirm_run_command(), deny_all()`},
	{rules: `allow(R, when=lambda a: 1 / 0), allow_all()`},
	{rules: `deny(R, when=lambda a: "x" in a.get("command", "")), allow(R)`, other: "policy-command-key"},
	{rules: `deny("run_*"), allow(R)`, other: "policy-target-pattern"},
	{rules: `deny("run_command|edit_file"), allow(R)`, other: "policy-target-pattern"},
	{rules: `deny("t"), allow("s/t")`},
	{rules: `deny("*/t"), allow("s/t")`, other: "policy-target-pattern"},
	{rules: `deny(server, []), allow(server)`, other: "policy-call-invalid"},
	{rules: `ask_user(R, handler=lambda call: "no")`, other: "policy-callback-invalid"},
	{rules: `ask_user(R, handler=lambda call: HookResult(allow=False))`, other: "policy-callback-invalid"},
	{rules: `ask_user(R, handler=lambda call: None)`},
	{rules: `ask_user(R, handler=lambda: True)`, other: "policy-callback-invalid"},
	{rules: `allow(R, when=lambda a, b: True)`, other: "policy-callback-invalid"},
	{rules: `allow(R, when=False)`, other: "policy-callback-invalid"},
	{rules: `deny(R, name="workspace_only"), allow(R)`, other: "policy-call-invalid"},
}

func TestPolicyRulesAgreeWithTheMeasuredEngine(t *testing.T) {
	testenv.Program(t, "python3")
	const head = `from google.antigravity.hooks.policy import *
from google.antigravity.types import HookResult, McpStdioServer
R = "run_command"
server = McpStdioServer(name="s")
def true(args): return True
def no(call): return False
`
	files := map[string]string{}
	for i, v := range policyVectors {
		files["policy"+strconv.Itoa(i)+".py"] = head + "enforce([" + v.rules + "], mcp_servers=[])\n"
	}
	dir := testenv.Dir(t, files)
	s := analysis.Open(session.Options{Dir: dir})
	if _, err := s.Load(t.Context(), dir); err != nil {
		t.Fatal(err)
	}
	for i, v := range policyVectors {
		result := s.Result(filepath.Join(dir, "policy"+strconv.Itoa(i)+".py"))
		var got []string
		for _, f := range result.Findings {
			if got = append(got, f.Rule); f.Rule == "policy-rule-dead" {
				got[len(got)-1] = f.Span.In(result.File.Text)
			}
		}
		if want := slices.DeleteFunc([]string{v.dead, v.other}, func(s string) bool { return s == "" }); !slices.Equal(got, want) {
			t.Errorf("[%s] gives %q, want %q", v.rules, got, want)
		}
	}
}
