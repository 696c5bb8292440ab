package analysis

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/model/frontmatter"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// newFile returns a file that has its text, or the reason why it has none.
func newFile(info model.FileInfo, content string, err error) *model.File {
	f := &model.File{FileInfo: info, Format: formatOf(info.Kind)}
	if f.ReadError = faultIn(info.Path, content, err); f.ReadError == nil {
		f.BOM, f.Text = text.CutBOM(content)
	}
	return f
}

// decode gives a file its tree, and compares that with its schema: all that is the same for every kind.
func decode(f *model.File) {
	if f.ReadError != nil {
		return
	}
	content, format := f.Text, f.Format
	whole := text.Span{End: len(content)}
	switch format.Syntax {
	case antigravity.JSON:
		f.Doc = tree.ParseJSON(content)
	case antigravity.YAML:
		f.Doc = tree.ParseYAML(content, whole)
	case antigravity.Frontmatter:
		f.Frontmatter, f.Body = frontmatter.Split(content)
		f.Doc = parseFrontmatter(content, f.Frontmatter)
	case antigravity.Markdown:
		f.Body = whole
	}
	if findConflict(f); f.Doc == nil || f.ReadError != nil {
		return
	}
	if len(f.Doc.Errors) == 1 && f.Doc.Errors[0].Code == tree.OverLimit {
		f.ReadError = overLimit(f.Doc.Errors[0].Span, f.Doc.Errors[0].Message)
		return
	}
	f.SchemaErrors = slices.DeleteFunc(tree.Check(f.Doc.Root, format.Schema), func(e tree.SchemaError) bool {
		// Without its broken line, a YAML list can read as an object.
		return e.Kind == tree.WrongType && format.Syntax != antigravity.JSON && e.Node.Parent == f.Doc.Root && f.Doc.Guessed(e.Span())
	})
}

// findConflict notes a merge conflict. One that breaks the file's syntax leaves nothing else worth saying.
func findConflict(f *model.File) {
	markers := text.ConflictMarkers(f.Text)
	if len(markers) == 0 {
		return
	}
	if f.Doc != nil && (f.Doc.Broken() && (f.Body.Len() == 0 || markers[0].Start < f.Body.Start) || f.Body.Len() > 0 && markers[0].Start == 0) {
		f.Conflict, f.ReadError = markers[0], &model.Message{Span: markers[0], Text: text.HasConflict, Help: text.ResolveConflict}
		return
	}
	// In prose or a script it takes both ends, and a code block may only show an example.
	blocks := f.Blocks()
	for i, closing := range markers[1:min(len(markers), 100)] {
		opening := markers[i]
		_, isExample := blocks.CodeAt(opening.Start)
		if f.Text[opening.Start] == '<' && f.Text[closing.Start] == '>' && (f.Kind == model.KindScript || f.Body.Covers(opening) && !isExample) {
			f.Conflict = opening
			return
		}
	}
}

func parseFrontmatter(content string, block model.Frontmatter) *tree.Doc {
	if block.State == model.NoFrontmatter {
		return &tree.Doc{Source: content}
	}
	doc := tree.ParseYAML(content, block.YAML)
	if doc.Root == nil && len(doc.Errors) == 0 { // empty frontmatter still lacks its required keys
		doc.Root = &tree.Node{Kind: tree.Object, Style: tree.Plain, Span: block.Opening}
	}
	return doc
}

func overLimit(span text.Span, cause string) *model.Message {
	return &model.Message{Span: span, Text: cause + ", so it was not checked", Help: "no real customization comes near this limit; is it the right file?"}
}

// faultIn says why a file's bytes are not text that can be checked, or returns nil.
func faultIn(path, content string, err error) *model.Message {
	switch {
	case errors.Is(err, disk.ErrTooLarge):
		return overLimit(text.Span{}, fmt.Sprintf("the file is larger than the limit of %d MiB", model.MaxFileSize>>20))
	case disk.IsAbsent(err) && disk.IsLink(path):
		return &model.Message{Text: "the file cannot be read: it is a symbolic link to something that does not exist"}
	case err != nil:
		return &model.Message{Text: "the file cannot be read: " + disk.Cause(err)}
	case text.WideEncoding(content) != "":
		return &model.Message{Text: "the file is saved as " + text.WideEncoding(content) + ", and only UTF-8 is read", Help: "save it as UTF-8; in Windows PowerShell, > writes UTF-16"}
	case strings.IndexByte(content, 0) >= 0:
		return &model.Message{Text: "the file is binary, not text: it holds a NUL byte"}
	}
	return nil
}
