// Package policy reads the Antigravity SDK policies in Python files. The machine's Python
// supplies each file's syntax tree; nothing in the file is imported or run.
package policy

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/model"
)

const (
	largestSource = 256 << 10 // a syntax tree takes about a thousand times the memory of dense source
	largestCache  = 4 << 20   // in bytes of source
)

// reader remembers what spares an editor a process, or part of its cost.
type reader struct {
	mu         sync.Mutex
	behindShim map[string]string // for a python3 on PATH, the program that it turned out to start
	parsed     map[string]*model.Policies
	parsedSize int
}

func newReader() *reader {
	return &reader{behindShim: map[string]string{}, parsed: map[string]*model.Policies{}}
}

var shared = sync.OnceValue(newReader)

// ParseAll gives each file its model.
func ParseAll(files []*model.File) { shared().parseAll(files) }

func (r *reader) parseAll(files []*model.File) {
	r.mu.Lock()
	defer r.mu.Unlock()
	var waiting []*model.File
	var sources []string
	for _, f := range files {
		if known := r.parsed[f.Text]; known != nil {
			f.Content = known
		} else if len(f.Text) > largestSource {
			passOver(f, fmt.Sprintf("the file is larger than the limit of %d KiB for Python", largestSource>>10))
		} else {
			waiting, sources = append(waiting, f), append(sources, forPython(f.Text))
		}
	}
	if len(waiting) == 0 {
		return
	}
	dumps, err := r.dumpAll(foldersOf(files), sources)
	if err != nil {
		first := slices.MinFunc(waiting, func(a, b *model.File) int { return strings.Compare(a.Path, b.Path) })
		first.Content = &model.Policies{Skipped: &model.Message{
			Text: "could not check " + text.Count(len(waiting), "policy file") + ": " + err.Error(),
			Help: "install Python 3; aglint needs only its parser, and not the SDK",
		}}
		return
	}
	for i, f := range waiting {
		r.interpret(f, dumps[i])
	}
}

func (r *reader) interpret(f *model.File, d dump) {
	var policies *model.Policies
	switch {
	case d.Deep:
		passOver(f, "the syntax tree is too deep or too large")
		return
	case d.Error != "":
		policies = syntaxError(f.Text, d)
	case len(d.Nodes) == 0:
		passOver(f, "Python's parser crashed on this file or took too long")
		return
	default:
		policies = analyze(f.Text, buildTree(f.Text, d.Nodes))
	}
	if r.parsedSize += len(f.Text); r.parsedSize > largestCache {
		clear(r.parsed)
		r.parsedSize = len(f.Text)
	}
	f.Content, r.parsed[f.Text] = policies, policies
}

func passOver(f *model.File, cause string) {
	f.Unchecked = append(f.Unchecked, model.Message{Text: cause + ", so its policies were not checked", Help: "keep the policies in a file of their own"})
}

func foldersOf(files []*model.File) untrusted {
	var dirs []string
	for _, f := range files {
		dirs = append(dirs, f.Workspace, f.Repo)
	}
	slices.Sort(dirs)
	var all untrusted
	for _, dir := range slices.Compact(dirs) {
		if target, err := filepath.EvalSymlinks(dir); dir != "" && err == nil {
			all = append(all, dir, target)
		}
	}
	return all
}

// forPython returns src as plain UTF-8 with LF endings, with each byte still on its line and in its column.
// A byte of another encoding, which the file may declare, becomes a letter.
func forPython(src string) string {
	plain := []byte(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(src))
	for at := 0; at < len(plain); {
		r, size := utf8.DecodeRune(plain[at:])
		if r == utf8.RuneError && size == 1 {
			plain[at] = 'x'
		}
		at += size
	}
	return string(plain)
}
