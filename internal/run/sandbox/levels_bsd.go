//go:build unix && !linux && !darwin

package sandbox

import "syscall"

func supervisorAttributes(Level) *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
