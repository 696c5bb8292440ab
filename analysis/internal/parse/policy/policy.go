// Package policy reads the Antigravity SDK policies in Python files. The machine's Python
// supplies each file's syntax tree; nothing in the file is imported or run.
package policy

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/aglint/aglint/analysis/internal/syntax/python"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/model"
)

const largestCache = 4 << 20 // in bytes of source

// reader remembers the model of each text, so that an editor parses only the file that changed.
type reader struct {
	mu         sync.Mutex
	parsed     map[string]*model.Policies
	parsedSize int
}

func newReader() *reader { return &reader{parsed: map[string]*model.Policies{}} }

var shared = sync.OnceValue(newReader)

// ParseAll gives each file its model.
func ParseAll(files []*model.File) { shared().parseAll(files) }

func (r *reader) parseAll(files []*model.File) {
	r.mu.Lock()
	defer r.mu.Unlock()
	var waiting []*model.File
	var folders []string
	for _, f := range files {
		folders = append(folders, f.Workspace, f.Repo)
		if known := r.parsed[f.Text]; known != nil {
			f.Content = known
		} else {
			waiting = append(waiting, f)
		}
	}
	slices.Sort(folders)
	folders = slices.Compact(folders)
	slices.SortFunc(waiting, func(a, b *model.File) int { return strings.Compare(a.Path, b.Path) })
	for i, f := range waiting {
		if err := r.parse(f, folders); err != nil {
			f.Content = &model.Policies{Skipped: &model.Message{
				Text: "could not check " + text.Count(len(waiting)-i, "policy file") + ": " + err.Error(),
				Help: "install Python 3; aglint needs only its parser, and not the SDK",
			}}
			return
		}
	}
}

// parse fails only if there is no Python to ask.
func (r *reader) parse(f *model.File, untrustedFolders []string) error {
	tree, err := python.Shared.Parse(f.Text, untrustedFolders)
	if invalid, ok := errors.AsType[*python.SyntaxError](err); ok {
		r.keep(f, syntaxError(invalid))
	} else if cause, ok := errors.AsType[python.BeyondLimitsError](err); ok {
		f.Unchecked = append(f.Unchecked, model.Message{
			Text: cause.Error() + ", so its policies were not checked",
			Help: "keep the policies in a file of their own",
		})
	} else if err != nil {
		return err
	} else {
		r.keep(f, analyze(f.Text, tree))
	}
	return nil
}

func (r *reader) keep(f *model.File, policies *model.Policies) {
	if r.parsedSize += len(f.Text); r.parsedSize > largestCache {
		clear(r.parsed)
		r.parsedSize = len(f.Text)
	}
	f.Content, r.parsed[f.Text] = policies, policies
}

// syntaxError blames the file, unless its line looks like syntax that came after the Python which read it.
func syntaxError(err *python.SyntaxError) *model.Policies {
	message := &model.Message{Span: err.Span}
	if err.NeedsMinor > 0 {
		message.Text = fmt.Sprintf("could not check the file, since this line seems to need Python 3.%d", err.NeedsMinor)
		message.Help = "put a newer python3 first on PATH, outside the workspace"
		return &model.Policies{Skipped: message}
	}
	message.Text = "the file is not valid Python, so it cannot be imported: " + text.Printable(text.Shorten(text.Mask(err.Message), 200))
	message.Help = "if it is written for a newer Python than the python3 on PATH, put that one first"
	return &model.Policies{Syntax: message}
}
