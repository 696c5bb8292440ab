package matcher

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

var alternativeCases = [][2]string{
	{`run_command|Bash`, "run_command:known Bash:dead"},
	{`^(?:(read|view)_file|(Edit|Write))$`, "(read|view)_file:known Edit:dead Write:dead"},
	{`(a)(b)|[|]|a\|b`, `(a)(b):dead [|]:dead a\|b:dead`},
	{`(?i)RUN_COMMAND|x`, "RUN_COMMAND:known x:dead"},
	{`x|(?i)a|RUN_COMMAND`, "x|(?i)a|RUN_COMMAND:known"},
	{`mcp_a_b|mcp_tool|mcp__a__b|mcp_*|mcp_.*|.*ticket`, "mcp_a_b:mcp mcp_tool:dead mcp__a__b:dead mcp_*:dead mcp_.*:mcp .*ticket:mcp"},
}

func TestAlternatives(t *testing.T) {
	for _, c := range alternativeCases {
		m, _ := NewParser(nil).Parse(c[0])
		var got []string
		for _, a := range m.Alternatives {
			state := "dead"
			if a.Known {
				state = "known"
			} else if a.EagerMCP {
				state = "mcp"
			}
			got = append(got, a.Span.In(c[0])+":"+state)
		}
		if strings.Join(got, " ") != c[1] {
			t.Errorf("%s\n got %s\nwant %s", c[0], got, c[1])
		}
	}
}

func TestMatchersBeyondTheBudgetStillMatch(t *testing.T) {
	p := NewParser(nil)
	for i := range budget {
		if m, ok := p.Parse(fmt.Sprintf("run_.*|x{%d}y%d", i%1000, i)); !ok {
			if !m.Matches("run_command") || m.Matches("finish") {
				t.Error("an unchecked matcher matches the wrong tools")
			}
			return
		}
	}
	t.Error("the budget never ran out")
}

// FuzzParse holds the shortcuts and the splitting to what package regexp makes of the whole pattern.
func FuzzParse(f *testing.F) {
	for _, c := range alternativeCases {
		f.Add(c[0])
	}
	f.Fuzz(func(t *testing.T, pattern string) {
		m, ok := NewParser(nil).Parse(pattern)
		if !ok {
			return
		}
		if _, err := regexp.Compile(pattern); (err != nil) != (m.Invalid != nil) {
			t.Fatalf("regexp says %v, and the parser %v", err, m.Invalid)
		} else if err != nil {
			_ = m.Invalid.Span.In(pattern)
			return
		}
		whole, err := regexp.Compile(`^(?:` + pattern + `)$`)
		if err != nil {
			return
		}
		want := slices.DeleteFunc(antigravity.ToolNames(), func(tool string) bool { return !whole.MatchString(tool) })
		if !slices.Equal(m.Tools, want) {
			t.Errorf("matches %v, want %v", m.Tools, want)
		}
		if slices.ContainsFunc(m.Alternatives, func(a model.Alternative) bool { return a.Known }) != (len(want) > 0) {
			t.Errorf("the alternatives %+v disagree with the whole, which matches %v", m.Alternatives, want)
		}
	})
}
