package discovery

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// Without symbolic links, which is the default on Windows, git writes each link as a file that holds its target.

// LinkAsText returns the fault of a file that is such a link, or nil.
func LinkAsText(files model.FS, path, content string, toFolder bool) *model.Message {
	const longest = 1024
	target := strings.TrimRight(content, "\r\n")
	if target == "" || len(content) > longest || strings.ContainsAny(target, "\r\n\t\"\\{}<>*?|:#$") || strings.HasPrefix(target, "//") {
		return nil
	}
	ref := model.Reference{Written: target}
	ref.Resolve(files, filepath.Dir(path))
	isDangling := ref.Presence == model.Missing && strings.HasPrefix(target, "../") && !strings.Contains(target, " ")
	if !isDangling && (!ref.Exists() || ref.IsDir() != toFolder || ref.Path == path) {
		return nil
	}
	return &model.Message{
		Span: text.Span{End: len(target)},
		Text: "this is a symbolic link that git checked out as text, so Antigravity never sees " + text.Quote(target),
		Help: "run git config core.symlinks true and check the file out again (Windows needs Developer Mode), or commit a copy in place of the link",
	}
}

// folderAsText reports such a link where Antigravity expects a folder.
func (f *Finder) folderAsText(d *folder, name string) (Found, bool) {
	isExpected := slices.Contains(antigravity.RootNames, name) ||
		d.container != "" && d.unread == nil && filepath.Ext(name) == "" && (d.depth == 0 || d.depth == 1 && d.isScanned(name))
	if !isExpected || d.foreign {
		return Found{}, false
	}
	path := d.child(name)
	fault := decide(f, func(f *Finder) *model.Message { return LinkAsText(f.FS, path, f.read(path), true) })
	if fault == nil {
		return Found{}, false
	}
	found, ok := f.found(d, path, verdict{kind: model.KindMisplaced})
	found.Fault = model.Message{Text: fault.Text, Help: fault.Help} // the text is not kept, so no span is in it
	return found, ok
}
