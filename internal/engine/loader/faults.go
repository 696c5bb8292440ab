package loader

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// fileVerdict checks a file as a whole: its place, its encoding, its syntax and its layout.
func fileVerdict(f *model.File, version antigravity.Version) (v Verdict) {
	switch {
	case f.Misplaced != nil:
		return skipped(f.Misplaced.Message)
	case f.ReadError != nil:
		return skipped(f.ReadError.Text)
	case f.Doc == nil:
		return v
	case f.Servers() != nil && len(f.Servers().Unwrapped) > 0:
		return skipped(`the servers are not inside "mcpServers"`)
	}
	if faults := slices.Concat(syntaxFaults(f, version), schemaFaults(f)); len(faults) > 0 {
		switch worst := slices.MaxFunc(faults, func(a, b fault) int { return cmp.Compare(a.level, b.level) }); worst.level {
		case tree.Error:
			v = skipped(worst.describe(f))
		case tree.Warning:
			v = unsure(worst.describe(f))
		}
	}
	if f.Hooks() != nil && f.Hooks().Discarded {
		v.lower(skipped("it is not laid out as named hooks that hold events and handlers"))
	}
	return v
}

// fault is something that stops a whole file from loading, or with a level below Error, may.
type fault struct {
	level tree.Level
	span  text.Span
	what  string
}

func (x *fault) describe(f *model.File) string {
	if x.span == (text.Span{}) {
		return x.what
	}
	return fmt.Sprintf("line %d: %s", text.NewLines(f.Text).Position(x.span.Start, text.CodePoints).Line+1, f.MaskedLike(x.what))
}

func syntaxFaults(f *model.File, version antigravity.Version) []fault {
	var faults []fault
	unless := func(t antigravity.Support, span text.Span, what string) {
		if !t.Accepts(version) {
			faults = append(faults, fault{max(t.Level(version), tree.Warning), span, what})
		}
	}
	if f.BOM != "" {
		unless(f.Format.BOM, text.Span{}, "the file starts with a byte order mark")
	}
	if f.Format.Syntax == antigravity.Frontmatter && f.Frontmatter.State != model.HasFrontmatter && f.Kind != model.KindWorkflow {
		return append(faults, fault{cmp.Or(f.Format.NoFrontmatter, f.Format.Unparseable).Level, text.Span{}, "the file does not open with frontmatter between two --- lines"})
	}
	for _, e := range f.Doc.Errors {
		switch {
		case e.Code == tree.Comment || e.Code == tree.TrailingComma:
			unless(f.Format.Comments, e.Span, "comments and trailing commas are not valid JSON")
		case e.Code == tree.UnquotedColon && f.Tree().At(e.Span.Start) == f.Tree().Get("description"):
			unless(f.Format.UnquotedColon, e.Span, e.Message)
		default:
			faults = append(faults, fault{f.Format.Unparseable.Level, e.Span, e.Message})
		}
	}
	return faults
}

func schemaFaults(f *model.File) []fault {
	problems := f.SchemaErrors
	if f.Format.Syntax == antigravity.Frontmatter {
		problems = tree.Check(f.Tree(), f.Format.Schema) // with those that a rule of the family explains
	}
	var faults []fault
	for _, p := range problems {
		level := p.Consequence.Level
		switch {
		case p.Consequence == f.Format.Unparseable:
		case p.Kind == tree.WrongType && !f.Kind.Is(model.KindMCP|model.KindHooks):
			level = min(level, tree.Warning) // a decoder that meets the wrong type usually gives up
		default:
			continue
		}
		p.Consequence = tree.Consequence{}
		faults = append(faults, fault{level, p.Span(), p.Message()})
	}
	return faults
}
