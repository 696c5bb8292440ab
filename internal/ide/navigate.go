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

// References returns the paths in a file that are known, in order, and one for each place.
func References(f *model.File) []*model.Reference {
	refs := slices.DeleteFunc(slices.Clone(f.References), func(r *model.Reference) bool { return r.Path == "" })
	slices.SortStableFunc(refs, func(a, b *model.Reference) int { return a.Span.Start - b.Span.Start })
	return slices.CompactFunc(refs, func(a, b *model.Reference) bool { return a.Span == b.Span })
}

// ReferenceAt returns the known path at offset, or nil.
func ReferenceAt(f *model.File, offset int) *model.Reference {
	for _, ref := range f.References {
		if ref.Path != "" && ref.Span.Touches(offset) {
			return ref
		}
	}
	return nil
}

// Definition returns the file that is named at offset, or "". A link's label leads to its target,
// and any part of a command to the script that it runs.
func Definition(f *model.File, offset int, files model.FS) string {
	if ref := ReferenceAt(f, offset); ref != nil {
		return Target(ref, files)
	}
	for _, ref := range f.References {
		if isInLabel(f.Text, ref, offset) {
			return Target(ref, files)
		}
	}
	if handler := handlerOf(f, f.Tree().At(offset)); handler != nil && handler.Command.Span.Touches(offset) {
		for _, script := range handler.Scripts {
			if target := Target(script, files); target != "" {
				return target
			}
		}
	}
	return ""
}

// isInLabel reports whether offset is in the "[label](" or "@[label](" before a reference.
func isInLabel(src string, ref *model.Reference, offset int) bool {
	before, isLink := strings.CutSuffix(strings.TrimSuffix(src[:ref.Span.Start], "<"), "](")
	if !isLink || offset > ref.Span.Start {
		return false
	}
	start := strings.LastIndexByte(before, '[')
	return start >= 0 && len(strings.TrimSuffix(src[:start], "@")) <= offset
}

// handlerOf returns the handler whose command is this node, or nil.
func handlerOf(f *model.File, command *tree.Node) *model.Handler {
	if hooks := f.Hooks(); hooks != nil {
		for _, handler := range hooks.All() {
			if handler.Command == command {
				return handler
			}
		}
	}
	return nil
}

// Target returns the file to open for a reference, or "". That of a folder is the file that defines it.
func Target(ref *model.Reference, files model.FS) string {
	if !ref.Exists() {
		return ""
	}
	if !ref.IsDir() {
		return ref.Path
	}
	for _, name := range []string{"SKILL.md", "plugin.json", "sidecar.json"} {
		if path := disk.Child(ref.Path, name); files.Stat(path).Exists() {
			return path
		}
	}
	return ""
}

// Uses returns the places where f names a path.
func Uses(f *model.File, path string) []text.Span {
	var spans []text.Span
	for _, ref := range References(f) {
		if ref.Path == path {
			spans = append(spans, ref.Span)
		}
	}
	return spans
}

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
	refs := References(f)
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
