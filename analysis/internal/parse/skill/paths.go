package skill

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/aglint/aglint/internal/spec/antigravity"
)

const scriptsFolder = "scripts"

// bundleFolders are those in which skills keep their files.
var bundleFolders = []string{scriptsFolder, "references", "reference", "resources", "assets", "templates", "examples"}

func isBundleFolder(name string) bool { return slices.Contains(bundleFolders, name) }

// endsInSkillFolder reports whether a slash after s may be part of a path that concerns a skill. Code without one is not looked at.
func endsInSkillFolder(s string) bool {
	endsIn := func(name string) bool { return strings.HasSuffix(s, name) }
	return slices.ContainsFunc(bundleFolders, endsIn) || endsIn("skills") || endsIn("_SKILL_DIR") || endsIn("_SKILL_DIR}")
}

func topFolder(written string) string {
	top, _, found := strings.Cut(strings.TrimPrefix(written, "./"), "/")
	if !found {
		return ""
	}
	return top
}

// concernsSkill reports whether a path in code is about a skill's files. Any other may belong to
// whatever project the skill is used in.
func concernsSkill(written string) bool {
	top := topFolder(written)
	return isBundleFolder(top) || (top == "skills" || slices.Contains(antigravity.RootNames, top)) && strings.Contains(written, "skills/")
}

// isLiteral reports whether a path has no variable, wildcard, placeholder or other syntax in it.
func isLiteral(written string) bool {
	return !strings.Contains(written, "...") && !strings.ContainsFunc(written, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) && !strings.ContainsRune("/.-_ +", r)
	})
}

// withoutPunctuation drops what is syntax in code, but only part of a name in a link.
func withoutPunctuation(written string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune("()&,'", r) {
			return -1
		}
		return r
	}, written)
}

// looksLikeScript checks a path that no command is seen to run.
func looksLikeScript(written string) bool {
	switch path.Ext(written) {
	case "":
		return strings.HasPrefix(written, "./"+scriptsFolder+"/") && !strings.HasSuffix(written, "/")
	case ".sh", ".bash", ".zsh", ".py", ".js", ".mjs", ".cjs", ".ts", ".mts", ".rb", ".pl", ".php", ".ps1", ".bat", ".cmd", ".go", ".lua", ".R", ".swift", ".dart":
		return strings.Contains(written, scriptsFolder+"/")
	}
	return false
}

// hasExtension tells notes.md from 1.2 and from user.firstName.
func hasExtension(written string) bool {
	const longest = len(".ipynb")
	ext := path.Ext(written)
	return len(ext) > 1 && len(ext) <= longest && unicode.IsLetter(rune(ext[1])) && !strings.Contains(ext, " ")
}

// looksLikePath tells a link to a file from an accident such as handlers[name](event), and from a web
// address that lacks its scheme.
func looksLikePath(written string) bool {
	first, _, _ := strings.Cut(written, "/")
	switch path.Ext(first) {
	case ".com", ".org", ".net", ".io", ".dev", ".ai", ".app", ".edu", ".gov", ".co":
		return false
	}
	isRelative := first == "." || first == ".."
	return !strings.HasPrefix(first, "www.") && (hasExtension(written) || strings.HasSuffix(written, "/") || isBundleFolder(topFolder(written)) ||
		isRelative && !isSitePage(written))
}

// isSitePage recognises what a repository's web page resolves: ../../issues.
func isSitePage(written string) bool {
	return slices.Contains([]string{"issues", "pull", "pulls", "wiki", "releases", "actions", "discussions"}, topFolder(strings.TrimLeft(written, "./")+"/"))
}
