// Package watch reports saves under some folders, one batch for each burst of changes.
package watch

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	// quietTime ends a burst. One save is several events, with the file empty or absent between them.
	quietTime = 60 * time.Millisecond
	// longestBurst keeps a file that is written all the time, such as a log, from holding everything back.
	longestBurst = 500 * time.Millisecond
)

// A Batch is what changed in one burst.
type Batch struct {
	Paths []string // files and folders that were written, made or removed; sorted
	Lost  bool     // the system dropped events, so anything may have changed
	Err   error    // a new folder could not be watched
}

// A Watcher watches folders rather than files, so it outlasts editors that save by renaming.
type Watcher struct {
	events  *fsnotify.Watcher
	skip    func(dir string) bool
	batches chan Batch

	mu   sync.Mutex
	dirs map[string]bool // true where new subfolders are watched too
}

// New returns a Watcher that never descends into a folder for which skip is true.
func New(skip func(dir string) bool) (*Watcher, error) {
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, fmt.Errorf("cannot watch files: %w", err)
	}
	w := &Watcher{events: events, skip: skip, batches: make(chan Batch), dirs: map[string]bool{}}
	go w.gather()
	return w, nil
}

// Batches delivers the changes. Those that happen while nobody receives join the next batch.
func (w *Watcher) Batches() <-chan Batch { return w.batches }

// Close stops watching, and closes Batches.
func (w *Watcher) Close() error { return w.events.Close() }

// AddTree watches a folder and all below it, now and later. It follows no link below root.
func (w *Watcher) AddTree(root string) error { return w.addTree(root, func(string) {}) }

// AddFolder watches what lies directly in a folder.
func (w *Watcher) AddFolder(dir string) error { return w.add(dir, false) }

func (w *Watcher) addTree(dir string, found func(path string)) error {
	// The watch comes first, so that a file is either listed or reported.
	if err := w.add(dir, true); err != nil {
		return err
	}
	entries, _ := os.ReadDir(dir) // as for add
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if !entry.IsDir() {
			found(path)
		} else if !w.skip(path) {
			if err := w.addTree(path, found); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w *Watcher) add(dir string, deep bool) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	wasDeep, watched := w.dirs[dir]
	var err error
	if !watched {
		err = w.events.Add(dir)
	}
	switch {
	case err == nil:
		w.dirs[dir] = deep || wasDeep
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, fs.ErrPermission):
		// What is gone or unreadable holds nothing to check.
	case errors.Is(err, syscall.ENOSPC):
		return fmt.Errorf("cannot watch %s: the system's limit is reached; name a smaller folder, or raise fs.inotify.max_user_watches", dir)
	default:
		return fmt.Errorf("cannot watch %s: %w", dir, err)
	}
	return nil
}

// forget drops the watches on a folder that has moved or gone, which would go on reporting its old name.
func (w *Watcher) forget(gone string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if _, ok := w.dirs[gone]; !ok {
		return
	}
	for dir := range w.dirs {
		if dir == gone || strings.HasPrefix(dir, gone+string(filepath.Separator)) {
			delete(w.dirs, dir)
			_ = w.events.Remove(dir) // the system may have dropped it already
		}
	}
}

// trees returns the outermost folders that are watched with all below them.
func (w *Watcher) trees() []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.DeleteFunc(slices.Collect(maps.Keys(w.dirs)), func(dir string) bool {
		return !w.dirs[dir] || w.dirs[filepath.Dir(dir)]
	})
}

func (w *Watcher) isDeep(dir string) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.dirs[dir]
}

// A burst is a batch in the making.
type burst struct {
	Batch
	began   time.Time
	changed map[string]bool // true for a file whose first event made it
}

func (w *Watcher) gather() {
	defer close(w.batches)
	current := burst{changed: map[string]bool{}}
	var quiet <-chan time.Time
	var ready chan<- Batch
	for {
		select {
		case event, ok := <-w.events.Events:
			if !ok {
				return
			}
			w.note(&current, event)
		case _, ok := <-w.events.Errors:
			if !ok {
				return
			}
			current.Lost = true
			for _, root := range w.trees() { // new folders may be among what was lost
				current.Err = errors.Join(current.Err, w.AddTree(root))
			}
		case <-quiet:
			if current.Paths = current.lasting(); len(current.Paths) > 0 || current.Lost || current.Err != nil {
				ready = w.batches
			}
			current.began = time.Time{}
			continue
		case ready <- current.Batch:
			current, ready = burst{changed: map[string]bool{}}, nil
			continue
		}
		if current.began.IsZero() {
			current.began = time.Now()
		}
		quiet, ready = time.After(min(quietTime, longestBurst-time.Since(current.began))), nil
	}
}

func (w *Watcher) note(b *burst, event fsnotify.Event) {
	path := filepath.Clean(event.Name)
	if event.Has(fsnotify.Remove) || event.Has(fsnotify.Rename) {
		w.forget(path)
	}
	if info, err := os.Lstat(path); err == nil && info.IsDir() {
		if !event.Has(fsnotify.Create) || w.skip(path) {
			return
		}
		if w.isDeep(filepath.Dir(path)) {
			b.Err = errors.Join(b.Err, w.addTree(path, func(file string) { b.add(file, false) }))
		}
	}
	b.add(path, event.Has(fsnotify.Create))
}

func (b *burst) add(path string, created bool) {
	if _, seen := b.changed[path]; !seen && !isEditorFile(filepath.Base(path)) {
		b.changed[path] = created
	}
}

// lasting leaves out files that came and went within the burst, as the temporary file of a safe save does.
func (b *burst) lasting() []string {
	maps.DeleteFunc(b.changed, func(path string, created bool) bool {
		_, err := os.Lstat(path)
		return created && err != nil
	})
	return slices.Sorted(maps.Keys(b.changed))
}

// isEditorFile knows the swap, lock and backup files that editors write while the user is still typing.
func isEditorFile(name string) bool {
	isVimSwap := strings.HasPrefix(name, ".") && slices.Contains([]string{".swp", ".swo", ".swx"}, filepath.Ext(name))
	isEmacs := strings.HasPrefix(name, ".#") || strings.HasPrefix(name, "#") && strings.HasSuffix(name, "#")
	return isVimSwap || isEmacs || strings.HasSuffix(name, "~") || name == ".DS_Store"
}
