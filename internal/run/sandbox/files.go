package sandbox

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/bmatcuk/doublestar/v4"
)

const (
	maxFileSize = 16 << 20
	// maxBraces bounds a glob's cost, which doubles with each group.
	maxBraces = 8
)

// viewFiles are a view's writable folders, the workspace first. The supervisor is not confined, so it reaches what
// commands have written only through these.
type viewFiles []*os.Root

func openViewFiles(dirs []string) (viewFiles, error) {
	var files viewFiles
	for _, dir := range dirs {
		root, err := os.OpenRoot(dir)
		if err != nil {
			files.close()
			return nil, err
		}
		files = append(files, root)
	}
	return files, nil
}

func (v *viewFiles) close() {
	for _, root := range *v {
		root.Close()
	}
	*v = nil
}

// locate returns the innermost folder that holds path, and the path within it.
func (v viewFiles) locate(path string) (found *os.Root, name string, err error) {
	path = filepath.FromSlash(path)
	if len(v) > 0 && filepath.IsLocal(path) {
		return v[0], filepath.Clean(path), nil
	}
	for _, root := range v {
		if rel, ok := relativeTo(root.Name(), filepath.Clean(path)); ok && (found == nil || len(rel) < len(name)) {
			found, name = root, rel
		}
	}
	if found == nil {
		return nil, "", fmt.Errorf("%s is outside the sandbox's folders", path)
	}
	return found, name, nil
}

// openRegular opens a file without waiting on a named pipe that a command may have put in its place.
func openRegular(root *os.Root, name string, flag int, mode fs.FileMode) (*os.File, error) {
	f, err := root.OpenFile(name, flag|syscall.O_NONBLOCK, mode)
	if errors.Is(err, syscall.ENOTDIR) && flag == os.O_RDONLY {
		err = &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	if err != nil {
		return nil, err
	}
	if info, err := f.Stat(); err != nil || !info.Mode().IsRegular() {
		f.Close()
		return nil, fmt.Errorf("%s is not a regular file", name)
	}
	return f, nil
}

func (v viewFiles) write(path string, data []byte) error {
	root, name, err := v.locate(path)
	if err != nil {
		return err
	}
	if err := root.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	mode := fs.FileMode(0o644)
	if bytes.HasPrefix(data, []byte("#!")) {
		mode = 0o755
	}
	f, err := openRegular(root, name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, mode)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	return errors.Join(err, f.Close())
}

func (v viewFiles) remove(path string) error {
	root, name, err := v.locate(path)
	if err != nil {
		return err
	}
	return root.RemoveAll(name)
}

func (v viewFiles) read(path string) ([]byte, error) {
	root, name, err := v.locate(path)
	if err != nil {
		return nil, err
	}
	f, err := openRegular(root, name, os.O_RDONLY, 0)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, maxFileSize+1))
	if len(data) > maxFileSize {
		return nil, fmt.Errorf("%s is larger than %d MiB", name, maxFileSize>>20)
	}
	return data, err
}

func (v viewFiles) glob(ctx context.Context, pattern string) ([]string, error) {
	root, name, err := v.locate(pattern)
	if err != nil {
		return nil, err
	}
	if strings.Count(name, "{") > maxBraces {
		return nil, fmt.Errorf("the pattern %q has more than %d groups in braces", pattern, maxBraces)
	}
	var names []string
	err = doublestar.GlobWalk(root.FS(), filepath.ToSlash(name), func(match string, _ fs.DirEntry) error {
		if filepath.IsAbs(pattern) {
			match = filepath.Join(root.Name(), match)
		}
		names = append(names, match)
		return ctx.Err()
	}, doublestar.WithFilesOnly(), doublestar.WithNoFollow())
	if err != nil {
		return nil, fmt.Errorf("the pattern %q: %w", pattern, err)
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}
