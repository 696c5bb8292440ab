package contract

import (
	"errors"
	"path/filepath"
	"testing"

	"github.com/aglint/aglint/analysis"
	"github.com/aglint/aglint/internal/base/testenv"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/run/sandbox"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// fixture is a loaded workspace.
type fixture struct {
	root     string
	session  session.Session
	handlers []Handler
}

func load(t testing.TB, files map[string]string) fixture {
	t.Helper()
	root := testenv.Dir(t, files)
	s := analysis.Open(session.Options{Dir: root})
	if _, err := s.Load(t.Context(), root); err != nil {
		t.Fatal(err)
	}
	f := fixture{root: root, session: s}
	for _, file := range HookFiles(s.Results(), &model.FileInfo{Workspace: root}) {
		f.handlers = append(f.handlers, HandlersOf(file)...)
	}
	return f
}

// loadOne returns a workspace with a single handler, and these files in .agents.
func loadOne(t testing.TB, event *antigravity.Event, matcher, command string, files map[string]string) fixture {
	t.Helper()
	entry := `{"command": ` + tree.QuoteJSON(command) + `}`
	if event.Grouped {
		entry = `{"matcher": ` + tree.QuoteJSON(matcher) + `, "hooks": [` + entry + `]}`
	}
	all := map[string]string{".agents/hooks.json": `{"it": {"` + event.Name + `": [` + entry + `]}}`}
	for name, content := range files {
		all[filepath.ToSlash(filepath.Join(".agents", name))] = content
	}
	return load(t, all)
}

func (f fixture) sources() *Sources { return SourcesOf(f.handlers[0], f.session.FS()) }

func (f fixture) box(t testing.TB, noSandbox bool) *sandbox.Runner {
	t.Helper()
	testenv.Shell(t)
	box, err := sandbox.New(t.Context(), sandbox.Options{Workspace: f.root, NoSandbox: noSandbox})
	var unavailable *sandbox.UnavailableError
	if errors.As(err, &unavailable) {
		testenv.Skip(t, "%v", err)
	} else if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(box.Close)
	return box
}

func (f fixture) chain(t *testing.T, in Input) *Chain {
	t.Helper()
	box := f.box(t, false)
	s, err := box.Session(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	if in.Version == 0 {
		in.Version = antigravity.Newest
	}
	view := View{box, s}
	req, err := view.Prepare(t.Context(), in)
	if err != nil {
		t.Fatal(err)
	}
	chain, err := view.Chain(t.Context(), f.handlers, req)
	if err != nil {
		t.Fatal(err)
	}
	return chain
}

func (f fixture) probe(t testing.TB, p Prober) *model.HandlerResult {
	t.Helper()
	p.Slots = NewSlots()
	probing, err := p.Probe(t.Context(), f.handlers[0], antigravity.DefaultTarget(), f.sources())
	if err != nil {
		t.Fatal(err)
	}
	return probing
}
