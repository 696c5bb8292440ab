package lsp

import (
	"errors"
	"strings"
	"testing"

	"github.com/aglint/aglint/internal/run/scheduler"
)

func TestRunThatCheckedNothingIsNoSuccess(t *testing.T) {
	cause := errors.New("this system has no sandbox")
	var s server
	for state, got := range map[string]status{"no-sandbox": s.outcome(&scheduler.Report{NotRun: cause}, nil), "failed": s.outcome(nil, cause)} {
		if got.State != state || !strings.Contains(got.Message, cause.Error()) {
			t.Errorf("the status is %+v, want %s with its cause", got, state)
		}
	}
}
