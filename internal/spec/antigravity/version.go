// Package antigravity is the table of facts about Antigravity: where it looks, what it reads, and what it does
// with a mistake. Each fact carries the versions that it holds for and its evidence. It is data:
// relations between fields belong in rules.
package antigravity

import (
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

// Version is a version of the Antigravity CLI, written as 1_005_019 for 1.5.19. Versions compare with <.
type Version int

// Newest is the newest version that the table describes.
const Newest Version = 1_005_019

// ParseVersion reads "1.5.19". A missing last number is 0.
func ParseVersion(s string) (Version, error) {
	parts := strings.Split(strings.TrimPrefix(s, "v"), ".")
	if len(parts) == 2 {
		parts = append(parts, "0")
	}
	var v Version
	for _, part := range parts {
		n, err := strconv.ParseUint(part, 10, 16)
		if err != nil || n > 999 || len(parts) != 3 {
			v = 0
			break
		}
		v = v*1000 + Version(n)
	}
	if v == 0 {
		return 0, fmt.Errorf("%q is not a version such as %s", s, Newest)
	}
	return v, nil
}

func (v Version) String() string {
	return fmt.Sprintf("%d.%d.%d", v/1_000_000, v/1000%1000, v%1000)
}

// The platforms, named as Go names them.
const (
	Linux   = "linux"
	Darwin  = "darwin"
	Windows = "windows"
)

// ThisSystem is the platform that decides the defaults. Only tests change it, to get the same findings everywhere.
var ThisSystem = runtime.GOOS

// Target is the Antigravity that a file is checked for.
type Target struct {
	Version         Version
	Platforms       []string
	PlatformsChosen bool     // by the user, rather than the default
	KnownEvents     []string // names newer than this table, which the user vouches for
	KnownTools      []string
}

// DefaultTarget is the newest version, on Linux, macOS and the system in use.
func DefaultTarget() *Target {
	t := &Target{Version: Newest, Platforms: []string{Linux, Darwin}}
	if ThisSystem == Windows {
		t.Platforms = append(t.Platforms, Windows)
	}
	return t
}

// OnWindows reports whether commands must work under cmd.exe.
func (t *Target) OnWindows() bool { return slices.Contains(t.Platforms, Windows) }

// OnUnix reports whether commands must work under sh.
func (t *Target) OnUnix() bool {
	return slices.Contains(t.Platforms, Linux) || slices.Contains(t.Platforms, Darwin)
}
