package sandbox

import (
	"slices"
	"strings"
)

// seatbeltRules deny everything but what a command-line program needs to start. No rule allows the network, the
// keychain, Apple events or launching an application.
const seatbeltRules = `(version 1)
(deny default)
(allow process-fork process-exec)
(allow signal (target same-sandbox))
(allow process-info* (target same-sandbox))
(allow sysctl-read)
(deny sysctl-read (sysctl-name-prefix "kern.procargs"))
(allow ipc-posix-sem)
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo"))
(allow file-read-metadata)
(allow file-read* (literal "/") (literal "/dev/random") (literal "/dev/urandom"))
(allow file-read* file-write-data file-ioctl (literal "/dev/null") (literal "/dev/zero") (subpath "/dev/fd"))
`

// seatbeltProfile returns the profile for macOS's sandbox-exec. It is built on every system, so that it is tested.
func seatbeltProfile(s *setup) string {
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`)
	var profile strings.Builder
	profile.WriteString(seatbeltRules)
	allow := func(operations string, paths []string) {
		profile.WriteString("(allow " + operations)
		for _, path := range paths {
			profile.WriteString("\n  (subpath \"" + quote.Replace(path) + "\")")
		}
		profile.WriteString(")\n")
	}
	allow("file-read* file-map-executable", slices.Concat(s.Readable, []string{s.toolsDir(), s.Program}))
	allow("file-read* file-map-executable file-write*", s.writable())
	return profile.String()
}
