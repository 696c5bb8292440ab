//go:build unix && !linux && !darwin

package sandbox

import "syscall"

func supervisorAttributes(Tier) *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
