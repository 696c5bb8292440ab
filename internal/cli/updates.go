package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
)

// updateLog is what "test --update" did to golden files, so that a run which fails can still say so.
type updateLog struct {
	mu       sync.Mutex
	written  []string
	failures error
}

func (l *updateLog) add(path string, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.failures = errors.Join(l.failures, err); err == nil {
		l.written = append(l.written, path)
	}
}

// after returns the error of a run that has ended, with the files that it wrote.
func (l *updateLog) after(err error) error {
	if err = errors.Join(err, l.failures); len(l.written) > 0 {
		return fmt.Errorf("%w\nthese were updated all the same: %s", err, strings.Join(slices.Sorted(slices.Values(l.written)), ", "))
	}
	return err
}
