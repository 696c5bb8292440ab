package antigravity

import (
	"path/filepath"

	"github.com/aglint/aglint/internal/base/disk"
)

// Where Antigravity looks. Evidence: official, the customization-discovery, skills and sidecars pages at
// antigravity.google, unless a row says otherwise.

// RootNames are the names of a customization folder, the preferred one first.
var RootNames = []string{".agents", ".agent", "_agents", "_agent"}

// ManifestFolders hold a plugin's manifest, in order of precedence. After them comes the plugin's own folder.
var ManifestFolders = []string{".antigravity-plugin", ".gemini-plugin"}

// ManifestFolderSince is the first version that reads the first of them. Evidence: official, the CLI's changelog.
const ManifestFolderSince Version = 1_003_002

// RegistryNames are the files that add paths to a customization folder or a plugin.
var RegistryNames = []string{"skills.json", "rules.json", "agents.json", "plugins.json", "sidecars.json", "workflows.json"}

// GlobalRoot is the user's customization folder, below the home folder.
const GlobalRoot = ".gemini/config"

// UserPlace is a file or folder below the home folder, beside GlobalRoot, that holds customizations.
type UserPlace struct {
	Path    string
	Holds   string  // its counterpart inside a customization folder
	Only    Surface // the one program that is known to read it, or "" for all
	Retired string  // why it is not read; "" if it is
	Shared  bool    // other tools keep files there too
	Since   Version // the first version that reads it, or 0
}

// Surface is one of the three programs that Antigravity comes as.
type Surface string

// The surfaces, as a sentence names them.
const (
	CLI Surface = "CLI"
	App Surface = "app"
	IDE Surface = "IDE"
)

// UserPlaceOf returns the row of UserPlaces that a path is in, or nil.
func UserPlaceOf(home, path string) *UserPlace {
	for i, place := range UserPlaces {
		if home != "" && disk.Contains(filepath.Join(home, filepath.FromSlash(place.Path)), path) {
			return &UserPlaces[i]
		}
	}
	return nil
}

// CLISettings is the CLI's own settings file, below the home folder.
const CLISettings = ".gemini/antigravity-cli/settings.json"

// GeminiSettings is Gemini CLI's settings file, below the home folder. Measured on CLI 1.2.3: hooks there do not run.
const GeminiSettings = ".gemini/settings.json"

// UserPlaces lists them all.
var UserPlaces = []UserPlace{
	{Path: ".agents/skills", Holds: "skills", Since: 1_005_016},
	{Path: ".gemini/AGENTS.md", Holds: "AGENTS.md"},
	{Path: ".gemini/GEMINI.md", Holds: "GEMINI.md"},
	{Path: ".gemini/skills", Holds: "skills", Only: CLI},
	{Path: ".gemini/antigravity-cli/skills", Holds: "skills", Only: CLI},
	{Path: ".gemini/antigravity/skills", Holds: "skills", Only: IDE},
	{Path: CLISettings, Holds: "settings.json"},
	{Path: GeminiSettings, Holds: "hooks.json"},
	// Measured on App 2.3.1 and CLI 1.0.6.
	{Path: ".gemini/antigravity/mcp_config.json", Holds: "mcp_config.json", Retired: "Antigravity has not read this location since version 2.0"},
	// The rest are reported.
	{Path: ".gemini/hooks.json", Holds: "hooks.json", Retired: hooksNeverRun},
	{Path: ".gemini/antigravity-cli/hooks.json", Holds: "hooks.json", Retired: hooksNeverRun},
	{Path: ".gemini/antigravity-cli/plugins", Holds: "plugins", Retired: olderLocation},
	{Path: ".gemini/antigravity/global_skills", Holds: "skills", Retired: olderLocation},
	{Path: ".gemini/antigravity/global_workflows", Holds: "global_workflows", Retired: olderLocation},
	{Path: ".gemini/antigravity/sidecars", Holds: "sidecars", Retired: olderLocation},
	{Path: ".gemini/jetski/sidecars", Holds: "sidecars", Retired: olderLocation},
	{Path: ".gemini/antigravity-cli/agents", Holds: "agents", Retired: unreadLocation},       // the CLI's changelog says that it once showed this in error
	{Path: ".gemini/antigravity-cli/workflows", Holds: "workflows", Retired: unreadLocation}, // measured on CLI 1.0.13
	{Path: ".agent/skills", Holds: "skills", Retired: unreadLocation},
	// No source names these, which are easily taken for the global folder.
	{Path: ".gemini/rules", Holds: "rules", Retired: undocumentedLocation},
	{Path: ".gemini/workflows", Holds: "workflows", Retired: undocumentedLocation},
	{Path: ".gemini/antigravity-cli/rules", Holds: "rules", Retired: undocumentedLocation},
	{Path: ".gemini/antigravity-cli/sidecars", Holds: "sidecars", Retired: undocumentedLocation},
	{Path: ".gemini/antigravity/rules", Holds: "rules", Retired: undocumentedLocation},
	{Path: ".gemini/antigravity/workflows", Holds: "workflows", Retired: undocumentedLocation},
	{Path: ".gemini/antigravity/agents", Holds: "agents", Retired: undocumentedLocation},
	{Path: ".agent/rules", Holds: "rules", Retired: undocumentedLocation},
	{Path: ".agent/workflows", Holds: "workflows", Retired: undocumentedLocation},
	{Path: ".agents/rules", Holds: "rules", Retired: undocumentedLocation, Shared: true},
	{Path: ".agents/workflows", Holds: "workflows", Retired: undocumentedLocation, Shared: true},
	{Path: ".gemini/mcp_config.json", Holds: "mcp_config.json", Retired: undocumentedLocation},
	{Path: ".gemini/antigravity-cli/mcp_config.json", Holds: "mcp_config.json", Retired: undocumentedLocation},
	{Path: ".gemini/antigravity/hooks.json", Holds: "hooks.json", Retired: undocumentedLocation},
}

const (
	hooksNeverRun        = "hooks in this file are reported never to run, even when the log says that they loaded"
	olderLocation        = "only older versions of Antigravity are known to read this location"
	unreadLocation       = "Antigravity does not read this location"
	undocumentedLocation = "Antigravity is not known to read this location"
)

// ForeignFolders belong to other tools, whose files are never checked.
var ForeignFolders = []string{
	".claude", ".codex", ".cursor", ".windsurf", ".codeium", ".opencode", ".kiro", ".qwen", ".cline", ".roo",
	".kilocode", ".trae", ".factory", ".continue", ".augment", ".copilot", ".goose", ".junie",
	".claude-plugin", ".codex-plugin", ".cursor-plugin",
}

// ForeignManifests mark a plugin of another tool, whose hooks folder is that tool's.
var ForeignManifests = []string{".claude-plugin", ".codex-plugin", ".cursor-plugin", "gemini-extension.json"}
