package reply

import (
	"encoding/json"
	"strings"
	"unicode/utf8"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
)

const (
	useStderr  = "print only the JSON reply on standard output, and send all else to standard error (>&2)"
	useEncoder = "build the reply with a JSON encoder, such as json.dumps, JSON.stringify or jq -n --arg"
)

// parse returns the JSON value in stdout, even one that stands among other text, or nil.
func (d *decoder) parse(stdout string) *tree.Node {
	if rest, ok := strings.CutPrefix(stdout, text.BOM); ok {
		d.refuse(StrayText, "mark", "prints a byte order mark before its JSON reply", "write UTF-8 without a byte order mark")
		stdout = rest
	}
	if !json.Valid([]byte(stdout)) {
		span, found := embeddedObject(stdout)
		if !found {
			d.refuseText(strings.TrimSpace(stdout))
			return nil
		}
		d.refuseSurroundings(strings.TrimSpace(stdout[:span.Start]), strings.TrimSpace(stdout[span.End:]))
		stdout = span.In(stdout)
	}
	if !utf8.ValidString(stdout) {
		d.refuse(Malformed, "encoding", "prints JSON that is not valid UTF-8", "write UTF-8, and cut text between characters, not between bytes")
	}
	return tree.ParseJSON(stdout).Root
}

// embeddedObject finds the reply among other text: an object that opens a line, or else the first one.
func embeddedObject(s string) (text.Span, bool) {
	const mostTried = 16
	var starts []int
	for at := 0; at < len(s); at = text.NextLine(s, at) {
		if s[at] == '{' {
			starts = append(starts, at)
		}
	}
	starts = starts[max(len(starts)-mostTried, 0):]
	if first := strings.IndexByte(s, '{'); first >= 0 {
		starts = append(starts, first)
	}
	for _, start := range starts {
		var value json.RawMessage
		if json.NewDecoder(strings.NewReader(s[start:])).Decode(&value) == nil {
			return text.Span{Start: start, End: start + len(value)}, true
		}
	}
	return text.Span{}, false
}

func (d *decoder) refuseSurroundings(before, after string) {
	switch {
	case strings.HasPrefix(after, "{") && before == "":
		d.refuse(StrayText, "second", "prints a second JSON object, "+quoteLine(after)+", after its reply", "print one reply and exit; send other JSON to standard error (>&2)")
	case before != "":
		d.refuse(StrayText, "", "prints "+quoteLine(before)+" before its JSON reply", useStderr)
	case strings.ContainsAny(after[:min(len(after), 1)], `}]",`):
		d.refuse(Malformed, "", "prints malformed JSON", quoteLine(after)+" follows the end of the object; "+useEncoder)
	default:
		d.refuse(StrayText, "", "prints "+quoteLine(after)+" after its JSON reply", useStderr)
	}
}

func (d *decoder) refuseText(s string) {
	if !strings.HasPrefix(s, "{") {
		help := "plain text never reaches the model: print a reply such as " + d.contract.Example + " or nothing, and send messages to standard error (>&2)"
		if d.contract.Reply.Field("injectSteps") != nil {
			help = `plain text never reaches the model: print {"injectSteps": [{"systemMessage": {"systemMessage": "..."}}]}, and send other messages to standard error (>&2)`
		}
		d.refuse(StrayText, "", "prints "+quoteLine(s)+", which is not JSON", help)
		return
	}
	help := useEncoder
	if errs := tree.ParseJSON(s).Errors; len(errs) > 0 {
		help = errs[0].Message + "; " + help
	}
	d.refuse(Malformed, "", "prints malformed JSON", help)
}

func quoteLine(s string) string {
	line, _, _ := strings.Cut(s, "\n")
	return text.Quote(strings.TrimSuffix(line, "\r"))
}
