// Package watch reports saves in some folders, one batch for each burst of changes.
package watch

import (
	"cmp"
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

	"github.com/aglint/aglint/internal/base/disk"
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
}

// A Watcher watches folders rather than files, so it outlasts editors that save by renaming.
type Watcher struct {
	events  *fsnotify.Watcher
	batches chan Batch

	mu   sync.Mutex
	dirs map[string]bool
	err  error
}

// New returns a Watcher that watches nothing yet.
func New() (*Watcher, error) {
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, fmt.Errorf("cannot watch files: %w", err)
	}
	w := &Watcher{events: events, batches: make(chan Batch), dirs: map[string]bool{}}
	go w.gather()
	return w, nil
}

// Batches delivers the changes. Those that happen while nobody receives join the next batch.
func (w *Watcher) Batches() <-chan Batch { return w.batches }

// Close stops watching, and closes Batches.
func (w *Watcher) Close() error { return w.events.Close() }

// Add watches what lies directly in a folder, or while that is missing, in the nearest one above it.
// dir is a real path: two names for one folder would share one watch. Err tells of a failure.
func (w *Watcher) Add(dir string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for !w.dirs[dir] {
		switch err := w.events.Add(dir); {
		case err == nil:
			w.dirs[dir] = true
		case disk.IsAbsent(err) && filepath.Dir(dir) != dir:
			dir = filepath.Dir(dir)
		case disk.IsAbsent(err), errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.ELOOP), errors.Is(err, syscall.ENAMETOOLONG), errors.Is(err, syscall.EINVAL):
			return // what cannot be read holds nothing to check
		case errors.Is(err, syscall.ENOSPC):
			w.err = cmp.Or(w.err, fmt.Errorf("cannot watch %s: the system's limit is reached; name a smaller folder, or raise fs.inotify.max_user_watches", dir))
			return
		default:
			w.err = cmp.Or(w.err, fmt.Errorf("cannot watch %s: %w", dir, err))
			return
		}
	}
}

// Len returns how many folders are watched.
func (w *Watcher) Len() int {
	w.mu.Lock()
	defer w.mu.Unlock()
	return len(w.dirs)
}

// Err returns why the first folder that could not be watched could not, or nil.
func (w *Watcher) Err() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.err
}

// forget drops the watches on a folder that has moved or gone, which would go on reporting its old name.
func (w *Watcher) forget(gone string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.dirs[gone] {
		return
	}
	for dir := range w.dirs {
		if dir == gone || strings.HasPrefix(dir, gone+string(filepath.Separator)) {
			delete(w.dirs, dir)
			_ = w.events.Remove(dir) // the system may have dropped it already
		}
	}
}

// A burst is a batch in the making.
type burst struct {
	Batch
	began   time.Time
	changed map[string]bool // true for a file whose first event made it
	before  []string        // the paths of the last batch, whose receiver may have seen them since they were made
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
			w.mu.Lock()
			clear(w.dirs) // a folder may have gone and come back unseen
			w.mu.Unlock()
		case <-quiet:
			if current.Paths = current.lasting(); len(current.Paths) > 0 || current.Lost {
				ready = w.batches
			}
			current.began = time.Time{}
			continue
		case ready <- current.Batch:
			current, ready = burst{changed: map[string]bool{}, before: slices.Clone(current.Paths)}, nil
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
	if event.Op == fsnotify.Write { // some systems say so of a folder, for a change inside it
		if info, err := os.Lstat(path); err == nil && info.IsDir() {
			return
		}
	}
	b.add(path, event.Has(fsnotify.Create))
}

func (b *burst) add(path string, created bool) {
	if _, seen := b.changed[path]; !seen && !isEditorFile(filepath.Base(path)) {
		_, reported := slices.BinarySearch(b.before, path)
		b.changed[path] = created && !reported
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
