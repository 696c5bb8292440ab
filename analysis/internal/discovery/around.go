package discovery

import (
	"cmp"

	"github.com/aglint/aglint/internal/lint/config"
)

// Around returns the workspace root and the configuration that a file in dir would have.
func (f *Finder) Around(dir string) (workspace string, settings *config.Config) {
	d := f.folderAt(dir)
	return cmp.Or(d.workspace, dir), d.config
}
