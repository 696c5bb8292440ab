package analysis

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/aglint/aglint/internal/base/testenv"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/lint/session"
)

// mistyped is a server's arguments as they were meant, and as they were typed.
type mistyped struct {
	args []string
	text string
}

func drawMistyped(t *rapid.T) mistyped {
	words := rapid.SampledFrom([]string{
		"echo", "'$HOME is done'", `"hi"`, "“hi”", "it's", "-d ' '", `-d " "`, "a,b", "x: y", `{"a":1}`, "[1]", "# no", "//x", "True", "caf\xe9", ">&2", "5",
	})
	// Nothing is escaped but in the first form, which is the right one.
	quotes := [][2]string{{}, {}, {`"`, `"`}, {"'", "'"}, {"'", "'"}, {"“", "”"}, {`"`, " "}, {" ", `"`}, {"'", `"`}, {"“", `"`}, {`"`, "\n\""}}
	const paired = 6
	commas := rapid.SampledFrom([]string{", ", ", ", ",\n", " ", "\n", ",, "})
	var m mistyped
	for range rapid.IntRange(1, 3).Draw(t, "args") {
		arg := "run " + strings.Join(rapid.SliceOfN(words, 0, 3).Draw(t, "words"), " ") + " x"
		written := `"` + strings.ReplaceAll(arg, `"`, `\"`) + `"`
		if pair := rapid.SampledFrom(quotes).Draw(t, "quotes"); pair[0] != "" {
			quotes = quotes[:paired] // two lost quotes can make one valid string
			written = pair[0] + arg + pair[1]
		}
		m.args, m.text = append(m.args, arg), m.text+written+commas.Draw(t, "comma")
	}
	key := rapid.SampledFrom([]string{`"args"`, "args", "'args'"}).Draw(t, "key")
	m.text = `{"mcpServers": {"a": {"command": "npx", ` + key + `: [` + m.text + `"end"]}}}`
	return m
}

func TestSafeFixesKeepTheStringsOfMistypedJSON(t *testing.T) {
	dir := testenv.Dir(t, map[string]string{".agents/mcp_config.json": "{}"})
	path, s, fixes := filepath.Join(dir, ".agents", "mcp_config.json"), Open(session.Options{Dir: dir}), 0
	for seed := range 3000 {
		m := rapid.Custom(drawMistyped).Example(seed)
		s.SetBuffer(path, m.text)
		fixed, _ := s.Fixed(path, false)
		if fixed == m.text {
			continue
		}
		fixes++
		var got []string
		doc := tree.ParseJSON(fixed)
		for _, n := range doc.Root.Get("mcpServers").Get("a").Get("args").Elements() {
			got = append(got, n.Text)
		}
		isLost := func(arg string) bool {
			return !strings.Contains(fixed, arg) && !strings.Contains(fixed, strings.ReplaceAll(arg, `"`, `\"`))
		}
		if slices.ContainsFunc(m.args, isLost) || !doc.Broken() && !slices.Equal(got, append(m.args, "end")) {
			t.Errorf("%q\nbecame\n%q\nbut meant %q", m.text, fixed, m.args)
		}
	}
	if fixes < 300 {
		t.Errorf("only %d were fixed, which shows little", fixes)
	}
}
