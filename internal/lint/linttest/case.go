// Package linttest runs the golden cases and the documented examples of a rule.
//
// A case is a txtar archive of a workspace, with a "want" section that lists the rule's findings.
// A rule's page gives its examples as a line such as "`.agents/hooks.json`:" above a fenced block.
// In both, a name may start with ~/ for the home folder, and may be followed by flags in parentheses:
// "CRLF", "BOM", "UTF-16", "not executable" (a file that starts with #! is otherwise executable), "link"
// (the content is the target) and "exact case" (the case is skipped where names are matched in any case).
// {{3 times: ab}} stands for ababab, and \n and \xFF work inside it.
package linttest

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/aglint/aglint/internal/base/commonmark"
	"github.com/aglint/aglint/internal/base/testenv"
	"github.com/aglint/aglint/internal/base/text"
)

// Case is a small workspace.
type Case struct {
	Name  string
	Files []File
	Want  string

	path    string // of the archive
	archive *txtar.Archive
}

// File is one file of a case.
type File struct {
	Name, Text string
	Flags      []string
}

var (
	flagged  = regexp.MustCompile(`^(.*) \(([^()]*)\)$`)
	repeated = regexp.MustCompile(`\{\{(\d+) times: (.*?)\}\}`)
	example  = regexp.MustCompile("(?m)^`([^`\n]+)`( \\([^()\n]*\\))?:\n\n?\\z")
)

func newFile(name, content string) File {
	f := File{Name: name}
	if m := flagged.FindStringSubmatch(name); m != nil {
		f.Name, f.Flags = m[1], strings.Split(m[2], ", ")
	}
	f.Text = repeated.ReplaceAllStringFunc(content, func(s string) string {
		m := repeated.FindStringSubmatch(s)
		n, _ := strconv.Atoi(m[1])
		if unquoted, err := strconv.Unquote(`"` + m[2] + `"`); err == nil {
			m[2] = unquoted
		}
		return strings.Repeat(m[2], n)
	})
	return f
}

// Cases reads the archives that match a glob.
func Cases(t testing.TB, pattern string) []*Case {
	t.Helper()
	paths, err := filepath.Glob(pattern)
	if err != nil {
		t.Fatal(err)
	}
	var cases []*Case
	for _, path := range paths {
		c := &Case{Name: strings.TrimSuffix(filepath.Base(path), ".txtar"), path: path, archive: txtar.Parse([]byte(testenv.Read(t, path)))}
		for _, f := range c.archive.Files {
			if f.Name == "want" {
				c.Want = string(f.Data)
			} else {
				c.Files = append(c.Files, newFile(f.Name, string(f.Data)))
			}
		}
		cases = append(cases, c)
	}
	return cases
}

// Sample returns all the cases or, under -short, every twentieth.
func Sample(cases []*Case) (some []*Case) {
	for i, c := range cases {
		if !testing.Short() || i%20 == 0 {
			some = append(some, c)
		}
	}
	return some
}

// Rule returns the name of the rule whose folder the case is in.
func (c *Case) Rule() string { return filepath.Base(filepath.Dir(c.path)) }

func (c *Case) rewrite(t testing.TB, want string) {
	c.archive.Files = slices.DeleteFunc(c.archive.Files, func(f txtar.File) bool { return f.Name == "want" })
	c.archive.Files = append(c.archive.Files, txtar.File{Name: "want", Data: []byte(want)})
	if err := os.WriteFile(c.path, txtar.Format(c.archive), 0o644); err != nil {
		t.Fatal(err)
	}
	c.Want = want
}

// exampleIn returns the workspace that one section of a rule's page shows: each code block below a file's name.
func exampleIn(page, heading string) *Case {
	c, blocks := &Case{Name: heading}, commonmark.BlocksOf(page, text.Span{End: len(page)})
	for _, code := range blocks.Code {
		section := ""
		for _, h := range blocks.Headings {
			if h.Level == 2 && h.Line.Start < code.Span.Start {
				section = h.Title
			}
		}
		if m := example.FindStringSubmatch(page[:code.Span.Start]); m != nil && section == heading {
			c.Files = append(c.Files, newFile(m[1]+m[2], code.Content.In(page)))
		}
	}
	return c
}

// Layout is a case on disk. Work is a repository.
type Layout struct {
	Work, Home string
	Global     bool // the case has files in the home folder
}

// Write lays the case out in new folders.
func (c *Case) Write(t testing.TB) Layout {
	t.Helper()
	top := testenv.Dir(t, map[string]string{"work/.git/HEAD": "ref: refs/heads/main\n", "home/.keep": ""})
	l := Layout{Work: filepath.Join(top, "work"), Home: filepath.Join(top, "home")}
	for _, f := range c.Files {
		name := "work/" + f.Name
		if inHome, ok := strings.CutPrefix(f.Name, "~/"); ok {
			name, l.Global = "home/"+inHome, true
		}
		testenv.Write(t, top, map[string]string{name: f.bytes()})
		path := filepath.Join(top, filepath.FromSlash(name))
		var err error
		if slices.Contains(f.Flags, "not executable") {
			testenv.Unix(t, "the execute bit")
			err = os.Chmod(path, 0o644)
		} else if slices.Contains(f.Flags, "link") {
			if err = os.Remove(path); err == nil {
				testenv.Link(t, strings.TrimSpace(f.Text), path)
			}
		}
		if err != nil {
			t.Fatal(err)
		}
		if slices.Contains(f.Flags, "exact case") {
			if _, err := os.Stat(filepath.Join(top, "WORK")); err == nil {
				testenv.Skip(t, "needs a disk that tells upper case from lower")
			}
		}
	}
	return l
}

func (f File) bytes() string {
	content := f.Text
	if slices.Contains(f.Flags, "CRLF") {
		content = strings.ReplaceAll(content, "\n", "\r\n")
	}
	if slices.Contains(f.Flags, "BOM") {
		content = text.BOM + content
	}
	if slices.Contains(f.Flags, "UTF-16") {
		var encoded []byte
		for _, unit := range utf16.Encode([]rune(text.BOM + content)) {
			encoded = append(encoded, byte(unit), byte(unit>>8))
		}
		content = string(encoded)
	}
	return content
}
