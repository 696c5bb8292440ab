package contract

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

var holeAdvice = map[model.HoleKind]string{
	model.OtherCommand:   "test every command in the line, wherever it starts and however its options are spaced and ordered",
	model.OtherTool:      "test the path for each tool that writes",
	model.UnmatchedTool:  "add each tool that writes to the matcher",
	model.MalformedInput: "deny a call that cannot be read",
}

// checkHoles gives one note for a guard, however much gets through.
func checkHoles(h probed) {
	if len(h.Holes) == 0 {
		return
	}
	first := h.Holes[0]
	verb := "denies"
	if intent := first.Stopped.Reply.Intent; intent == antigravity.Ask || intent == antigravity.ForceAsk {
		verb = "asks about"
	} else if first.Stopped.Broken() != "" {
		verb = "stops"
	}
	var others, advice []string
	for i, hole := range h.Holes {
		if i > 0 {
			others = append(others, hole.Call)
		}
		if !slices.Contains(advice, holeAdvice[hole.Kind]) {
			advice = append(advice, holeAdvice[hole.Kind])
		}
	}
	f := lint.Finding{Message: fmt.Sprintf("the guard %s %s but lets %s through", verb, first.StoppedCall, first.Call), Help: strings.Join(advice, "; ")}
	if len(others) > 0 {
		f.Help = "it also lets through " + text.List(others, "and") + "; " + f.Help
	}
	h.reportOn(first.Through, f)
}

func checkTotalDenial(h probed) {
	if h.DeniesAll == nil {
		return
	}
	h.reportOn(h.DeniesAll, lint.Finding{
		Message: "the guard denies every " + h.DeniesAll.Sent.Tool + " call that was tried, even a harmless one",
		Help:    "look for a test that is always true, such as a pattern with an empty alternative, or a field that the payload lacks",
	})
}
