package analysis

import (
	"io/fs"
	"slices"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/model"
)

// overlay is the disk under the unsaved buffers.
type overlay struct{ *workspace }

func (o overlay) buffer(path string) (string, bool) {
	content, open := (*o.buffers.Load())[path]
	return content, open
}

func (o overlay) Stat(path string) model.Entry {
	mode, err := disk.Mode(path)
	if err == nil {
		return model.Entry{Presence: model.Present, Mode: mode}
	}
	if !disk.IsAbsent(err) {
		return model.Entry{}
	}
	if _, open := o.buffer(path); open {
		return model.Entry{Presence: model.Present, Mode: fs.FileMode(0o644)}
	}
	return model.Entry{Presence: model.Missing}
}

func (o overlay) List(dir string) []string {
	entries, _ := disk.List(dir) // what cannot be listed offers nothing
	names := make([]string, len(entries))
	for i, e := range entries {
		names[i] = e.Name
	}
	slices.Sort(names)
	return names
}

func (o overlay) Read(path string) (string, error) {
	content, open := o.buffer(path)
	switch {
	case !open:
		return disk.Read(path, model.MaxFileSize)
	case len(content) > model.MaxFileSize:
		return "", disk.ErrTooLarge
	}
	return content, nil
}

func (o overlay) Ignored(path string) bool { return o.ignores.Ignored(o, path) }

// dependencies is the overlay as one file's parser and rules see it. It notes what they ask.
type dependencies struct {
	overlay
	examined []string // paths whose presence matters
	listed   []string // folders whose entries matter
	read     []string // files whose content matters
	ignores  bool     // whether any ignore file matters
}

func (q *dependencies) Stat(path string) model.Entry {
	q.examined = append(q.examined, path)
	return q.overlay.Stat(path)
}

func (q *dependencies) List(dir string) []string {
	q.listed = append(q.listed, dir)
	return q.overlay.List(dir)
}

func (q *dependencies) Read(path string) (string, error) {
	q.read = append(q.read, path)
	return q.overlay.Read(path)
}

func (q *dependencies) Ignored(path string) bool {
	q.ignores = true
	return q.overlay.Ignored(path)
}
