package sandbox

import (
	"slices"
	"strings"
)

// seatbeltRules deny everything but what a command-line program needs to start. No rule allows the network, the
// keychain, preferences, Apple events or launching an application. The system services are those of Apple's
// system.sb that look up users and write logs. "deny default" leaves open the two fcntl commands that change a file
// through a read-only descriptor. V8 and the JVM ask about the processor with what counts as a sysctl write.
const seatbeltRules = `(version 1)
(deny default)
(deny system-fcntl (fcntl-command 80 110))
(deny mach-lookup (xpc-service-name-prefix ""))
(allow process-fork process-exec)
(allow signal (target same-sandbox))
(allow process-info* (target same-sandbox))
(allow sysctl-read)
(deny sysctl-read (sysctl-name-prefix "kern.procargs"))
(allow sysctl-write (sysctl-name "kern.tcsm_enable") (sysctl-name "kern.grade_cputype"))
(allow ipc-posix-sem)
(allow ipc-posix-shm-read* (ipc-posix-name "apple.shm.notification_center"))
(allow mach-lookup
  (global-name "com.apple.system.opendirectoryd.libinfo") (global-name "com.apple.system.opendirectoryd.membership")
  (global-name "com.apple.bsd.dirhelper") (global-name "com.apple.system.notification_center")
  (global-name "com.apple.logd") (global-name "com.apple.system.logger"))
(allow file-read-metadata file-test-existence)
(allow file-read* (literal "/") (literal "/dev/random") (literal "/dev/urandom") (literal "/dev/autofs_nowait"))
(allow file-read* file-write-data file-ioctl
  (literal "/dev/null") (literal "/dev/zero") (literal "/dev/dtracehelper") (subpath "/dev/fd"))
`

// portableMktemp stands in for macOS's mktemp, which prefers the user's real temporary folder to TMPDIR
// unless it is given a template. That folder and /private/tmp are shared with other programs, and so stay closed.
const portableMktemp = `#!/bin/sh
flags=
while getopts :dqut: option; do
	case $option in
	d | q | u) flags="$flags -$option" ;;
	t) ;;
	*) exec /usr/bin/mktemp "$@" ;;
	esac
done
[ "$OPTIND" -gt $# ] || exec /usr/bin/mktemp "$@"
exec /usr/bin/mktemp $flags "$TMPDIR/tmp.XXXXXXXXXX"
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
