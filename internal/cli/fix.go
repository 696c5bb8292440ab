package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/aymanbagabas/go-udiff"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/model"
)

func fixable(s session.Session, unsafe bool) []*model.File {
	var files []*model.File
	for _, r := range s.Results() {
		if slices.ContainsFunc(slices.Concat(r.Findings, r.Known), func(f lint.Finding) bool { return f.Fix(unsafe) != nil }) {
			files = append(files, r.File)
		}
	}
	return files
}

// applyFixes rewrites the files that have fixes. One that cannot be written does not stop the others.
func (a *app) applyFixes(ctx context.Context, s session.Session, unsafe bool) (applied int, err error) {
	ctx, stop := interruptible(ctx)
	defer stop()
	var written []string
	for _, f := range fixable(s, unsafe) {
		if ctx.Err() != nil {
			return applied, errors.Join(err, fmt.Errorf("%w after fixing %s", errInterrupted, text.Count(len(written), "file")))
		}
		fixed, n := s.Fixed(f.Path, unsafe)
		if n == 0 {
			continue
		}
		if writeErr := disk.Apply(cmp.Or(f.Repo, f.Workspace), disk.Change{Path: f.Path, Old: new(f.Saved()), New: fixed}); writeErr != nil {
			err = errors.Join(err, fmt.Errorf("cannot fix %s, which is left as it was: %s", disk.Display(a.dir, f.Path), disk.Cause(writeErr)))
			continue
		}
		applied, written = applied+n, append(written, f.Path)
	}
	if len(written) > 0 {
		s.Changed(written...)
	}
	return applied, err
}

// printDiffs shows what --fix would do. Secrets are hidden, so a hunk that has one cannot be applied as a patch.
func (a *app) printDiffs(s session.Session, unsafe bool) error {
	fixes, files, out := 0, 0, a.rawStdout
	if os.Getenv("GITHUB_ACTIONS") != "" { // elsewhere a line such as ":::tip" must stay, or the patch would not apply
		out = a.stdout
	}
	for _, f := range fixable(s, unsafe) {
		fixed, n := s.Fixed(f.Path, unsafe)
		if n == 0 {
			continue
		}
		name := text.Printable(disk.Display(a.dir, f.Path))
		diff := udiff.Unified("a/"+name, "b/"+name, f.MaskedLike(f.Saved()), f.MaskedLike(fixed))
		if _, err := io.WriteString(out, text.PrintableLines(diff)); err != nil {
			return err
		}
		fixes, files = fixes+n, files+1
	}
	if err := session.CrashError(s.Results()); err != nil {
		return err
	}
	if files == 0 {
		fmt.Fprintln(a.stderr, "Nothing to fix.")
		return nil
	}
	fmt.Fprintf(a.stderr, "Would fix %s in %s.\n", text.Count(fixes, "finding"), text.Count(files, "file"))
	return exitFindings
}
