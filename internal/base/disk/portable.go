//go:build !linux

package disk

import (
	"io"
	"io/fs"
	"os"
)

// List returns the entries of a folder, in no order.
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
	mode, err := Mode(path)
	if err != nil {
		return "", err
	}
	if !mode.IsRegular() {
		return "", notRegular(mode)
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, int64(limit)+1))
	if len(data) > limit {
		return "", ErrTooLarge
	}
	return string(data), err
}
