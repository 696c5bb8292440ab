package migrate

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/aglint/aglint/internal/base/commonmark"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/spec/antigravity"
	"github.com/aglint/aglint/internal/spec/foreign"
)

// Instructions and rules are never copied. A small file includes each, with @[label](path), so one text serves both tools.

var nativeInstructions = []string{agentsFile, "GEMINI.md"}

func (p *planner) moveInstructions(settings []*source) {
	files := slices.Clone(p.from.Instructions)
	for _, src := range settings {
		for _, name := range list(cmp.Or(src.take("context", "fileName"), src.take("contextFileName"))) {
			if name = path.Clean(name); !slices.Contains(files, name) {
				files = append(files, name)
			}
		}
	}
	p.noteInlined()
	for _, file := range files {
		if p.isFile(file) && !p.claimed[file] {
			p.moveInstructionFile(file)
		}
	}
	p.moveNested(".")
}

// noteInlined finds what Antigravity reads in every conversation as things stand.
func (p *planner) noteInlined() {
	for _, file := range nativeInstructions {
		content, err := p.files.Read(p.abs(file))
		if err != nil {
			continue
		}
		p.inlined[p.real(file)] = cmp.Or(p.inlined[p.real(file)], file)
		for _, m := range regexp.MustCompile(`@\[[^\]\n]*\]\(([^)\n]+)\)`).FindAllStringSubmatch(content, -1) {
			p.inlined[p.real(m[1])] = file
		}
	}
}

// readThrough returns the file through which Antigravity reads this text in every conversation, or "".
func (p *planner) readThrough(file string) string {
	if through := p.inlined[p.real(file)]; through != "" {
		return through
	}
	content, _ := p.files.Read(p.abs(file)) // the caller has read it
	for _, known := range slices.Sorted(maps.Keys(p.inlined)) {
		if other, err := p.files.Read(p.abs(known)); err == nil && strings.TrimSpace(text.Unix(other)) == strings.TrimSpace(text.Unix(content)) {
			return p.inlined[known]
		}
	}
	return ""
}

func (p *planner) moveInstructionFile(file string) {
	src := p.readShared(file)
	if src == nil {
		return
	}
	item, through := p.item(file), p.readThrough(file)
	included, losses := p.importsOf(src, 0, []string{file})
	onlyImports := strings.TrimSpace(importPattern().ReplaceAllString(src.text, "")) == "" && len(included) > 1
	if onlyImports {
		through = cmp.Or(through, p.readThrough(included[1]))
	}
	included = slices.DeleteFunc(included, func(f string) bool { return f == file && (through != "" || onlyImports) || p.readThrough(f) != "" })
	if len(included) == 0 {
		item.move(through, losses...)
		item.note("Antigravity reads this text already")
		return
	}
	target, header := agentsFile, []string(nil)
	isFree := p.created[target] == "" && !p.stat(target).Exists() && p.writable(target) == nil
	if !isFree || included[0] != file || p.files.Ignored(p.abs(file)) || p.sizeOf(included...) > antigravity.MaxRuleSize {
		target, header = p.rulePath(p.from.ID+"-"+slug(strings.TrimSuffix(file, ".md"), "instructions")), []string{field("trigger", antigravity.AlwaysOn)}
	}
	if p.point(item, target, header, included, losses) {
		for _, f := range included {
			p.inlined[p.real(f)] = target
		}
	}
}

func (p *planner) rulePath(name string) string { return p.root + "/rules/" + name + ".md" }

func (p *planner) sizeOf(files ...string) (size int) {
	for _, file := range files {
		content, _ := p.files.Read(p.abs(file)) // only files that were read get here
		size += len(content)
	}
	return size
}

// point writes a file that includes others. If together they pass Antigravity's limit, each gets a rule of its own.
func (p *planner) point(item *Item, target string, header, included, losses []string) bool {
	content := func(file string, included []string) string {
		var body string
		for _, f := range included {
			body += fmt.Sprintf("@[%s](%s)\n", path.Base(f), relative(file, f))
		}
		if header == nil {
			return body
		}
		return markdown(header, body)
	}
	if i := slices.IndexFunc(included, func(f string) bool { return strings.ContainsAny(f, "()[]\n") }); i >= 0 {
		item.leave("an include cannot name " + text.Quote(included[i]) + ", since its path holds a bracket")
		return false
	}
	for _, f := range included {
		if p.sizeOf(f) > antigravity.MaxRuleSize {
			losses = append(losses, fmt.Sprintf("Antigravity reads only the first %s bytes of %s", text.Number(antigravity.MaxRuleSize), f))
		}
	}
	if p.sizeOf(included...) > antigravity.MaxRuleSize {
		for _, f := range included[1:] {
			own := strings.TrimSuffix(target, ".md") + "-" + flatName(".", f) + ".md"
			if _, err := p.create(own, content(own, []string{f})); err != nil {
				losses = append(losses, "its import of "+f+" is lost: "+err.Error())
			}
		}
		included = included[:1]
	}
	return p.place(item, target, content(target, included), losses...)
}

var importPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("(?:^|[\\s\\pZ(])@([\\pL\\pN.~/_][^\\s\\pZ`)\"',;]*)")
})

// imports returns each @path outside code, as it is written.
func (s *source) imports() (paths, losses []string) {
	blocks := commonmark.BlocksOf(s.body, text.Span{End: len(s.body)})
	for i, m := range importPattern().FindAllStringSubmatchIndex(s.body, mostImports+1) {
		if i == mostImports {
			return paths, []string{"only the first " + text.Number(mostImports) + " imports of " + s.path + " are followed"}
		}
		line := s.body[text.LineAt(s.body, m[2]).Start:m[2]]
		if _, inBlock := blocks.CodeAt(m[2]); !inBlock && strings.Count(line, "`")%2 == 0 {
			paths = append(paths, strings.TrimRight(s.body[m[2]:m[3]], ".:!?*"))
		}
	}
	return paths, nil
}

// importsOf adds to found the files that a source imports with @path. Antigravity would leave that as text.
func (p *planner) importsOf(src *source, depth int, found []string) (all, losses []string) {
	const deepest = 4
	var missing []string
	imports, losses := src.imports()
	for _, written := range imports {
		file := path.Join(path.Dir(src.path), written)
		if !p.isFile(file) && p.from == foreign.Cursor {
			file = path.Clean(written)
		}
		content, err := p.files.Read(p.abs(file))
		switch {
		case strings.HasPrefix(written, "~/") || path.IsAbs(written) && path.Ext(written) == ".md" || err == nil && p.whyPersonal(file) != "":
			losses = append(losses, "its import of "+text.Quote(written)+" is personal, and is not included")
		case err != nil && path.Ext(written) == ".md":
			missing = append(missing, written)
		case err == nil && depth < deepest && !slices.Contains(found, file) && text.NotUTF8(content) < 0:
			if found = append(found, file); path.Ext(file) == ".md" && p.from != foreign.Cursor {
				var more []string
				found, more = p.importsOf(&source{path: file, body: text.Unix(content)}, depth+1, found)
				losses = append(losses, more...)
			}
		}
	}
	if len(missing) > 0 {
		losses = append(losses, src.path+" imports what is not there, counted from its own folder: "+text.QuoteList(missing, "and"))
	}
	return found, losses
}
