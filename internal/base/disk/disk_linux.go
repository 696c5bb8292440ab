package disk

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io/fs"
	"os"
	"sync"
	"syscall"
)

// Package os spends several more calls on each file that it opens, to offer it to the poller.
// Over thousands of small files those were a large share of a run.

const bufferSize = 32 << 10

var buffers = sync.Pool{New: func() any { return new([bufferSize]byte) }}

func retry(call func() (int, error)) (int, error) {
	for {
		if n, err := call(); !errors.Is(err, syscall.EINTR) {
			return n, err
		}
	}
}

func open(path string, flags int) (int, error) {
	return retry(func() (int, error) { return syscall.Open(path, flags|syscall.O_RDONLY|syscall.O_CLOEXEC, 0) })
}

// List returns the entries of a folder, in no order.
func List(dir string) ([]Entry, error) {
	fd, err := open(dir, syscall.O_DIRECTORY)
	if err != nil {
		return nil, err
	}
	defer syscall.Close(fd)
	buffer := buffers.Get().(*[bufferSize]byte)
	defer buffers.Put(buffer)
	var entries []Entry
	for {
		n, err := retry(func() (int, error) { return syscall.Getdents(fd, buffer[:]) })
		if n <= 0 {
			return entries, err
		}
		entries = appendEntries(entries, dir, buffer[:n])
	}
}

// appendEntries decodes linux_dirent64 records. Their names share one allocation.
func appendEntries(entries []Entry, dir string, records []byte) []Entry {
	const lengthAt, typeAt, nameAt, usualLength = 16, 18, 19, 32
	if entries == nil {
		entries = make([]Entry, 0, len(records)/usualLength)
	}
	all := string(records)
	for at := 0; at < len(records); at += int(binary.NativeEndian.Uint16(records[at+lengthAt:])) {
		name := all[at+nameAt : at+nameAt+bytes.IndexByte(records[at+nameAt:], 0)]
		if name == "." || name == ".." {
			continue
		}
		entry := Entry{name, fileType(uint32(records[at+typeAt]) << 12)}
		if records[at+typeAt] == syscall.DT_UNKNOWN { // some file systems do not say
			if info, err := os.Lstat(Child(dir, name)); err == nil {
				entry.Type = info.Mode().Type()
			}
		}
		entries = append(entries, entry)
	}
	return entries
}

func fileType(mode uint32) fs.FileMode {
	switch mode & syscall.S_IFMT {
	case syscall.S_IFREG:
		return 0
	case syscall.S_IFDIR:
		return fs.ModeDir
	case syscall.S_IFLNK:
		return fs.ModeSymlink
	case syscall.S_IFIFO:
		return fs.ModeNamedPipe
	case syscall.S_IFSOCK:
		return fs.ModeSocket
	}
	return fs.ModeDevice
}

// Mode returns the type and permissions of what path leads to.
func Mode(path string) (fs.FileMode, error) {
	var stat syscall.Stat_t
	if _, err := retry(func() (int, error) { return 0, syscall.Stat(path, &stat) }); err != nil {
		return 0, err
	}
	return fileType(stat.Mode) | fs.FileMode(stat.Mode).Perm(), nil
}

// Read returns the content of a regular file of at most limit bytes.
func Read(path string, limit int) (string, error) {
	fd, err := open(path, syscall.O_NONBLOCK|syscall.O_NOCTTY)
	if errors.Is(err, syscall.ENXIO) {
		return "", notRegular(fs.ModeSocket)
	} else if err != nil {
		return "", err
	}
	defer syscall.Close(fd)
	var stat syscall.Stat_t
	switch err := syscall.Fstat(fd, &stat); {
	case err != nil:
		return "", err
	case fileType(stat.Mode) != 0:
		return "", notRegular(fileType(stat.Mode))
	case stat.Size > int64(limit):
		return "", ErrTooLarge
	}
	buffer := buffers.Get().(*[bufferSize]byte)
	defer buffers.Put(buffer)
	data := buffer[:]
	if stat.Size > bufferSize {
		data = make([]byte, stat.Size)
	}
	size := 0
	for int64(size) < stat.Size {
		n, err := retry(func() (int, error) { return syscall.Read(fd, data[size:]) })
		if err != nil {
			return "", err
		} else if n == 0 {
			break
		}
		size += n
	}
	return string(data[:size]), nil
}
