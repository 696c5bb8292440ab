package disk

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
)

// ErrChanged says that the file no longer holds the text that the new content was made from.
var ErrChanged = errors.New("the file changed on disk meanwhile")

// Write puts content at path, which must stay inside the folder root even through links.
// An existing file keeps its mode; a new one, and its folders, are created.
func Write(root, path, content string) error {
	return write(root, path, content, nil)
}

// Replace is Write for a file that must still hold old.
func Replace(root, path, old, content string) error {
	return write(root, path, content, &old)
}

func write(root, path, content string, old *string) error {
	name, err := nameInside(root, path)
	if err != nil {
		return err
	}
	dir, err := os.OpenRoot(root)
	if err != nil {
		return err
	}
	defer dir.Close()
	if err := dir.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	existing, err := dir.Stat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return err
	case !existing.Mode().IsRegular():
		return errors.New("it is not a regular file")
	case existing.Mode().Perm()&0o200 == 0:
		return errors.New("the file is read-only") // a rename would get round that
	}

	scratch := filepath.Join(filepath.Dir(name), fmt.Sprintf(".aglint-%08x.tmp", rand.Uint32()))
	err = fill(dir, scratch, content, existing)
	if err == nil && old != nil {
		err = holds(dir, name, *old)
	}
	if err == nil {
		err = dir.Rename(scratch, name)
	}
	if err != nil {
		_ = dir.Remove(scratch) // the first error is the one to report
	}
	return err
}

// nameInside follows links, so that the rename replaces a link's target and not the link.
func nameInside(root, path string) (string, error) {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
		if root, err = filepath.EvalSymlinks(root); err != nil {
			return "", err
		}
	}
	name, err := filepath.Rel(root, path)
	if err != nil || !filepath.IsLocal(name) {
		return "", fmt.Errorf("it leads outside %s", root)
	}
	return name, nil
}

func fill(dir *os.Root, name, content string, like fs.FileInfo) error {
	mode := fs.FileMode(0o666)
	if like != nil {
		mode = like.Mode().Perm()
	}
	file, err := dir.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = file.WriteString(content)
	if err == nil && like != nil {
		keepOwner(file, like)
		err = file.Chmod(mode) // the umask may have narrowed it
	}
	if err == nil {
		err = file.Sync()
	}
	return errors.Join(err, file.Close())
}

func holds(dir *os.Root, name, want string) error {
	now, err := dir.ReadFile(name)
	if err == nil && string(now) != want {
		return ErrChanged
	}
	return err
}
