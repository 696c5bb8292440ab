package shell

import (
	"path"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
)

// program says how a launcher or an interpreter reads its arguments. Lists are separated by spaces.
type program struct {
	subcommands string // one of which must come first
	valued      string // options that take the next argument
	switches    string // options known to take none
	inline      string // options after which there is no script: code, a module, a version
	file        string // options whose value is the script
	chdir       string // options whose value is the folder to run in
	operands    int    // of a launcher: arguments before the command
	anyName     bool   // of an interpreter: its first operand is a file even when it does not look like one
}

// launcherNamed returns a program that runs the rest of its arguments as a command.
func launcherNamed(name string) (p program, ok bool) {
	switch name {
	case "env":
		return program{valued: "-u --unset", inline: "--split-string", chdir: "-C --chdir"}, true
	case "exec":
		return program{valued: "-a"}, true
	case "nohup", "setsid", "time", "chronic", "cross-env", "call":
		return program{}, true
	case "command":
		return program{inline: "-v -V"}, true
	case "nice", "ionice":
		return program{valued: "-n -c"}, true
	case "stdbuf":
		return program{valued: "-i -o -e"}, true
	case "sudo", "doas":
		return program{valued: "-u -g -p", inline: "-i --login", chdir: "-D"}, true
	case "timeout", "gtimeout":
		return program{valued: "-s --signal -k --kill-after", operands: 1}, true
	case "flock":
		return program{valued: "-w -E", inline: "-c", operands: 1}, true
	case "uv":
		return program{
			subcommands: "run", inline: "-m --module", chdir: "--directory",
			valued: "--with -w --with-editable --with-requirements --python -p --project --package --extra --group --only-group " +
				"--no-group --env-file --index --index-url --default-index --extra-index-url --cache-dir --config-file --color",
		}, true
	case "poetry", "pipenv", "pdm", "rye":
		return program{subcommands: "run", inline: "-C --directory"}, true
	case "conda", "mamba", "micromamba":
		return program{subcommands: "run", valued: "-n --name -p --prefix", chdir: "--cwd"}, true
	case "bundle":
		return program{subcommands: "exec"}, true
	case "npx", "bunx":
		return program{valued: "-p --package --prefix", inline: "-c --call -w --workspace"}, true
	}
	return p, false
}

func isShell(name string) bool { return text.Among(name, "sh bash dash zsh ksh ash") }

// interpreterNamed returns a program that runs the file which its first operand names.
func interpreterNamed(name string) (p program, ok bool) {
	if isShell(name) {
		return program{valued: "+O -O --rcfile --init-file", inline: "--version --help"}, true
	}
	switch strings.TrimRight(name, "0123456789.") {
	case "python", "pythonw", "pypy", "py":
		return program{valued: "-W -X", inline: "-c -m -V --version", anyName: true}, true
	case "node", "nodejs", "tsx", "ts-node", "zx":
		return program{
			valued:   "-r --require --import --loader --experimental-loader --env-file -C --conditions --tsconfig -P --project",
			switches: "--no-warnings --enable-source-maps --experimental-strip-types --no-deprecation",
			inline:   "-e --eval -p --print -v --version --test --run --cwd", anyName: strings.HasPrefix(name, "node"),
		}, true
	case "deno":
		return program{valued: "-c --config --import-map --lock --cert"}, true
	case "bun":
		return program{valued: "-r --preload -c --config --env-file", inline: "-e --eval -p --print", chdir: "--cwd"}, true
	case "ruby":
		return program{valued: "-I -r", inline: "-e -S -v", chdir: "-C", anyName: true}, true
	case "perl":
		return program{valued: "-I", inline: "-e -E -S -v", anyName: true}, true
	case "php":
		return program{valued: "-d -c", inline: "-r -S -v", file: "-f"}, true
	case "lua", "luajit", "rscript", "julia", "osascript", "swift", "elixir", "fish":
		return program{valued: "-l", inline: "-e -E -c"}, true
	case "pwsh", "powershell":
		return program{
			valued: "-executionpolicy -ep -ex -windowstyle -inputformat -outputformat", file: "-file -f",
			inline: "-command -c -encodedcommand -enc -e", chdir: "-workingdirectory -wd",
		}, true
	case "go":
		return program{subcommands: "run", valued: "-tags -ldflags -mod -modfile", chdir: "-C"}, true
	case "java":
		return program{valued: "-cp -classpath --source", file: "-jar"}, true
	}
	return p, false
}

// impliedExtensions are those that an interpreter tries when the path itself is missing.
func impliedExtensions(interpreter string) []string {
	switch interpreter {
	case "node", "nodejs", "tsx", "ts-node", "bun":
		return []string{".js", ".ts"}
	}
	return nil
}

func hasScriptExtension(name string) bool {
	return text.Among(strings.ToLower(path.Ext(name)), ".sh .bash .zsh .fish .py .js .mjs .cjs .ts .mts .cts .tsx .rb .pl .php .lua .r .jl .ps1 .go .java .swift .exs .scpt .cmd .bat")
}

// programName reduces /usr/bin/python3 and PowerShell.exe to the names in the tables.
func programName(w *word) string {
	name := w.text[strings.LastIndexAny(w.text, `/\`)+1:]
	return strings.TrimSuffix(strings.ToLower(name), ".exe")
}

// execute follows one simple command.
func (w *walker) execute(words []word, c context) {
	if len(words) == 0 || w.builtin(words, c) {
		return
	}
	dir := w.dir
	defer func() { w.dir = dir }()
	for launchedBy := ""; len(words) > 0; {
		first, name := &words[0], programName(&words[0])
		launcher, isLauncher := launcherNamed(name)
		_, isInterpreter := interpreterNamed(name)
		if !changesPath(launchedBy) {
			w.needs(first, isLauncher || isInterpreter, c)
		}
		switch {
		case launchedBy == "env" && strings.Contains(first.text, " "): // -S splits it by rules of its own
			return
		case launchedBy == "uv" && strings.HasSuffix(name, ".py"):
			w.found(first, launchedBy, c)
			return
		case launchedBy != "npx" && launchedBy != "bunx": // after those, the name is a package's
			w.programFile(first, isLauncher || isInterpreter, c)
		}
		if !isLauncher {
			w.arguments(name, words[1:], c)
			return
		}
		words, launchedBy = w.launched(launcher, words[1:]), name
	}
}

// programFile records a command's first word when it names a file of the user's. A known program with an absolute path is the system's.
func (w *walker) programFile(first *word, isKnown bool, c context) {
	isPath := strings.Contains(first.text, "/") || first.hasBackslashes()
	isAbsolute := path.IsAbs(first.text) || hasDrive(first.raw) || hasDrive(first.text)
	switch {
	case isPath && (!isKnown || !isAbsolute):
		w.found(first, "", c)
	case !isPath && first.isLiteral() && hasScriptExtension(first.text):
		w.found(first, "", c).OnPath = true
	}
}

// arguments records the files that the named program runs or creates.
func (w *walker) arguments(name string, args []word, c context) {
	switch interpreter, isInterpreter := interpreterNamed(name); {
	case isInterpreter:
		w.interpreted(interpreter, name, args, c)
	case name == "cmd" && len(args) > 1 && strings.EqualFold(args[0].text, "/c") && hasScriptExtension(args[1].text) && !strings.Contains(args[1].text, " "):
		w.found(&args[1], name, c)
	case text.Among(name, "cp mv ln curl wget tee touch install mkdir git go cargo cc gcc esbuild tsc unzip tar"):
		for i := range args {
			w.mentionOf(&args[i]).created = true
		}
	}
}

func (w *walker) builtin(words []word, c context) bool {
	operands := words[1:]
	switch name := words[0].text; {
	case name == "cd" || name == "pushd" || name == "popd":
		if operands = slices.DeleteFunc(slices.Clone(operands), func(o word) bool { return text.Among(o.text, "-P -L -- /d") }); len(operands) == 0 {
			operands = []word{{span: words[0].span, expands: true}}
		}
		w.changeDir(&operands[0], c)
	case text.Among(name, "[ test which type hash where ls stat") || name == "command" && len(operands) > 0 && operands[0].text == "-v":
		w.tested(operands)
	case name == "chmod":
		for i := range operands {
			w.mentionOf(&operands[i]).chmod = true
		}
	case name == "." || name == "source":
		if len(operands) > 0 {
			w.found(&operands[0], name, c)
		}
	default:
		return false
	}
	return true
}

// options skips the options that open args. doubt says that the last was unknown, and so may own the next argument.
func (w *walker) options(p program, args []word, foldCase bool) (rest []word, isFile, doubt bool) {
	for len(args) > 0 && strings.HasPrefix(args[0].text, "-") {
		option, _, joined := strings.Cut(args[0].text, "=")
		if foldCase {
			option = strings.ToLower(option)
		}
		args, doubt = args[1:], false
		switch {
		case option == "--":
			return args, false, false
		case option == "-" || text.Among(option, p.inline) || !foldCase && endsInline(p, option):
			return nil, false, false
		case text.Among(option, p.file):
			return args, true, false
		case text.Among(option, p.chdir) && (joined || len(args) == 0):
			w.dir.unknown = true
		case text.Among(option, p.chdir):
			w.changeDir(&args[0], context{required: true})
			args = args[1:]
		case text.Among(option, p.valued) && !joined && len(args) > 0:
			args = args[1:]
		default:
			doubt = !joined && strings.HasPrefix(option, "--") && !text.Among(option, p.switches)
		}
	}
	return args, false, doubt
}

// endsInline recognizes clusters such as perl -ne, and joined values such as python -mjson.tool.
func endsInline(p program, cluster string) bool {
	if len(cluster) <= 2 || cluster[1] == '-' {
		return false
	}
	return text.Among(cluster[:2], p.inline) || len(cluster) <= 5 && text.Among("-"+cluster[len(cluster)-1:], p.inline)
}

// afterSubcommand returns the arguments that follow the subcommand which p needs, or none.
func (w *walker) afterSubcommand(p program, args []word) []word {
	if p.subcommands == "" {
		return args
	}
	if args, _, _ = w.options(p, args, false); len(args) == 0 || !text.Among(args[0].text, p.subcommands) {
		return nil
	}
	return args[1:]
}

// launched returns the command that a launcher runs.
func (w *walker) launched(p program, args []word) []word {
	args, _, _ = w.options(p, w.afterSubcommand(p, args), false)
	args = args[min(p.operands, len(args)):]
	for len(args) > 0 {
		name, _, isAssignment := strings.Cut(args[0].text, "=")
		if !isAssignment || strings.Contains(name, "/") {
			break
		}
		args = args[1:]
	}
	return args
}

func (w *walker) interpreted(p program, name string, args []word, c context) {
	if isShell(name) {
		w.shellArguments(p, name, args, c)
		return
	}
	foldCase := name == "pwsh" || name == "powershell"
	args, isFile, doubt := w.options(p, w.afterSubcommand(p, args), foldCase)
	if len(args) > 0 && args[0].text == "run" && (name == "deno" || name == "bun") {
		args, isFile, doubt = w.options(p, args[1:], false)
	}
	if len(args) == 0 || strings.HasPrefix(args[0].text, "npm:") || strings.HasPrefix(args[0].text, "jsr:") {
		return
	}
	if isFile || hasScriptExtension(args[0].text) || p.anyName && !doubt && args[0].isLiteral() {
		w.found(&args[0], name, c)
	}
}

// shellArguments reads a shell's options, which cluster: -lc, -euo pipefail.
func (w *walker) shellArguments(p program, name string, args []word, c context) {
	isCode := false
	for len(args) > 0 && strings.IndexAny(args[0].text, "-+") == 0 {
		option := args[0].text
		isCluster := !strings.HasPrefix(option, "--")
		if args = args[1:]; text.Among(option, p.inline) || isCluster && strings.Contains(option, "s") {
			return
		}
		isCode = isCode || isCluster && strings.Contains(option, "c")
		if len(args) > 0 && (text.Among(option, p.valued) || isCluster && strings.HasSuffix(option, "o")) {
			args = args[1:]
		}
	}
	if len(args) > 0 && isCode {
		w.nested(&args[0], name == "sh" || name == "dash", c)
	} else if len(args) > 0 {
		w.found(&args[0], name, c)
	}
}
