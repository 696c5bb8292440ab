package script

import (
	"sync"

	"github.com/aglint/aglint/internal/model"
)

// cache is a map for several goroutines, which starts afresh when it is full.
type cache[K comparable, V any] struct {
	mu      sync.Mutex
	entries map[K]V
	most    int
}

func newCache[K comparable, V any](most int) *cache[K, V] { return &cache[K, V]{most: most} }

func (c *cache[K, V]) lookUp(key K) (V, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	v, ok := c.entries[key]
	return v, ok
}

func (c *cache[K, V]) store(key K, v V) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.entries == nil || len(c.entries) >= c.most {
		c.entries = map[K]V{}
	}
	c.entries[key] = v
}

func (c *cache[K, V]) get(key K, build func() V) V {
	v, ok := c.lookUp(key)
	if !ok {
		v = build()
		c.store(key, v)
	}
	return v
}

// recorder passes questions on to the disk, and keeps the answers.
type recorder struct {
	files    model.FS
	entries  map[string]model.Entry
	contents map[string]fileContent
}

type fileContent struct {
	text string
	err  error
}

func (r *recorder) Stat(path string) model.Entry {
	entry, ok := r.entries[path]
	if !ok {
		entry = r.files.Stat(path)
		r.entries[path] = entry
	}
	return entry
}

func (r *recorder) Read(path string) (string, error) {
	content, ok := r.contents[path]
	if !ok {
		content.text, content.err = r.files.Read(path)
		r.contents[path] = content
	}
	return content.text, content.err
}

// holdsOn reports whether a disk gives the same answers. Asking also tells that disk what the result depends on.
func (r *recorder) holdsOn(files model.FS) bool {
	for path, was := range r.contents {
		if now, err := files.Read(path); now != was.text || (err == nil) != (was.err == nil) {
			return false
		}
	}
	for path, was := range r.entries {
		if files.Stat(path) != was {
			return false
		}
	}
	return true
}
