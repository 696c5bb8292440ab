package contract

import (
	"context"
	"runtime"
	"time"

	"golang.org/x/sync/semaphore"
)

// ShortTimeout is the longest timeout that a quick hook can miss only because the machine is busy.
const ShortTimeout = 5 * time.Second

// Slots bounds how many hooks run at once.
type Slots struct {
	Count int
	free  *semaphore.Weighted
}

// NewSlots has a few more slots than processors, since hooks also wait.
func NewSlots() Slots {
	count := min(runtime.GOMAXPROCS(0)+2, 12)
	return Slots{count, semaphore.NewWeighted(int64(count))}
}

// Use calls work when a slot is free.
func (s Slots) Use(ctx context.Context, work func() error) error { return s.hold(ctx, 1, work) }

// UseAll calls work when nothing else runs. The caller must hold no slot.
func (s Slots) UseAll(ctx context.Context, work func() error) error {
	return s.hold(ctx, int64(s.Count), work)
}

func (s Slots) hold(ctx context.Context, n int64, work func() error) error {
	if err := s.free.Acquire(ctx, n); err != nil {
		return err
	}
	defer s.free.Release(n)
	return work()
}
