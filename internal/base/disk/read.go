package disk

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"syscall"
	"unsafe"
)

// List returns the entries of a folder, sorted by name.
func List(dir string) ([]Entry, error) {
	listing, err := os.ReadDir(dir)
	entries := make([]Entry, len(listing))
	for i, e := range listing {
		entries[i] = Entry{e.Name(), e.Type()}
	}
	return entries, err
}

// Mode returns the type and permissions of what path leads to.
func Mode(path string) (fs.FileMode, error) {
	info, err := os.Stat(path)
	if err != nil {
		return 0, err
	}
	return info.Mode(), nil
}

// Read returns the content of a regular file of at most limit bytes.
func Read(path string, limit int) (string, error) {
	file, err := Open(path)
	if errors.Is(err, syscall.ENXIO) {
		return "", notRegular(fs.ModeSocket)
	} else if err != nil {
		return "", err
	}
	defer file.Close()
	info, err := file.Stat()
	switch {
	case err != nil:
		return "", err
	case !info.Mode().IsRegular():
		return "", notRegular(info.Mode())
	case info.Size() > int64(limit):
		return "", ErrTooLarge
	}
	data := make([]byte, info.Size())
	n, err := io.ReadFull(file, data)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) { // it has just become shorter
		err = nil
	}
	return unsafe.String(unsafe.SliceData(data), n), err // nothing else holds data
}
