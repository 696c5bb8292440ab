package ide

import (
	"net/url"
	"path/filepath"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/model"
)

// pathBase returns the folder from which the file's relative paths start.
func (c completer) pathBase() string {
	f := c.file
	switch {
	case f.Kind.Is(model.KindPlugin|model.KindRegistry) && f.Plugin != "":
		return f.Plugin
	case f.Kind.Is(model.KindCases | model.KindSuites | model.KindRegistry | model.KindRepoConfig):
		return f.Workspace
	}
	return f.Dir()
}

// paths offers the entries of the folder that a half-typed path has reached.
func (c completer) paths(written text.Span, base string, inLink bool) []Item {
	const mostOffered = 500
	src := c.file.Text
	typed := src[written.Start:c.offset]
	name := text.Span{Start: written.Start + strings.LastIndexByte(typed, '/') + 1, End: written.End}
	if n := strings.IndexByte(src[c.offset:written.End], '/'); n >= 0 {
		name.End = c.offset + n + 1
	}
	base, folder := c.folderOf(base, src[written.Start:name.Start], inLink)
	if strings.HasPrefix(folder, "/") || strings.HasPrefix(typed, "-") || strings.ContainsAny(typed, "$~:") && base != c.file.Plugin {
		return nil
	}
	dir := filepath.Join(base, filepath.FromSlash(folder))
	var items []Item
	for _, entry := range c.FS.List(dir) {
		path := filepath.Join(dir, entry)
		isHidden := entry[0] == '.' && !strings.HasPrefix(name.In(src), ".")
		if isHidden || path == c.file.Path || entry != text.Printable(entry) || len(items) == mostOffered {
			continue
		}
		item, spelled := Item{Label: entry, Kind: FileItem}, c.spell(entry, inLink)
		if c.FS.Stat(path).IsDir() {
			item.Label, item.Kind, spelled = entry+"/", FolderItem, spelled+"/"
		}
		if folder == "" && c.shape != nil && c.shape.Role == tree.CommandRole && strings.TrimSpace(src[c.word.Start:written.Start]) == "" && item.Kind == FileItem {
			spelled = "./" + spelled // a shell looks a bare name up on PATH
		}
		items = append(items, c.str(item, name, literal(spelled)))
	}
	return items
}

// folderOf reads the folder part of a path. It returns where that starts, and the way from there.
func (c completer) folderOf(base, written string, inLink bool) (start, folder string) {
	if unescaped, err := url.PathUnescape(written); err == nil && inLink {
		written = unescaped
	}
	if variable, rest, ok := strings.Cut(written, "/"); ok && c.file.Plugin != "" && (variable == "${PLUGIN_ROOT}" || variable == "$PLUGIN_ROOT") {
		return c.file.Plugin, rest
	}
	return base, written
}

// spell escapes a file's name for where it is going.
func (c completer) spell(name string, inLink bool) string {
	if inLink {
		return strings.NewReplacer(" ", "%20", "(", "%28", ")", "%29", "#", "%23", "%", "%25").Replace(name)
	}
	if c.shape != nil && c.shape.Role == tree.CommandRole {
		name = text.ShellWord(name)
	}
	if quoted := tree.QuoteJSON(name); c.isJSON() {
		return quoted[1 : len(quoted)-1]
	}
	return name
}

// bodyPaths completes the target of a Markdown link, or a path that has been begun in a code span.
func (c completer) bodyPaths() []Item {
	src := c.file.Text
	c.word = text.LineAt(src, c.offset)
	written := c.wordAround(" \t`()<>\"'#")
	before, typed := src[c.word.Start:written.Start], src[written.Start:c.offset]
	switch {
	case strings.HasSuffix(before, "]("):
		return c.paths(written, c.file.Dir(), true)
	case strings.Contains(typed, "/") && (strings.Count(before, "`")%2 == 1 || strings.HasPrefix(strings.TrimPrefix(typed, "./"), "scripts/")):
		return c.paths(written, c.file.Dir(), false)
	}
	return nil
}
