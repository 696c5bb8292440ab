package lsp

import (
	"testing"

	"github.com/aglint/aglint/internal/spec/antigravity"
)

func TestMain(m *testing.M) {
	antigravity.ThisSystem = antigravity.Linux // the cases' hooks are written for sh
	m.Run()
}
