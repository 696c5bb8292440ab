package antigravity

// ClaudeArgs returns the names that Claude Code's tools give to an argument with this role.
// Evidence: measured on session files of Claude Code 2.0.64 to 2.1.42.
func ClaudeArgs(role ArgRole) []string {
	switch role {
	case CommandArg:
		return []string{"command"}
	case PathArg:
		return []string{"file_path", "notebook_path", "path"}
	case ContentArg:
		return []string{"content", "new_string"}
	case OldTextArg:
		return []string{"old_string"}
	case URLArg:
		return []string{"url"}
	case QueryArg:
		return []string{"pattern", "query"}
	case PromptArg:
		return []string{"prompt"}
	}
	return nil
}

// MayChangeFiles is ChangesFiles, widened to the tools of which little more than a telling name is known.
func (t *Tool) MayChangeFiles() bool {
	switch t.Name {
	case "notebook_edit", "sed_file", "create_file", "delete_file", "delete_directory", "move":
		return true
	}
	return t.ChangesFiles()
}
