package agtest

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/run/transcript"
)

// runTranscript gives a result for each log that the case names.
func (j *job) runTranscript(ctx context.Context) ([]Result, error) {
	if j.options.Transcript != "" || j.Transcript.Path == "latest" {
		return j.auditOutsideLog(ctx)
	}
	root, err := os.OpenRoot(j.workspace.root)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	name := j.Transcript.Path
	if _, err := root.Stat(name); err != nil && strings.ContainsAny(name, "*?[{") {
		return j.auditMatches(ctx, root.FS())
	}
	run, err := j.workspace.runs.read(name, func() (*transcript.Run, error) { return transcript.Read(ctx, root.FS(), name) })
	if errors.Is(err, fs.ErrNotExist) {
		return []Result{j.failed(j.Node.Get("transcript"), "there is no transcript at "+text.Quote(name))}, nil
	} else if err != nil {
		return nil, err
	}
	return []Result{j.audit(run)}, nil
}

// auditOutsideLog checks the log that --transcript names, or the user's latest.
func (j *job) auditOutsideLog(ctx context.Context) ([]Result, error) {
	name := j.options.Transcript
	isLatest := name == "" || name == "latest"
	// The key is no path of the workspace, and makes every case see the same latest run.
	run, err := j.workspace.runs.read("", func() (run *transcript.Run, err error) {
		if isLatest {
			if name, err = transcript.Latest(ctx, j.options.Home); err != nil {
				return nil, err
			}
		}
		return transcript.ReadFile(ctx, name)
	})
	if err != nil {
		return nil, err
	}
	r := j.audit(run)
	if isLatest {
		r.Details = append(r.Details, "the latest run is "+run.Main.Path)
	}
	return []Result{r}, nil
}

func (j *job) auditMatches(ctx context.Context, workspace fs.FS) ([]Result, error) {
	names, err := doublestar.Glob(workspace, j.Transcript.Path, doublestar.WithFilesOnly(), doublestar.WithNoFollow())
	if err != nil {
		return nil, err
	}
	if len(names) == 0 {
		return []Result{j.failed(j.Node.Get("transcript"), "no transcript matches "+text.Quote(j.Transcript.Path))}, nil
	}
	slices.Sort(names)
	var results []Result
	for _, name := range slices.Compact(names) {
		run, err := transcript.Read(ctx, workspace, name)
		if err != nil {
			return nil, err
		}
		r := j.audit(run)
		r.Name += " [" + name + "]"
		results = append(results, r)
	}
	return results, nil
}
