package agtest

import (
	"encoding/xml"
	"strings"
	"testing"

	"github.com/aglint/aglint/internal/model"
)

const awkwardName = "<a & \"b\"> \x1b[2J\uFFFF ]]>"

func sampleReport() *Report {
	result := func(path, name string, status model.CaseStatus, message string) Result {
		return Result{Path: path, CaseRun: model.CaseRun{Name: name, Status: status, Message: message}}
	}
	return &Report{Results: []Result{
		result("a.agtest.yaml", awkwardName, model.CaseFailed, `got "<x>"`),
		result("a.agtest.yaml", "fine", model.CasePassed, ""),
		result("b.agtest.yaml", "undecided", model.CaseBlocked, "no ruby"),
	}}
}

func TestJUnitIsWellFormed(t *testing.T) {
	type note struct {
		Message string `xml:"message,attr"`
	}
	var got struct {
		Failures int `xml:"failures,attr"`
		Suites   []struct {
			Cases []struct {
				Name    string `xml:"name,attr"`
				Failure *note  `xml:"failure"`
				Skipped *note  `xml:"skipped"`
			} `xml:"testcase"`
		} `xml:"testsuite"`
	}
	var out strings.Builder
	if err := sampleReport().JUnit(&out); err != nil {
		t.Fatal(err)
	}
	if err := xml.Unmarshal([]byte(out.String()), &got); err != nil || len(got.Suites) != 2 {
		t.Fatalf("%v in\n%s", err, &out)
	}
	failed, passed, blocked := got.Suites[0].Cases[0], got.Suites[0].Cases[1], got.Suites[1].Cases[0]
	if got.Failures != 1 || failed.Name != `<a & "b"> \x1b[2J\uffff ]]>` || failed.Failure.Message != `got "<x>"` ||
		passed.Failure != nil || passed.Skipped != nil || blocked.Failure != nil || blocked.Skipped.Message != "blocked: no ruby" {
		t.Errorf("got\n%s", &out)
	}
}

func TestPrinterErasesItsProgressLine(t *testing.T) {
	var out strings.Builder
	p, r := &Printer{Out: &out, Live: true}, sampleReport()
	for i, one := range r.Results {
		p.Waiting(one.Name, i, len(r.Results))
		p.Ended(one)
	}
	if err := p.Close(r); err != nil {
		t.Fatal(err)
	}
	got := out.String()
	if !strings.Contains(got, "  2/3 fine\r\x1b[K  pass     fine\n") || strings.Contains(got, "\x1b[2J") ||
		!strings.HasSuffix(got, "3 cases: 1 failed, 1 blocked, 1 passed in 0.00s\n") {
		t.Errorf("got %q", got)
	}
}
