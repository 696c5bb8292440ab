package antigravity

// What an installed Antigravity leaves on a machine. Paths are slash-separated, and start at the home folder
// unless they start with a slash or a variable.

// Installation says how to tell that a surface is on this machine.
type Installation struct {
	Surface  Surface
	Data     string   // its own folder, which shows that it has been used. Evidence: official, the hooks page
	Programs []string // where it is installed, as far as that is known
	Logs     []string // globs; a later name is a later log
}

// Installations has a row for each surface. The programs and logs are measured or reported.
var Installations = []Installation{
	{
		Surface: CLI, Data: ".gemini/antigravity-cli",
		Programs: []string{".local/bin/agy", ".gemini/bin/agy", "${LOCALAPPDATA}/agy/bin"},
		Logs:     []string{".gemini/antigravity-cli/log/cli-*.log"},
	},
	{
		Surface: App, Data: ".gemini/antigravity", Programs: []string{"/Applications/Antigravity.app"},
		Logs: []string{"Library/Logs/Antigravity/language_server.log", "${APPDATA}/Antigravity/logs/language_server.log", ".config/Antigravity/logs/language_server.log"},
	},
	{
		Surface: IDE, Data: ".gemini/antigravity-ide", Programs: []string{"/Applications/Antigravity IDE.app"},
		Logs: []string{ // its language server's, as third parties report
			"Library/Application Support/Antigravity IDE/logs/*/ls-main.log", "${APPDATA}/Antigravity IDE/logs/*/ls-main.log",
			".config/Antigravity IDE/logs/*/ls-main.log",
		},
	},
}

// CLIProgram is the CLI's name on PATH.
const CLIProgram = "agy"

// AdminSettings is an administrator's settings file, by platform. Evidence: reported, from Google Cloud's documentation.
var AdminSettings = map[string]string{
	Linux:   "/etc/antigravity/admin_settings.json",
	Darwin:  "/Library/Application Support/Antigravity/admin_settings.json",
	Windows: "${ProgramData}/Antigravity/admin_settings.json",
}
