package discovery

import (
	"path/filepath"
	"strings"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// userPlace returns the row for a path below the home folder, and whether any row lies at or below that path.
func (f *Finder) userPlace(path string) (row *antigravity.UserPlace, onTheWay bool) {
	rel, _ := disk.Inside(f.Home, path)
	for i, place := range antigravity.UserPlaces {
		if place.Path == rel {
			return &antigravity.UserPlaces[i], true
		}
		onTheWay = onTheWay || strings.HasPrefix(place.Path, rel+"/")
	}
	return nil, onTheWay
}

func (f *Finder) globalRoot() string {
	return filepath.Join(f.Home, filepath.FromSlash(antigravity.GlobalRoot))
}

func (f *Finder) stepInUserFolder(d *folder) {
	d.scope = model.Global
	if d.path == f.globalRoot() {
		d.becomeRoot(model.Global)
		d.workspace = d.path
		return
	}
	row, onTheWay := f.userPlace(d.path)
	d.foreign = !onTheWay // conversations, caches and Gemini CLI's own files
	if row == nil {
		return
	}
	d.workspace, d.root, d.container = d.parent.path, d.parent.path, d.parent.path
	d.section, d.depth = row.Holds, 1
	f.retire(d)
}

// retire marks a folder in the home folder that Antigravity does not read.
func (f *Finder) retire(d *folder) {
	if row, _ := f.userPlace(d.path); row != nil && row.Retired != "" {
		d.unread = &relocation{from: d.path, to: filepath.Join(f.globalRoot(), row.Holds), why: row.Retired, once: row.Holds == "plugins", shared: row.Shared}
	}
}
