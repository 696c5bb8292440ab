package lsp

import (
	"net/url"
	"path/filepath"
	"runtime"
	"strings"

	"go.lsp.dev/uri"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// folder is a workspace folder.
type folder struct{ path, uri string }

// pathOf returns the clean, absolute path of a file URI. Any other URI has none.
func pathOf[S ~string](spelled S) (path string, ok bool) {
	if path, ok = slashPath(string(spelled), runtime.GOOS); !ok {
		return "", false
	}
	path = filepath.Clean(filepath.FromSlash(path))
	return path, filepath.IsAbs(path)
}

func slashPath(spelled, system string) (path string, ok bool) {
	const scheme = "file:"
	if len(spelled) < len(scheme) || !strings.EqualFold(spelled[:len(scheme)], scheme) {
		return "", false
	}
	parsed, err := uri.Parse(scheme + spelled[len(scheme):])
	if err != nil || strings.ContainsRune(parsed.Path(), 0) {
		return "", false
	}
	path, machine := parsed.Path(), parsed.Authority()
	switch {
	case machine != "" && machine != "localhost":
		return "//" + machine + path, system == antigravity.Windows
	case system == antigravity.Windows && len(path) >= 3 && path[2] == ':':
		return strings.ToUpper(path[1:2]) + path[2:], true // editors differ on the drive's case
	}
	return path, true
}

// uriOf spells a path as the editor would. Some editors compare URIs as text.
func (s *server) uriOf(path string) uri.URI {
	if doc := s.documents[path]; doc != nil {
		return doc.uri
	}
	for _, f := range s.folders {
		if path == f.path {
			return uri.URI(f.uri)
		}
		if rel, inside := disk.Inside(f.path, path); inside {
			escaped := strings.NewReplacer("+", "%20", "%2F", "/").Replace(url.QueryEscape(rel))
			return uri.URI(strings.TrimSuffix(f.uri, "/") + "/" + escaped)
		}
	}
	return uri.File(path)
}
