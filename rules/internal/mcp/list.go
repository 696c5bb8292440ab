// Package mcp holds the rules for MCP servers.
package mcp

import "github.com/aglint/aglint/internal/lint"

// Rules lists the family.
var Rules = []*lint.Rule{
	mcpWrapperMissing, mcpTransportInvalid, mcpFieldIgnored, mcpVariableUnexpanded, mcpSecretExposed,
	mcpScriptMissing, mcpScriptNotExecutable, mcpServerShadowed, mcpCwdMissing,
}
