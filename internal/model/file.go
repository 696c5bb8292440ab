package model

import (
	"errors"
	"fmt"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// File is one parsed file.
type File struct {
	Place
	Format *antigravity.Format // nil for KindStray
	Text   string              // with any byte order mark; spans index it
	Fault  *Remark             // set when the file could not be read as a whole; nothing below is set then

	Doc         *tree.Doc      // the JSON, YAML or frontmatter; never nil for those, though its Root may be
	Problems    []tree.Problem // Doc against Format.Shape; a parser drops those that its family's rules explain better
	Frontmatter Frontmatter
	Body        text.Span // the Markdown

	// The parser of the file's kind fills in the rest.
	Content    any          // that kind's model, which a method named after it returns
	Name       string       // what it is loaded as, where two files of one name clash
	References []*Reference // the paths that it names
	Adoptions  []Adoption
	Invalid    []Remark    // values that fit the shape and are still wrong, in a format of our own
	Unchecked  []Remark    // parts that were passed over because they exceed a limit
	Secrets    []text.Span // never to be shown, beyond what text.Secrets finds
}

// Remark is something that a parser has to say about a span.
type Remark struct {
	Span          text.Span
	Message, Help string
}

// Tree returns the root of Doc, or nil.
func (f *File) Tree() *tree.Node {
	if f.Doc == nil {
		return nil
	}
	return f.Doc.Root
}

// Masked returns Text with a star for each character of a secret, so with the same lines and columns.
func (f *File) Masked() string {
	return text.Hide(f.Text, append(text.Secrets(f.Text), f.Secrets...))
}

// MaskedLike hides the secrets of the file in another version of its text.
func (f *File) MaskedLike(edited string) string {
	var pairs []string
	for _, span := range f.Secrets {
		if secret := span.In(f.Text); secret != "" {
			pairs = append(pairs, secret, text.Hide(secret, []text.Span{{End: len(secret)}}))
		}
	}
	return text.Mask(strings.NewReplacer(pairs...).Replace(edited))
}

// Err returns every fault of a file in a format of our own, a line each, or nil. name is how to call the file.
func (f *File) Err(name string) error {
	remarks := f.faults()
	if len(remarks) == 0 {
		return nil
	}
	const mostShown = 20
	lines := text.NewLines(f.Text)
	var out []string
	for _, r := range remarks[:min(len(remarks), mostShown)] {
		at := lines.Position(r.Span.Start, text.CodePoints)
		line := fmt.Sprintf("%s:%d:%d: %s", name, at.Line+1, at.Column+1, r.Message)
		if r.Help != "" {
			line += "; " + r.Help
		}
		out = append(out, text.Printable(line))
	}
	return errors.New(strings.Join(out, "\n"))
}

func (f *File) faults() []Remark {
	if f.Fault != nil {
		return []Remark{*f.Fault}
	}
	var remarks []Remark
	for _, e := range f.Doc.Errors {
		remarks = append(remarks, Remark{e.Span, e.Message, e.Help})
	}
	for _, p := range f.Problems {
		if p.Effect.Harm == tree.Certain {
			remarks = append(remarks, Remark{p.Span(), p.Message(), p.Advice()})
		}
	}
	return append(remarks, f.Invalid...)
}

// Frontmatter is the block between two --- lines that opens a Markdown file.
type Frontmatter struct {
	State   FrontmatterState
	Opening text.Span // the first --- line
	YAML    text.Span // the whole lines between the two; when unclosed, those that look like YAML
}

// FrontmatterState says whether a file has frontmatter that a loader finds.
type FrontmatterState uint8

// Doc holds the YAML in every state but the first.
const (
	NoFrontmatter FrontmatterState = iota
	HasFrontmatter
	UnclosedFrontmatter
	LateFrontmatter // something stands before it
)

// Reader says how one kind of file is parsed. The text, Doc and Problems are filled in first, from Format.
type Reader struct {
	Kind   Kind
	Format *antigravity.Format
	Parse  func(*File, *Env) // optional; not called for a file with a Fault
	Batch  func([]*File)     // optional; called once, before Parse, with all files of the kind that are being read
}
