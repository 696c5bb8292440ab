// Package analysis checks the customization files of Google Antigravity. It is the core of aglint and aglsp.
package analysis

import (
	"context"
	"os"
	"path/filepath"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// Options adjust a check. The zero value takes everything from each file's nearest .aglint.yaml.
type Options struct {
	// TargetVersion is the Antigravity CLI version to check for, such as "1.5.19".
	TargetVersion string
}

// Finding is one mistake in a file.
type Finding struct {
	Rule       string
	Severity   string // "error", "warning" or "note"
	Path       string // absolute
	Start, End Position
	Message    string
	Help       string
}

// Position is a line and a column, both from 1. Columns count code points.
type Position struct{ Line, Column int }

// Check returns the findings in a folder or a file, sorted by path and position. It starts none of the
// workspace's programs. The error is for a missing path, bad options or settings, or a crashed rule.
func Check(ctx context.Context, path string, options Options) ([]Finding, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if _, err := os.Lstat(path); err != nil {
		return nil, err
	}
	wiring := session.Options{FindingsOnly: true}
	wiring.Home, _ = os.UserHomeDir() // without one, no path is in it
	if options.TargetVersion != "" {
		if wiring.TargetVersion, err = antigravity.ParseVersion(options.TargetVersion); err != nil {
			return nil, err
		}
	}
	s := Open(wiring)
	if _, err := s.Load(ctx, path); err != nil {
		return nil, err
	}
	if err := session.ConfigError(s, ""); err != nil {
		return nil, err
	}
	results := s.Results()
	return flatten(results), session.CrashError(results)
}

func flatten(results []*session.Result) []Finding {
	var findings []Finding
	for _, r := range results {
		if len(r.Findings) == 0 {
			continue
		}
		lines := text.NewLines(r.File.Text)
		position := func(offset int) Position {
			p := lines.Position(offset, text.CodePoints)
			return Position{p.Line + 1, p.Column + 1}
		}
		for _, f := range r.Findings {
			findings = append(findings, Finding{f.Rule, f.Severity.String(), r.File.Path, position(f.Span.Start), position(f.Span.End), f.Message, f.Help})
		}
	}
	return findings
}
