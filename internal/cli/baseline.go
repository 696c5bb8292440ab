package cli

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint/config"
	"github.com/aglint/aglint/internal/lint/session"
)

// baselineFile is the baseline of a run. nil hides nothing.
type baselineFile struct{ *config.Baseline }

func (a *app) readBaseline(name string) (*baselineFile, error) {
	const largest = 64 << 20
	if name == "" {
		return nil, nil
	}
	content, err := disk.Read(a.abs(name), largest)
	if disk.IsAbsent(err) {
		return nil, fmt.Errorf("%s: no such baseline; make it with --write-baseline", name)
	} else if err != nil {
		return nil, fmt.Errorf("%s: %s", name, disk.Cause(err))
	}
	baseline, err := config.ParseBaseline(filepath.Dir(a.abs(name)), content)
	if err != nil {
		return nil, fmt.Errorf("%s:%w", name, err)
	}
	return &baselineFile{baseline}, nil
}

func (a *app) writeBaseline(name string, results []*session.Result) (*baselineFile, error) {
	path := a.abs(name)
	baseline, count := config.NewBaseline(filepath.Dir(path)), 0
	for _, r := range results {
		baseline.Add(r.File, r.Findings)
		count += len(r.Findings)
	}
	old, err := disk.ReadOld(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %s", name, disk.Cause(err))
	} else if old != nil && strings.TrimSpace(*old) != "" {
		if _, err := config.ParseBaseline(filepath.Dir(path), *old); err != nil {
			return nil, fmt.Errorf("%s is left as it was, since --write-baseline replaces only a baseline\n%[1]s:%w", name, err)
		}
	}
	if err := disk.Apply(filepath.Dir(path), disk.Change{Path: path, Old: old, New: baseline.String()}); err != nil {
		return nil, fmt.Errorf("cannot write %s: %s", name, disk.Cause(err))
	}
	fmt.Fprintf(a.stderr, "Recorded %s in %s.\n", text.Count(count, "finding"), text.Printable(name))
	return &baselineFile{baseline}, nil
}

// filter returns the results without the recorded findings, and how many those were.
func (b *baselineFile) filter(results []*session.Result) (rest []*session.Result, hidden int) {
	if b == nil {
		return results, 0
	}
	for _, r := range results {
		filtered := *r
		filtered.Findings = b.NewAmong(r.File, r.Findings)
		rest, hidden = append(rest, &filtered), hidden+len(r.Findings)-len(filtered.Findings)
	}
	return rest, hidden
}
