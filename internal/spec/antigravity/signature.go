package antigravity

// Signature returns the names of the tool's arguments, with "?" after an optional one.
func (t *Tool) Signature() []string {
	names := make([]string, len(t.Args))
	for i, arg := range t.Args {
		if names[i] = arg.Name; arg.Optional {
			names[i] += "?"
		}
	}
	return names
}
