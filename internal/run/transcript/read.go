package transcript

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"
)

// Read reads a log in fsys, with the logs beside it that belong to the same run.
func Read(ctx context.Context, fsys fs.FS, name string) (*Run, error) {
	from := files{fsys, ctx.Err}
	file, err := from.open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return read(file, name, from)
}

// ReadFile is Read for a path on this machine, which may be a pipe.
func ReadFile(ctx context.Context, name string) (*Run, error) {
	name = filepath.ToSlash(name)
	from := files{stopped: ctx.Err}
	open := from.open
	if info, err := os.Stat(name); err == nil && info.Mode()&fs.ModeNamedPipe != 0 {
		open = func(name string) (fs.File, error) { return from.stoppable(os.Open(name)) }
	}
	file, err := open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return read(file, name, from)
}

func read(source io.Reader, name string, from files) (*Run, error) {
	log, claude := &stepLog{path: name}, newSession(name)
	var format Format
	var switched []Gap
	gaps, err := readRecords(source, name, func(r *record) bool {
		switch {
		case format != ClaudeCode && log.add(r):
			format = Antigravity
		case format != Antigravity && claude.add(r):
			format = ClaudeCode
		case format != "" && len(switched) == 0 && (r.isStep() || len(r.session.message.blocks) > 0 && (r.typ == "assistant" || r.typ == "user")):
			switched = []Gap{{Path: name, Line: r.line, Reason: "the log changes to another product's format"}}
		default:
			return false
		}
		return true
	})
	if err != nil {
		return nil, err
	}
	gaps = append(gaps, switched...)
	var run *Run
	if format == ClaudeCode {
		claude.main.Gaps = gaps
		run = claude.finish(from)
	} else {
		log.gaps = gaps
		run = readConversation(from, log)
	}
	if err := from.stopped(); err != nil { // a further log that was cut short would pass for a missing one
		return nil, err
	}
	return run, nil
}

// files is where logs are looked for, by slash-separated names: in fsys, or anywhere on this machine if that is nil.
type files struct {
	fsys    fs.FS
	stopped func() error // why reading must end, or nil
}

func (f files) stoppable(file fs.File, err error) (fs.File, error) {
	if err != nil {
		return nil, err
	}
	return stoppableFile{file, f.stopped}, nil
}

type stoppableFile struct {
	fs.File
	stopped func() error
}

func (f stoppableFile) Read(p []byte) (int, error) {
	if err := f.stopped(); err != nil {
		return 0, err
	}
	return f.File.Read(p)
}

// open refuses anything but a regular file, on which reading could wait for ever.
func (f files) open(name string) (fs.File, error) {
	stat, open := os.Stat, func(name string) (fs.File, error) { return os.Open(name) }
	if f.fsys != nil {
		stat, open = func(name string) (fs.FileInfo, error) { return fs.Stat(f.fsys, name) }, f.fsys.Open
	}
	info, err := stat(name)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	switch {
	case err != nil:
		return nil, fmt.Errorf("cannot read %s: %w", name, err)
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s %w: it is not a file", name, ErrNotTranscript)
	}
	return f.stoppable(open(name))
}

// list returns the matching entries of a folder, sorted.
func (f files) list(dir, pattern string) []string {
	var entries []fs.DirEntry
	if f.fsys == nil {
		entries, _ = os.ReadDir(dir)
	} else {
		entries, _ = fs.ReadDir(f.fsys, dir)
	}
	var names []string
	for _, entry := range entries {
		if ok, _ := path.Match(pattern, entry.Name()); ok {
			names = append(names, path.Join(dir, entry.Name()))
		}
	}
	return names
}

// absolute shows as much as can be known of the folders above a file.
func (f files) absolute(name string) string {
	if abs, err := filepath.Abs(name); err == nil && f.fsys == nil {
		return filepath.ToSlash(abs)
	}
	return name
}

// joinedFiles reads several files as one, with one open at a time.
type joinedFiles struct {
	files   files
	names   []string
	current fs.File
}

func (j *joinedFiles) Read(p []byte) (n int, err error) {
	if j.current == nil {
		if len(j.names) == 0 {
			return 0, io.EOF
		}
		if j.current, err = j.files.open(j.names[0]); err != nil {
			return 0, err
		}
		j.names = j.names[1:]
	}
	if n, err = j.current.Read(p); errors.Is(err, io.EOF) {
		err = j.Close()
	}
	return n, err
}

func (j *joinedFiles) Close() error {
	file := j.current
	if j.current = nil; file == nil {
		return nil
	}
	return file.Close()
}

type datedLog struct {
	path     string
	modified time.Time
}

// Latest returns the log of the newest run in the Antigravity folders under a user's home folder.
func Latest(ctx context.Context, home string) (string, error) {
	if home == "" {
		return "", errors.New("cannot find the latest transcript, as the home folder is unknown")
	}
	gemini := filepath.Join(home, ".gemini")
	logs, err := conversations(gemini)
	if err != nil {
		return "", err
	}
	if len(logs) == 0 {
		return "", errors.New("there is no Antigravity transcript in " + filepath.Join(gemini, "antigravity*", "brain"))
	}
	// A subagent can write last. Its log is not the run, so look among the next newest for one that dispatched it.
	const likelyParents = 8
	newest := logs[0].path
	for _, log := range logs[1:min(len(logs), 1+likelyParents)] {
		if logs[0].modified.Sub(log.modified) < time.Hour && dispatched(ctx, log.path, newest) {
			newest = log.path
		}
	}
	return newest, ctx.Err()
}

// conversations returns a log of each conversation, the full one if it has any content, newest first.
func conversations(gemini string) ([]datedLog, error) {
	dirs, err := fs.Glob(os.DirFS(gemini), path.Join("antigravity*/brain/*", logsDir))
	var logs []datedLog
	for _, dir := range dirs {
		var log datedLog
		for _, name := range []string{shortName, fullName} {
			file := filepath.Join(gemini, filepath.FromSlash(dir), name)
			if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
				if log.path = file; info.ModTime().After(log.modified) {
					log.modified = info.ModTime()
				}
			}
		}
		if log.path != "" {
			logs = append(logs, log)
		}
	}
	slices.SortStableFunc(logs, func(a, b datedLog) int { return b.modified.Compare(a.modified) })
	return logs, err
}

func dispatched(ctx context.Context, parent, child string) bool {
	id := filepath.Base(filepath.Join(child, "..", "..", ".."))
	run, err := ReadFile(ctx, parent)
	return err == nil && slices.ContainsFunc(slices.Collect(run.Agents()), func(agent *Agent) bool { return agent.ID == id })
}
