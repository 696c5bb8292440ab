package transcript

import (
	"path"
	"regexp"
	"strings"
	"sync"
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

// A Mover rewrites the paths of a run, so that its calls can be made again in another place.
type Mover struct {
	root      Root
	inText    *regexp.Regexp // the root, however it is spelt
	workspace string
}

// Mover returns what puts workspace for the root.
func (r Root) Mover(workspace string) *Mover {
	m := &Mover{root: r, workspace: workspace}
	if strings.Trim(r.dir, "/") != "" {
		pattern := strings.ReplaceAll(regexp.QuoteMeta(strings.ToValidUTF8(r.String(), "?")), "/", `[\\/]+`)
		if drive, _ := splitDrive(r.dir); drive != "" {
			pattern = "(?i:" + pattern + ")"
		}
		m.inText, _ = regexp.Compile(`(^|[^\w./-]|file:///?)` + pattern + `([^\w.-]|$)`) // nil for a root of absurd length
	}
	return m
}

var artifactFolder = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^.*/\.gemini/antigravity[^/]*/brain/[^/]+`)
})

// Path moves a recorded path. One in Antigravity's own folders gets ${artifacts} or ${home}, and any other stays as it is.
func (m *Mover) Path(recorded string) string {
	p := cleanPath(recorded)
	switch _, own, isOwn := strings.Cut(p, "/.gemini/"); {
	case recorded == "":
	case m.root.dir != "" && isWithin(resolve(m.root.dir, p), m.root.dir):
		return m.workspace + resolve(m.root.dir, p)[len(strings.TrimSuffix(m.root.dir, "/")):]
	case artifactFolder().MatchString(p):
		return artifactFolder().ReplaceAllLiteralString(p, "${artifacts}")
	case isOwn:
		return "${home}/.gemini/" + own
	}
	return recorded
}

// Text moves each mention of the root in a command line or other text.
func (m *Mover) Text(recorded string) string {
	if m.inText == nil {
		return recorded
	}
	to := "${1}" + strings.ReplaceAll(m.workspace, "$", "$$") + "${2}"
	moved := m.inText.ReplaceAllString(recorded, to)
	if moved != recorded && !m.inText.MatchString(m.workspace) { // two mentions can share the one character between them
		moved = m.inText.ReplaceAllString(moved, to)
	}
	return moved
}
