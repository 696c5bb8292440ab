package transcript

import (
	"path"
	"strings"
)

// No system takes a longer path, so one counts as unreadable. That bounds the cost of comparing them.
const longestPath = 32 << 10

// cleanPath gives paths from any system one form, without consulting this one: forward slashes, no dots, and a
// Windows drive as /c:. What starts at a home folder counts as absolute.
func cleanPath(p string) string {
	p = strings.ReplaceAll(p, `\`, "/")
	p = strings.TrimPrefix(strings.TrimPrefix(p, "file://"), "//?/")
	if drive, rest := splitDrive("/" + strings.TrimPrefix(p, "/")); drive != "" {
		return strings.TrimSuffix(strings.ToLower(drive)+path.Clean("/"+rest), "/")
	}
	if p == "~" || strings.HasPrefix(p, "~/") {
		return "/~" + strings.TrimSuffix(path.Clean(p[1:]+"/"), "/")
	}
	return path.Clean(p)
}

func splitDrive(p string) (drive, rest string) {
	if len(p) >= 3 && p[0] == '/' && p[2] == ':' && 'a' <= p[1]|0x20 && p[1]|0x20 <= 'z' {
		return p[:3], p[3:]
	}
	return "", p
}

func displayPath(p string) string {
	if drive, _ := splitDrive(p); drive != "" {
		return p[1:]
	}
	return p
}

func resolve(root, p string) string {
	if path.IsAbs(p) {
		return p
	}
	return path.Join(root, p)
}

func isWithin(p, dir string) bool {
	dir = strings.TrimSuffix(dir, "/")
	return len(p) >= len(dir) && samePath(p[:len(dir)], dir) && (len(p) == len(dir) || p[len(dir)] == '/')
}

// samePath ignores case on a Windows drive.
func samePath(a, b string) bool {
	drive, _ := splitDrive(a)
	return a == b || drive != "" && strings.EqualFold(a, b)
}
