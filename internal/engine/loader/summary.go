package loader

import (
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// Summary is all that Load needs of one file. An edit that leaves it the same changes no other file's outcome.
type Summary struct {
	model.FileInfo
	verdict Verdict // from the file alone
	items   []Item

	name      string          // the one under which it can clash
	noCommand bool            // a skill without a slash command
	disabled  bool            // a manifest that says so
	sidecarID string          // see model.Sidecar
	personal  string          // a repository's folder for each user, as written
	registry  *registry       // nil for another kind
	plugins   map[string]bool // which ones config.json turns on or off
	sidecars  map[string]bool // which ones it has an entry for, and whether that turns them on
}

// Same reports whether two summaries, of which one may be nil, say the same.
func (s *Summary) Same(other *Summary) bool { return reflect.DeepEqual(s, other) }

// summarizer builds the summary of one file.
type summarizer struct {
	Loader
	*Summary
	file   *model.File
	target *antigravity.Target
}

// Summarize checks a file alone.
func (l Loader) Summarize(f *model.File, target *antigravity.Target) *Summary {
	s := summarizer{l, &Summary{FileInfo: f.FileInfo}, f, target}
	if !f.Kind.Info().Antigravity {
		return s.Summary
	}
	s.verdict = fileVerdict(f, target.Version)
	s.verdict.lower(s.versionVerdict())
	if f.ReadError == nil {
		s.name = f.Name
		s.addItems()
	}
	if len(s.items) == 0 && s.verdict.Status != "" {
		s.addFile()
	}
	for i := range s.items {
		if s.items[i].lower(s.verdict); s.verdict.Status == Skipped {
			s.items[i].Verdict = s.verdict // the file's reason comes before the item's own
		}
	}
	return s.Summary
}

// versionVerdict stops a file in a place that the target version does not read yet.
func (s summarizer) versionVerdict() Verdict {
	var v Verdict
	if s.Scope == model.Global && s.Kind == model.KindSkill {
		if place := antigravity.UserPlaceOf(s.Home, s.Path); place != nil {
			v = Verdict{Status: Skipped, Needs: place.Since}
		}
	} else if s.Kind == model.KindPlugin && filepath.Base(s.file.Dir()) == antigravity.ManifestFolders[0] {
		v = Verdict{Status: Unsure, Needs: antigravity.ManifestFolderSince} // another manifest may stand in for it
	}
	if s.target.Version >= v.Needs {
		return Verdict{}
	}
	v.Reason = "Antigravity reads this folder only from version " + v.Needs.String()
	return v
}

// add returns the new item, which is valid until the next is added.
func (s summarizer) add(kind, name string) *Item {
	s.items = append(s.items, Item{Verdict: Verdict{Status: Loads}, Kind: kind, Name: name})
	return &s.items[len(s.items)-1]
}

// addFile adds the item that stands for the whole file.
func (s summarizer) addFile() *Item {
	f, name := s.file, model.ItemNames(s.Path)[0]
	switch {
	case f.Kind.Is(model.KindMisplaced | model.KindRepoConfig), f.Misplaced != nil, f.Kind == model.KindRegistry && !s.isAtTop():
		name = s.Show(f.Path)
	case f.Kind == model.KindWorkflow:
		name = "/" + strings.TrimSuffix(name, ".md")
	case f.Kind.Is(model.KindSkill|model.KindAgent|model.KindPlugin) && f.Name != "":
		name = f.Name
	}
	return s.add(f.Kind.Info().Name, name)
}

func (s summarizer) addItems() {
	switch f := s.file; f.Kind {
	case model.KindHooks:
		s.hooks()
	case model.KindMCP:
		s.servers()
	case model.KindSkill:
		s.skill(s.addFile())
	case model.KindRule, model.KindInstructions:
		describeRule(s.addFile(), f.Rule())
	case model.KindWorkflow:
		s.addFile().Detail = "deprecated"
	case model.KindAgent:
		s.addFile().lower(agentVerdict(f, s.target))
	case model.KindSidecar:
		s.sidecar(s.addFile())
	case model.KindPlugin:
		s.addFile()
		s.disabled = f.Tree().Get("disabled").True()
	case model.KindRegistry:
		s.registryEntries()
	case model.KindRepoConfig:
		s.addFile()
		s.personal = f.Tree().Get("personal_customization_dir").Str()
	case model.KindCLISettings, model.KindUserConfig, model.KindProject:
		s.settings()
	default:
		s.addFile()
	}
}

// isAtTop reports whether the file lies directly in its customization folder or plugin.
func (s *Summary) isAtTop() bool { return s.Dir() == s.Root || s.Dir() == s.Plugin }

// namedAs returns the path by which a registry names the file.
func (s *Summary) namedAs() string {
	if s.Kind == model.KindPlugin {
		return s.Plugin
	}
	return s.Path
}

// names is a set of the names in a registry's filter.
type names map[string]bool

func namesIn(nodes []*tree.Node) names {
	set := names{}
	for _, name := range nodes {
		set[filepath.Base(name.Text)] = true
	}
	return set
}

func (set names) match(path string) bool {
	return len(set) > 0 && slices.ContainsFunc(model.ItemNames(path), func(name string) bool { return set[name] })
}
