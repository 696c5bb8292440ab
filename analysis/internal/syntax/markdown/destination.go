package markdown

import (
	"net/url"
	"path"
	"slices"
	"strings"

	goldtext "github.com/yuin/goldmark/v2/text"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/model"
)

// Target returns the unresolved path that a link leads to, without any fragment or query. It returns nil
// for a URL, and for a place in the same file.
func Target(src string, link Item) *model.Reference {
	span := link.Span
	written := span.In(src)
	if i := strings.IndexAny(written, "#?:"); i >= 0 && written[i] == ':' {
		return nil
	} else if i >= 0 {
		written, span.End = written[:i], span.Start+i
	}
	if written == "" || strings.HasPrefix(written, "//") {
		return nil
	}
	if strings.ContainsAny(written, `\&%`) {
		written = string(goldtext.NewDecoder().Decode([]byte(written)))
		if decoded, err := url.PathUnescape(written); err == nil {
			written = decoded
		}
	}
	return &model.Reference{Role: model.LinkReference, Span: span, Written: written, Rewrite: func(path string) text.Edit {
		return text.Edit{Span: span, New: escapeDestination(path)}
	}}
}

func escapeDestination(path string) string {
	return strings.NewReplacer("%", "%25", " ", "%20", "(", "%28", ")", "%29", "#", "%23", "?", "%3F", "<", "%3C", ">", "%3E").Replace(path)
}

// Literal returns the unresolved path that a span holds as it stands.
func Literal(src string, span text.Span) *model.Reference {
	return &model.Reference{Role: model.LinkReference, Span: span, Written: span.In(src), Rewrite: func(path string) text.Edit {
		return text.Edit{Span: span, New: path}
	}}
}

// IsPlaceholder recognises a name that stands for any file.
func IsPlaceholder(written string) bool {
	if strings.Contains(written, "path/to") || strings.Contains(written, "YYYY") || strings.Contains(written, "NNN") || path.Ext(written) == ".ext" {
		return true
	}
	for part := range strings.SplitSeq(strings.ToLower(written), "/") {
		stem := strings.TrimRight(strings.TrimSuffix(part, path.Ext(part)), "0123456789")
		words := strings.FieldsFunc(stem, func(r rune) bool { return r == '-' || r == '_' })
		switch strings.Join(words, "") {
		case "foo", "bar", "baz", "x", "xx", "xxx", "xyz", "example", "file", "filename", "name", "path", "script", "scriptname", "skillname",
			"otherskill", "anotherskill", "myscript", "yourscript", "something", "topic", "url", "link":
			return true
		}
		if len(words) > 1 && slices.Contains([]string{"my", "your", "some", "foo", "xxx"}, words[0]) {
			return true
		}
	}
	return false
}
