package agtest

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/run/contract"
	"github.com/aglint/aglint/internal/run/sandbox"
)

// stage is the sandbox of one job, whose state lasts from step to step.
type stage struct {
	*job
	folders
	view     contract.View
	env      []string
	history  []model.PastCall
	hindered *outcome // the latest that met a blocker
}

// openStage takes a fresh view, in which every program whose calls are expected is mocked:
// "times: 0" must not pass only because nothing was recording. The caller closes stage.view.
func (j *job) openStage(ctx context.Context) (*stage, error) {
	box, err := j.workspace.sandbox()
	if err != nil {
		return nil, err
	}
	view, err := box.Session(ctx)
	if err != nil {
		return nil, err
	}
	s := &stage{job: j, folders: folders{view.Workspace, view.Home, view.Artifacts}, view: contract.View{Box: box, Session: view}}
	for _, program := range j.watchedPrograms() {
		if err := view.Mock(ctx, program); err != nil {
			view.Close()
			return nil, err
		}
	}
	return s, nil
}

func (j *job) watchedPrograms() []string {
	var programs []string
	for _, step := range j.Steps {
		for _, expect := range step.Expect {
			for _, calls := range expect.Calls {
				programs = append(programs, calls.Program)
			}
		}
	}
	slices.Sort(programs)
	return slices.Compact(programs)
}

// errSetup says that a case's file cannot be written, as when its path leads through a link out of the workspace.
var errSetup = errors.New("cannot set up")

// prepare adds a step's setup to what earlier steps left.
func (s *stage) prepare(ctx context.Context, setup model.Setup) error {
	for _, variable := range setup.Env {
		s.env = append(s.env, s.expand(variable))
	}
	if setup.History != nil {
		s.history = setup.History
	}
	for _, file := range setup.Files {
		var err error
		if file.Content == nil {
			err = s.view.Remove(ctx, s.expand(file.Path))
		} else {
			err = s.view.WriteFile(ctx, s.expand(file.Path), []byte(s.expand(*file.Content)))
		}
		if err != nil {
			return fmt.Errorf("%w %s: %w", errSetup, text.Quote(file.Path), err)
		}
	}
	for _, mock := range setup.Mocks {
		var answers []sandbox.Answer
		for _, a := range mock.Answers {
			answers = append(answers, sandbox.Answer{Stdout: s.expand(a.Stdout), Stderr: s.expand(a.Stderr), Exit: a.Exit})
		}
		if err := s.view.Mock(ctx, mock.Program, answers...); err != nil {
			return err
		}
	}
	return nil
}

// folders are what ${workspace}, ${home} and ${artifacts} stand for. An empty one is left as it is written.
type folders struct{ root, home, artifacts string }

func (f folders) expandWith(s string, quote func(string) string) string {
	if !strings.Contains(s, "${") {
		return s
	}
	var pairs []string
	for _, pair := range [][2]string{{"${workspace}", f.root}, {"${home}", f.home}, {"${artifacts}", f.artifacts}} {
		if pair[1] != "" {
			pairs = append(pairs, pair[0], quote(pair[1]))
		}
	}
	return strings.NewReplacer(pairs...).Replace(s)
}

func (f folders) expand(s string) string { return f.expandWith(s, func(s string) string { return s }) }

func (f folders) expandRegexp(re *regexp.Regexp) *regexp.Regexp {
	if pattern := f.expandWith(re.String(), regexp.QuoteMeta); pattern != re.String() {
		if expanded, err := regexp.Compile(pattern); err == nil {
			return expanded
		}
	}
	return re
}

// value returns n as JSON data, with the folders put into its strings.
func (f folders) value(n *tree.Node) any {
	switch {
	case n.Is(tree.Object):
		return f.members(n)
	case n.Is(tree.Array):
		items := make([]any, len(n.Items))
		for i, item := range n.Items {
			items[i] = f.value(item)
		}
		return items
	case n.Is(tree.String):
		return f.expand(n.Text)
	}
	return n.Value()
}

// members returns the members of several objects, any of which may be nil. A later one wins.
func (f folders) members(objects ...*tree.Node) map[string]any {
	members := map[string]any{}
	for _, object := range objects {
		for _, m := range object.Members() {
			members[m.Name()] = f.value(m)
		}
	}
	return members
}
