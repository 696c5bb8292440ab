// Package settings parses permission rules, and the settings files of Antigravity's that hold them.
package settings

import (
	"errors"
	"regexp/syntax"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

const regexPrefix = "regex:"

// ParseList reads the strings of an array as rules of the named list.
func ParseList(array *tree.Node, list string) []*model.Permission {
	var rules []*model.Permission
	for _, item := range array.Elements() {
		if item.Is(tree.String) {
			rules = append(rules, parse(item, list))
		}
	}
	return rules
}

func parse(node *tree.Node, list string) *model.Permission {
	name, rest, opened := strings.Cut(node.Text, "(")
	inner, closed := strings.CutSuffix(strings.TrimRight(rest, " \t"), ")")
	p := &model.Permission{Node: node, List: list, Name: strings.TrimSpace(name), Target: strings.TrimSpace(inner), Formed: opened && closed}
	p.TargetAt = len(node.Text) - len(rest) + strings.Index(inner, p.Target)
	for i := range antigravity.PermissionActions {
		if action := &antigravity.PermissionActions[i]; action.Name == p.Name {
			p.Action = action
		}
	}
	if !p.Dropped() && isRegex(p) {
		p.RegexFault = regexFault(p)
	}
	return p
}

func isRegex(p *model.Permission) bool {
	return p.Action.Target == antigravity.CommandTarget && strings.HasPrefix(p.Target, regexPrefix)
}

func regexFault(p *model.Permission) *model.Message {
	const longest = 1 << 10 // parsing a hostile pattern takes far more memory than its text
	pattern := p.Target[len(regexPrefix):]
	if len(pattern) > longest {
		return nil
	}
	for token := range strings.FieldsSeq(pattern) {
		var fault *syntax.Error
		if _, err := syntax.Parse(plainClasses(token), syntax.Perl); !errors.As(err, &fault) {
			continue
		}
		at := p.TargetAt + len(regexPrefix) + strings.Index(pattern, token)
		message := &model.Message{Span: p.Node.Sub(at, at+len(token)), Text: text.Quote(token) + " is not a valid regular expression: " + fault.Code.String()}
		if _, err := syntax.Parse(plainClasses(pattern), syntax.Perl); err == nil {
			message.Help = "each word of the rule is a regular expression of its own, so a group cannot hold a space; write a rule for each command"
		}
		return message
	}
	return nil
}

// plainClasses disarms what makes a short pattern slow to parse, \pL and (?i), which tens of thousands of rules could exploit.
func plainClasses(pattern string) string {
	for _, slow := range [...][2]string{{`\p`, `\d`}, {`\P`, `\d`}, {"(?i", "(?s"}} {
		pattern = strings.ReplaceAll(pattern, slow[0], slow[1])
	}
	return pattern
}
