// Package convert turns another tool's hooks into Antigravity's, for `aglint migrate` and for the fixes of a pasted file.
//
// A moved script is not changed. It runs behind the adapter, a script in the workspace that translates its input and its
// reply. The adapter finds the script, and the names to translate, in the table beside it.
package convert

import (
	"cmp"
	"embed"
	"encoding/json"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
	"github.com/aglint/aglint/internal/spec/foreign"
)

//go:embed adapters
var adapters embed.FS

// TablePath is where the adapter's table is, from the folder of hooks.json.
const TablePath = "hooks/adapted.json"

// Adapter is the adapter in one language.
type Adapter struct {
	Program string
	Path    string // from the folder of hooks.json
}

// The adapters do the same.
var (
	Python = Adapter{"python3", "hooks/adapter.py"}
	Node   = Adapter{"node", "hooks/adapter.mjs"}
)

// AdapterFor returns an adapter that starts on all of the target's platforms. Python has no one name on every system.
func AdapterFor(target *antigravity.Target) Adapter {
	if target.OnWindows() {
		return Node
	}
	return Python
}

// Source returns the adapter's text.
func (a Adapter) Source() string {
	data, _ := adapters.ReadFile("adapters/" + path.Base(a.Path)) // the tests run each one
	return text.Unix(string(data))
}

// Command returns the command of a handler that runs an entry of the table.
func (a Adapter) Command(event *antigravity.Event, name string) string {
	return strings.Join([]string{a.Program, a.Path, event.Name, name}, " ")
}

// Entry is a hook of another tool, as the table holds it.
type Entry struct {
	From       string            `json:"from"`
	Event      string            `json:"event"`
	Matcher    string            `json:"matcher,omitempty"` // a regular expression to find in the tool's old name
	Only       map[string]string `json:"only,omitempty"`    // the same for arguments
	Command    string            `json:"command"`
	Timeout    int               `json:"timeout"` // in seconds
	Env        map[string]string `json:"env,omitempty"`
	Async      bool              `json:"async,omitempty"` // its answer does not count
	FailClosed bool              `json:"failClosed,omitempty"`
	LoopLimit  *int              `json:"loop_limit,omitempty"`
}

// Table is the adapter's data.
type Table struct {
	Hooks     map[string]*Entry              `json:"hooks"`
	Tools     map[string]map[string][]string `json:"tools"` // by product, the old names of each of Antigravity's tools
	MCP       map[string]string              `json:"mcp"`
	Arguments map[string]string              `json:"arguments"`
	Variables map[string][]string            `json:"variables"`
}

// NewTable returns the names of all the products, and no hook.
func NewTable() *Table {
	t := &Table{map[string]*Entry{}, map[string]map[string][]string{}, map[string]string{}, map[string]string{}, map[string][]string{}}
	for _, p := range foreign.Products {
		t.Tools[p.ID], t.MCP[p.ID], t.Variables[p.ID] = map[string][]string{}, p.MCPTool("{server}", "{tool}"), p.Variables
		for _, old := range p.Tools {
			for _, tool := range p.Counterparts(old) {
				t.Tools[p.ID][tool] = append(t.Tools[p.ID][tool], old)
			}
		}
	}
	t.Arguments["TypeName"] = foreign.Argument("TypeName")
	for _, tool := range antigravity.Tools {
		for _, arg := range tool.Args {
			if old := foreign.Argument(arg.Name); old != arg.Name {
				t.Arguments[arg.Name] = old
			}
		}
	}
	return t
}

// NameIn returns the name of the entry that a handler's command has an adapter run, or "".
func NameIn(command string) string {
	if words := strings.Fields(command); len(words) == 4 && (words[1] == Python.Path || words[1] == Node.Path) {
		return words[3]
	}
	return ""
}

// Behind returns the entry that a handler's command has an adapter run, or nil. dir is the folder of hooks.json.
func Behind(files model.FS, dir, command string) *Entry {
	name := NameIn(command)
	if name == "" {
		return nil
	}
	var table Table
	saved, err := files.Read(filepath.Join(dir, filepath.FromSlash(TablePath)))
	if _, content := text.CutBOM(saved); err != nil || json.Unmarshal([]byte(content), &table) != nil {
		return nil
	}
	return table.Hooks[name]
}

// Scripts returns the words of the command that look like the path of a script in the project, from its root.
func (e *Entry) Scripts() (scripts []string) {
	line := regexp.MustCompile(`\$\(git rev-parse --show-toplevel[^()]*\)|\$\{?\w+_PROJECT_DIR(:-[^}]*)?\}?`).ReplaceAllString(e.Command, ".")
	line = strings.NewReplacer(`"`, "", `'`, "").Replace(line)
	for _, word := range strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t\n;&|()", r) }) {
		if variable, rest, _ := strings.Cut(word, "/"); strings.HasPrefix(variable, "$") && strings.HasPrefix(rest, ".") && !strings.Contains(variable, "HOME") {
			word = rest // as in $root/.claude/hooks/guard.sh
		}
		isScript := text.Among(path.Ext(word), ".sh .bash .py .js .mjs .cjs .ts .mts .rb .ps1") || strings.Contains(word, "/hooks/")
		if word = path.Clean(word); isScript && filepath.IsLocal(word) && !strings.ContainsAny(word, `$~*=<>,\`) && !slices.Contains(scripts, word) {
			scripts = append(scripts, word)
		}
	}
	return scripts
}

// Examples returns text that may pass the entry's patterns, so that probes can reach its script.
func (e *Entry) Examples() (examples []string) {
	for _, key := range slices.Sorted(maps.Keys(e.Only)) {
		pattern := strings.TrimSuffix(strings.TrimPrefix(e.Only[key], commandStart), commandEnd)
		examples = append(examples, strings.NewReplacer(anyWords, " example", anyFolders, "", anyName, "example", separator, "/").Replace(
			strings.TrimSuffix(strings.TrimPrefix(pattern, separator), pathEnd)))
	}
	return examples
}

// MCPExample returns an MCP tool that the entry's matcher names, if it names one.
func (e *Entry) MCPExample() (server, tool string, ok bool) {
	for name := range strings.SplitSeq(strings.NewReplacer("^", "", "$", "", "(", "", ")", "", ".*", "example").Replace(e.Matcher), "|") {
		if tool, ok := strings.CutPrefix(name, "MCP:"); ok {
			return "example", tool, true
		}
		for _, separator := range []string{"__", "_"} {
			if rest, ok := strings.CutPrefix(name, "mcp"+separator); ok {
				server, tool, _ = strings.Cut(rest, separator)
				return server, cmp.Or(tool, "example"), true
			}
		}
	}
	return "", "", false
}
