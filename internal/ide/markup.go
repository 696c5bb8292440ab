package ide

import (
	"strings"

	"github.com/aglint/aglint/internal/base/text"
)

// Markup is text for a hover or a completion. Its only markup is paragraphs, lists and `code`, and
// the user's text enters it only as code, so that it cannot become a link or an image.
type Markup []block

type block struct {
	text   string
	isItem bool
}

func (m *Markup) paragraph(parts ...string) {
	if s := strings.TrimSpace(strings.Join(parts, " ")); s != "" {
		*m = append(*m, block{text: s})
	}
}

func (m *Markup) item(parts ...string) {
	*m = append(*m, block{strings.TrimSpace(strings.Join(parts, " ")), true})
}

func markup(paragraph string) (m Markup) {
	m.paragraph(paragraph)
	return m
}

// code shows any text as it is, but for secrets, control characters and the backtick that would end it.
func code(s string) string {
	const longest = 200
	return "`" + strings.ReplaceAll(text.Printable(text.Shorten(text.Mask(s), longest)), "`", "'") + "`"
}

func codeList(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = code(name)
	}
	return strings.Join(quoted, ", ")
}

// Markdown renders m for a client that shows Markdown.
func (m Markup) Markdown() string {
	escape := strings.NewReplacer(`\`, `\\`, "*", `\*`, "_", `\_`, "<", `\<`, "[", `\[`)
	return m.render(func(s string) string {
		parts := strings.Split(s, "`")
		for i := 0; i < len(parts); i += 2 {
			parts[i] = escape.Replace(parts[i])
		}
		return strings.Join(parts, "`")
	})
}

// Plain renders m for a client that does not.
func (m Markup) Plain() string {
	return m.render(func(s string) string { return strings.ReplaceAll(s, "`", "") })
}

func (m Markup) render(inline func(string) string) string {
	var out strings.Builder
	for i, b := range m {
		switch {
		case i > 0 && b.isItem && m[i-1].isItem:
			out.WriteString("\n")
		case i > 0:
			out.WriteString("\n\n")
		}
		if b.isItem {
			out.WriteString("- ")
		}
		out.WriteString(inline(b.text))
	}
	return out.String()
}
