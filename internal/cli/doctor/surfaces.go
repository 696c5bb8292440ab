package doctor

import (
	"encoding/json"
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

// locate returns where a path of antigravity.Installations is on this machine, or "".
func (d *Doctor) locate(path string) string {
	base := d.paths.Home
	if rest, ok := strings.CutPrefix(path, "${"); ok {
		name, rest, _ := strings.Cut(rest, "}")
		base, path = d.system.Getenv(name), rest
	} else if strings.HasPrefix(path, "/") {
		base = d.system.Root
	}
	if base == "" {
		return ""
	}
	return filepath.Join(base, filepath.FromSlash(path))
}

// matching returns the files that a path with a glob in its last name stands for.
func matching(pattern string) (paths []string) {
	entries, _ := disk.List(filepath.Dir(pattern)) // most of these folders do not exist
	for _, entry := range entries {
		if ok, _ := filepath.Match(filepath.Base(pattern), entry.Name); ok && pattern != "" {
			paths = append(paths, filepath.Join(filepath.Dir(pattern), entry.Name))
		}
	}
	return paths
}

// findSurfaces looks for each surface and reads its logs. It starts none of them.
func (d *Doctor) findSurfaces() {
	for _, install := range antigravity.Installations {
		var logs []string
		for _, pattern := range install.Logs {
			logs = append(logs, matching(d.locate(pattern))...)
		}
		d.readLogs(install.Surface, logs)
		isInstalled, version := install.Surface == antigravity.CLI && d.system.Installed(antigravity.CLIProgram), ""
		for _, program := range install.Programs {
			if _, err := os.Stat(d.locate(program)); err == nil {
				isInstalled, version = true, bundleVersion(d.locate(program))
			}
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
	return slices.ContainsFunc(matching(d.locate(data+"/*")), func(path string) bool {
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
	path := d.locate(antigravity.AdminSettings[runtime.GOOS])
	saved, _ := disk.Read(path, model.MaxFileSize) // few machines have one
	if _, content := text.CutBOM(saved); json.Unmarshal([]byte(content), &settings) == nil && settings.PluginControls.PluginsDisabled {
		d.machine.PluginsOffBy = path
	}
}
