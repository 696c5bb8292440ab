package ide_test

import (
	"strings"
	"testing"

	"github.com/aglint/aglint/internal/ide"
)

func TestHoverOnAPermissionRule(t *testing.T) {
	d := newDesk(t)
	for _, c := range []struct{ file, typed, want string }{
		{sidecarFile, `{"agent_permissions": {"access_grants": ["mcp(db/‸*)"]}}`, "Allows every tool of the MCP server db."},
		{caseFile, "cases:\n- settings: {permissions: {deny: ['read_file(/srv/‸data)']}}\n", "Refuses reading and writing /srv/data and all that is beneath it.\n\n- It does not match /srv/data2."},
		{caseFile, "cases:\n- settings: {permissions: {deny: ['read_file(${home}/‸keys)']}}\n", "read_file: A path"},
	} {
		r, offset, ctx := d.typeIn(c.file, c.typed)
		if m, _, _ := ide.Hover(r.File, offset, ctx); !strings.HasPrefix(m.Plain(), c.want) {
			t.Errorf("%s: got %q", c.typed, m.Plain())
		}
	}
}
