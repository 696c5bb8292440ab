package python

import (
	_ "embed"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/aglint/aglint/analysis/internal/syntax/neutral"
	"github.com/aglint/aglint/internal/base/text"
)

//go:embed library.txt
var definitions string

var library = sync.OnceValue(func() *neutral.Language { return new(neutral.Language).Define(definitions) })

// Language describes Python. No interpreter from inside the given folders is run.
func Language(untrustedFolders ...string) *neutral.Language {
	language := *library()
	language.Locate = locate
	language.Lower = func(_, source string) (*neutral.Node, error) {
		tree, err := Shared.Parse(source, untrustedFolders)
		var mistake *SyntaxError
		switch {
		case errors.Is(err, ErrNotFound):
			return nil, fmt.Errorf("%w: %w", neutral.ErrNoInterpreter, err)
		case errors.As(err, &mistake) && mistake.NeedsMinor > 0: // the hook may get a newer Python than this one
			return nil, fmt.Errorf("it seems to need Python 3.%d", mistake.NeedsMinor)
		case mistake != nil:
			return nil, &neutral.SyntaxError{Message: mistake.Message, Span: mistake.Span}
		case err != nil:
			return nil, err
		}
		return block(tree, "body"), nil
	}
	return &language
}

// standardModules are those that hooks commonly import. A file that merely lies nearby must not be taken for one.
const standardModules = `__future__ abc argparse ast asyncio base64 collections contextlib copy dataclasses datetime enum fnmatch
	functools glob hashlib importlib io itertools json logging math os pathlib platform random re select shlex shutil signal socket
	sqlite3 string subprocess sys tempfile textwrap threading time traceback types typing unicodedata urllib uuid warnings`

func locate(module, from, main string) []string {
	name := strings.TrimLeft(module, ".")
	parts := strings.Split(name, ".")
	var folders []string
	if dots := len(module) - len(name); dots > 0 {
		folders = []string{filepath.Join(from, strings.Repeat("../", dots-1))}
	} else if !text.Among(parts[0], standardModules) {
		// Python looks only in the first. The others are what hooks add to sys.path.
		above := filepath.Dir(main)
		folders = slices.Compact([]string{main, from, filepath.Join(main, "lib"), above, filepath.Join(above, "lib"), filepath.Dir(above)})
	}
	var files []string
	for _, folder := range folders {
		path := filepath.Join(folder, filepath.Join(parts...))
		files = append(files, filepath.Join(path, "__init__.py"))
		if name != "" {
			files = append(files, path+".py")
		}
	}
	return files
}

// at returns a neutral node with the place of n.
func (n *Node) at(op neutral.Op, kids ...*neutral.Node) *neutral.Node { return n.with(op, "", kids...) }

func (n *Node) with(op neutral.Op, s string, kids ...*neutral.Node) *neutral.Node {
	return &neutral.Node{Op: op, Text: s, Kids: kids, Span: n.Span}
}

// lastName returns b for both b and a.b, called or not. It serves the few names that act as syntax, such as staticmethod.
func (n *Node) lastName() string {
	switch {
	case n.Is("Call"):
		return n.Get("func").lastName()
	case n.Is("Name", "Attribute"):
		return n.Text
	}
	return ""
}
