package permission

import (
	"strings"
	"testing"
)

func TestDescriptions(t *testing.T) {
	for _, c := range []struct{ list, rule, does, limit string }{
		{Deny, "command(git push)", "Refuses a command that starts with the words git push", "git -v push"},
		{Allow, "command(regex:go (vet|fmt))", "Allows a command whose first words match, one each and in order, go and (vet|fmt)", "every command needs a rule"},
		{Ask, "command(regex:^make( .*)?$)", "Asks before a line that matches", "only known to work on Windows"},
		{Deny, "read_file(/srv/data)", "Refuses reading and writing /srv/data and all", "does not match /srv/data2"},
		{Deny, "write_file(.git/)", "Refuses writing .git/ in the workspace", "no say in reading"},
		{Allow, "read_url(example.com)", "Allows fetching pages from example.com and its subdomains", "myexample.com"},
		{Allow, "mcp(db/*)", "Allows every tool of the MCP server db", "<plugin>_db"},
		{Deny, "command (rm)", "Antigravity drops this rule", "no space"},
		{Deny, "command(regex:.*key.*)", "regex:.*key.* tests only the program's name", "one whole word"},
	} {
		does, limits := Parse(c.rule, c.list, newest).Describe(strings.TrimSpace)
		if !strings.HasPrefix(does, c.does) || !strings.Contains(strings.Join(limits, " "), c.limit) {
			t.Errorf("%s: got %q, %q", c.rule, does, limits)
		}
	}
}
