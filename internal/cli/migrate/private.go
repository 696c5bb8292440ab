package migrate

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/aglint/aglint/internal/base/text"
)

// Nothing secret or personal goes into a file that is committed.

// whyPersonal says why a file is one person's, or returns "".
func (p *planner) whyPersonal(file string) string {
	resolved := p.real(file)
	switch {
	case resolved == "":
		return "it is a link to something outside the workspace, and so is personal"
	case slices.Contains(p.from.Personal, file) || strings.Contains(path.Base(file)+path.Base(resolved), ".local."):
		return "it is personal, and must not go into a committed file; your own belong in ~/.gemini"
	case (p.files.Ignored(p.abs(file)) || p.files.Ignored(p.abs(resolved))) && !p.files.Ignored(p.abs(p.root+"/"+hooksFile)):
		return "git ignores it, so it is personal; to move it, have git ignore " + p.root + " too"
	}
	return ""
}

// These follow a secret's name and are no secret: the type in "password: string", and a variable that has no default.
var (
	typeName      = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Za-z]+([;,)]|$)`) })
	variableAlone = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(process\.env\.\w+|os\.environ\[["']\w+["']\])\s*([,;})]|$)`)
	})
)

// secret says why a file that holds a secret is not copied, or returns "".
func (s *source) secret() string {
	for _, span := range text.Secrets(s.text) {
		isType := strings.HasSuffix(s.text[:span.Start], ": ") && typeName().MatchString(span.In(s.text))
		line, _, _ := strings.Cut(s.text[span.Start:], "\n")
		if !isType && !variableAlone().MatchString(line) || len(text.Tokens(span.In(s.text))) > 0 {
			return fmt.Sprintf("line %d seems to hold a secret, which must not be copied; take it out and run this again", s.line(span.Start))
		}
	}
	return ""
}

// refuseToken is the last check of anything that is about to be written, whichever key it came from.
func refuseToken(content string) error {
	if len(text.Tokens(content)) > 0 {
		return errors.New("it seems to hold a secret, which must not be copied; take that out and run this again")
	}
	return nil
}

func isSecret(name, value string) bool {
	return text.IsSecret(name, value) || len(text.Unshowable(value)) > 0
}
