package ide

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/model"
)

// Move is the renaming of a file or a folder.
type Move struct{ From, To string }

func moved(path string, moves []Move) string {
	for _, move := range moves {
		if rel, inside := disk.Inside(move.From, path); inside {
			return filepath.Join(move.To, filepath.FromSlash(rel))
		}
	}
	return path
}

// FollowMoves returns the edits that keep the references of f right after moves, which may take f along.
func FollowMoves(f *model.File, moves []Move, files model.FS) []text.Edit {
	var edits []text.Edit
	for _, ref := range withMentions(f, files) {
		if ref.Rewrite == nil || !ref.Exists() {
			continue
		}
		prefix, start := origin(ref)
		newStart, newPath := start, moved(ref.Path, moves)
		if prefix == "" || strings.HasPrefix(prefix, "$") { // a variable follows its folder, as a relative path does
			if newStart = moved(start, moves); start == f.Dir() {
				newStart = filepath.Dir(moved(f.Path, moves))
			}
		}
		before, _ := filepath.Rel(start, ref.Path)
		after, err := filepath.Rel(newStart, newPath)
		if err != nil || after == before {
			continue
		}
		edit := ref.Rewrite(respell(ref, prefix, filepath.ToSlash(after)))
		if len(edits) == 0 || edits[len(edits)-1].Span.End <= edit.Span.Start { // two may each requote one string
			edits = append(edits, edit)
		}
	}
	return edits
}

// pathInProse matches a path that follows a backtick, an at sign or a space. Its last character is no full stop.
var pathInProse = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("(?m)(?:^|[`@\\s\"'])((?:[\\pL\\pN_.-]+/)+(?:[\\pL\\pN_.-]*[\\pL\\pN_])?)")
})

// withMentions returns the references of a file, and the other paths in its Markdown that lead somewhere, in order.
// Antigravity does nothing with those, but the agent reads them.
func withMentions(f *model.File, files model.FS) []*model.Reference {
	refs := slices.Concat(References(f), pathsInSettings(f, files))
	for _, match := range pathInProse().FindAllStringSubmatchIndex(f.Body.In(f.Text), -1) {
		span := text.Span{Start: match[2], End: match[3]}.Shift(f.Body.Start)
		if slices.ContainsFunc(f.References, func(r *model.Reference) bool { return r.Span.Start < span.End && span.Start < r.Span.End }) {
			continue
		}
		ref := &model.Reference{Span: span, Written: span.In(f.Text), Rewrite: func(path string) text.Edit { return text.Edit{Span: span, New: path} }}
		if ref.Resolve(files, f.Dir()); !ref.Exists() {
			ref.Resolve(files, f.Workspace)
		}
		refs = append(refs, ref)
	}
	slices.SortStableFunc(refs, func(a, b *model.Reference) int { return a.Span.Start - b.Span.Start })
	return refs
}

// pathsInSettings returns the paths that the globs of .aglint.yaml start with.
func pathsInSettings(f *model.File, files model.FS) (refs []*model.Reference) {
	if f.Kind != model.KindConfig {
		return nil
	}
	root := f.Tree()
	globs := slices.Concat(root.Get("exclude").Elements(), root.Get("policies").Elements())
	for _, entry := range slices.Concat(root.Get("overrides").Elements(), root.Get("ignore").Elements()) {
		globs = slices.Concat(globs, entry.Get("paths").Elements(), []*tree.Node{entry.Get("path")})
	}
	for _, glob := range globs {
		start := glob.Str()
		if wildcard := strings.IndexAny(start, `*?[{\`); wildcard >= 0 {
			start = start[:strings.LastIndexByte(start[:wildcard], '/')+1]
		}
		if start != "" {
			ref := &model.Reference{Span: glob.Span, Written: start, Rewrite: func(path string) text.Edit { return glob.Replace(0, len(start), escapeGlob(path)) }}
			ref.Resolve(files, f.Dir())
			refs = append(refs, ref)
		}
	}
	return refs
}

// origin returns the folder that a reference is written from, and the text that stands for that folder:
// nothing in a relative path, and otherwise an opening such as "/", "~/" or "${extensionPath}/".
func origin(ref *model.Reference) (prefix, dir string) {
	written := filepath.FromSlash(ref.Written)
	if !filepath.IsAbs(written) && filepath.Join(ref.Base, written) == ref.Path {
		return "", ref.Base
	}
	prefix, dir = strings.TrimSuffix(ref.Written, "/"), ref.Path
	for {
		i := strings.LastIndexByte(prefix, '/')
		if i < 0 || prefix[i+1:] != filepath.Base(dir) {
			break
		}
		prefix, dir = prefix[:i], filepath.Dir(dir)
	}
	if dir == ref.Path { // it is spelled in some other way, such as with percent escapes
		return "", cmp.Or(ref.Base, filepath.Dir(dir))
	}
	return prefix + "/", dir
}

// respell keeps the author's habits, and the slash without which a shell would search PATH.
func respell(ref *model.Reference, prefix, path string) string {
	losesSlash := ref.Role == model.ScriptReference && strings.Contains(ref.Written, "/") && !strings.Contains(path, "/")
	if prefix == "" && !strings.HasPrefix(path, "../") && (losesSlash || strings.HasPrefix(ref.Written, "./")) {
		prefix = "./"
	}
	if strings.HasSuffix(ref.Written, "/") {
		path += "/"
	}
	return prefix + path
}

// Resolve returns where a reference would lead if it were written another way.
func Resolve(ref *model.Reference, written string) string {
	if filepath.IsAbs(written) {
		return filepath.Clean(written)
	}
	prefix, dir := origin(ref)
	rest, ok := strings.CutPrefix(written, prefix)
	if !ok {
		dir = ref.Base
	}
	return filepath.Join(dir, filepath.FromSlash(rest))
}
