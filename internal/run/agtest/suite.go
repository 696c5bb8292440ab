package agtest

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/suite"
)

// runSuite gates on the newest report of each required case. It starts no agent.
func (j *job) runSuite(context.Context) ([]Result, error) {
	manifest, chosen, err := j.findSuite()
	if err != nil {
		return nil, err
	}
	dir := filepath.Join(manifest.Base, suite.ReportsFolder)
	root, err := os.OpenRoot(manifest.Base)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	g := gate{j.Suite, root, disk.Display(j.options.Dir, dir), newestReports(dir, manifest, j.Suite.Target)}
	var failures, doubts []string
	passes := 0
	for _, entry := range chosen.Entries {
		if !entry.Required {
			continue
		}
		switch status, why := g.verdict(entry.ID); status {
		case model.CasePassed:
			passes++
		case model.CaseFailed:
			failures = append(failures, text.Quote(entry.ID)+" "+why)
		default:
			doubts = append(doubts, text.Quote(entry.ID)+" "+why)
		}
	}
	switch all := slices.Concat(failures, doubts); {
	case len(failures) > 0:
		return []Result{j.failed(j.Node.Get("suite"), all[0], all[1:]...)}, nil
	case len(doubts) > 0:
		return []Result{j.blocked(all[0], all[1:]...)}, nil
	case passes == 0:
		return []Result{j.blocked("the suite " + text.Quote(j.Suite.Name) + " has no required case, so there is nothing to gate on")}, nil
	}
	return []Result{j.passed()}, nil
}

func (j *job) findSuite() (*model.Suites, *model.Suite, error) {
	files, err := j.workspace.files()
	if err != nil {
		return nil, nil, err
	}
	var names []string
	for _, r := range files {
		if r.File.Kind != model.KindSuites {
			continue
		}
		if err := r.File.Err(disk.Display(j.options.Dir, r.File.Path)); err != nil {
			return nil, nil, err
		}
		for _, s := range slices.Backward(r.File.Suites().All) { // of a repeated name, the last wins
			if names = append(names, s.Node.Name()); s.Node.Name() == j.Suite.Name {
				return r.File.Suites(), s, nil
			}
		}
	}
	hint := ""
	if nearest, _ := text.Nearest(j.Suite.Name, names); nearest != "" {
		hint = "; did you mean " + text.Quote(nearest) + "?"
	}
	return nil, nil, fmt.Errorf("no %s in the workspace has a suite named %s%s", suite.ManifestName, text.Quote(j.Suite.Name), hint)
}

type namedReport struct {
	suite.ReportName
	file string
}

// newestReports returns the newest report of each id. It lists the folder itself, which git usually ignores.
func newestReports(dir string, manifest *model.Suites, target string) map[string]namedReport {
	ids := map[string]bool{}
	for _, s := range manifest.All {
		for _, e := range s.Entries {
			ids[e.ID] = true
		}
	}
	newest := map[string]namedReport{}
	entries, _ := disk.List(dir) // no folder is no report
	for _, e := range entries {
		name, ok := suite.ParseReportName(e.Name)
		id := idOf(name.Subject, target, ids)
		if old := newest[id]; ok && id != "" && cmp.Or(name.Time.Compare(old.Time), cmp.Compare(name.Attempt, old.Attempt), cmp.Compare(e.Name, old.file)) > 0 {
			newest[id] = namedReport{name, e.Name}
		}
	}
	return newest
}

// idOf takes the target off "<id>-<target>". When any target will do, the longest id wins,
// so that a report of "cart-total" is not one of "cart".
func idOf(subject, target string, ids map[string]bool) string {
	if target != "" {
		if id, ok := strings.CutSuffix(strings.ToLower(subject), "-"+suite.ID(target)); ok {
			return id
		}
		return ""
	}
	for i := strings.LastIndexByte(subject, '-'); i > 0; i = strings.LastIndexByte(subject[:i], '-') {
		if ids[subject[:i]] {
			return subject[:i]
		}
	}
	return ""
}

type gate struct {
	check    *model.SuiteCheck
	root     *os.Root
	shownDir string
	reports  map[string]namedReport
}

// verdict returns what the newest report of a case shows, and for all but a pass the rest of a sentence about the case.
func (g gate) verdict(id string) (model.CaseStatus, string) {
	newest, found := g.reports[id]
	if !found && g.check.Target != "" {
		return model.CaseBlocked, "has no report for " + text.Quote(g.check.Target) + " in " + g.shownDir
	} else if !found {
		return model.CaseBlocked, "has no report in " + g.shownDir
	}
	shown := g.shownDir + "/" + newest.file
	if age := time.Since(newest.Time); g.check.MaxAge > 0 && age > g.check.MaxAge {
		return model.CaseBlocked, fmt.Sprintf("has no report that is recent enough: %s is %s old", shown, text.Count(int(age.Hours()), "hour"))
	}
	content, err := g.read(newest.file)
	if err != nil {
		return model.CaseBlocked, "has a report that cannot be read, " + shown + ": " + disk.Cause(err)
	}
	report := suite.ParseReport(strings.TrimPrefix(content, text.BOM))
	switch status := report.Status(); {
	case status == suite.Fail:
		return model.CaseFailed, "failed: " + shown
	case status == "":
		return model.CaseBlocked, "has a report that does not end with a status line: " + shown
	case status != suite.Pass:
		return model.CaseBlocked, "is " + status + ": " + shown
	case len(report.Conflicts()) > 0:
		return model.CaseBlocked, "has a report that says both " + report.Conflicts()[0].Word + " and PASS: " + shown
	}
	return model.CasePassed, ""
}

// read refuses a report that is a link out of the workspace.
func (g gate) read(file string) (string, error) {
	name := filepath.Join(suite.ReportsFolder, file)
	if _, err := g.root.Stat(name); err != nil {
		return "", err
	}
	return disk.Read(filepath.Join(g.root.Name(), name), model.MaxFileSize)
}
