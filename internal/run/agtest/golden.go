package agtest

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/run/golden"
)

func (j *job) runGolden(ctx context.Context) ([]Result, error) {
	if len(j.Steps) > 0 {
		r, err := j.compareCommand(ctx)
		return []Result{r}, err
	}
	output, found, err := j.readCompared(j.Golden.Output)
	if err != nil {
		return nil, err
	}
	if !found {
		return []Result{j.failed(j.Node.Get("output"), "there is no output at "+text.Quote(j.Golden.Output))}, nil
	}
	r, _, err := j.compare(output, j.options.Update)
	return []Result{r}, err
}

// compareCommand runs the command again while its output does not match. The tries share a view, as they would
// in a shell, so a mock goes on to its next answer.
func (j *job) compareCommand(ctx context.Context) (Result, error) {
	s, err := j.openStage(ctx)
	if err != nil {
		return Result{}, err
	}
	defer s.view.Close()
	step, tries := *j.Steps[0], 1+j.Golden.Retries
	var earlier []string
	for try := 1; ; try++ {
		r, mismatched, err := s.tryCommand(ctx, &step)
		if err != nil {
			return r, err
		}
		if mismatched && try < tries {
			earlier, step.Setup = append(earlier, fmt.Sprintf("try %d: %s", try, r.Message)), model.Setup{}
			continue
		}
		if try > 1 && r.Status == model.CasePassed {
			r.Message = fmt.Sprintf("passed on try %d of %d", try, tries)
		} else if try > 1 {
			r.Message = fmt.Sprintf("try %d of %d: %s", try, tries, r.Message)
		}
		r.Details = append(r.Details, earlier...)
		return r, nil
	}
}

func (s *stage) tryCommand(ctx context.Context, step *model.Step) (r Result, mismatched bool, err error) {
	r, output, err := s.runStep(ctx, step)
	if err != nil || r.Status != model.CasePassed {
		return r, false, err
	}
	if s.Golden.Output != "" {
		content, err := s.view.ReadFile(ctx, s.expand(s.Golden.Output))
		if err != nil {
			return s.failed(s.Node.Get("output"), "cannot read the output "+text.Quote(s.Golden.Output)+": "+disk.Cause(err)), true, nil
		}
		output = string(content)
	}
	// Output that a blocker may have shaped is no evidence against a golden file, and must not become one.
	r, mismatched, err = s.compare(output, s.options.Update && s.hindered == nil)
	if s.hindered != nil && r.Status == model.CaseFailed && (mismatched || s.options.Update) {
		return s.blockedBy(s.hindered, "without it: "+r.Message), false, nil
	}
	return r, mismatched, err
}

// compare checks output. It also reports whether other output could have passed.
func (j *job) compare(output string, update bool) (r Result, mismatched bool, err error) {
	expect, name := j.Node.Get("expect"), j.Golden.File
	if j.Golden.Shape != nil {
		if problems := shapeOf(j.Golden.Shape).Check(output); len(problems) > 0 {
			return j.failed(expect.Get("shape"), "the output does not have the shape: "+problems[0], problems[1:]...), true, nil
		}
	}
	if name == "" {
		return j.passed(), false, nil
	}
	if update {
		j.workspace.goldens.Lock()
		defer j.workspace.goldens.Unlock()
		update = j.workspace.goldens.claim(name)
	}
	want, found, err := j.readCompared(name)
	if err != nil {
		return r, false, err
	}
	options := golden.Options{Patterns: j.Golden.Normalize, Tolerance: j.Golden.Tolerance}
	var mismatch *golden.Mismatch
	if found {
		mismatch = golden.Compare(want, output, options)
	}
	switch {
	case found && mismatch == nil:
		return j.passed(), false, nil
	case update:
		change := disk.Change{New: golden.Normalize(output, options.Patterns)}
		if found {
			change.Old = &want
		}
		return j.record(change, mismatch), false, nil
	case !found:
		return j.failed(expect.Get("golden"), "there is no golden file at "+text.Quote(name), "help: write it with aglint test --update"), false, nil
	}
	help := "help: if the change is meant, run aglint test --update"
	if j.options.Update {
		help = "help: another case needs this golden file as it is; give each its own"
	}
	r = j.failed(expect.Get("golden"), "the output does not match "+text.Quote(name)+": "+mismatch.Reason, mismatch.Diff, help)
	r.Difference = model.Difference{Expected: mismatch.Golden, Actual: mismatch.Output}
	return r, true, nil
}

// record writes the golden file, and shows how it changed if there was one. A failure does not stop the other cases.
func (j *job) record(change disk.Change, mismatch *golden.Mismatch) Result {
	change.Path = filepath.Join(j.workspace.root, filepath.FromSlash(j.Golden.File))
	err := j.mayRecord(change)
	if err == nil {
		err = disk.Apply(j.workspace.root, change)
	}
	shown := disk.Display(j.options.Dir, change.Path)
	if err != nil {
		err = fmt.Errorf("cannot write %s: %s", shown, disk.Cause(err))
	}
	if j.options.OnUpdate != nil {
		j.options.OnUpdate(shown, err)
	}
	if err != nil {
		return j.failed(j.Node.Get("expect").Get("golden"), err.Error())
	}
	r := j.passed()
	r.Updated = []string{shown}
	if mismatch != nil {
		r.Details = []string{mismatch.Diff}
	}
	return r
}

// readCompared reads a file of the workspace, which a link cannot leave.
func (j *job) readCompared(name string) (content string, found bool, err error) {
	const largest = 16 << 20
	root, err := os.OpenRoot(j.workspace.root)
	if err != nil {
		return "", false, err
	}
	defer root.Close()
	if _, err = root.Stat(name); errors.Is(err, fs.ErrNotExist) {
		return "", false, nil
	} else if err == nil {
		content, err = disk.Read(filepath.Join(j.workspace.root, filepath.FromSlash(name)), largest)
	}
	if errors.Is(err, disk.ErrTooLarge) {
		err = fmt.Errorf("it is larger than the limit of %d MiB", largest>>20)
	}
	if err != nil {
		return "", false, fmt.Errorf("cannot read %s: %s", name, disk.Cause(err))
	}
	return content, true, nil
}

func shapeOf(n *tree.Node) golden.Shape {
	switch {
	case n.Is(tree.Object):
		keys := map[string]golden.Shape{}
		for _, m := range n.Members() {
			keys[m.Name()] = shapeOf(m)
		}
		return golden.Shape{Type: "object", Keys: keys}
	case n.Is(tree.Array):
		return golden.Shape{Type: "array", Items: new(shapeOf(n.Items[0]))}
	case n.Is(tree.Null):
		return golden.Shape{Type: "null"}
	}
	return golden.Shape{Type: n.Text}
}
