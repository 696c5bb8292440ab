package analysis

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aglint/aglint/internal/base/testenv"
	"github.com/aglint/aglint/internal/lint/session"
)

// The head of marked.txtar describes its format.
func TestScriptsGetTheFindingsThatTheyAreMarkedWith(t *testing.T) {
	for _, script := range scriptsIn(t, "marked.txtar") {
		words := strings.Fields(script.Name)
		name, event, source := words[0], words[1], string(script.Data)
		t.Run(name, func(t *testing.T) {
			if path.Ext(name) == ".py" || strings.Contains(source, "python3") {
				testenv.Program(t, "python3")
			}
			handler := fmt.Sprintf(`{"command": "%s %s"}`, interpreterOf(name), name)
			if len(words) > 2 {
				handler = fmt.Sprintf(`{"matcher": %q, "hooks": [%s]}`, words[2], handler)
			}
			dir := testenv.Dir(t, map[string]string{".agents/hooks.json": fmt.Sprintf(`{"gate": {%q: [%s]}}`, event, handler), ".agents/" + name: source})
			var got, want []string
			for i, line := range strings.Split(source, "\n") {
				if _, rule, isMarked := strings.Cut(line, " want "); isMarked {
					want = append(want, fmt.Sprint(i+1, " ", rule))
				}
			}
			result := load(t, session.Options{}, dir).Result(filepath.Join(dir, ".agents", name))
			for _, f := range result.Findings {
				got = append(got, fmt.Sprint(strings.Count(source[:f.Span.Start], "\n")+1, " ", f.Rule))
			}
			if !slices.Equal(got, want) {
				t.Errorf("got %q, want %q: %s", got, want, describe(result))
			}
		})
	}
}
