package lsp

import "testing"

func TestTheSettingsBaselineHidesDiagnostics(t *testing.T) {
	e := start(t, setup{files: map[string]string{
		hooksFile:    `{"old": {"Stpo": [{"command": "true"}]}}`,
		settingsFile: "baseline: known.json\n",
		"known.json": `{"version": 1, "findings": []}`,
	}})
	e.want(hooksFile, "hook-event-unknown")
	e.writeFile("known.json", `{"version": 1, "findings": [{"path": ".agents/hooks.json", "rule": "hook-event-unknown", "hash": "6244fbbcca7662e4", "count": 1}]}`)
	e.await(hooksFile)
}
