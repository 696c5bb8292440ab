package disk

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"syscall"
	"time"
)

// Change is new content for one file. There is no way to replace a file without having read it.
type Change struct {
	Path       string
	Old        *string // what the file must hold; nil if it must not exist
	New        string
	Executable bool // for a new file; an existing one keeps its mode
}

// ErrChanged says that a file no longer holds the text that the new content was made from.
var ErrChanged = errors.New("the file changed on disk meanwhile")

// ReadOld returns a file's content for Change.Old, which is nil if there is no file.
func ReadOld(path string) (*string, error) {
	const largest = 64 << 20
	content, err := Read(path, largest)
	if IsAbsent(err) {
		return nil, nil
	}
	return &content, err
}

// Apply makes all the changes or none, with the folders that they need. Every path must stay inside the folder root,
// even through links, and outside git's own files. An error about a file is an *fs.PathError, which is
// fs.ErrExist if its name is taken.
func Apply(root string, changes ...Change) error {
	return inside(root, func(w *writer) error {
		var commits []func() error
		for _, c := range changes {
			commit, err := w.stage(c)
			if err != nil {
				return about(c.Path, err)
			}
			commits = append(commits, commit)
		}
		for i, commit := range commits {
			if err := commit(); err != nil {
				return about(changes[i].Path, err)
			}
		}
		return nil
	})
}

// Move renames a file or a folder inside root, and replaces nothing.
func Move(root, from, to string) error {
	return inside(root, func(w *writer) error {
		folder, err := w.nameOf(filepath.Dir(from)) // a link is moved itself
		if err != nil {
			return err
		}
		name, err := w.nameOf(to)
		if err != nil {
			return err
		}
		if _, err := w.Lstat(name); err == nil {
			return fs.ErrExist
		}
		if err := w.makeFolder(filepath.Dir(name)); err != nil {
			return err
		}
		return w.Rename(filepath.Join(folder, filepath.Base(from)), name)
	})
}

// MakeExecutable lets whoever may read a file inside root run it.
func MakeExecutable(root, path string) error {
	return inside(root, func(w *writer) error {
		name, err := w.nameOf(path)
		if err != nil {
			return err
		}
		info, err := w.Stat(name)
		if err != nil {
			return err
		}
		return w.Chmod(name, info.Mode()|info.Mode()&0o444>>2)
	})
}

// Remove deletes a file that is directly in the folder root.
func Remove(root, name string) error {
	return inside(root, func(w *writer) error { return w.Remove(name) })
}

func about(path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return &fs.PathError{Op: "write", Path: path, Err: err}
}

// writer is one set of changes under way.
type writer struct {
	*os.Root
	undo []func() error
}

// inside runs do, and takes back all that it did if it fails.
func inside(root string, do func(*writer) error) error {
	defer holdSignals()()
	dir, err := os.OpenRoot(RealPath(root))
	if err != nil {
		return err
	}
	defer dir.Close()
	w := &writer{Root: dir}
	if err = do(w); err != nil {
		for _, undo := range slices.Backward(w.undo) {
			if failure := undo(); failure != nil && !IsAbsent(failure) {
				err = errors.Join(err, failure)
			}
		}
	}
	return err
}

// holdSignals puts off Ctrl-C and its like until release, so that they cannot leave a temporary file behind.
func holdSignals() (release func()) {
	held := make(chan os.Signal, 1)
	signal.Notify(held, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	return func() {
		signal.Stop(held)
		if self, err := os.FindProcess(os.Getpid()); err == nil {
			if len(held) > 0 && self.Signal(<-held) == nil {
				time.Sleep(100 * time.Millisecond) // it must arrive before the next write holds it again
			}
			_ = self.Release()
		}
	}
}

// stage does all that is likely to fail, and returns the step that is left.
func (w *writer) stage(c Change) (commit func() error, err error) {
	name, err := w.nameOf(c.Path)
	if err != nil {
		return nil, err
	}
	if c.Old == nil {
		mode := fs.FileMode(0o666)
		if c.Executable {
			mode = 0o777
		}
		if err := w.makeFolder(filepath.Dir(name)); err != nil {
			return nil, err
		}
		return func() error { return nil }, w.create(name, c.New, mode, nil)
	}
	scratch, err := w.copyWith(name, c.New)
	return func() error {
		if now, err := w.ReadFile(name); err != nil {
			return err
		} else if string(now) != *c.Old {
			return ErrChanged
		}
		if err := w.Rename(scratch, name); err != nil {
			return err
		}
		w.undo = append(w.undo, func() error {
			return Apply(w.Name(), Change{Path: filepath.Join(w.Name(), name), Old: &c.New, New: *c.Old})
		})
		return nil
	}, err
}

func (w *writer) makeFolder(name string) error {
	if _, err := w.Stat(name); !errors.Is(err, fs.ErrNotExist) || name == "." {
		return err
	}
	if err := w.makeFolder(filepath.Dir(name)); err != nil {
		return err
	}
	err := w.Mkdir(name, 0o777)
	if err == nil {
		w.undo = append(w.undo, func() error { return w.Remove(name) })
	}
	return err
}

// copyWith makes a file beside name that differs from it only in content, and so can take its place in one step.
func (w *writer) copyWith(name, content string) (scratch string, err error) {
	info, err := w.Stat(name)
	switch {
	case err != nil:
		return "", err
	case !info.Mode().IsRegular():
		return "", notRegular(info.Mode())
	case info.Mode().Perm()&0o200 == 0:
		return "", errors.New("the file is read-only")
	}
	original, err := w.OpenFile(name, os.O_WRONLY, 0) // a rename would get round the file's own permissions
	if errors.Is(err, fs.ErrPermission) {
		return "", errors.New("the file is read-only for you")
	} else if err != nil {
		return "", err
	}
	defer original.Close()
	if hardLinks(original) > 1 {
		return "", errors.New("it has another hard link, which would keep the old text")
	}
	scratch = filepath.Join(filepath.Dir(name), fmt.Sprintf(".aglint-%08x.tmp", rand.Uint32()))
	return scratch, w.create(scratch, content, 0o600, original)
}

func (w *writer) create(name, content string, mode fs.FileMode, like *os.File) error {
	file, err := w.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	w.undo = append(w.undo, func() error { return w.Remove(name) })
	if _, err = file.WriteString(content); err == nil && like != nil {
		err = copyAttributes(file, like)
	}
	if err == nil {
		err = file.Sync()
	}
	return errors.Join(err, file.Close())
}
