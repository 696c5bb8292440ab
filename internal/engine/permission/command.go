package permission

import (
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/spec/antigravity"
)

// commands returns the simple commands that a plain command rule spells out: one, or those of a chain.
// It returns none for a rule that can only equal a whole line.
func (r *Rule) commands() [][]string {
	if !strings.ContainsAny(r.Target, "\"'\\|&;<>(){}`#\n") {
		return [][]string{strings.Fields(r.Target)}
	}
	l := parseLine(r.Target, System{})
	if l.exact != "" || l.doubt != "" {
		return nil
	}
	var commands [][]string
	for _, p := range l.parts {
		commands = append(commands, p.written)
	}
	return commands
}

// namesNoCommand reports whether the target is empty, a comment or a bare keyword.
func (r *Rule) namesNoCommand() bool {
	return r.Target == "" || r.Target == "time" || r.Target == regexPrefix || r.Target[0] == '#'
}

// commandResources gives each part of a line as something that rules are tried on.
func commandResources(l *line) []resource {
	parts := l.parts
	if len(parts) == 0 {
		parts = []*part{{text: l.raw}}
	}
	// What a rule says of the whole line is the same for each part.
	type reading struct {
		whole    match
		commands [][]string
	}
	readings := map[*Rule]reading{}
	resources := make([]resource, len(parts))
	for i, p := range parts {
		resources[i] = resource{text: p.text, part: p, match: func(r *Rule) match {
			read, known := readings[r]
			if !known {
				read.commands = r.commands()
				read.whole = l.matchWhole(r, read.commands)
				readings[r] = read
			}
			if r.pattern != nil && len(l.raw) > longestLine {
				return read.whole
			}
			return read.whole.or(l.limit(r, p.match(r, read.commands)))
		}}
	}
	return resources
}

func (l *line) matchWhole(r *Rule, commands [][]string) match {
	switch p := r.pattern; {
	case p == nil:
		sameWords := func(words []string, p *part) bool { return slices.Equal(words, p.written) }
		return matchIf(r.Target == l.raw || len(commands) > 1 && l.exact == "" && l.doubt == "" && slices.EqualFunc(commands, l.parts, sameWords))
	case p.tooLong || len(l.raw) > longestLine:
		return matches.doubted("the pattern or the line is too long to be tried here")
	case l.exact != "":
		return matchIf(p.matchesLine(l.raw))
	case !p.byWord:
		return matchIf(p.matchesLine(l.raw)).doubted(wholeLineDoubt)
	case l.doubt != "":
		return matchIf(p.matchesLine(l.raw)).doubted(l.doubt)
	}
	return match{}
}

const wholeLineDoubt = "a pattern with a space inside a group is only known to work where prefix matching is off"

// limit lowers the match of a prefix on a line where prefixes do not apply, or may not.
func (l *line) limit(r *Rule, m match) match {
	switch {
	case l.exact == "":
		return m.doubted(l.doubt)
	case r.system.Windows && (r.pattern != nil || r.system.Version < antigravity.ExactOnWindowsSince):
		return m.doubted("on Windows, it is not known when this rule counts as a prefix")
	case r.List != Allow:
		return m.doubted("it is not known whether a prefix holds against a line with " + l.exact)
	case l.onlySubstitutes:
		return m.doubted("the sources disagree on whether a command substitution needs a rule for the whole line")
	}
	return match{}
}

func (p *part) match(r *Rule, commands [][]string) match {
	m := r.matchWords(commands, p.words)
	if p.assigns && r.List == Allow {
		m = m.doubted("it is not known whether an allow rule looks past NAME=value")
	}
	if len(p.written) > len(p.words) {
		m = m.or(r.matchWords(commands, p.written).doubted("Antigravity checks the command inside a wrapper or after NAME=value"))
	}
	for _, inner := range p.inner {
		m = m.or(r.matchWords(commands, inner).doubted("it is not known whether Antigravity looks past " + p.words[0]))
	}
	return m
}

func (r *Rule) matchWords(commands [][]string, words []string) match {
	switch p := r.pattern; {
	case p != nil && p.byWord:
		return matchIf(p.matchesWords(words))
	case p != nil:
		return matchIf(p.matchesLine(strings.Join(words, " "))).doubted(wholeLineDoubt)
	case len(commands) != 1 || len(commands[0]) == 0:
		return match{}
	}
	m := matches
	for i, want := range commands[0] {
		switch {
		case i < len(words) && words[i] == want:
		case want != "*" || i == 0:
			return match{}
		default:
			star := r.matchStar(words[min(i, len(words)):], i == len(commands[0])-1)
			if star.level == no {
				return star
			}
			m = m.doubted(star.doubt)
		}
	}
	return m
}

// matchStar tries a "*" that follows other words. It was seen to deny a plain word, and not to allow a path.
func (r *Rule) matchStar(rest []string, isLast bool) match {
	hasPath := slices.ContainsFunc(rest, func(word string) bool { return strings.Contains(word, "/") })
	switch {
	case r.List == Allow && hasPath:
		return match{}
	case r.List == Deny && isLast && len(rest) > 0 && !hasPath:
		return matches
	}
	return matches.doubted(`the sources disagree on what a "*" after other words covers`)
}
