package model

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// DropCommentKeys is for a parser. It skips the unknown keys that people use as comments in JSON.
func (f *File) DropCommentKeys() {
	f.SchemaErrors = slices.DeleteFunc(f.SchemaErrors, func(p tree.SchemaError) bool {
		return p.Kind == tree.UnknownKey && p.Suggestion == "" && IsCommentKey(p.Node.Name())
	})
}

// IsCommentKey recognises a key such as "_comment" or "//".
func IsCommentKey(key string) bool {
	return strings.IndexAny(key, "_/#") == 0 || strings.HasPrefix(text.Fold(key), "comment")
}

// Manifest is a plugin.json.
type Manifest struct {
	Skills   []*Source
	Logo     *Reference // nil unless it is a plain relative path
	LogoSize [2]int     // in pixels; zero unless it is a PNG
}

// Manifest returns the file's manifest, or nil for another kind.
func (f *File) Manifest() *Manifest { return contentAs[*Manifest](f) }

// Servers is an mcp_config.json.
type Servers struct {
	List      []*Server
	Unwrapped []*tree.Node // top-level members that are servers, where there is no "mcpServers"
}

// Servers returns the file's servers, or nil for another kind.
func (f *File) Servers() *Servers { return contentAs[*Servers](f) }

// Server is one MCP server.
type Server struct {
	Node      *tree.Node
	URL       *tree.Node // the one that counts; nil for a local server
	Program              // empty for a remote one
	Disabled  bool
	Explained bool // a SchemaError says why it has no transport

	Credentials []Credential
}

// Credential is a secret that is written out. Its span is among the file's Secrets.
type Credential struct {
	Span   text.Span
	Holder string // the variable, header or flag, or else the server's key that it is under
}

// Registry is skills.json or one of its like.
type Registry struct {
	Holds    Kind // 0 when its name does not say
	Entries  []*Source
	Inherits []*Source
	Exclude  []*tree.Node
}

// Registry returns the file's registry, or nil for another kind.
func (f *File) Registry() *Registry { return contentAs[*Registry](f) }

// Source is a path that a registry or a manifest loads from.
type Source struct {
	*Reference
	IncludeOnly, Exclude []*tree.Node

	Outside   bool         // it leaves the repository, or the plugin
	Refused   bool         // and the target version skips it for that
	Empty     bool         // it holds no item at the depth that is scanned
	Nested    string       // then, an item one level further down, from the folder
	Unmatched []*tree.Node // the names in IncludeOnly that match nothing
	Filtered  []string     // items that its filters leave out, and that no other entry of the file loads
}

// ItemNames returns the names by which a registry's filters match the item in a file, or in a plugin's folder.
func ItemNames(path string) []string {
	dir, name := filepath.Split(path)
	switch name {
	case "SKILL.md", "agent.md", "sidecar.json":
		return []string{filepath.Base(dir)}
	}
	return []string{name, strings.TrimSuffix(name, ".md")}
}

// IsUnexpanded reports whether the path counts on ~ or a variable.
func (s *Source) IsUnexpanded() bool {
	return strings.IndexAny(s.Written, "~$%") == 0 || strings.Contains(s.Written, "${")
}

// IsNetworkPath reports whether the path is a Windows UNC or device path.
func (s *Source) IsNetworkPath() bool {
	return strings.HasPrefix(strings.ReplaceAll(s.Written, `\`, "/"), "//")
}

// HasDrive reports whether the path starts with a Windows drive.
func (s *Source) HasDrive() bool { return strings.IndexByte(s.Written, ':') == 1 }

// PersonalRoot returns the customization folder that a repository's .gemini/config.json, at path, gives a user, or "".
// pattern is its "personal_customization_dir".
func PersonalRoot(path, pattern, user string) string {
	dir := strings.ReplaceAll(pattern, "{user}", user)
	if !filepath.IsLocal(dir) {
		return ""
	}
	return filepath.Join(filepath.Dir(filepath.Dir(path)), dir, antigravity.RootNames[0])
}
