// Package process tells when another program has ended.
package process

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"syscall"
	"time"
)

// OnEnd calls then, on another goroutine, once the process with this id is gone, unless ctx ends first.
func OnEnd(ctx context.Context, id int, then func()) {
	go func() {
		ticker := time.NewTicker(time.Second / 2)
		defer ticker.Stop()
		for {
			select {
			case <-ctx.Done():
				return
			case <-ticker.C:
				if hasEnded(id) {
					then()
					return
				}
			}
		}
	}()
}

// hasEnded is false for a process that it may not look at. On Windows it waits for the end.
func hasEnded(id int) bool {
	p, err := os.FindProcess(id)
	if err != nil {
		return !errors.Is(err, os.ErrPermission)
	}
	defer func() { _ = p.Release() }()
	if runtime.GOOS == "windows" {
		_, err = p.Wait()
		return err == nil
	}
	// A process that its parent has not waited for still takes signals. Linux shows its state after its name.
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", id))
	isZombie := bytes.HasPrefix(stat[bytes.LastIndexByte(stat, ')')+1:], []byte(" Z"))
	return isZombie || errors.Is(p.Signal(syscall.Signal(0)), os.ErrProcessDone)
}
