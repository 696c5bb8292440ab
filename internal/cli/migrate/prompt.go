package migrate

import (
	"path"
	"regexp"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/spec/foreign"
)

// prompt is the body of a command or a skill. Antigravity expands nothing in one, so each placeholder is put into words.
type prompt struct {
	body   string
	losses []string
}

// replace rewrites each match, and notes the loss if that changed anything. change gets the match and its groups.
func (b *prompt) replace(pattern, loss string, change func(groups []string) string) bool {
	found, before := regexp.MustCompile(pattern), b.body
	b.body = found.ReplaceAllStringFunc(b.body, func(match string) string { return change(found.FindStringSubmatch(match)) })
	if b.body != before && loss != "" {
		b.losses = append(b.losses, loss)
	}
	return b.body != before
}

// rewritePrompt returns a source's body for the skill at target. There is no loss if it needs no change.
func (p *planner) rewritePrompt(src *source, name, target string) (body string, losses []string) {
	const (
		input   = "<INPUT>"
		notRun  = "its commands are no longer run beforehand: the agent is told to run them"
		notRead = "its files are no longer put in beforehand: the agent is told to read them"
	)
	b := &prompt{body: src.body}
	run := func(m []string) string {
		return m[1] + "the output of `" + strings.TrimSpace(m[2]) + "` (run it first)"
	}
	inWords := func(placeholder string) string {
		return text.Quote(placeholder) + " is not filled in: the text says what it stands for"
	}
	takesInput := false
	switch p.from {
	case foreign.Gemini:
		takesInput = b.replace(`\{\{args\}\}`, inWords("{{args}}"), func([]string) string { return input })
		b.replace(`()!\{((?:[^{}]|\{[^{}]*\})+)\}`, notRun, run)
		b.replace(`@\{([^{}\n]+)\}`, notRead, func(m []string) string { return "`" + m[1] + "` (read it first)" })
	case foreign.Claude:
		takesInput = b.replace(`\$ARGUMENTS\b`, inWords("$ARGUMENTS"), func([]string) string { return input })
		takesInput = b.positional(src) || takesInput
		b.replace("(?m)(^|[\\pZ\t])!`([^`\n]+)`", notRun, run)
		b.replace("(?m)^```!$", notRun, func([]string) string { return "Run this first:\n\n```sh" })
		b.replace(`\$\{CLAUDE_(SKILL|PROJECT)_DIR\}`, "its folder variables become paths from the workspace root", func(m []string) string {
			return map[string]string{"SKILL": path.Dir(src.path), "PROJECT": "."}[m[1]]
		})
		b.replace(`(?m)(^|[\pZ\t])@([\w./-]*\w)`, notRead, func(m []string) string {
			if p.isFile(m[2]) {
				return m[1] + "`" + m[2] + "` (read it first)"
			}
			return m[0]
		})
	}
	b.body = p.rebaseLinks(b.body, src.path, target)
	if takesInput {
		preface := input + " stands for what the user typed after /" + name
		if hint := src.take("argument-hint"); hint.Is(tree.String) {
			preface += ": " + hint.Text
		} else if hint != nil && hint.Span.Len() > 0 {
			preface += ": " + hint.Span.In(src.text) // [file] is a list to YAML
		}
		b.body = strings.TrimSpace(preface) + ".\n\n" + strings.TrimLeft(b.body, "\n")
	}
	return b.body, b.losses
}

// positional explains $1 and named arguments. They stay as they are, since a shell's or a price looks the same.
func (b *prompt) positional(src *source) bool {
	if src.root.Get("argument-hint") == nil && src.root.Get("arguments") == nil && path.Base(src.path) == skillFile {
		return false
	}
	var names []string
	for _, name := range strings.Fields(strings.Join(list(src.take("arguments")), " ")) {
		names = append(names, "$"+name)
	}
	if regexp.MustCompile(`\$\d($|[^\d.,]|[.,]\D)`).MatchString(b.body) {
		names = append(names, "a $ with a number")
	}
	if len(names) > 0 {
		b.body = "Unless it is a script's own, " + text.List(names, "or") + " stands for a word of that input, in order.\n\n" + strings.TrimLeft(b.body, "\n")
		b.losses = append(b.losses, "its arguments are not filled in: the text says what they stand for")
	}
	return len(names) > 0
}

// rebaseLinks keeps the relative links of a text that moves to another folder.
func (p *planner) rebaseLinks(body, from, to string) string {
	b := &prompt{body: body}
	b.replace(`\]\((?:mdc:)?([^)\s#:]+)(#[^)\s]*)?\)`, "", func(m []string) string {
		for _, file := range []string{path.Join(path.Dir(from), m[1]), path.Clean(m[1])} {
			if !path.IsAbs(m[1]) && p.stat(file).Exists() {
				return "](" + relative(to, file) + m[2] + ")"
			}
		}
		return m[0]
	})
	return b.body
}
