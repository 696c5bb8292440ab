package disk

import (
	"io/fs"
	"os"
	"syscall"
)

// errImpossiblePath is ERROR_INVALID_NAME, the error for a name with a character such as * in it.
const errImpossiblePath = syscall.Errno(123)

// Open is os.Open, except that other programs may delete or rename the file meanwhile, as an editor does to save it.
func Open(path string) (*os.File, error) {
	const shareAll = syscall.FILE_SHARE_READ | syscall.FILE_SHARE_WRITE | syscall.FILE_SHARE_DELETE
	var handle syscall.Handle
	name, err := syscall.UTF16PtrFromString(path)
	if err == nil {
		handle, err = syscall.CreateFile(name, syscall.GENERIC_READ, shareAll, nil, syscall.OPEN_EXISTING, syscall.FILE_FLAG_BACKUP_SEMANTICS, 0)
	}
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	return os.NewFile(uintptr(handle), path), nil
}
