package antigravity

import (
	"regexp"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/tree"
)

// Gap is a program, or a use of one, that some systems lack as they are shipped.
type Gap struct {
	Programs string // separated by spaces; "*.cmd" is every name with that ending
	With     string // a regular expression that the arguments must match, or ""
	Without  string // one that they must not match, or ""
	Systems  []string
	Fact     string // completes "on SYSTEM, PROGRAM …"; "" says that it is missing
	Help     string

	// Level is the most that it deserves. The zero value is Warning.
	Level tree.Level
	// Often marks what many people install, or use only on their own machine. It counts only for platforms that the user chose.
	Often bool
	// InBash marks a feature of bash 4. Other shells are not checked for it.
	InBash bool
}

// CaseConversion stands for ${x,,} and ${x^^} among programs.
const CaseConversion = "${x,,}"

var (
	onMac     = []string{Darwin}
	onLinux   = []string{Linux}
	onUnix    = []string{Linux, Darwin}
	onWindows = []string{Windows}
)

const needsBash4 = "needs bash 4, and the system has 3.2"

// gaps were met with other agent tools, where they were measured or reported for timeout, mapfile, stat, cmd, powershell and python3.
// The rest are general knowledge of these systems.
var gaps = []Gap{
	{Programs: "timeout", Systems: onMac, Help: `test for it with "command -v timeout"; a hook can use its own "timeout" key`},
	{Programs: "flock setsid tac nproc", Systems: onMac, Help: `test for it with "command -v", and do without it otherwise`},
	{Programs: "stat", With: `(^| )(-L?c|--format|--printf)`, Systems: onMac, Fact: "has no -c", Help: `fall back on "stat -f", or use "wc -c" for a size`},
	{Programs: "date", With: `(^| )(-u?d|--date)`, Systems: onMac, Fact: "has no -d", Help: `fall back on "date -v" or "date -j -f"`},
	{Programs: "grep", With: `(^| )(-[a-zA-Z]*P[a-zA-Z]*|--perl-regexp)( |$)`, Systems: onMac, Fact: "has no -P", Help: `use "grep -E", or perl`},
	{Programs: "sed", With: `(^| )-i (-|[^ .])`, Systems: onMac, Fact: "reads the word after -i as a backup suffix", Help: `write "-i.bak", which works everywhere`},
	{Programs: "mapfile readarray", Systems: onMac, InBash: true, Fact: needsBash4, Help: `use a "while read" loop`},
	{Programs: "declare local typeset", With: `^-[a-z]*A`, Systems: onMac, InBash: true, Fact: "has no -A before bash 4, and the system has 3.2", Help: `use "case", or two plain arrays`},
	{Programs: CaseConversion, Systems: onMac, InBash: true, Fact: needsBash4, Help: `use "tr"`},

	{Programs: "stat", With: `^-f ?%`, Systems: onLinux, Fact: "reads -f as \"file system\", not \"format\"", Help: `try "stat -c" first, and fall back on this`},
	{Programs: "date", With: `(^| )-(v[-+0-9 ]|j)`, Systems: onLinux, Fact: "has neither -v nor -j", Help: `fall back on "date -d"`},
	{Programs: "sed", With: `(^| )-i  `, Systems: onLinux, Fact: "reads the empty word after -i as its script", Help: `write "-i.bak", which works everywhere`},
	{Programs: "osascript afplay say pbcopy pbpaste terminal-notifier", Systems: []string{Linux, Windows}, Often: true, Help: testFirst},
	{Programs: "notify-send xdg-open paplay aplay xclip", Systems: []string{Darwin, Windows}, Often: true, Help: testFirst},

	{Programs: "powershell powershell.exe", Systems: onUnix, Help: `on that system, PowerShell is "pwsh"; ` + onlyWindows},
	{Programs: "cmd cmd.exe", Systems: onUnix, Help: `name the program itself, without "cmd /c"; ` + onlyWindows},
	{Programs: "py pythonw", Systems: onUnix, Help: `on that system, Python is "python3"; ` + onlyWindows},
	{Programs: "wsl *.cmd *.bat *.exe", Systems: onUnix, Fact: "cannot be started", Help: "name the program without its ending; " + onlyWindows},

	{
		Programs: "powershell powershell.exe", With: `(?i)\.ps1\b`, Without: `(?i)(^| )[-/]e[px]|Set-ExecutionPolicy`, Systems: onWindows, Level: tree.Note, Often: true,
		Fact: "refuses a script under the default execution policy", Help: `add "-ExecutionPolicy Bypass" before the script`,
	},
	{Programs: "python3", Systems: onWindows, Level: tree.Note, Often: true, Fact: "is often a stub that only opens the Store", Help: `use "py -3" or "python" there, or "uv run" everywhere`},
	{Programs: "sh bash zsh env", Systems: onWindows, Level: tree.Note, Often: true, Fact: "is usually not on PATH", Help: "Git for Windows does not add it by default; node and uv work everywhere"},
	{Programs: "timeout", Without: `(?i)^/t`, Systems: onWindows, Fact: "only waits, and runs nothing", Help: `a hook can use its own "timeout" key`},
}

const (
	testFirst   = `test for it with "command -v", and use each system's own program`
	onlyWindows = `if everyone uses Windows, put "platforms: [windows]" in .aglint.yaml`
)

// Gap returns what keeps a program from working on one of the target's platforms, or nil. It prefers the platform that matters most.
// A platform that is only a default, and not the one in use, gets a note.
func (t *Target) Gap(program string, args []string) (gap *Gap, system string, level tree.Level) {
	for i := range gaps {
		if g := &gaps[i]; g.fits(program, args) {
			for _, lacking := range g.Systems {
				if l := t.levelOf(g, lacking); l > level {
					gap, system, level = g, lacking, l
				}
			}
		}
	}
	return gap, system, level
}

// Interpreter returns the words that start a script with this ending on the target's platforms, or "".
// Where they differ, the system in use counts.
func (t *Target) Interpreter(ending string) string {
	onWindows := t.OnWindows() && (ThisSystem == Windows || !t.OnUnix())
	switch ending {
	case ".sh":
		return "sh"
	case ".js", ".mjs", ".cjs":
		return "node"
	case ".py":
		if onWindows {
			return "python"
		}
		return "python3"
	case ".ps1":
		if onWindows {
			return "powershell -NoProfile -ExecutionPolicy Bypass -File"
		}
		return "pwsh -NoProfile -File"
	}
	return ""
}

func (t *Target) levelOf(g *Gap, system string) tree.Level {
	switch {
	case !slices.Contains(t.Platforms, system), g.Often && !t.PlatformsChosen:
		return 0
	case g.Level == tree.Note, !t.PlatformsChosen && system != ThisSystem:
		return tree.Note
	}
	return tree.Warning
}

func (g *Gap) fits(program string, args []string) bool {
	for name := range strings.FieldsSeq(g.Programs) {
		if ending, isEnding := strings.CutPrefix(name, "*"); name == program || isEnding && strings.HasSuffix(program, ending) {
			matches := func(pattern string) bool { return regexp.MustCompile(pattern).MatchString(strings.Join(args, " ")) }
			return (g.With == "" || matches(g.With)) && (g.Without == "" || !matches(g.Without))
		}
	}
	return false
}

// SystemName returns what people call a platform.
func SystemName(platform string) string {
	return map[string]string{Linux: "Linux", Darwin: "macOS", Windows: "Windows"}[platform]
}
