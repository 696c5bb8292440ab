package report

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/output"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/version"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/lint/config"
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
		Language    string        `json:"language"`
		Newlines    []string      `json:"newlineSequences"`
		ColumnKind  string        `json:"columnKind"`
		Results     []sarifResult `json:"results"`
		Invocations []any         `json:"invocations,omitempty"`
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
		Full     sarifText `json:"fullDescription"`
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
		RuleID       string            `json:"ruleId"`
		RuleIndex    int               `json:"ruleIndex"`
		Level        string            `json:"level"`
		Message      sarifText         `json:"message"`
		Locations    []sarifLocation   `json:"locations"`
		Related      []sarifLocation   `json:"relatedLocations,omitempty"`
		Fingerprints map[string]string `json:"partialFingerprints"`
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

// GitHub refuses a whole log that exceeds one of these.
const (
	sarifMostResults   = 25_000
	sarifMostLocations = 1000
	sarifLongestText   = 1024
)

// In a SARIF message, brackets make a link and braces a placeholder.
var sarifLiteral = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

// SARIF writes the findings for code scanning, the worst first, with the page of each rule that has one.
func SARIF(w io.Writer, r *Report) error {
	run := sarifRun{Language: "en", Newlines: []string{"\r\n", "\n", "\r"}, ColumnKind: "unicodeCodePoints", Results: []sarifResult{}}
	run.Tool.Driver = sarifDriver{Name: "aglint", Version: version.String(), Language: "en", Rules: []sarifRule{}}
	index, seen := map[string]int{}, map[string]int{}
	for i := range r.Findings {
		f := &r.Findings[i]
		if _, ok := index[f.Rule]; !ok {
			index[f.Rule], run.Tool.Driver.Rules = len(index), append(run.Tool.Driver.Rules, describeRule(f.Rule))
		}
		// As in a baseline, neither the line nor the message counts, so an alert stays the same alert.
		sum := sha256.Sum256([]byte(f.Path + "\x00" + f.Rule + "\x00" + config.Hash(f.source.file, f.original)))
		hash := hex.EncodeToString(sum[:8])
		seen[hash]++
		result := f.result()
		result.RuleIndex, result.Fingerprints = index[f.Rule], map[string]string{"primaryLocationLineHash": fmt.Sprintf("%s:%d", hash, seen[hash])}
		run.Results = append(run.Results, result)
	}
	slices.SortStableFunc(run.Results, func(a, b sarifResult) int {
		return cmp.Compare(lint.SeverityNamed(b.Level), lint.SeverityNamed(a.Level))
	})
	if extra := len(run.Results) - sarifMostResults; extra > 0 {
		notice := map[string]any{"level": "warning", "message": sarifText{Text: "GitHub's limit leaves out " + text.Count(extra, "finding") + ", the least severe."}}
		run.Results, run.Invocations = run.Results[:sarifMostResults], []any{map[string]any{"executionSuccessful": true, "toolExecutionNotifications": []any{notice}}}
	}
	return output.JSON(w, sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}})
}

func describeRule(name string) sarifRule {
	page, _ := rules.Explain(name)
	_, full, _ := strings.Cut(page, "## What happens")
	full, _, _ = strings.Cut(strings.TrimSpace(text.Unix(full)), "\n\n")
	described := sarifRule{ID: name, Help: sarifText{Text: "aglint explain " + name, Markdown: page}}
	described.Full.Text = text.Shorten(strings.Join(strings.Fields(full), " "), sarifLongestText)
	for _, rule := range rules.List() {
		if rule.Name == name {
			described.Summary.Text, described.Defaults.Level = rule.Summary, rule.Severity
		}
	}
	return described
}

func (f *Finding) result() sarifResult {
	result := sarifResult{RuleID: f.Rule, Level: f.Severity, Message: sarifText{Text: sarifLiteral.Replace(f.explanation())}, Locations: []sarifLocation{f.sarif()}}
	for n, other := range f.Related[:min(len(f.Related), sarifMostLocations-1)] {
		location := other.sarif()
		location.ID, location.Message = n+1, &sarifText{Text: sarifLiteral.Replace(text.Printable(other.Message))}
		result.Related = append(result.Related, location)
		result.Message.Text += fmt.Sprintf("\nsee: [%s](%d)", location.Message.Text, location.ID) // GitHub shows only the linked ones
	}
	return result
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
