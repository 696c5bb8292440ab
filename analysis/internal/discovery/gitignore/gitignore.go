// Package gitignore answers whether git would ignore a path, without running git, which obeys the
// repository's own settings. The published matchers disagree with git on common patterns.
package gitignore

import (
	"path"
	"path/filepath"
	"strings"
	"sync"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/glob"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/model"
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

// FileName is the name of an ignore file.
const FileName = ".gitignore"

// OfRepository returns the rules with which a repository starts, whatever lies above it.
func OfRepository(files model.FS, top string) *Rules {
	content, _ := files.Read(filepath.Join(top, ".git", "info", "exclude")) // there need be none
	return (*Rules)(nil).With(top, content)
}

// Cache answers for single paths, and remembers the folders above them. It is safe for concurrent use.
type Cache struct {
	mu      sync.Mutex
	folders map[string]folder
}

type folder struct {
	rules   *Rules
	ignored bool
}

// Ignored reports whether git would ignore a path, or a folder above it.
func (c *Cache) Ignored(files model.FS, path string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	above := c.folder(files, filepath.Dir(path))
	return above.ignored || above.rules != nil && above.rules.Ignores(path, files.Stat(path).IsDir())
}

func (c *Cache) folder(files model.FS, dir string) folder {
	f, known := c.folders[dir]
	if known {
		return f
	}
	if files.Stat(disk.Child(dir, ".git")).Exists() {
		f.rules = OfRepository(files, dir)
	} else if parent := filepath.Dir(dir); parent != dir {
		f = c.folder(files, parent)
		f.ignored = f.ignored || f.rules.Ignores(dir, true)
	}
	content, _ := files.Read(disk.Child(dir, FileName))
	if f.rules = f.rules.With(dir, content); c.folders == nil {
		c.folders = map[string]folder{}
	}
	c.folders[dir] = f
	return f
}
