package antigravity

// The keys and values of settings.json that decide what happens to a call that no rule matches.
const (
	AgentModeKey      = "agentMode"
	ToolPermissionKey = "toolPermission"
	SandboxKey        = "enableTerminalSandbox"
	OutsideAccessKey  = "allowNonWorkspaceAccess"

	AutoMode         = "auto"
	AcceptEdits      = "accept-edits"
	ProceedInSandbox = "proceed-in-sandbox"
	AlwaysProceed    = "always-proceed"
	Strict           = "strict"
)

// The versions in which permissions changed. Evidence: official, the CLI's changelog.
const (
	WritesAskSince           Version = 1_001_000 // in the workspace
	ProceedAsksOutsideSince  Version = 1_001_003 // about writes outside the workspace
	TempGrantedSince         Version = 1_001_009
	ProceedCoversRemoteSince Version = 1_001_021 // MCP tools and URLs
	URLsAskSince             Version = 1_001_028
	PluginPrefixSince        Version = 1_002_002 // rules name a plugin's server as plugin_server
	AutoSince                Version = 1_003_005
	AutoOnWindowsSince       Version = 1_004_004
	AutoByDefaultSince       Version = 1_005_007 // and strict overrides agentMode
	ExactOnWindowsSince      Version = 1_005_008
	EagerRulesSince          Version = 1_005_008 // rules reach mcp_<server>_<tool>
	ProceedWritesOutside     Version = 1_005_009 // measured
	AutoOutsideAccessSince   Version = 1_005_010 // auto mode honours allowNonWorkspaceAccess
	AutoReadsOutsideSince    Version = 1_005_014
	AutoWritesOutsideSince   Version = 1_005_016
)

// The files that hold permission rules beside CLISettings, below the home folder.
const (
	SharedSettings = GlobalRoot + "/config.json"
	DefaultProject = GlobalRoot + "/projects/default-cli-project.json" // every CLI session that names no project is in it
)

// SensitiveNames are files and folders that Antigravity guards by rules of its own. The whole list is not published.
// Evidence: official, CLI changelog 1.0.9 and 1.5.14.
var SensitiveNames = []string{".git", ".vscode", ".cache", ".env", ".ssh"}
