// Package version says which release this is.
package version

import (
	"runtime/debug"
	"strings"
)

// release is set by the linker in a released archive.
var release string

// String returns the release's version, else the one that go install recorded, else "devel".
func String() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version[1:]
	}
	return "devel"
}
