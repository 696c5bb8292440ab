package cli

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

// tuneCollector suits the garbage collector to a check, which is short: it seldom runs while the heap is small.
// A large heap is held to a modest size, or to one and a half times what is in use if that is more.
var tuneCollector = sync.OnceFunc(func() {
	const modest = 100 << 20
	debug.SetGCPercent(400)
	var follow func(struct{})
	follow = func(struct{}) {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(live)
		debug.SetMemoryLimit(max(modest, int64(live[0].Value.Uint64())*3/2))
		runtime.AddCleanup(new(*byte), follow, struct{}{}) // after the next collection
	}
	debug.SetMemoryLimit(modest)
	runtime.AddCleanup(new(*byte), follow, struct{}{})
})
