package model

import (
	"errors"
	"fmt"
	"strings"

	"github.com/aglint/aglint/internal/base/commonmark"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// File is one parsed file.
type File struct {
	FileInfo
	Format    *antigravity.Format // nil for KindMisplaced
	BOM       string              // the byte order mark that the file starts with, or ""
	Text      string              // all after BOM; spans index it
	ReadError *Message            // set when the file could not be read as a whole; nothing below is set then

	Doc          *tree.Doc          // the JSON, YAML or frontmatter; never nil for those, though its Root may be
	SchemaErrors []tree.SchemaError // Doc against Format.Schema; a parser drops those that its family's rules explain better
	Frontmatter  Frontmatter
	Body         text.Span // the Markdown
	Conflict     text.Span // the first marker of a merge conflict, which is the ReadError too if it breaks the syntax

	// The parser of the file's kind fills in the rest.
	Content    any          // that kind's model, which a method named after it returns
	Name       string       // what it is loaded as, where two files of one name clash
	References []*Reference // the paths that it names
	Declared   []DeclaredPath
	Calls      []Call      // the programs that its enabled hooks need, or that it needs as a shell script
	Invalid    []Message   // values that fit the schema and are still wrong, in a format of our own
	Unchecked  []Message   // parts that were skipped because they exceed a limit
	Secrets    []text.Span // never to be shown, beyond what text.Mask hides
}

// contentAs returns the file's model, or the zero T for a file of another kind.
func contentAs[T any](f *File) T {
	content, _ := f.Content.(T)
	return content
}

// Message is something that a parser has to say about a span.
type Message struct {
	Span       text.Span
	Text, Help string
}

// Blocks parses the body for its headings and code. Few files are ever asked, so none keeps them.
func (f *File) Blocks() commonmark.Blocks { return commonmark.BlocksOf(f.Text, f.Body) }

// Tree returns the root of Doc, or nil.
func (f *File) Tree() *tree.Node {
	if f.Doc == nil {
		return nil
	}
	return f.Doc.Root
}

// Saved returns the file as it is saved, with its byte order mark.
func (f *File) Saved() string { return f.BOM + f.Text }

// Masked returns a part of Text with a star for each character of a secret, so with the same lines and columns.
func (f *File) Masked(part text.Span) string {
	hidden := text.Unshowable(part.In(f.Text))
	for _, s := range f.Secrets {
		if s.Start < part.End && s.End > part.Start {
			hidden = append(hidden, text.Span{Start: max(s.Start, part.Start), End: min(s.End, part.End)}.Shift(-part.Start))
		}
	}
	return text.Hide(part.In(f.Text), hidden)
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
	messages := f.faults()
	if len(messages) == 0 {
		return nil
	}
	const mostShown = 20
	lines := text.NewLines(f.Text)
	var out []string
	for _, r := range messages[:min(len(messages), mostShown)] {
		at := lines.Position(r.Span.Start, text.CodePoints)
		line := fmt.Sprintf("%s:%d:%d: %s", name, at.Line+1, at.Column+1, r.Text)
		if r.Help != "" {
			line += "; " + r.Help
		}
		out = append(out, text.Printable(line))
	}
	return errors.New(strings.Join(out, "\n"))
}

func (f *File) faults() []Message {
	if f.ReadError != nil {
		return []Message{*f.ReadError}
	}
	var messages []Message
	for _, e := range f.Doc.Errors {
		messages = append(messages, Message{e.Span, e.Message, e.Help})
	}
	if f.Doc.Broken() { // the rest may be only its echo
		return messages
	}
	for _, p := range f.SchemaErrors {
		if p.Consequence.Level == tree.Error {
			messages = append(messages, Message{p.Span(), p.Message(), p.Advice()})
		}
	}
	return append(messages, f.Invalid...)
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
	LateFrontmatter // something is before it
)

// Reader says how one kind of file is parsed. The text, Doc and SchemaErrors are filled in first, from the kind's Format.
type Reader struct {
	Kind  Kind
	Parse func(*File, *Env) // optional; not called for a file with a ReadError
	Batch func([]*File)     // optional; called once, before Parse, with all files of the kind that are being read
}

// Suppression is an aglint-ignore comment, or an entry under "ignore" in the settings.
type Suppression struct {
	Rule   string
	Span   text.Span // the rule's name, or the marker if there is none
	Fault  string    // why it has no effect, if it is malformed
	Help   string
	Unused bool      // its rule ran on the file, and it matched nothing
	Remove text.Edit // deletes it
}
