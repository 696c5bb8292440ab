package lsp

import (
	"testing"
	"time"

	"github.com/aglint/aglint/internal/spec/antigravity"
)

func TestMain(m *testing.M) {
	antigravity.ThisSystem = antigravity.Linux // the cases' hooks are written for sh
	saveBudget = time.Hour
	m.Run()
}
