package report

import (
	"io"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/aglint/aglint/internal/base/output"
	"github.com/aglint/aglint/internal/base/version"
	"github.com/aglint/aglint/rules"
)

// The part of SARIF 2.1.0 that code scanning reads. A library for it would double the program's start-up time.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver sarifDriver `json:"driver"`
		} `json:"tool"`
		Language   string        `json:"language"`
		Newlines   []string      `json:"newlineSequences"`
		ColumnKind string        `json:"columnKind"`
		Results    []sarifResult `json:"results"`
	}
	sarifDriver struct {
		Name     string      `json:"name"`
		Version  string      `json:"version"`
		Language string      `json:"language"`
		Rules    []sarifRule `json:"rules"`
	}
	sarifRule struct {
		ID       string    `json:"id"`
		Summary  sarifText `json:"shortDescription"`
		Help     sarifText `json:"help"`
		Defaults struct {
			Level string `json:"level"`
		} `json:"defaultConfiguration"`
	}
	sarifText struct {
		Text     string `json:"text"`
		Markdown string `json:"markdown,omitempty"`
	}
	sarifResult struct {
		RuleID    string          `json:"ruleId"`
		RuleIndex int             `json:"ruleIndex"`
		Level     string          `json:"level"`
		Message   sarifText       `json:"message"`
		Locations []sarifLocation `json:"locations"`
		Related   []sarifLocation `json:"relatedLocations,omitempty"`
	}
	sarifLocation struct {
		ID       int `json:"id,omitempty"`
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region sarifRegion `json:"region"`
		} `json:"physicalLocation"`
		Message *sarifText `json:"message,omitempty"`
	}
	sarifRegion struct {
		StartLine   int `json:"startLine"`
		StartColumn int `json:"startColumn"`
		EndLine     int `json:"endLine"`
		EndColumn   int `json:"endColumn"`
	}
)

// SARIF writes the findings for code scanning, with the page of each rule that has one.
func SARIF(w io.Writer, r *Report) error {
	// In a SARIF message, brackets make a link and braces a placeholder.
	literal := strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}")
	run := sarifRun{Language: "en", Newlines: []string{"\r\n", "\n", "\r"}, ColumnKind: "unicodeCodePoints", Results: []sarifResult{}}
	run.Tool.Driver = sarifDriver{Name: "aglint", Version: version.String(), Language: "en", Rules: []sarifRule{}}
	index := map[string]int{}
	for i := range r.Findings {
		index[r.Findings[i].Rule] = -1
	}
	for _, rule := range rules.List() {
		if index[rule.Name] < 0 {
			page, _ := rules.Explain(rule.Name)
			described := sarifRule{ID: rule.Name, Summary: sarifText{Text: rule.Summary}, Help: sarifText{Text: "aglint explain " + rule.Name, Markdown: page}}
			described.Defaults.Level = rule.Severity
			index[rule.Name], run.Tool.Driver.Rules = len(run.Tool.Driver.Rules), append(run.Tool.Driver.Rules, described)
		}
	}
	for i := range r.Findings {
		f := &r.Findings[i]
		result := sarifResult{
			RuleID: f.Rule, RuleIndex: index[f.Rule], Level: f.Severity,
			Message: sarifText{Text: literal.Replace(f.explanation())}, Locations: []sarifLocation{f.sarif()},
		}
		for n, other := range f.Related {
			location := other.sarif()
			location.ID, location.Message = n+1, &sarifText{Text: literal.Replace(other.Message)}
			result.Related = append(result.Related, location)
		}
		run.Results = append(run.Results, result)
	}
	return output.JSON(w, sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}})
}

func (l Location) sarif() (location sarifLocation) {
	address := url.URL{Path: l.Path}
	if filepath.IsAbs(filepath.FromSlash(l.Path)) {
		address = url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(l.Path, "/")}
	}
	location.Physical.Artifact.URI = address.String()
	location.Physical.Region = sarifRegion{l.Start.Line, l.Start.Column, l.End.Line, l.End.Column}
	return location
}
