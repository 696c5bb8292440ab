package disk

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/aglint/aglint/internal/base/testenv"
)

func TestAFileCanBeDeletedWhileItIsRead(t *testing.T) {
	path := filepath.Join(testenv.Dir(t, map[string]string{"gate.sh": "text"}), "gate.sh")
	file, err := Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if err := os.Remove(path); err != nil {
		t.Error(err)
	}
}
