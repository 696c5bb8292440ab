package lsp

import (
	"runtime"
	"slices"
	"sync/atomic"

	"go.lsp.dev/protocol"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/watch"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// diskWatch is the server's own watch. Many editors have none, and some report only the changes that they make.
type diskWatch struct {
	watcher atomic.Pointer[watch.Watcher] // nil when the editor's must do
}

func (d *diskWatch) batches() <-chan watch.Batch {
	if w := d.watcher.Load(); w != nil {
		return w.Batches()
	}
	return nil
}

func (d *diskWatch) close() {
	if w := d.watcher.Swap(nil); w != nil {
		_ = w.Close() // nothing depends on it any more
	}
}

// add watches a folder for the session, up to a number: a home folder must not take all the watches of the system.
func (d *diskWatch) add(dir string, needed bool) {
	const most, mostWhereDear = 10_000, 500
	if w := d.watcher.Load(); w != nil && (w.Len() < mostWhereDear || watchingIsCheap && (needed || w.Len() < most)) {
		w.Add(dir)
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
	if s.disk.watcher.Load() == nil && (watchingIsCheap || !s.client.watches) {
		watcher, err := watch.New()
		s.disk.watcher.Store(watcher)
		s.logWatchError(err)
	}
}

// logWatchError logs the first failure only: once the system's limit is reached, each folder gives one.
func (s *server) logWatchError(err error) {
	if err != nil && s.isNews("watching", "failed") {
		s.log(protocol.MessageTypeWarning, "changes made outside the editor may go unseen: "+err.Error())
	}
}

func (s *server) diskBatch(batch watch.Batch) {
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
	for path, doc := range s.documents {
		if slices.ContainsFunc(disk.AllNames(path), func(name string) bool { return slices.Contains(paths, name) }) {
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
