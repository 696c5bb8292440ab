package shell

import (
	"slices"
	"strings"

	"github.com/aglint/aglint/analysis/internal/syntax/neutral"
	"github.com/aglint/aglint/internal/base/text"
)

// runnerNamed is launcherNamed, widened to the programs that may first change to a project's folder.
// Which folder is not known, so they are of no use in saying that a script is missing.
func runnerNamed(name string) (p program, ok bool) {
	switch name {
	case "pnpm", "yarn", "npm":
		return program{valued: "-C --dir --cwd --prefix --filter -F -p --package"}, true
	case "pnpx", "uvx":
		return program{valued: "--from --with --python -p"}, true
	case "pipx":
		return program{subcommands: "run", valued: "--spec --python --pip-args"}, true
	case "mise":
		return program{subcommands: "exec x", valued: "-C --cd -E --env"}, true
	}
	return launcherNamed(name)
}

// skipOptions drops the options that open c. It stops at one that gives code, a module or a file.
func (c command) skipOptions(p program) (rest command, movesAway bool) {
	for len(c.words) > 0 && strings.HasPrefix(c.words[0], "-") && c.words[0] != "-" {
		option, _, isJoined := strings.Cut(c.words[0], "=")
		if p.file == "-file -f" {
			option = strings.ToLower(option)
		}
		switch {
		case text.Among(option, p.inline) || text.Among(option, p.file):
			return c, movesAway
		case !isJoined && (text.Among(option, p.valued) || text.Among(option, p.chdir)):
			c = c.from(1)
		}
		c, movesAway = c.from(1), movesAway || text.Among(option, p.chdir)
	}
	return c, movesAway
}

// launcher returns nil for a program that does not run the rest of its words as a command.
func (c command) launcher(name string) *node {
	p, ok := runnerNamed(name)
	if !ok {
		return nil
	}
	rest, movesAway := c.from(1).skipOptions(p)
	if p.subcommands != "" {
		if !text.Among(rest.text(0), p.subcommands) {
			return nil
		}
		var moves bool
		rest, moves = rest.from(1).skipOptions(p)
		movesAway = movesAway || moves
	}
	if at := slices.Index(rest.words, "--"); name == "mise" && at >= 0 {
		rest = rest.from(at + 1)
	}
	rest = rest.from(p.operands)
	all := op(neutral.Subshell, op(neutral.Scope))
	steps := all.Kids[0]
	for strings.Contains(rest.text(0), "=") {
		variable, _, _ := strings.Cut(rest.words[0], "=")
		steps.Kids = append(steps.Kids, op(neutral.Declare, neutral.Var(variable), rest.cut(0, len(variable)+1, len(rest.words[0]))))
		rest = rest.from(1)
	}
	if movesAway || text.Among(name, "pnpm yarn npm") {
		steps.Kids = append(steps.Kids, op(neutral.Chdir, op(neutral.Unknown)))
	}
	steps.Kids = append(steps.Kids, c.launched(name, rest))
	return all
}

// launched returns the meaning of the command that follows a launcher.
func (c command) launched(launcher string, rest command) *node {
	if _, isInterpreter := interpreterNamed(rest.text(0)); !text.Among(launcher, "pnpm yarn npm") || isInterpreter {
		if rest.text(0) == "-m" {
			return rest.module()
		}
		return rest.meaning()
	}
	switch verb := rest.text(0); {
	case text.Among(verb, "exec dlx x"):
		rest, _ = rest.from(1).skipOptions(program{valued: "-p --package"})
		return rest.meaning()
	case verb == "run":
		rest, _ = rest.from(1).skipOptions(program{})
	}
	return op(neutral.Block, op(neutral.Feed, neutral.Str(""), neutral.With(neutral.Run, neutral.Inherit, c.list())), neutral.With(neutral.Start, neutral.PackageScript, rest.word(0), rest.from(1).list()))
}

// LanguageRunBy returns the language of an interpreter, or "" for one that is not read.
func LanguageRunBy(name string) string {
	switch name = strings.TrimRight(name, "0123456789."); {
	case isShell(name):
		return neutral.Shell
	case text.Among(name, "python pythonw pypy py"):
		return neutral.Python
	case text.Among(name, "node nodejs tsx ts-node deno bun zx"):
		return neutral.JavaScript
	case text.Among(name, "pwsh powershell"):
		return neutral.PowerShell
	}
	return ""
}

// interpreter returns nil for a program that is not the interpreter of a language that is read.
func (c command) interpreter(name string) *node {
	p, _ := interpreterNamed(name)
	language := LanguageRunBy(name)
	if language == "" {
		return nil
	}
	if language == neutral.JavaScript && text.Among(c.text(1), "-p -pe --print") { // it prints the value of its code
		return op(neutral.Block, neutral.With(neutral.Inline, language, c.word(2), c.from(3).list()), printedLine(op(neutral.Unknown)), op(neutral.Unknown))
	}
	rest, isCode := c.from(1).scriptOperand(p, language)
	if text.Among(name, "deno bun") && text.Among(rest.text(0), "run eval") {
		isCode = rest.words[0] == "eval"
		rest, _ = rest.from(1).skipOptions(p)
	}
	switch first := rest.text(0); {
	case isCode && language == neutral.PowerShell:
		return neutral.With(neutral.Inline, language, op(neutral.Join, rest.list(), neutral.Str(" ")), op(neutral.List))
	case isCode && language == neutral.Shell: // the first argument is its $0
		return neutral.With(neutral.Inline, language, rest.word(0), rest.from(2).list())
	case isCode:
		return neutral.With(neutral.Inline, language, rest.word(0), rest.from(1).list())
	case first == "-m":
		return rest.module()
	case len(rest.words) == 0 || first == "-" || first == "/dev/stdin":
		return neutral.With(neutral.Inline, language, c.input(nil), rest.from(1).list(), truth(true))
	case strings.HasPrefix(first, "-"):
		return nil
	}
	return neutral.With(neutral.Start, language, rest.word(0), rest.from(1).list())
}

// scriptOperand drops an interpreter's options, and says whether code follows them.
func (c command) scriptOperand(p program, language string) (rest command, isCode bool) {
	if language == neutral.Shell {
		for ; strings.HasPrefix(c.text(0), "-") && c.text(0) != "-"; c = c.from(1) {
			option := c.words[0]
			if isCode = isCode || option[1] != '-' && strings.Contains(option, "c"); option[1] != '-' && strings.HasSuffix(option, "o") {
				c = c.from(1)
			}
		}
		return c, isCode
	}
	c, _ = c.skipOptions(p)
	option := strings.ToLower(c.text(0))
	if isCode = text.Among(option, "-c -e --eval -command"); isCode || text.Among(option, p.file) {
		c = c.from(1)
	}
	return c, isCode
}

// module starts what python -m names, if that is a file of the workspace.
func (c command) module() *node {
	if c.text(1) == "json.tool" {
		return op(neutral.Block, printed(op(neutral.Unknown, c.from(1).input(c.from(1).operands("")))), op(neutral.Unknown))
	}
	if text.Among(c.text(1), "pytest ruff black mypy flake8") {
		return c.from(1).other(c.text(1))
	}
	return neutral.With(neutral.Start, neutral.Python, neutral.Str(strings.ReplaceAll(c.text(1), ".", "/")+".py"), c.from(2).list())
}
