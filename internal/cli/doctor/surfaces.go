package doctor

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// find returns the files on this machine that paths of antigravity.Installations stand for. They may hold globs.
func (d *Doctor) find(patterns ...string) (paths []string) {
	for _, pattern := range patterns {
		base := d.paths.Home
		if rest, ok := strings.CutPrefix(pattern, "${"); ok {
			name, rest, _ := strings.Cut(rest, "}")
			base, pattern = d.system.Getenv(name), rest
		} else if strings.HasPrefix(pattern, "/") {
			base = d.system.Root
		}
		names, _ := fs.Glob(os.DirFS(base), strings.TrimPrefix(pattern, "/")) // the patterns are valid, and "" holds nothing
		for _, name := range names {
			paths = append(paths, filepath.Join(base, filepath.FromSlash(name)))
		}
	}
	return paths
}

// findSurfaces looks for each surface and reads its logs. It starts none of them.
func (d *Doctor) findSurfaces() {
	for _, install := range antigravity.Installations {
		logs := d.find(install.Logs...)
		d.readLogs(install.Surface, logs)
		isInstalled, version := install.Surface == antigravity.CLI && d.system.Installed(antigravity.CLIProgram), ""
		for _, program := range d.find(install.Programs...) {
			isInstalled, version = true, bundleVersion(program)
		}
		if !isInstalled && len(logs) == 0 && !d.hasBeenUsed(install.Data) {
			continue
		}
		if install.Surface == antigravity.CLI && d.machine.Version != 0 {
			version = d.machine.Version.String()
		}
		if version == "" {
			version = "(version unknown)"
		}
		d.machine.Surfaces, d.versions = append(d.machine.Surfaces, install.Surface), append(d.versions, string(install.Surface)+" "+version)
	}
}

// hasBeenUsed reports whether a surface's folder holds more than what a user or an installer puts there.
func (d *Doctor) hasBeenUsed(data string) bool {
	return slices.ContainsFunc(d.find(data+"/*"), func(path string) bool {
		place := antigravity.UserPlaceOf(d.paths.Home, path)
		return place == nil || place.Path == antigravity.CLISettings
	})
}

// bundleVersion returns the version of a macOS application, or "". Evidence: inferred from what macOS requires.
func bundleVersion(bundle string) string {
	plist, _ := disk.Read(filepath.Join(bundle, "Contents", "Info.plist"), model.MaxFileSize)
	if m := regexp.MustCompile(`CFBundleShortVersionString</key>\s*<string>([\d.]+)<`).FindStringSubmatch(plist); m != nil {
		return m[1]
	}
	return ""
}

// readAdminSettings takes one switch from a file that can also hold a key.
func (d *Doctor) readAdminSettings() {
	var settings struct {
		PluginControls struct{ PluginsDisabled bool }
	}
	for _, path := range d.find(antigravity.AdminSettings[runtime.GOOS]) {
		saved, _ := disk.Read(path, model.MaxFileSize) // it may be the administrator's alone
		if _, content := text.CutBOM(saved); json.Unmarshal([]byte(content), &settings) == nil && settings.PluginControls.PluginsDisabled {
			d.machine.PluginsOffBy = path
		}
	}
}
