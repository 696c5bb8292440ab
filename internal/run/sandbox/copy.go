package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/aglint/aglint/internal/base/disk"
)

// A tree above either size is too large to copy once for each session that runs at the same time.
const (
	smallTreeBytes = 32 << 20
	smallTreeFiles = 3000
)

// A copyPlan lists what a copy of the workspace holds, each folder before its content.
type copyPlan struct {
	Source  string
	Entries []copyEntry
	Bytes   int64
}

type copyEntry struct {
	Path     string
	Mode     fs.FileMode
	Size     int64  `json:",omitempty"`
	Modified int64  `json:",omitempty"` // in nanoseconds
	Target   string `json:",omitempty"` // of a link
	Rooted   bool   `json:",omitempty"` // Target starts at the view's workspace
}

func (p *copyPlan) large() bool { return p.Bytes > smallTreeBytes || len(p.Entries) > smallTreeFiles }

type planner struct {
	copyPlan
	exposure *exposure
	limits   limits
	mayLink  bool
}

// planCopy lists the workspace. With mayLink, large folders of dependencies become links to the real ones, which
// the level must then keep read-only.
func planCopy(ctx context.Context, e *exposure, lim limits, mayLink bool) (copyPlan, error) {
	p := planner{copyPlan: copyPlan{Source: e.workspace}, exposure: e, limits: lim, mayLink: mayLink}
	err := filepath.WalkDir(e.workspace, func(path string, d fs.DirEntry, err error) error {
		if err != nil || path == e.workspace {
			return nil // what the user cannot read, a hook cannot either
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		return p.add(path, d)
	})
	return p.copyPlan, err
}

func (p *planner) add(path string, d fs.DirEntry) error {
	info, err := d.Info()
	if err != nil || !p.exposure.inView(path) && !p.exposure.leadsIntoView(path) {
		if d.IsDir() {
			return fs.SkipDir
		}
		return nil
	}
	rel, _ := relativeTo(p.Source, path)
	entry := copyEntry{Path: rel, Mode: info.Mode() & (fs.ModeType | fs.ModePerm)}
	switch {
	case d.IsDir() && p.mayLink && holdsDependencies(path) && isLargeTree(path):
		p.Entries = append(p.Entries, copyEntry{Path: rel, Mode: fs.ModeSymlink, Target: path})
		return fs.SkipDir
	case d.IsDir():
		entry.Mode |= 0o700 // or it could not be filled
	case d.Type() == fs.ModeSymlink:
		entry.Target, entry.Rooted = p.linkTarget(path)
	case d.Type().IsRegular():
		entry.Size, entry.Modified = info.Size(), info.ModTime().UnixNano()
	default:
		return nil // a socket, a pipe or a device
	}
	p.Entries = append(p.Entries, entry)
	if p.Bytes += entry.Size; p.Bytes > p.limits.CopyBytes || len(p.Entries) > p.limits.CopyFiles {
		return &UnavailableError{
			Reason: fmt.Sprintf("hooks must run on a copy here, and %s holds more than %d MiB or %d files",
				p.Source, p.limits.CopyBytes>>20, p.limits.CopyFiles),
			Remedy: "run them in a fresh checkout",
		}
	}
	return nil
}

// linkTarget makes a link mean in the copy what it meant in the workspace.
func (p *planner) linkTarget(path string) (target string, rooted bool) {
	target, _ = os.Readlink(path) // a link that has gone is not copied
	full := target
	if !filepath.IsAbs(target) {
		full = filepath.Join(filepath.Dir(path), target)
	}
	rel, inside := relativeTo(p.Source, filepath.Clean(full))
	switch {
	case !inside:
		return full, false
	case filepath.IsAbs(target):
		return rel, true
	}
	return target, false
}

func holdsDependencies(dir string) bool {
	name := filepath.Base(dir)
	if filepath.Base(filepath.Dir(dir)) == ".git" {
		return name == "objects" || name == "modules" || name == "lfs"
	}
	return slices.Contains([]string{"node_modules", "vendor", "target", "site-packages", ".tox", ".gradle", ".next", ".terraform"}, name)
}

func isLargeTree(dir string) (large bool) {
	var size int64
	var files int
	_ = filepath.WalkDir(dir, func(_ string, d fs.DirEntry, err error) error { // the function returns no error
		if err != nil {
			return nil
		}
		if info, err := d.Info(); err == nil {
			size += info.Size()
		}
		// A quarter, so that a few such folders together still make a small copy.
		if files++; files > smallTreeFiles/4 || size > smallTreeBytes/4 {
			large = true
			return fs.SkipAll
		}
		return nil
	})
	return large
}

// restore makes dir match the plan, copying only what is missing or has changed. Commands will see dir at seenAt.
func (p *copyPlan) restore(ctx context.Context, dir, seenAt string) error {
	if info, err := os.Lstat(dir); err == nil && (!info.IsDir() || info.Mode().Perm()&0o700 != 0o700) {
		if err := removeTree(dir); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	missing := make(map[string]*copyEntry, len(p.Entries))
	for i := range p.Entries {
		missing[p.Entries[i].Path] = &p.Entries[i]
	}
	if err := removeChanged(dir, seenAt, missing); err != nil {
		return err
	}
	for _, entry := range p.Entries {
		if missing[entry.Path] == nil {
			continue
		}
		if err := errors.Join(ctx.Err(), entry.create(p.Source, dir, seenAt)); err != nil {
			return err
		}
	}
	return nil
}

// removeChanged removes from dir whatever is not as planned, and from planned whatever is.
func removeChanged(dir, seenAt string, planned map[string]*copyEntry) error {
	return filepath.WalkDir(dir, func(path string, d fs.DirEntry, err error) error {
		if err != nil || path == dir {
			return err
		}
		rel, _ := relativeTo(dir, path)
		if entry := planned[rel]; entry != nil && entry.matches(path, d, seenAt) {
			delete(planned, rel)
			return nil
		}
		if err := removeTree(path); err != nil || !d.IsDir() {
			return err
		}
		return fs.SkipDir
	})
}

func (e *copyEntry) target(seenAt string) string {
	if e.Rooted {
		return filepath.Join(seenAt, e.Target)
	}
	return e.Target
}

func (e *copyEntry) matches(path string, d fs.DirEntry, seenAt string) bool {
	if e.Mode.Type() == fs.ModeSymlink {
		target, err := os.Readlink(path)
		return err == nil && target == e.target(seenAt)
	}
	info, err := d.Info()
	if err != nil || info.Mode()&(fs.ModeType|fs.ModePerm) != e.Mode {
		return false
	}
	return info.IsDir() || info.Size() == e.Size && info.ModTime().UnixNano() == e.Modified
}

func (e *copyEntry) create(source, dir, seenAt string) error {
	path := filepath.Join(dir, e.Path)
	switch e.Mode.Type() {
	case fs.ModeSymlink:
		_ = os.Symlink(e.target(seenAt), path) // Windows lets few users make links
		return nil
	case fs.ModeDir:
		return errors.Join(os.Mkdir(path, 0o700), os.Chmod(path, e.Mode.Perm()))
	}
	err := copyFile(filepath.Join(source, e.Path), path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
		return nil // removed since it was listed, or unreadable
	}
	if err != nil {
		return err
	}
	return errors.Join(os.Chtimes(path, time.Time{}, time.Unix(0, e.Modified)), os.Chmod(path, e.Mode.Perm()))
}

// copyFile clones where it can. On Linux, io.Copy between files does that itself, through copy_file_range.
func copyFile(from, to string) error {
	if cloneFile(from, to) {
		return nil
	}
	in, err := disk.Open(from)
	if err != nil {
		return err
	}
	defer in.Close()
	out, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	return errors.Join(err, out.Close())
}
