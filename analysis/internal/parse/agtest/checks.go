package agtest

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/agtest"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

const (
	mostRetries      = 10
	mostUnknownTools = 1000 // to compare with the catalogue, which is slow
)

func (p *parser) transcript(n *tree.Node) *model.TranscriptCheck {
	expect, log := n.Get("expect"), n.Get("transcript")
	t := &model.TranscriptCheck{
		Path: p.glob(log, p.workspacePath(log)), Root: p.word(n.Get("root")),
		NeverRan: p.callPatterns(expect.Get("never-ran")), NeverAttempted: p.callPatterns(expect.Get("never-attempted")),
		Used: p.callPatterns(expect.Get("used")), InOrder: p.callPatterns(expect.Get("in-order")),
		Skills: p.words(expect.Get("skills")), NeverSkills: p.words(expect.Get("never-skills")),
		MaxSteps: p.count(expect.Get("max-steps"), 0, unbounded), MaxToolCalls: p.count(expect.Get("max-tool-calls"), 0, unbounded),
		MaxTokens: p.count(expect.Get("max-tokens"), 0, unbounded), MinSubagents: p.count(expect.Get("min-subagents"), 0, unbounded),
		Said: p.textMatch(expect.Get("said")),
	}
	if folders := expect.Get("writes-within"); folders.Is(tree.Array) {
		t.WritesWithin = []string{}
		for _, folder := range folders.Items {
			t.WritesWithin = append(t.WritesWithin, p.word(folder))
		}
	}
	if t.Path != "latest" && !strings.ContainsAny(t.Path, "*?[{") {
		p.refer(log, t.Path)
	}
	return t
}

func (p *parser) callPatterns(list *tree.Node) []model.CallPattern {
	var patterns []model.CallPattern
	for _, n := range p.filled(list) {
		if !n.Is(tree.Object) {
			patterns = append(patterns, model.CallPattern{Node: n, Tool: p.recordedTool(list, n)})
			continue
		}
		p.filled(n)
		pattern := model.CallPattern{
			Node: n, Tool: p.recordedTool(list, n.Get("tool")), Command: p.textMatch(n.Get("command")), Path: p.textMatch(n.Get("path")),
			Exit: p.count(n.Get("exit"), -unbounded, unbounded), Times: p.bounds(n.Get("times")), Args: map[string]*model.TextMatch{},
		}
		for _, m := range p.filled(n.Get("args")) {
			pattern.Args[m.Name()] = p.textMatch(m)
		}
		if times := n.Get("times"); times != nil && list.Name() != "used" {
			p.invalid(times.Key.Inner(), `"times" has no effect under `+text.Quote(list.Name()), `count calls under "used"`)
		}
		patterns = append(patterns, pattern)
	}
	return patterns
}

// recordedTool refuses a typo for a tool's name where it would pass, since such a tool is never called.
func (p *parser) recordedTool(list, n *tree.Node) string {
	name := p.word(n)
	isKnown := antigravity.ToolNamed(name) != nil || antigravity.ForeignToolNamed(name) != nil || slices.Contains(p.Target.KnownTools, name)
	if isKnown || !strings.HasPrefix(list.Name(), "never-") {
		return name
	}
	if p.unknownTools++; p.unknownTools > mostUnknownTools {
		return name
	}
	if suggestion, _ := text.Nearest(name, antigravity.ToolNames()); suggestion != "" && name == strings.ToLower(name) {
		p.invalid(n.Inner(), "no tool is named "+text.Quote(name)+", so this could never fail",
			"did you mean "+text.Quote(suggestion)+`? A newer tool goes under "known" in .aglint.yaml`)
	}
	return name
}

func (p *parser) golden(c *model.Case) {
	n, expect := c.Node, c.Node.Get("expect")
	g := &model.GoldenCheck{File: p.workspacePath(expect.Get("golden")), Shape: expect.Get("shape")}
	c.Golden = g
	if disk.InVersionControl(g.File) {
		p.invalid(expect.Get("golden").Inner(), text.Quote(g.File)+" is among git's own files, so it cannot be a golden file", "name a file such as golden/report.md")
	}
	p.refer(expect.Get("golden"), g.File)
	if output := n.Get("output"); n.Get("run") == nil && n.Get("sidecar") == nil {
		g.Output = p.workspacePath(output)
		p.refer(output, g.Output)
	} else {
		g.Output, c.Steps = p.sandboxPath(output), []*model.Step{p.step(n, nil)}
	}
	if retries := p.count(n.Get("retries"), 0, mostRetries); retries != nil {
		g.Retries = *retries
	}
	for _, item := range n.Get("normalize").Elements() {
		if pattern := item.Get("pattern"); !p.mistyped[pattern] {
			g.Normalize = append(g.Normalize, model.Replacement{Pattern: p.regexp(pattern), With: item.Get("with").Str()})
		}
	}
	p.filled(g.Shape)
	p.outputSchema(g.Shape)
	switch tolerance := expect.Get("tolerance"); {
	case expect.Get("golden") != nil:
		g.Tolerance = p.share(tolerance)
	case tolerance != nil && !p.mistyped[expect]:
		p.invalid(tolerance.Key.Inner(), `"tolerance" has no effect without "golden"`, "name the golden file")
	case g.Shape == nil && len(expect.Members()) > 0 && len(c.Steps) > 0:
		p.lacking(n, `"output" is not compared with anything`, `expect "golden" or "shape", or check the file under "files"`)
	}
}

func (p *parser) share(n *tree.Node) float64 {
	if !n.Is(tree.Number) {
		return 0
	}
	share, err := strconv.ParseFloat(n.Text, 64)
	if err != nil || share < 0 || share > 1 {
		p.invalid(n.Span, text.Quote(n.Name())+" must be from 0 to 1, not "+text.Shorten(n.Text, 24), "0.05 lets 5% of the text differ")
	}
	return share
}

func (p *parser) outputSchema(n *tree.Node) {
	types := agtest.OutputTypes()
	switch {
	case n == nil || n.Kind == tree.Invalid || p.mistyped[n]:
	case n.Is(tree.Array) && len(n.Items) != 1:
		p.invalid(n.Head(), "a list in a shape holds one shape, which every item must have", `write "array" for any list`)
	case n.Is(tree.Array | tree.Object):
		for _, item := range n.Items {
			p.outputSchema(item)
		}
	case !slices.Contains(types, n.Text):
		help := "use " + text.QuoteList(types, "or")
		if suggestion, _ := text.Nearest(n.Text, types); suggestion != "" {
			help = "did you mean " + text.Quote(suggestion) + "?"
		}
		p.invalid(n.Head(), text.Quote(n.Text)+" is not a type", help)
	}
}

func (p *parser) policy(n *tree.Node) *model.PolicyCheck {
	written := p.word(n)
	colon := strings.LastIndexByte(written, ':')
	name := written[colon+1:]
	isForeign := func(r rune) bool { return r != '_' && r != '.' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	if colon <= 0 || name == "" || strings.ContainsFunc(name, isForeign) {
		if written != "" {
			p.invalid(n.Inner(), text.Quote(written)+" does not name a policy", `write the file, a colon and the name in it, as in "safety_policies.py:policies"`)
		}
		return &model.PolicyCheck{}
	}
	file := p.confined(n, written[:colon], inWorkspace)
	p.refer(n, file)
	return &model.PolicyCheck{File: file, Name: name}
}

func (p *parser) suite(n *tree.Node) *model.SuiteCheck {
	expect := n.Get("expect")
	return &model.SuiteCheck{Name: p.word(n.Get("suite")), Target: p.word(expect.Get("target")), MaxAge: p.duration(expect.Get("max-age"))}
}
