package disk

import (
	"os"
	"syscall"
)

func hardLinks(file *os.File) int {
	var info syscall.ByHandleFileInformation
	_ = syscall.GetFileInformationByHandle(syscall.Handle(file.Fd()), &info) // some file systems cannot tell
	return int(info.NumberOfLinks)
}

// copyAttributes has nothing to do where a new file inherits its folder's access rules.
func copyAttributes(_, _ *os.File) error { return nil }
