package analysis

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
)

// forEachIndex calls do for each number below n, on as many threads as there are. The caller's is one of them,
// so that a keystroke starts none.
func forEachIndex(n int, do func(int)) {
	var taken atomic.Int64
	work := func() {
		for i := int(taken.Add(1)) - 1; i < n; i = int(taken.Add(1)) - 1 {
			do(i)
		}
	}
	var others sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), n) - 1 {
		others.Go(work)
	}
	work()
	others.Wait()
}

func inParallel[T any](items []T, do func(T)) {
	forEachIndex(len(items), func(i int) { do(items[i]) })
}

// mapInParallel returns what do makes of each item.
func mapInParallel[T, R any](items []T, do func(T) R) []R {
	results := make([]R, len(items))
	forEachIndex(len(items), func(i int) { results[i] = do(items[i]) })
	return results
}

// inStages puts each item through the stages, in order. A thread takes several items through one stage before the next,
// which keeps that stage's code in the processor's cache.
func inStages[T any](items []T, stages ...func(T)) {
	const mostTaken, turnsEach = 32, 8
	taken := min(mostTaken, 1+len(items)/(turnsEach*runtime.GOMAXPROCS(0)))
	inParallel(slices.Collect(slices.Chunk(items, taken)), func(some []T) {
		for _, stage := range stages {
			for _, item := range some {
				stage(item)
			}
		}
	})
}
