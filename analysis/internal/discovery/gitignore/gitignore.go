// Package gitignore answers whether git would ignore a path, without running git, which obeys the
// repository's own settings. The published matchers disagree with git on common patterns.
package gitignore

import (
	"path"
	"strings"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/glob"
	"github.com/aglint/aglint/internal/base/text"
)

// Rules are the ignore files that hold in one folder. nil ignores nothing.
type Rules struct {
	outer    *Rules
	dir      string
	patterns []pattern
}

type pattern struct {
	glob     string
	negated  bool
	dirOnly  bool
	anchored bool // matched against the path below the file's folder, not against a name
	literal  bool

	// What a match must start and end with, which spares most paths the glob.
	prefix, suffix string
}

// With returns r under a further ignore file, which has this content and speaks for dir.
func (r *Rules) With(dir, content string) *Rules {
	inner := &Rules{outer: r, dir: dir}
	for line := range strings.Lines(strings.TrimPrefix(content, text.BOM)) {
		if p, ok := parse(strings.TrimRight(line, "\r\n")); ok {
			inner.patterns = append(inner.patterns, p)
		}
	}
	if len(inner.patterns) == 0 {
		return r
	}
	return inner
}

func parse(line string) (p pattern, ok bool) {
	for strings.HasSuffix(line, " ") && !strings.HasSuffix(line, `\ `) {
		line = line[:len(line)-1]
	}
	if line == "" || line[0] == '#' {
		return p, false
	}
	line, p.negated = strings.CutPrefix(line, "!")
	line, p.dirOnly = strings.CutSuffix(line, "/")
	p.anchored = strings.Contains(line, "/")
	p.glob = strings.TrimPrefix(line, "/")
	if p.literal = !strings.ContainsAny(p.glob, `*?[\`); p.literal {
		return p, true
	}
	// To git, braces are ordinary, and "a/**" is what is inside a, not a itself.
	p.glob = strings.ReplaceAll(strings.ReplaceAll(p.glob, "{", "[{]"), "}", "[}]")
	if strings.HasSuffix(p.glob, "/**") {
		p.glob += "/*"
	}
	p.prefix = p.glob[:strings.IndexAny(p.glob, `*?[\`)]
	p.suffix = strings.TrimPrefix(p.glob[strings.LastIndexAny(p.glob, `*?[]\`)+1:], "/")
	return p, glob.Validate(p.glob) == nil
}

func (p *pattern) matches(s string) bool {
	if p.literal {
		return p.glob == s
	}
	return strings.HasSuffix(s, p.suffix) && strings.HasPrefix(s, p.prefix) && glob.Match(p.glob, s)
}

// Ignores reports whether the rules name this very path. Git also ignores all that is below an ignored folder.
func (r *Rules) Ignores(absolute string, isDir bool) bool {
	for ; r != nil; r = r.outer {
		rel, inside := disk.Inside(r.dir, absolute)
		name := path.Base(rel)
		for i := len(r.patterns) - 1; i >= 0 && inside; i-- {
			p, subject := &r.patterns[i], name
			if p.anchored {
				subject = rel
			}
			if (isDir || !p.dirOnly) && p.matches(subject) {
				return !p.negated
			}
		}
	}
	return false
}
