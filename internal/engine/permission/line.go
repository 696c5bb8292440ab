package permission

import (
	"cmp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// line is a command line, split as Antigravity splits it.
type line struct {
	raw   string
	parts []*part

	// exact names what turns prefix matching off, so that only a rule for the whole line allows it.
	exact string
	// onlySubstitutes says that nothing but $(...) does so. The sources disagree on such a line.
	onlySubstitutes bool
	// doubt is set for a line of which no source says whether prefixes apply.
	doubt string
	// rough says that the line was not parsed, so that its parts after the first may be no commands.
	rough bool
}

// part is one simple command of a line.
type part struct {
	text     string
	written  []string   // all its words, unquoted
	words    []string   // those of the command that runs, without assignments and wrappers
	inner    [][]string // what it may run in turn, through sudo and its like
	assigns  bool       // NAME=value comes first
	writesTo []string   // the files that its output is sent to
}

const substitution = "a command substitution"

func parseLine(raw string, system System) *line {
	l := &line{raw: strings.TrimSpace(raw)}
	switch {
	case system.Windows:
		l.exact = "PowerShell or cmd"
	case !withinLimits(raw):
		l.doubt = "the line is too long or too deeply nested to be split here"
	default:
		if file, err := syntax.NewParser().Parse(strings.NewReader(l.raw), ""); err != nil {
			l.exact = "text that is not valid shell"
		} else {
			syntax.Walk(file, l.visit)
			return l
		}
	}
	l.rough = true
	for rough := range strings.FieldsFuncSeq(l.raw, func(r rune) bool { return strings.ContainsRune(";|&\n", r) }) {
		if words := strings.Fields(rough); len(words) > 0 {
			l.parts = append(l.parts, &part{text: strings.TrimSpace(rough), written: words, words: words})
		}
	}
	return l
}

const longestLine = 64 << 10

// withinLimits bounds the work of the shell parser, which recurses and backtracks.
func withinLimits(raw string) bool {
	const deepest = 48
	depth := 0
	for _, c := range []byte(raw) {
		switch c {
		case ')', '}':
			depth = max(depth-1, 0)
		case '(', '{':
			if depth++; depth > deepest {
				return false
			}
		}
	}
	return len(raw) <= longestLine
}

func (l *line) needsExact(cause string) {
	l.onlySubstitutes = cause == substitution && (l.exact == "" || l.onlySubstitutes)
	l.exact = cmp.Or(l.exact, cause)
}

func (l *line) doubts(doubt string) { l.doubt = cmp.Or(l.doubt, doubt) }

func (l *line) visit(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.Stmt:
		l.statement(node)
	case *syntax.CmdSubst:
		l.needsExact(substitution)
	case *syntax.ProcSubst:
		l.needsExact("a process substitution")
	case *syntax.ArithmExp, *syntax.ArithmCmd, *syntax.LetClause:
		l.needsExact("arithmetic")
	}
	return true
}

func (l *line) statement(stmt *syntax.Stmt) {
	p := &part{}
	if stmt.Background {
		l.doubts(`it is not known how Antigravity splits a line at "&"`)
	}
	switch cmd := stmt.Cmd.(type) {
	case *syntax.BinaryCmd:
	case *syntax.CallExpr:
		l.call(p, cmd)
	case *syntax.DeclClause, *syntax.TestClause:
		p.written = strings.Fields(l.source(cmd))
		p.words = p.written
	case *syntax.TimeClause:
		l.doubts(`it is not known whether Antigravity looks past "time"`)
	default:
		l.doubts("it is not known how Antigravity splits a loop, a condition or a group")
	}
	for _, redirect := range stmt.Redirs {
		l.redirect(p, redirect)
	}
	if len(p.words) > 0 {
		p.text = l.source(stmt.Cmd)
		l.parts = append(l.parts, p)
	}
}

func (l *line) call(p *part, call *syntax.CallExpr) {
	for _, assign := range call.Assigns {
		p.written = append(p.written, l.source(assign))
	}
	for _, word := range call.Args {
		p.written = append(p.written, l.unquoted(word.Parts, false))
		if expandsBraces(word) {
			l.needsExact("a brace expansion")
		}
	}
	if len(call.Args) == 0 {
		l.doubts("it is not known what Antigravity makes of an assignment on its own")
		return
	}
	p.assigns, p.words = len(call.Assigns) > 0, unwrapped(p.written[len(call.Assigns):])
	p.inner = innerCommands(p.words)
	if !isLiteral(call.Args[len(call.Args)-len(p.words)].Parts) {
		l.needsExact("a program name that is not literal")
	}
	if flag, documented := programFlag(p.words); documented {
		l.needsExact("a flag that runs another program")
	} else if flag != "" {
		l.doubts(shown(flag) + " can run another program, and Antigravity's list of such flags is not published")
	}
}

func (l *line) redirect(p *part, redirect *syntax.Redirect) {
	target := l.unquoted(redirect.Word.Parts, false)
	switch op := redirect.Op; {
	case op == syntax.DplIn || op == syntax.DplOut:
		l.needsExact("a redirect of a descriptor")
	case strings.HasPrefix(target, "/dev/tcp/") || strings.HasPrefix(target, "/dev/udp/"):
		l.needsExact("a redirect to the network")
	case op == syntax.Hdoc || op == syntax.DashHdoc || op == syntax.WordHdoc:
		l.doubts("it is not known whether prefixes apply to a line with a here-document")
	case op != syntax.RdrIn:
		p.writesTo = append(p.writesTo, target)
		l.doubts(redirectDoubt)
	}
}

const redirectDoubt = "the sources disagree on whether prefixes apply to a line that redirects to a file"

func (l *line) source(node syntax.Node) string {
	end := min(int(node.End().Offset()), len(l.raw))
	return l.raw[min(int(node.Pos().Offset()), end):end]
}

// unquoted removes quotes and escapes, and leaves expansions as they are written.
func (l *line) unquoted(parts []syntax.WordPart, inQuotes bool) string {
	var word strings.Builder
	for _, piece := range parts {
		switch piece := piece.(type) {
		case *syntax.Lit:
			for i, s := 0, piece.Value; i < len(s); i++ {
				if s[i] == '\\' && i+1 < len(s) && (!inQuotes || strings.IndexByte("$`\"\\", s[i+1]) >= 0) {
					i++
				}
				word.WriteByte(s[i])
			}
		case *syntax.SglQuoted:
			word.WriteString(piece.Value)
		case *syntax.DblQuoted:
			word.WriteString(l.unquoted(piece.Parts, true))
		default:
			word.WriteString(l.source(piece))
		}
	}
	return word.String()
}

func isLiteral(parts []syntax.WordPart) bool {
	return !slices.ContainsFunc(parts, func(piece syntax.WordPart) bool {
		switch piece := piece.(type) {
		case *syntax.Lit, *syntax.SglQuoted:
			return false
		case *syntax.DblQuoted:
			return !isLiteral(piece.Parts)
		}
		return true
	})
}

func expandsBraces(word *syntax.Word) bool {
	split := &syntax.Word{Parts: slices.Clone(word.Parts)} // syntax.Walk does not know the nodes that splitting makes
	return syntax.SplitBraces(split) && slices.ContainsFunc(split.Parts, func(piece syntax.WordPart) bool {
		_, ok := piece.(*syntax.BraceExp)
		return ok
	})
}
