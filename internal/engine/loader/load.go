package loader

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// file is a summary on its way to an outcome.
type file struct {
	*Summary
	out   Outcome
	place Verdict // whether the session looks where it is
}

// lower lowers the file's verdict, and with it those of its items.
func (f *file) lower(to Verdict) {
	f.out.lower(to)
	for i := range f.out.Items {
		f.out.Items[i].lower(to)
	}
}

// load is one session of Antigravity's, as it starts.
type load struct {
	Loader
	folders   []string
	files     []*file
	manifests map[string]*file // by the plugin's folder
	config    *Summary         // the user's config.json; empty if it was not read
	personal  string           // the user's own customization folder in the repository
}

// Load returns the outcome of each summary, in order. folders are those that count (see Folders). user is the login
// name, which selects a personal folder in the repository; it may be "".
func (l Loader) Load(summaries []*Summary, folders []string, user string) []*Outcome {
	session := &load{Loader: l, folders: folders, manifests: map[string]*file{}, config: &Summary{}}
	outcomes := make([]*Outcome, len(summaries))
	for i, s := range summaries {
		f := &file{Summary: s, out: Outcome{Verdict: Verdict{Status: Loads}, Items: slices.Clone(s.items)}}
		f.out.lower(s.verdict)
		session.index(f, user)
		session.files, outcomes[i] = append(session.files, f), &f.out
	}
	for _, f := range session.files {
		f.place = session.placeVerdict(f)
	}
	session.applyRegistries()
	for _, f := range session.files {
		session.applyPlace(f)
	}
	session.applyClashes(model.KindPlugin)
	for _, f := range session.files {
		session.applyPlugin(f)
		session.applySidecarEntry(f)
	}
	session.applyClashes(model.KindSkill | model.KindAgent)
	session.applyCommands()
	session.applyHookSwitches()
	session.applyServerNames()
	return outcomes
}

func (l *load) index(f *file, user string) {
	switch {
	case f.Kind == model.KindPlugin && (f.Misplaced == nil || l.manifests[f.Plugin] == nil):
		l.manifests[f.Plugin] = f
	case f.verdict.Stopped():
	case f.Kind == model.KindUserConfig:
		l.config = f.Summary
	case f.Kind == model.KindRepoConfig && user != "" && l.placeVerdict(f).Status == "":
		l.personal = model.PersonalRoot(f.Path, f.personal, user)
	}
}

// placeVerdict says whether the session looks where a file is.
func (l *load) placeVerdict(f *file) Verdict {
	home := f.Workspace
	switch {
	case f.Scope == model.Global, f.Root != "" && f.Root == l.personal:
		return Verdict{}
	case f.Kind == model.KindRepoConfig:
		home = filepath.Dir(f.Dir())
	case f.Kind == model.KindInstructions && f.Root == "" && f.Plugin == "":
		home = f.Dir()
	case f.Scope == model.NotInstalled && f.Plugin == "" && isPluginFolder(f.Dir()):
		return skipped("its folder has no plugin.json")
	case f.Scope == model.NotInstalled:
		return Verdict{Status: Elsewhere, Reason: "loads once it is installed"}
	}
	if slices.Contains(l.folders, home) {
		return Verdict{}
	}
	return Verdict{Status: Elsewhere, Reason: "loads in a session that starts in " + l.Show(home)}
}

// isPluginFolder reports whether dir is where an installed plugin would be.
func isPluginFolder(dir string) bool {
	plugins := filepath.Dir(dir)
	return filepath.Base(plugins) == "plugins" && slices.Contains(antigravity.RootNames, filepath.Base(filepath.Dir(plugins)))
}

// applyPlace also applies a plugin's switch, which has no effect until the plugin is installed.
func (l *load) applyPlace(f *file) {
	if manifest := l.manifests[f.Plugin]; manifest == nil || manifest.place.Status != "" {
		f.lower(f.place) // else a registry may have brought in the whole plugin
	}
	if f.Kind != model.KindPlugin || f.Scope == model.NotInstalled {
		return
	}
	if enabled, isSet := l.config.plugins[filepath.Base(f.Plugin)]; isSet && !enabled {
		f.lower(off("it is disabled in " + l.Show(l.config.Path)))
	} else if !isSet && f.disabled {
		f.lower(off(`"disabled" is true`))
	}
}

// applyPlugin gives the parts of a plugin its name and its verdict.
func (l *load) applyPlugin(f *file) {
	manifest := l.manifests[f.Plugin]
	if manifest == nil || f.Kind == model.KindPlugin {
		return
	}
	if separator := map[model.Kind]string{model.KindSkill: ":", model.KindMCP: "_"}[f.Kind]; separator != "" && f.Misplaced == nil {
		for i := range f.out.Items {
			f.out.Items[i].Name = cmp.Or(manifest.name, filepath.Base(f.Plugin)) + separator + f.out.Items[i].Name
		}
	}
	v := manifest.out.Verdict
	switch v.By = manifest.Path; v.Status {
	case Skipped, Off:
		v.Reason = "its plugin is " + string(v.Status)
	case Unsure:
		v.Reason = "its plugin may not load"
	default:
		return
	}
	f.lower(v)
}

// applySidecarEntry turns off a sidecar that config.json does not turn on. The file itself stays valid.
func (l *load) applySidecarEntry(f *file) {
	if f.sidecarID == "" || f.Scope == model.NotInstalled {
		return
	}
	f.out.ConfigKey = f.sidecarID
	if _, hasEntry := l.config.sidecars[f.sidecarID]; !hasEntry && l.manifests[f.Plugin] != nil {
		// No source says whether the key holds the plugin's folder or its name.
		f.out.ConfigKey = l.manifests[f.Plugin].name + "/" + filepath.Base(f.Dir())
	}
	switch {
	case l.config.sidecars[f.out.ConfigKey]:
	case f.Scope == model.Global:
		f.out.Items[0].lower(off("it is not enabled in ~/" + antigravity.GlobalRoot + "/config.json"))
	default:
		f.out.Items[0].lower(unsure("sidecars are known to start only from ~/" + antigravity.GlobalRoot + ", once config.json enables them"))
	}
}
