package common

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
	"github.com/aglint/aglint/rules/internal/shared"
)

var jsonSyntax = &lint.Rule{
	Name:     "json-syntax",
	Summary:  "file is not valid JSON",
	Severity: lint.Error,
	Kinds:    withContent,
	Run: func(p *lint.Pass) {
		if p.Format.Syntax == antigravity.JSON {
			reportSyntax(p, func(e *tree.SyntaxError) bool {
				return e.Code == tree.Syntax || e.Code == tree.Quoting || e.Code == tree.Empty
			})
		}
	},
}

var yamlSyntax = &lint.Rule{
	Name:     "yaml-syntax",
	Summary:  "frontmatter or file is not valid YAML",
	Severity: lint.Error,
	Kinds:    withContent,
	Run: func(p *lint.Pass) {
		if p.Format.Syntax != antigravity.JSON {
			reportSyntax(p, func(e *tree.SyntaxError) bool { return !isColonInDescription(p, e) })
		}
	},
}

func syntaxErrors(p *lint.Pass) []tree.SyntaxError {
	if p.Doc == nil {
		return nil
	}
	return p.Doc.Errors
}

// reportSyntax gives one finding for all the wrong quotes of a JSON file, which come from one habit or one paste.
func reportSyntax(p *lint.Pass, wanted func(*tree.SyntaxError) bool) {
	var findings []lint.Finding
	first := -1 // the finding about quotes
	for _, e := range syntaxErrors(p) {
		if !wanted(&e) {
			continue
		}
		if first >= 0 && e.Code == tree.Quoting {
			if fixes := findings[first].Fixes; fixes != nil {
				fixes[0].Title, fixes[0].Edits = "Use double quotes throughout", slices.Concat(fixes[0].Edits, e.Repair.Edits)
			}
			continue
		} else if e.Code == tree.Quoting {
			first = len(findings)
		}
		consequence := p.Format.Unparseable
		f := lint.Finding{Severity: lint.SeverityOf(consequence.Level), Span: e.Span, Message: consequence.After(e.Message), Help: e.Help, Fixes: lint.FixesOf(e.Repair)}
		findings = append(findings, f)
	}
	for _, f := range findings {
		p.Report(f)
	}
}

var jsonComment = &lint.Rule{
	Name:     "json-comment",
	Summary:  "comment in a JSON file that allows none",
	Severity: lint.Error,
	Kinds:    withContent,
	Run:      func(p *lint.Pass) { reportLenient(p, tree.Comment, "a comment is not valid JSON") },
}

var jsonTrailingComma = &lint.Rule{
	Name:     "json-trailing-comma",
	Summary:  "trailing comma in a JSON file that allows none",
	Severity: lint.Error,
	Kinds:    withContent,
	Run:      func(p *lint.Pass) { reportLenient(p, tree.TrailingComma, "a trailing comma is not valid JSON") },
}

// reportLenient gives one finding for each run of comment lines, which is one comment to its author.
func reportLenient(p *lint.Pass, code tree.ErrorCode, fact string) {
	var findings []lint.Finding
	end := 0
	for _, e := range syntaxErrors(p) {
		if e.Code != code {
			continue
		}
		if n := len(findings); n == 0 || strings.TrimSpace(p.Text[end:e.Span.Start]) != "" {
			findings = append(findings, lenientFinding(p, p.Format.Comments, fact, e))
		} else if e.Repair != nil {
			fix := &findings[n-1].Fixes[0]
			edit := e.Repair.Edits[0]
			edit.Span.Start = max(edit.Span.Start, fix.Edits[len(fix.Edits)-1].Span.End)
			fix.Edits = append(fix.Edits, edit)
		}
		end = e.Span.End
	}
	for _, f := range findings {
		p.Report(f)
	}
}

func lenientFinding(p *lint.Pass, t antigravity.Support, fact string, e tree.SyntaxError) lint.Finding {
	f := lint.Finding{Severity: lint.SeverityOf(t.Level(p.Target.Version)), Span: e.Span, Message: tolerated(p, t, fact), Help: e.Help}
	if f.Fixes = lint.FixesOf(e.Repair); f.Fixes != nil {
		f.Fixes[0].Edits = slices.Clone(e.Repair.Edits) // the parser's are shared
	}
	return f
}

var yamlUnquotedColon = &lint.Rule{
	Name:     "yaml-unquoted-colon",
	Summary:  "description holds an unquoted colon, which is invalid YAML",
	Severity: lint.Error,
	Kinds:    withContent,
	Run: func(p *lint.Pass) {
		for _, e := range syntaxErrors(p) {
			if isColonInDescription(p, &e) {
				p.Report(lenientFinding(p, p.Format.UnquotedColon, "an unquoted colon is invalid YAML", e))
			}
		}
	},
}

func isColonInDescription(p *lint.Pass, e *tree.SyntaxError) bool {
	return e.Code == tree.UnquotedColon && p.Format.UnquotedColon.Since != 0 && p.Tree().At(e.Span.Start) == p.Tree().Get("description")
}

var frontmatterMissing = &lint.Rule{
	Name:     "frontmatter-missing",
	Summary:  "frontmatter is absent, unclosed or not at the top of the file",
	Severity: lint.Error,
	Kinds:    withContent,
	Run:      checkFrontmatter,
}

func checkFrontmatter(p *lint.Pass) {
	block, consequence := p.Frontmatter, p.Format.NoFrontmatter
	if p.Format.Syntax != antigravity.Frontmatter || block.State == model.HasFrontmatter {
		return
	}
	if consequence.Level == 0 {
		if consequence = p.Format.Unparseable; block.State == model.NoFrontmatter {
			return
		}
	}
	f := lint.Finding{Severity: lint.SeverityOf(consequence.Level), Span: block.Opening}
	switch {
	case block.State == model.UnclosedFrontmatter:
		f.Message, f.Help = "the frontmatter is never closed by a --- line", "add a line of three dashes after the last key"
		if block.YAML.Len() > 0 && p.Text[block.YAML.End-1] == '\n' {
			f.Fixes = lint.UnsafeFix("Close the frontmatter", text.Insert(block.YAML.End, "---"+text.Newline(p.Text)))
		}
	case block.State == model.LateFrontmatter && strings.Count(p.Text[:block.Opening.Start], "```") == 1:
		// Moving the frontmatter out would leave all the instructions as a sample of code.
		f.Message, f.Help = "the frontmatter is inside a Markdown code fence", "keep only the lines between the two fences"
	case block.State == model.LateFrontmatter:
		f.Message, f.Help, f.Fixes = "the frontmatter does not start on the first line", "move what is above it into the body", hoistFrontmatter(p)
	case strings.TrimSpace(p.Body.In(p.Text)) == "":
		f.Message, f.Help = "the file is empty, with no frontmatter", frontmatterAdvice(p.Format.Schema)
	default:
		f.Message, f.Help = "the file has no frontmatter", frontmatterAdvice(p.Format.Schema)
	}
	f.Message = consequence.After(f.Message)
	p.Report(f)
}

func hoistFrontmatter(p *lint.Pass) []lint.Fix {
	above := text.Span{End: p.Frontmatter.Opening.Start}
	switch {
	case strings.TrimSpace(above.In(p.Text)) == "":
		return lint.SafeFix("Remove the blank lines above it", text.Edit{Span: above})
	case p.Text[p.Body.Start-1] == '\n':
		return lint.UnsafeFix("Move the frontmatter to the top", text.Edit{Span: above}, text.Insert(p.Body.Start, above.In(p.Text)))
	}
	return nil
}

func frontmatterAdvice(schema *tree.Schema) string {
	var required []string
	for _, field := range schema.Fields {
		if field.Missing.Level != 0 {
			required = append(required, field.Name)
		}
	}
	if len(required) == 0 {
		return "start the file with its keys between two --- lines"
	}
	return "start the file with " + text.QuoteList(required, "and") + " between two --- lines"
}

var descriptionCut = &lint.Rule{
	Name:     "yaml-description-cut",
	Summary:  "unquoted # turns the rest of a description into a comment",
	Severity: lint.Warning,
	Kinds:    model.KindSkill | model.KindRule | model.KindWorkflow | model.KindAgent,
	Run:      checkDescriptionCut,
}

func checkDescriptionCut(p *lint.Pass) {
	description := p.Tree().Get("description")
	lost := shared.LostToComment(p, description)
	if lost.Len() == 0 {
		return
	}
	whole := description.Text + p.Text[description.Span.End:lost.End]
	f := lint.Finding{
		Span:    lost,
		Message: fmt.Sprintf("YAML takes %s for a comment, so the description ends before it", text.Quote(lost.In(p.Text))),
		Help:    "put the description in quotes",
		Fixes:   lint.UnsafeFix("Quote the description", text.Edit{Span: text.Span{Start: description.Span.Start, End: lost.End}, New: tree.ScalarYAML(whole)}),
	}
	// A sentence that starts before the # and ends after it can have been meant only whole.
	f.Fixes[0].Safe = strings.HasSuffix(whole, ".") && !strings.HasSuffix(description.Text, ".")
	p.Report(f)
}

var pathEscaped = &lint.Rule{
	Name:     "path-backslash-unescaped",
	Summary:  "backslash in a Windows path is read as an escape, such as a tab",
	Severity: lint.Warning,
	Kinds:    withContent,
	Run: func(p *lint.Pass) {
		if p.Tree() != nil && !p.Doc.Broken() && strings.Contains(p.Text, `\`) {
			checkEscapes(p, p.Tree())
		}
	},
}

func checkEscapes(p *lint.Pass, n *tree.Node) {
	for _, item := range n.Items {
		checkEscapes(p, item)
	}
	at := strings.IndexAny(n.Text, "\t\n\r\b\f")
	if at < 0 || n.Style != tree.JSON && n.Style != tree.Double || !tree.IsEscapedPath(n.Inner().In(p.Text)) {
		return
	}
	escape := n.Sub(at, at+1)
	name := map[byte]string{'\t': "tab", '\n': "line break", '\r': "carriage return", '\b': "backspace", '\f': "form feed"}[n.Text[at]]
	p.Report(lint.Finding{
		Span:    escape,
		Message: fmt.Sprintf("the backslash in %s makes a %s, so this is not the path that it looks like", escape.In(p.Text), name),
		Help:    `write each backslash as \\, or use forward slashes`,
		Fixes:   lint.FixesOf(tree.DoubleBackslashes(p.Text, n.Inner())),
	})
}
