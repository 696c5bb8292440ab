package agtest

import (
	"sync"

	"github.com/aglint/aglint/internal/run/transcript"
)

// runCache lets the cases that name one log share one reading of it. The zero value is ready.
type runCache struct{ readers sync.Map }

func (c *runCache) read(key string, read func() (*transcript.Run, error)) (*transcript.Run, error) {
	once, _ := c.readers.LoadOrStore(key, sync.OnceValues(read))
	return once.(func() (*transcript.Run, error))()
}

// goldenClaims keeps two cases from updating one golden file to different texts, and both passing.
// The zero value is ready.
type goldenClaims struct {
	sync.Mutex
	claimed map[string]bool
}

// claim reports whether the caller, who holds the lock, is the first to use the file.
func (c *goldenClaims) claim(name string) bool {
	if c.claimed == nil {
		c.claimed = map[string]bool{}
	}
	first := !c.claimed[name]
	c.claimed[name] = true
	return first
}
