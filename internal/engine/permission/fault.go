package permission

import (
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// Fault is a way in which a rule's target matches less, or more, than it seems to.
type Fault struct {
	Level      tree.Level
	What       string // follows the target in a sentence
	Help       string
	Suggestion string // the target that was probably meant, or ""
}

func warning(what, help, suggestion string) *Fault {
	return &Fault{tree.Warning, what, help, suggestion}
}

// Fault returns what is wrong with the target of a rule that Antigravity reads, or nil.
func (r *Rule) Fault() *Fault {
	switch {
	case !r.inForce() || r.Target == "" || r.CoversAll():
		return nil
	case r.Action.Target == antigravity.FileTarget:
		return r.fileFault()
	case r.Action.Target == antigravity.HostTarget:
		return r.siteFault()
	case r.Action.Target == antigravity.ToolTarget:
		return r.toolFault()
	case r.namesNoCommand():
		return warning("has no command word, so it matches nothing", "name the command", "")
	case r.pattern != nil:
		return r.patternFault()
	}
	return r.commandFault()
}

func (r *Rule) commandFault() *Fault {
	target := r.Target
	if strings.ContainsAny(target, `"'`) && target[0] != '^' {
		return nil
	}
	prefix, pattern, _ := strings.Cut(target, ":")
	switch {
	case strings.Contains(target, "), "+commandAction+"(") || strings.Contains(target, "),"+commandAction+"("):
		return warning("is several rules in one string, so it matches nothing", "write each rule as a string of its own", "")
	case pattern != "" && slices.Contains([]string{"regex", "regexp", "re"}, strings.ToLower(strings.TrimSpace(prefix))):
		return warning("is matched as literal text, not as a regular expression", `start it with exactly "regex:"`, regexPrefix+pattern)
	case target[0] == '-' || target[0] == '|' || target[0] == '>':
		return warning("does not start with a program, so it misses ordinary commands", "a rule matches a command's first words; to find a word anywhere, use a hook", "")
	case looksLikeRegex(target):
		fault := warning("is matched as literal text, not as a regular expression", `start it with "regex:"`, "")
		if patternOf(regexPrefix+target, r.system.Version).byWord {
			fault.Suggestion = regexPrefix + target
		}
		return fault
	case strings.Contains(target, "*"):
		fault := warning(`has a "*", which is not a dependable wildcard in a command`, `a rule is a prefix already; for more, start it with "regex:"`, "")
		if prefix := strings.TrimRight(target, "*: "); !strings.Contains(prefix, "*") && (strings.HasSuffix(target, " *") || strings.HasSuffix(target, ":*")) {
			fault.Suggestion = prefix
		}
		return fault
	case r.List != Allow && len(r.commands()) > 1:
		return warning("is a chain, so it stops only this very line", "each command of a line is checked alone; write a rule for the one that matters", "")
	}
	return nil
}

// looksLikeRegex takes brackets that hold a "|" and no space for a group, where a subshell would be a literal command.
func looksLikeRegex(target string) bool {
	return target[0] == '^' || slices.ContainsFunc(strings.Fields(target), func(word string) bool {
		return word == ".*" || word == ".+" || strings.Contains(word, "|") && strings.Contains(word, "(") && !strings.Contains(word, "$(")
	})
}

// These find a ".*" that is meant to pass over spaces: before a flag or a pipe, as in push.*--force, or in git.*push.
var (
	spansWords   = lazyRegexp(`^[\^(]*[a-zA-Z][\w|)-]*(\\b)?\.[*+]\??\(?(-|\\\|)`)
	spansProgram = lazyRegexp(`^\(?[a-zA-Z][\w|)-]*(\\b)?\.[*+]\??(\\b)?\(?[a-zA-Z]`)
)

func (r *Rule) patternFault() *Fault {
	const byWord = `after "regex:", each piece between spaces must match one whole word, from the first word on`
	p := r.pattern
	if !p.byWord || r.system.Windows {
		return nil
	}
	first, last := strings.TrimPrefix(strings.TrimPrefix(p.pieces[0], "(?i)"), "^"), strings.TrimSuffix(p.pieces[len(p.pieces)-1], "$")
	isSearch := strings.HasPrefix(first, ".*") && strings.HasSuffix(last, ".*") && first != ".*" && last != ".*" && first[2] != '/'
	gap := slices.Index(p.pieces, ".*")
	switch {
	case slices.ContainsFunc(p.pieces, func(piece string) bool { re, _ := parseRegex(piece); return needsSpace(re) }):
		return warning("looks for a space inside one word, so it misses ordinary commands", byWord+`; write a plain space for \s`, "")
	case isSearch && len(p.pieces) == 1:
		return warning("tests only the program's name, not the whole command", byWord+"; to search a whole line, use a hook", "")
	case slices.ContainsFunc(p.pieces, spansWords().MatchString) || spansProgram().MatchString(first):
		return warning(`has a ".*" inside one word, where it cannot reach the next`, byWord+"; to find a word anywhere, use a hook", "")
	case r.List == Allow:
	case isSearch:
		return warning("tests only the first words, not the whole command", byWord+"; to search a whole line, use a hook", "")
	case gap >= 0 && slices.ContainsFunc(p.pieces[gap:], func(piece string) bool { return strings.TrimSuffix(piece, "$") != ".*" }):
		return warning(`has a ".*" that stands for exactly one word, not for any number`, byWord+"; to find a word anywhere, use a hook", "")
	}
	return nil
}

func (r *Rule) fileFault() *Fault {
	const help = "name a file or a folder, which covers all that is beneath it"
	switch target := r.Target; {
	case strings.HasPrefix(target, regexPrefix):
		return warning("is a regular expression, which file rules do not support", help, "")
	case strings.Contains(target, "*"):
		fault := warning("is a glob, which file rules do not support", help, "")
		if strings.Contains(target, "**") { // on a single star the sources conflict
			fault.Level = tree.Error
		}
		if folder := strings.TrimRight(target, "*/"); !strings.Contains(folder, "*") && strings.HasPrefix(target[len(folder):], "/*") {
			fault.Suggestion = folder
		}
		return fault
	}
	return UnexpandedPath(r.Target)
}

// UnexpandedPath returns the fault of a path in the settings that counts on "~" or a variable, or nil.
func UnexpandedPath(path string) *Fault {
	const help = "write the absolute path"
	switch {
	case strings.HasPrefix(path, "~"):
		return warning(`matches nothing, since "~" is not expanded to the home folder`, help, "")
	case strings.HasPrefix(path, "$"), strings.Contains(path, "${"), strings.HasPrefix(path, "%") && strings.Count(path, "%") > 1:
		return warning("matches nothing, since variables are not expanded", help+", also for the home folder", "")
	}
	return nil
}

func (r *Rule) siteFault() *Fault {
	const help = "name the host, which covers its subdomains"
	site := r.Target
	if _, rest, found := strings.Cut(site, "://"); found {
		site = rest
	}
	name, path, _ := strings.Cut(site, "/")
	bare := strings.TrimPrefix(strings.TrimPrefix(name, "domain:"), "*.")
	switch {
	case strings.Contains(bare, "*"), strings.HasPrefix(name, regexPrefix):
		return warning("has a wildcard, but a host is matched literally", help, "")
	case strings.Trim(path, "*") != "":
		// Cutting the path off would end the finding, and leave a rule that is wider than was meant.
		return warning("has a path, but a rule can only cover a whole host", "the path is ignored; name the host alone, or check the path in a hook", "")
	case bare != name:
		return warning("is not a plain host, so it may match nothing", help, bare)
	}
	return nil
}

func (r *Rule) toolFault() *Fault {
	const forms = "write server/tool, server/* or *"
	server, tool, _ := strings.Cut(r.Target, "/")
	switch {
	case strings.ContainsAny(r.Target, "|()[]{},^$") || strings.HasPrefix(r.Target, regexPrefix):
		return warning("is a pattern or a list, which MCP rules do not support", forms+", with a rule for each tool", "")
	case strings.Contains(server, "*") || tool != "*" && strings.Contains(tool, "*"):
		return warning(`has a "*" that is not a whole tool name, so it is not a wildcard`, forms, "")
	case tool == "" && strings.ContainsAny(server, ":. ") || tool == "" && strings.Contains(server, "__"):
		return warning(`has no "/" between a server and a tool, so it may match nothing`, forms, "")
	case tool == "":
		return warning("names no tool, so it may match nothing", forms, server+"/*")
	}
	return nil
}
