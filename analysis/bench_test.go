package analysis

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/aglint/aglint/internal/base/testenv"
	"github.com/aglint/aglint/internal/lint/session"
)

// ratio reports the time of ours over that of the baseline, run in turn so that both meet the same machine.
func ratio(b *testing.B, unit string, ours, baseline func()) {
	var spent [2]time.Duration
	for b.Loop() {
		for i, run := range [...]func(){ours, baseline} {
			start := time.Now()
			run()
			spent[i] += time.Since(start)
		}
	}
	b.ReportMetric(float64(spent[0])/float64(spent[1]), unit)
	b.ReportMetric(0, "ns/op")
}

func command(b *testing.B, dir string, args ...string) func() {
	return func() {
		cmd := exec.Command(args[0], args[1:]...)
		cmd.Dir = dir
		if out, err := cmd.Output(); len(out) == 0 {
			b.Fatalf("%v printed nothing: %v", args, err)
		}
	}
}

func skillTree(b *testing.B, skills int) string {
	files := map[string]string{
		".agents/hooks.json": `{"guard": {"PreToolUse": [{"matcher": "run_command", "hooks": [{"command": "sh gate.sh"}]}]}}`,
		".agents/gate.sh":    "cat >/dev/null\n",
	}
	for i := range skills {
		name := fmt.Sprintf("check-%05d", i)
		files[".agents/skills/"+name+"/SKILL.md"] = skillNamed(name, "\n1. Run `scripts/verify.sh`.\n2. Compare with [the list](references/list.md).\n3. Write `out/summary.json`.\n")
		files[".agents/skills/"+name+"/scripts/verify.sh"] = "#!/bin/sh\nnpm test\n"
		files[".agents/skills/"+name+"/references/list.md"] = "- No test is skipped.\n"
	}
	return testenv.Dir(b, files)
}

func BenchmarkSkillsAgainstGrep(b *testing.B) {
	aglint, grep := testenv.Build(b, "aglint"), testenv.Program(b, "grep")
	for _, skills := range []int{3, 1000, 10000} {
		b.Run(fmt.Sprint(skills), func(b *testing.B) {
			dir := skillTree(b, skills)
			ratio(b, "x-grep", command(b, dir, aglint), command(b, dir, grep, "-rc", "description", "."))
		})
	}
}

func BenchmarkDiscoveryAgainstFind(b *testing.B) {
	files := map[string]string{".git/HEAD": "", ".gitignore": "*.log\n/dist/\nbuild/\n.env*\n**/coverage\n", ".agents/hooks.json": goodHooks}
	for i := range 100_000 {
		files[fmt.Sprintf("src/p%d/m%d/f%d%s", i/1000, i/10%100, i%10, [...]string{".go", ".ts", ".py", ".md", ".json"}[i%5])] = ""
	}
	dir := testenv.Dir(b, files)
	ratio(b, "x-find", command(b, dir, testenv.Build(b, "aglint")), command(b, dir, testenv.Program(b, "find"), ".", "-name", "hooks.json"))
}

func BenchmarkTenTimesTheInput(b *testing.B) {
	hooks := func(format string) func(*testing.B, int) string {
		return func(b *testing.B, n int) string {
			entries := make([]string, n)
			for i := range entries {
				entries[i] = fmt.Sprintf(format, i)
			}
			return testenv.Dir(b, map[string]string{".agents/hooks.json": "{" + strings.Join(entries, ",") + "}", ".agents/gate.sh": ""})
		}
	}
	for name, tree := range map[string]func(*testing.B, int) string{
		"files":    skillTree,
		"hooks":    hooks(`"h%d": {"PreToolUse": [{"matcher": "run_command|mcp_%[1]d_.*", "hooks": [{"command": "sh gate.sh %[1]d"}]}]}`),
		"findings": hooks(`"h%d": {"Stpo": [{"command": "sh gone%[1]d.sh", "timeout": "5"}]}`),
	} {
		b.Run(name, func(b *testing.B) {
			aglint := testenv.Build(b, "aglint")
			ratio(b, "x-tenth", command(b, tree(b, 10_000), aglint), command(b, tree(b, 1000), aglint))
		})
	}
}

// BenchmarkCheck is for profiles: it runs in this process.
func BenchmarkCheck(b *testing.B) {
	dir := filepath.Join(skillTree(b, 2000), ".agents")
	b.ReportAllocs()
	for b.Loop() {
		if _, err := Open(session.Options{}).Load(context.Background(), dir); err != nil {
			b.Fatal(err)
		}
	}
}
