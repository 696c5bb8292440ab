package lsp

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint/scaffold"
	"github.com/aglint/aglint/rules"
)

// pageScheme is that of the documents which the server writes, for a client that can ask for them.
const pageScheme = "aglint"

// page is a report in plain text. Some of its lines offer a case to save.
type page struct {
	uri    uri.URI
	root   string
	lines  []string
	offers []offer
}

type offer struct {
	line int
	scaffold.Case
}

// add writes one line. Whatever it quotes stays on it.
func (p *page) add(parts ...string) {
	p.lines = append(p.lines, text.Printable(strings.Join(parts, "")))
}

// addStream writes what a hook was sent or printed, indented so that it cannot pass for a line of the report.
func (p *page) addStream(label, stream string) {
	const mostLines, longest = 60, 400
	if stream = strings.TrimSpace(text.Unix(stream)); stream == "" {
		return
	}
	lines := strings.Split(text.Mask(stream), "\n")
	if cut := len(lines) - mostLines; cut > 0 {
		lines = slices.Replace(lines, mostLines/2, mostLines/2+cut, "… "+text.Count(cut, "more line"))
	}
	p.add("  ", label)
	for _, line := range lines {
		p.add("    ", text.Shorten(strings.ReplaceAll(line, "\t", "    "), longest))
	}
}

// offer puts a case on the next line, unless it would put a secret into a file that is committed.
func (p *page) offer(c scaffold.Case) {
	if all := fmt.Sprint(c.Name, c.Args, c.Payload); text.Mask(all) == all {
		c.Name = text.Printable(c.Name)
		p.offers = append(p.offers, offer{len(p.lines), c})
	}
}

func (p *page) text() string { return strings.Join(p.lines, "\n") + "\n" }

func (p *page) lenses() []protocol.CodeLens {
	lenses := []protocol.CodeLens{}
	for i, o := range p.offers {
		at := protocol.Position{Line: uint32(o.line)}
		lenses = append(lenses, protocol.CodeLens{Range: protocol.Range{Start: at, End: at}, Command: command("Save as a case", saveCaseCommand, p.uri, i)})
	}
	return lenses
}

func pageURI(name string) uri.URI { return uri.URI(pageScheme + ":/" + name) }

const rulePages = "rules/"

func rulePage(rule string) string { return rulePages + rule + ".md" }

// showPage gives each report an address of its own, so that a lens on an older one still means what it did.
func (s *server) showPage(name string, p *page) string {
	const mostKept = 50
	digest := sha256.Sum256([]byte(p.root + p.text()))
	p.uri = s.present(fmt.Sprintf("reports/%x/%s.aglint.txt", digest[:6], name), p.text())
	s.pages = append(s.pages[max(0, len(s.pages)+1-mostKept):], p)
	return p.text()
}

// present shows a text as well as the editor can: as a document of its own, as a file in the user's cache, or as a message.
func (s *server) present(name, content string) uri.URI {
	if s.client.showsDocuments && s.client.fetchesPages {
		s.showDocument(pageURI(name), nil)
		return pageURI(name)
	}
	cache, err := os.UserCacheDir()
	path := filepath.Join(cache, "aglint", filepath.FromSlash(name))
	old, _ := disk.ReadOld(path) // what cannot be read is not replaced
	if s.client.showsDocuments && err == nil && os.MkdirAll(cache, 0o700) == nil && disk.Apply(cache, disk.Change{Path: path, Old: old, New: content}) == nil {
		s.open(path)
		return s.uriOf(path)
	}
	s.tell(protocol.MessageTypeInfo, content)
	return pageURI(name)
}

// pageAt returns the report at an address, or for "" the latest. It is nil if there is none.
func (s *server) pageAt(address uri.URI) *page {
	for _, p := range slices.Backward(s.pages) {
		if address == "" || pageName(p.uri) == pageName(address) {
			return p
		}
	}
	return nil
}

// pageName is the same however an editor spells the address.
func pageName(address uri.URI) string {
	if path, ok := pathOf(address); ok {
		return path
	}
	return strings.TrimLeft(strings.TrimPrefix(string(address), pageScheme+":"), "/")
}

func (s *server) pageContent(params *protocol.TextDocumentContentParams) (any, error) {
	content := "This report is from an earlier run of the server. Ask for it again.\n"
	if p := s.pageAt(params.URI); p != nil {
		content = p.text()
	} else if rule, isRule := strings.CutPrefix(pageName(params.URI), rulePages); isRule {
		if content, isRule = rules.Explain(strings.TrimSuffix(rule, ".md")); !isRule {
			return nil, refusal("there is no rule named %s", text.Quote(rule))
		}
	}
	return map[string]string{"text": content}, nil
}

// explain shows a rule's page, and returns it.
func (s *server) explain(params *commandParams) (any, error) {
	var rule string
	if err := readArguments(params, &rule); err != nil {
		return nil, err
	}
	content, ok := rules.Explain(rule)
	if !ok {
		return nil, refusal("there is no rule named %s", text.Quote(rule))
	}
	s.present(rulePage(rule), content)
	return content, nil
}
