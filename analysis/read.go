package analysis

import (
	"errors"
	"fmt"
	"strings"

	"github.com/aglint/aglint/analysis/internal/syntax/frontmatter"
	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// read gives a file its text and its tree: all that is the same for every kind.
func read(place model.FileInfo, format *antigravity.Format, content string, err error) *model.File {
	f := &model.File{FileInfo: place, Format: format}
	if f.ReadError = faultIn(place.Path, content, err); f.ReadError != nil {
		return f
	}
	f.BOM, content = text.CutBOM(content)
	f.Text = content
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
	if f.Doc == nil {
		return f
	}
	if len(f.Doc.Errors) == 1 && f.Doc.Errors[0].Code == tree.OverLimit {
		f.ReadError = overLimit(f.Doc.Errors[0].Span, f.Doc.Errors[0].Message)
		return f
	}
	f.SchemaErrors = tree.Check(f.Doc.Root, format.Schema)
	return f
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
	const saveAsUTF8 = "save it as UTF-8"
	switch {
	case errors.Is(err, disk.ErrTooLarge):
		return overLimit(text.Span{}, fmt.Sprintf("the file is larger than the limit of %d MiB", model.MaxFileSize>>20))
	case disk.IsAbsent(err) && disk.IsLink(path):
		return &model.Message{Text: "the file cannot be read: it is a symbolic link to something that does not exist"}
	case err != nil:
		return &model.Message{Text: "the file cannot be read: " + disk.Cause(err)}
	case strings.HasPrefix(content, "\xFF\xFE\x00\x00"), strings.HasPrefix(content, "\x00\x00\xFE\xFF"):
		return &model.Message{Text: "the file is saved as UTF-32, and only UTF-8 is read", Help: saveAsUTF8}
	case isUTF16(content):
		return &model.Message{Text: "the file is saved as UTF-16, and only UTF-8 is read", Help: saveAsUTF8 + "; in Windows PowerShell, > writes UTF-16"}
	case strings.IndexByte(content, 0) >= 0:
		return &model.Message{Text: "the file is binary, not text: it holds a NUL byte"}
	}
	return nil
}

// isUTF16 looks for a byte order mark, or for an opening in which every other byte is zero.
func isUTF16(s string) bool {
	if strings.HasPrefix(s, "\xFF\xFE") || strings.HasPrefix(s, "\xFE\xFF") {
		return true
	}
	return len(s) >= 4 && (s[0] == 0) != (s[1] == 0) && (s[0] == 0) == (s[2] == 0) && (s[1] == 0) == (s[3] == 0)
}
