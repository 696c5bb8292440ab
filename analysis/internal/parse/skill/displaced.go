package skill

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/aglint/aglint/analysis/internal/syntax/markdown"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/model"
)

// fileURL checks a link that names one of the skill's own files by where it was on the author's machine, as the agent writes them.
func (r *resolver) fileURL(item markdown.Item) {
	url, _, _ := strings.Cut(item.Span.In(r.file.Text), "#")
	_, own, _ := strings.Cut(url, "/skills/"+r.skill.Folder+"/")
	if !filepath.IsLocal(own) || r.inSample || !isLiteral(strings.Replace(strings.TrimPrefix(url, "file:"), ":", "", 1)) {
		return
	}
	target := filepath.Join(r.dir, filepath.FromSlash(own))
	if strings.HasSuffix(url, filepath.ToSlash(target)) || !r.files.Stat(target).Exists() {
		return
	}
	r.skill.Displaced = append(r.skill.Displaced, model.Displaced{Span: text.Span{Start: item.Span.Start, End: item.Span.Start + len(url)}, Own: own})
}

var (
	pathWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("[^\\s\"'`=;|&()<>]+") })

	// foreignPath splits a path into the place where another tool keeps a skill, the skill's name, and the rest.
	foreignPath = sync.OnceValue(func() *regexp.Regexp {
		const place = `(?:.*/)?\.(?:claude|codex|cursor|windsurf|codeium|opencode|copilot|github|kiro|cline|roo|qwen)\b.*|.*/\.config/opencode|\$\{?(?:CLAUDE|CODEX|CURSOR)_\w+.*|/mnt`
		return regexp.MustCompile(`^(?:(?:` + place + `)/skills/(?:user/|public/)?([^/]+)|\$\{?CLAUDE_SKILL_DIR\}?)(?:/(.*[^.,:])|/?$)`)
	})
)

// foreignPaths finds the skill's own files where some code names them through another tool's folder or variable.
func (r *resolver) foreignPaths(code text.Span) {
	f, src := r.file, code.In(r.file.Text)
	if f.Scope == model.NotInstalled && f.Plugin == "" || !r.mayNameItself(src) {
		return // a skill that is not installed may be meant for that tool alone
	}
	for _, at := range pathWord().FindAllStringIndex(src, -1) {
		m := foreignPath().FindStringSubmatch(src[at[0]:at[1]])
		if m == nil || m[1] != "" && m[1] != r.skill.Folder && m[1] != f.Name || len(r.skill.Displaced) == mostSought {
			continue
		}
		start, own := at[0], m[2]
		if m[0][0] == '/' && start > 1 && strings.ContainsAny(src[start-1:start], `")`) && !strings.ContainsAny(src[start-2:start-1], " =\n") {
			continue // the path opens with an expansion, as in "$HOME"/.claude
		}
		if own == "" && r.entersToRun(src[:start], src[at[1]:]) {
			own = "."
		}
		if r.has(own) && !r.worksAsWritten(m[0], m[2]) {
			span := text.Span{Start: start, End: start + len(m[0])}.Shift(code.Start)
			r.skill.Displaced = append(r.skill.Displaced, model.Displaced{Span: span, Own: own, InCode: true})
		}
	}
}

func (r *resolver) has(own string) bool {
	return filepath.IsLocal(own) && r.files.Stat(filepath.Join(r.dir, filepath.FromSlash(own))).Exists()
}

// entersToRun reports whether the code around the skill's folder goes there and runs one of its scripts.
// Code that copies the skill there, or updates it, is advice on installing it.
func (r *resolver) entersToRun(before, after string) bool {
	const mostWords = 20
	if before = strings.TrimRight(before, ` "'`); !strings.HasSuffix(before, "cd") && !strings.HasSuffix(before, "pushd") {
		return false
	}
	return slices.ContainsFunc(pathWord().FindAllString(after, mostWords), func(word string) bool {
		return looksLikeScript(scriptsFolder+"/"+word) && r.has(word) // wherever in the skill it lies
	})
}

// mayNameItself spares the patterns nearly all code.
func (r *resolver) mayNameItself(code string) bool {
	return strings.Contains(code, "_SKILL_DIR") ||
		strings.Contains(code, "/skills/") && (strings.Contains(code, "/"+r.skill.Folder) || strings.Contains(code, "/"+r.file.Name))
}

// worksAsWritten reports whether the other tool's copy is there too, or the skill gives Antigravity's path beside it.
func (r *resolver) worksAsWritten(written, own string) bool {
	f := r.file
	for _, root := range []string{".agents", ".agent", ".gemini/config"} {
		if strings.Contains(f.Text, path.Join(root, "skills", r.skill.Folder, own)) {
			return true
		}
	}
	for _, home := range []string{"~/", "$HOME/", "${HOME}/"} {
		if rest, ok := strings.CutPrefix(written, home); ok { // a teammate's home folder may lack it
			return f.Scope == model.Global && r.files.Stat(filepath.Join(r.home, filepath.FromSlash(rest))).Exists()
		}
	}
	if filepath.IsAbs(written) {
		return f.Scope == model.Global && r.files.Stat(filepath.Clean(written)).Exists()
	}
	return !strings.Contains(written, "$") && r.files.Stat(filepath.Join(f.Workspace, filepath.FromSlash(written))).Exists()
}
