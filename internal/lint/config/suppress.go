package config

import (
	"slices"
	"sort"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// Marker opens a suppression comment.
const Marker = "aglint-ignore"

// Comment is a suppression written in the file itself.
type Comment struct {
	model.Suppression
	covers text.Span
}

// Comments finds the suppression comments of a file, in order. Each starts unused.
func Comments(f *model.File, rules []*lint.Rule) []Comment {
	if f.Format == nil || f.Format.Syntax == antigravity.JSON || !mayHaveComments(f) {
		return nil
	}
	names := make([]string, len(rules))
	for i, r := range rules {
		names[i] = r.Name
	}
	var comments []Comment
	blocks := f.Blocks()
	waiting := 0 // the comments from here on have not met their line yet
	for at := 0; at < len(f.Text); {
		whole := text.Span{Start: at, End: text.NextLine(f.Text, at)}
		line := text.Trim(f.Text, whole)
		words, isComment := directive(f, line)
		if code, _ := blocks.CodeAt(at); code.Fenced { // a comment inside is only an example, so one above covers it all
			whole, isComment = code.Span, false
		}
		if isComment {
			comments = append(comments, parseComment(f.Text, words, whole, names))
		} else if line.Len() > 0 {
			for ; waiting < len(comments); waiting++ {
				comments[waiting].covers = whole
			}
		}
		at = whole.End
	}
	return comments
}

// mayHaveComments looks for a rare character before the marker itself, which is slow to find in prose.
func mayHaveComments(f *model.File) bool {
	return (strings.Contains(f.Body.In(f.Text), "<!--") || f.Body.Len() == 0 || strings.Contains(f.Text[:f.Body.Start], "#")) && strings.Contains(f.Text, Marker)
}

// directive returns what follows the marker, if the line is a suppression comment.
func directive(f *model.File, line text.Span) (text.Span, bool) {
	src, opening, closing := f.Text, "#", ""
	if f.Body.Len() > 0 && line.Start >= f.Body.Start {
		opening, closing = "<!--", "-->"
	} else if f.Kind == model.KindScript && strings.HasPrefix(line.In(src), "//") {
		opening = "//"
	}
	rest, isComment := strings.CutPrefix(line.In(src), opening)
	rest, isOurs := strings.CutPrefix(strings.TrimLeft(rest, " \t"), Marker)
	if !isComment || !isOurs || !strings.HasSuffix(rest, closing) {
		return text.Span{}, false
	}
	return text.Trim(src, text.Span{Start: line.End - len(rest), End: line.End - len(closing)}), true
}

func parseComment(src string, words, line text.Span, rules []string) Comment {
	rule, reason, _ := strings.Cut(words.In(src), ":")
	if i := strings.IndexAny(rule, " \t"); i >= 0 {
		rule = rule[:i]
	}
	c := Comment{covers: text.Span{Start: len(src), End: len(src)}}
	c.Rule, c.Span, c.Remove = rule, text.Span{Start: words.Start, End: words.Start + len(rule)}, text.Edit{Span: line}
	c.Help = "write " + Marker + " RULE: reason"
	switch {
	case rule == "":
		c.Span, c.Fault = text.Trim(src, line), "this suppression names no rule"
	case !slices.Contains(rules, rule):
		c.Fault = "there is no rule named " + text.Quote(rule)
		if nearest, _ := text.Nearest(rule, rules); nearest != "" {
			c.Help = "did you mean " + text.Quote(nearest) + "?"
		}
	case strings.TrimSpace(reason) == "":
		c.Fault = "the suppression of " + text.Quote(rule) + " gives no reason"
	default:
		c.Unused = true
	}
	return c
}

// Suppress reports whether one of a file's comments covers a finding, and marks it used.
func Suppress(comments []Comment, finding *lint.Finding) bool {
	at, covered := finding.Span.Start, false
	first := sort.Search(len(comments), func(i int) bool { return comments[i].covers.End > at })
	for i := first; i < len(comments) && comments[i].covers.Start <= at; i++ {
		if c := &comments[i]; c.Rule == finding.Rule && c.Fault == "" {
			c.Unused, covered = false, true
		}
	}
	return covered
}
