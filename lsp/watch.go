package lsp

import (
	"math"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"go.lsp.dev/protocol"

	"github.com/aglint/aglint/internal/base/watch"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// diskWatch is the server's own watch. Many editors have none, and some report only the changes that they make.
type diskWatch struct {
	watcher *watch.Watcher // nil when the editor's must do
	budget  atomic.Int64   // how many more folders the tree being added may take
}

func (d *diskWatch) batches() <-chan watch.Batch {
	if d.watcher == nil {
		return nil
	}
	return d.watcher.Batches()
}

func (d *diskWatch) close() {
	if d.watcher != nil {
		_ = d.watcher.Close() // nothing depends on it any more
		d.watcher = nil
	}
}

// watchingIsCheap is false where a watch holds a descriptor for each file, or keeps a folder from being renamed.
const watchingIsCheap = runtime.GOOS == antigravity.Linux

func (s *server) startWatching() {
	if s.client.watches {
		options := protocol.DidChangeWatchedFilesRegistrationOptions{Watchers: []protocol.FileSystemWatcher{{GlobPattern: protocol.Pattern("**/*")}}}
		registration := protocol.Registration{ID: "files", Method: protocol.MethodWorkspaceDidChangeWatchedFiles, RegisterOptions: encode(&options)}
		s.conn.call(protocol.MethodClientRegisterCapability, &protocol.RegistrationParams{Registrations: []protocol.Registration{registration}}, nil)
	}
	if s.disk.watcher != nil || s.client.watches && !watchingIsCheap {
		return
	}
	files := s.session.FS()
	watcher, err := watch.New(func(dir string) bool {
		name := filepath.Base(dir)
		return name == ".git" || name == "node_modules" || s.disk.budget.Add(-1) < 0 || !isInCustomizations(dir) && files.Ignored(dir)
	})
	s.disk.watcher = watcher
	s.logWatchError(err)
}

func isInCustomizations(dir string) bool {
	return slices.ContainsFunc(strings.Split(dir, string(filepath.Separator)), func(name string) bool { return slices.Contains(antigravity.RootNames, name) })
}

// watchTree watches a workspace folder, up to a size: a home folder must not take all the watches of the system.
func (s *server) watchTree(root string) {
	if s.disk.watcher == nil {
		return
	}
	if s.disk.budget.Store(500); watchingIsCheap {
		s.disk.budget.Store(10_000)
	}
	s.logWatchError(s.disk.watcher.AddTree(root))
	s.disk.budget.Store(math.MaxInt64)
}

// watchAround covers what a file depends on, which may lie outside the watched trees.
func (s *server) watchAround(r *session.Result) {
	if !watchingIsCheap && s.documents[r.File.Path] == nil {
		return
	}
	s.watchFolder(r.File.Dir())
	s.watchFolder(filepath.Dir(r.File.Real))
	const mostFollowed = 100
	for _, ref := range r.File.References[:min(len(r.File.References), mostFollowed)] {
		if ref.Path == "" {
			continue
		}
		dir := filepath.Dir(ref.Path)
		for !ref.Exists() && !s.session.FS().Stat(dir).Exists() && filepath.Dir(dir) != dir {
			dir = filepath.Dir(dir)
		}
		s.watchFolder(dir)
	}
}

func (s *server) watchFolder(dir string) {
	if s.disk.watcher != nil && filepath.IsAbs(dir) {
		s.logWatchError(s.disk.watcher.AddFolder(dir))
	}
}

// logWatchError logs the first failure only: once the system's limit is reached, each folder gives one.
func (s *server) logWatchError(err error) {
	if err != nil && s.isNews("watching", "failed") {
		s.log(protocol.MessageTypeWarning, "changes made outside the editor may go unseen: "+err.Error())
	}
}

func (s *server) diskBatch(batch watch.Batch) {
	s.logWatchError(batch.Err)
	if batch.Lost {
		clear(s.hooks.stamps)
		for _, f := range s.folders {
			batch.Paths = append(batch.Paths, f.path)
		}
	}
	s.changedOnDisk(changedOutside, batch.Paths...)
}

func (s *server) didChangeWatchedFiles(params *protocol.DidChangeWatchedFilesParams) {
	var paths []string
	for _, event := range params.Changes {
		if path, ok := pathOf(event.URI); ok {
			paths = append(paths, path)
		}
	}
	s.changedOnDisk(changedOutside, paths...)
}

func (s *server) didRenameFiles(params *protocol.RenameFilesParams) {
	var paths []string
	for _, move := range movesOf(params) {
		paths = append(paths, move.From, move.To)
	}
	s.changedOnDisk(changedOutside, paths...)
}

func (s *server) changedOnDisk(why cause, paths ...string) {
	if len(paths) == 0 {
		return
	}
	for _, path := range paths {
		if doc := s.documents[path]; doc != nil {
			if doc.readMark() {
				s.markEdited(doc)
			}
			doc.behindDisk = !doc.isSaved() && s.hooks.stamps[path] != stampOf(path) && why != saved
		}
	}
	s.checkEdited()
	s.show(s.session.Changed(paths...))
	s.rerun(why, paths...)
}
