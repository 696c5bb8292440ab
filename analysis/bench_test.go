package analysis

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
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
	return timedCommand(b, new(time.Duration), dir, args...)
}

// timedCommand adds up the processor time of its runs.
func timedCommand(b *testing.B, used *time.Duration, dir string, args ...string) func() {
	return func() {
		cmd := exec.Command(args[0], args[1:]...)
		cmd.Dir = dir
		if out, err := cmd.Output(); len(out) == 0 {
			b.Fatalf("%v printed nothing: %v", args, err)
		}
		*used += cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	}
}

func skillTree(b *testing.B, skills int) string {
	files := map[string]string{
		".agents/hooks.json": `{"guard": {"PreToolUse": [{"matcher": "run_command", "hooks": [{"command": "sh gate.sh"}]}]}}`,
		".agents/gate.sh":    "cat >/dev/null\n",
	}
	for i := range skills {
		name := fmt.Sprintf("check-%05d", i)
		files[".agents/skills/"+name+"/SKILL.md"] = testenv.Skill(name, i)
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
			var ours, greps time.Duration
			ratio(b, "x-grep", timedCommand(b, &ours, dir, aglint), timedCommand(b, &greps, dir, grep, "-rc", "description", "."))
			b.ReportMetric(float64(ours)/float64(greps), "x-grep-cpu")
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

// growing are the inputs of which ten times as many must cost about ten times as much. Each adds one to the files of a workspace.
var growing = map[string]func(files map[string]string, i int){
	"files": func(files map[string]string, i int) { addSkill(files, i, "") },
	"workspaces under skills": func(files map[string]string, i int) {
		addSkill(files, i, "")
		files[fmt.Sprintf("p%d/.agents/skills/own/SKILL.md", i)] = skillNamed("own", "")
	},
	"broken links": func(files map[string]string, i int) {
		addSkill(files, i, fmt.Sprintf("See [the other](../gone/SKILL.md) and [its twin](../chekc-%05d/SKILL.md).\n", i))
	},
	"agents that list skills": func(files map[string]string, i int) {
		addSkill(files, i, "")
		files[fmt.Sprintf(".agents/agents/a%d.md", i)] = fmt.Sprintf("---\nname: a%d\ndescription: Sows.\nskills: [s%[1]d, gone]\n---\nSow.\n", i)
	},
	"ignored skills": func(files map[string]string, i int) {
		addSkill(files, i, "See [the notes](references/gone.md).\n")
		addIgnore(files, fmt.Sprintf("rule: skill-link-broken, path: .agents/skills/s%d/SKILL.md", i))
	},
	"hooks": func(files map[string]string, i int) {
		addHook(files, fmt.Sprintf(`"h%d": {"PreToolUse": [{"matcher": "run_command|mcp_%[1]d_.*", "hooks": [{"command": "sh gate.sh %[1]d"}]}]}`, i))
	},
	"scripts": func(files map[string]string, i int) {
		root := fmt.Sprintf("p%d/.agents/", i%25) // only so many handlers of one file are read
		addHookTo(files, root, fmt.Sprintf(`"h%d": {"Stop": [{"command": "sh s%[1]d.sh"}]}`, i))
		files[fmt.Sprintf("%ss%d.sh", root, i)] = "cat >/dev/null\necho '{}'\n"
	},
	"findings": func(files map[string]string, i int) {
		addHook(files, fmt.Sprintf(`"h%d": {"Stpo": [{"command": "sh gone%[1]d.sh", "timeout": "5"}]}`, i))
	},
	"ignored hooks": func(files map[string]string, i int) {
		addHook(files, fmt.Sprintf(`"h%d": {"Stpo": [{"command": "true"}]}`, i))
		addIgnore(files, fmt.Sprintf("rule: hook-event-unknown, path: .agents/hooks.json, at: /h%d", i))
	},
	"workspaces": func(files map[string]string, i int) {
		root := fmt.Sprintf("apps/a%d/.agents/", i)
		files[root+"hooks.json"], files[root+"skills/a/SKILL.md"] = goodHooks, skillNamed("a", "")
		files[root+"workflows/go.md"] = "---\ndescription: Goes.\n---\n1. Go.\n"
	},
}

func addSkill(files map[string]string, i int, more string) {
	files[fmt.Sprintf(".agents/skills/s%d/SKILL.md", i)] = skillNamed(fmt.Sprint("s", i), more)
}

func addHook(files map[string]string, hook string) { addHookTo(files, ".agents/", hook) }

func addHookTo(files map[string]string, root, hook string) {
	before := strings.TrimSuffix(files[root+"hooks.json"], "}")
	files[root+"hooks.json"] = cmp.Or(before, `{"first": {}`) + ",\n" + hook + "}"
}

func addIgnore(files map[string]string, entry string) {
	files[".aglint.yaml"] = cmp.Or(files[".aglint.yaml"], "ignore:\n") + "- {" + entry + ", reason: known}\n"
}

func BenchmarkTenTimesTheInput(b *testing.B) {
	aglint := testenv.Build(b, "aglint")
	for _, name := range slices.Sorted(maps.Keys(growing)) {
		b.Run(name, func(b *testing.B) {
			check := func(n int) func() {
				files := map[string]string{".git/HEAD": "", ".agents/gate.sh": ""}
				for i := range n {
					growing[name](files, i)
				}
				return command(b, testenv.Dir(b, files), aglint)
			}
			ratio(b, "x-tenth", check(5000), check(500))
		})
	}
}

// BenchmarkCheck is for profiles: it runs in this process.
func BenchmarkCheck(b *testing.B) {
	dir := filepath.Join(skillTree(b, 2000), ".agents")
	b.ReportAllocs()
	for b.Loop() {
		if _, err := Open(session.Options{FindingsOnly: true}).Load(context.Background(), dir); err != nil {
			b.Fatal(err)
		}
	}
}
