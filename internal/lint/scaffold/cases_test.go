package scaffold

import (
	"strings"
	"testing"

	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

func TestNoCaseHoldsWhatLooksLikeAKey(t *testing.T) {
	const plain = "${workspace}/notes/example.txt"
	var probes []*model.Probe
	for _, path := range []string{"${workspace}/sk-" + strings.Repeat("a", 32) + "/example.txt", "acme_" + strings.Repeat("0", 20), plain} {
		probes = append(probes, &model.Probe{Sent: model.ProbeInput{Tool: "read_file", Args: map[string]any{"Path": path}, Complete: true}})
	}
	cases, _ := CasesOf(&model.Handler{Event: antigravity.PreToolUse, Hook: &model.Hook{Name: "scan"}}, probes)
	if len(cases) != 1 || cases[0].Args["Path"] != plain {
		t.Errorf("got %v, want only the case for %s", cases, plain)
	}
}
