package migrate

import (
	"errors"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/spec/foreign"
)

// The other tools expand variables in a server's values. Antigravity expands none, and a secret must not be written out.

const ownServers = "define it in ~/.gemini/config/mcp_config.json, which is not committed"

// variablePattern finds ${NAME}, ${NAME:-default}, ${env:NAME}, $NAME and %NAME%.
var variablePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\$\{(?:env:)?([^}:]+(?::[^-}][^}]*)?)(?::-([^}]*))?\}|\$([A-Za-z_]\w*)|%([A-Z_][A-Z_0-9]{2,})%`)
})

// value is a string of a server's, read as its product reads it.
type value struct {
	fixed string   // with each variable's default in its place
	word  string   // as a word for sh, which expands the variables
	names []string // the variables
	bare  string   // without them
	open  bool     // a variable has no default
}

func (p *planner) valueOf(written string) (v value) {
	// A workspace's server starts in the workspace root.
	written = strings.NewReplacer(
		"${workspaceFolder}", ".", "${workspaceRoot}", ".", "${CLAUDE_PROJECT_DIR}", ".", "${CLAUDE_PROJECT_DIR:-.}", ".", "${userHome}", "${HOME}",
		"${workspaceFolderBasename}", filepath.Base(p.Workspace), "${pathSeparator}", "/", "${/}", "/",
	).Replace(written)
	escape := strings.NewReplacer("$", `\$`, `"`, `\"`, "`", "\\`", `\`, `\\`).Replace
	at := 0
	for _, m := range variablePattern().FindAllStringSubmatchIndex(written, -1) {
		group := func(n int) string { return written[max(m[2*n], 0):max(m[2*n+1], 0)] }
		if group(1) == "" && p.from != foreign.Gemini {
			continue
		}
		name, before, fallback := group(1)+group(3)+group(4), written[at:m[0]], ""
		if m[4] >= 0 {
			fallback = ":-" + strings.ReplaceAll(escape(group(2)), "'", `"'"`)
		}
		v.fixed, v.word, v.bare = v.fixed+before+group(2), v.word+escape(before)+"${"+name+fallback+"}", v.bare+before
		v.names, v.open, at = append(v.names, name), v.open || m[4] < 0, m[1]
	}
	v.fixed, v.word, v.bare = v.fixed+written[at:], `"`+v.word+escape(written[at:])+`"`, v.bare+written[at:]
	if len(v.names) == 0 {
		v.word = text.ShellWord(v.fixed)
	}
	return v
}

// isSecretAfter reports whether the argument before a value is a flag such as --api-key.
func (v value) isSecretAfter(flag string) bool {
	takesIt := strings.HasPrefix(flag, "-") && !strings.Contains(flag, "=") && !strings.HasPrefix(v.fixed, "-")
	return takesIt && v.fixed != "" && text.IsSecret(strings.TrimLeft(flag, "-"), v.fixed)
}

// settleRemote writes out the values of a server that has an address.
func (p *planner) settleRemote(s *server) error {
	settle := func(what, key, written string) (string, error) {
		v := p.valueOf(written)
		switch {
		case v.open || len(v.names) > 0 && text.IsSecretName(key):
			return "", errors.New(what + " needs the variable " + text.Quote(v.names[0]) + ", and Antigravity expands none; " + ownServers)
		case key != "clientId" && isSecret(key, v.fixed):
			return "", errors.New(what + " seems to hold a secret, which must not be copied; " + ownServers)
		case len(v.names) > 0:
			s.losses = append(s.losses, what+" is fixed at the default of "+text.Quote(v.names[0]))
		}
		return v.fixed, nil
	}
	var err error
	if s.URL, err = settle("its address", "", s.URL); err != nil {
		return err
	}
	for _, values := range []map[string]string{s.Headers, s.OAuth} {
		for _, key := range slices.Sorted(maps.Keys(values)) {
			if values[key], err = settle("its "+text.Quote(key), key, values[key]); err != nil {
				return err
			}
		}
	}
	if s.Command != "" || len(s.Env)+len(s.Args) > 0 {
		s.losses = append(s.losses, `"command", "args" and "env" mean nothing beside an address, and are dropped`)
	}
	s.Command, s.Args, s.Env, s.Cwd = "", nil, nil, ""
	return nil
}

// settleLocal writes out the values of a server that is a program. One that needs variables is started through sh.
func (p *planner) settleLocal(s *server) error {
	script, needed := p.settleEnvironment(s)
	var fixed, words []string
	for i, written := range append([]string{s.Command}, s.Args...) {
		v := p.valueOf(written)
		if i > 0 && v.isSecretAfter(fixed[i-1]) || len(text.Unshowable(v.word)) > 0 || len(v.names) == 0 && len(text.Unshowable(v.fixed)) > 0 {
			return errors.New("its arguments seem to hold a secret, which must not be copied; " + ownServers)
		}
		fixed, words, needed = append(fixed, v.fixed), append(words, v.word), append(needed, v.names...)
	}
	if len(s.Headers) > 0 {
		s.Headers, s.losses = nil, append(s.losses, `"headers" mean nothing without an address, and are dropped`)
	}
	cwd := p.valueOf(s.Cwd)
	if s.Cwd, s.Command, s.Args = cwd.fixed, fixed[0], fixed[1:]; len(cwd.names) > 0 {
		s.Cwd, script, needed = "", "cd "+cwd.word+" && "+script, append(needed, cwd.names...)
	}
	if len(needed) == 0 {
		return nil
	}
	isOdd := func(name string) bool { return !regexp.MustCompile(`^[A-Za-z_]\w*$`).MatchString(name) }
	if i := slices.IndexFunc(needed, isOdd); i >= 0 || p.target.OnWindows() {
		return errors.New("it needs the variable " + text.Quote(needed[max(i, 0)]) + ", and Antigravity expands none; start it from a script of your own")
	}
	s.Command, s.Args = "sh", []string{"-c", script + "exec " + strings.Join(words, " ")}
	slices.Sort(needed)
	s.losses = append(s.losses, "it starts through sh, since Antigravity does not expand "+text.QuoteList(slices.Compact(needed), "or"))
	return nil
}

// settleEnvironment keeps the plain values of "env". It returns the assignments, for sh, of those that need variables.
func (p *planner) settleEnvironment(s *server) (assignments string, needed []string) {
	var inherited, secrets []string
	for _, key := range slices.Sorted(maps.Keys(s.Env)) {
		v := p.valueOf(s.Env[key])
		switch delete(s.Env, key); {
		case v.fixed == "" && slices.Equal(v.names, []string{key}), p.from != foreign.Gemini && v.fixed == "$"+key:
			inherited = append(inherited, key)
		case len(v.names) == 0 && isSecret(key, v.fixed), v.fixed != v.bare && isSecret(key, v.fixed), len(text.Unshowable(v.word)) > 0:
			secrets = append(secrets, key)
		case len(v.names) > 0:
			assignments, needed = assignments+"export "+text.ShellWord(key)+"="+v.word+" && ", append(needed, v.names...)
		default:
			s.Env[key] = v.fixed
		}
	}
	if len(inherited) > 0 {
		s.losses = append(s.losses, `"env" no longer lists `+text.QuoteList(inherited, "and")+", which the server inherits from where you start Antigravity")
	}
	if len(secrets) > 0 {
		s.losses = append(s.losses, "no secret is copied, so set "+text.QuoteList(secrets, "and")+" where you start Antigravity")
	}
	return assignments, needed
}
