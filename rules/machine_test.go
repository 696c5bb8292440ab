package rules_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aglint/aglint/analysis"
	"github.com/aglint/aglint/internal/base/testenv"
	"github.com/aglint/aglint/internal/cli/doctor"
	"github.com/aglint/aglint/internal/engine/loader"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/run/mcp"
	"github.com/aglint/aglint/internal/run/sandbox/sandboxtest"
)

// examined is a session whose results are those of aglint doctor, on a machine that has only a few programs.
type examined struct {
	session.Session
	options       session.Options
	t             *testing.T
	startsServers bool
	results       []*session.Result
}

func (s *examined) examine() []*session.Result {
	work, home := s.options.Dir, s.options.Home
	// A log names real paths, and is written after the files that it is about.
	logs, _ := filepath.Glob(filepath.Join(home, ".gemini", "antigravity-cli", "log", "*"))
	for _, log := range logs {
		testenv.Write(s.t, filepath.Dir(log), map[string]string{filepath.Base(log): strings.ReplaceAll(testenv.Read(s.t, log), "/home/ana/garden", filepath.ToSlash(work))})
		if later := time.Now().Add(time.Hour); os.Chtimes(log, later, later) != nil {
			s.t.Error("cannot date " + log)
		}
	}
	system := doctor.System{
		Getenv: func(string) string { return "" },
		Installed: func(program string) bool {
			return slices.Contains([]string{"sh", "/bin/sh", "cat", "env", "python3", "timeout"}, program)
		},
	}
	d, results := doctor.New(system, loader.Loader{Dir: work, Home: home}, work), s.ResultsFrom(work, "ana")
	if s.startsServers {
		if _, _, err := d.StartServers(s.t.Context(), results, mcp.Options{Patience: mcp.Patience}); err != nil {
			s.t.Fatal(err)
		}
	}
	return d.Examine(results)
}

func openExamined(t *testing.T, rule *lint.Rule) func(session.Options) session.Session {
	startsServers := strings.HasPrefix(rule.Name, "machine-server-") || rule.Name == "machine-tool-missing"
	if startsServers {
		sandboxtest.Require(t)
		testenv.Program(t, "python3")
	}
	return func(options session.Options) session.Session {
		return &examined{Session: analysis.Open(options), options: options, t: t, startsServers: startsServers}
	}
}

func (s *examined) Results() []*session.Result {
	if s.results == nil {
		s.results = s.examine()
	}
	return s.results
}
