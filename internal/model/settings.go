package model

import (
	"strings"

	"github.com/aglint/aglint/internal/base/tree"
)

// Settings is one of Antigravity's own settings files: the CLI's, the user's config.json, or a project's.
type Settings struct {
	ListsAt        []string     // the keys that lead to the permission lists
	Lists          *tree.Node   // the object that holds them, or nil
	MisplacedLists []*tree.Node // members that are or hold permission lists, where none is read

	Sidecars, Plugins map[string]*tree.Node // config.json's entries
}

// Settings returns the file's settings, or nil for another kind.
func (f *File) Settings() *Settings { return contentAs[*Settings](f) }

// HostOf splits a URL into its host, with any port, and its path.
func HostOf(target string) (name, path string) {
	if _, rest, found := strings.Cut(target, "://"); found {
		target = rest
	}
	name, path, _ = strings.Cut(target, "/")
	return name, path
}
