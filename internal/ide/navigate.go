package ide

import (
	"slices"
	"strings"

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
