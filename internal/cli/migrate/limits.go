package migrate

// Planning compares each item with those before it, so these keep it to seconds. docs/limits.md states them.
const (
	mostValues      = 10_000    // in a JSON file or a frontmatter
	longestTOML     = 256 << 10 // bytes
	mostHooks       = 200
	mostServers     = 500
	mostImports     = 1000 // in one file
	mostOfOnePolicy = 1000 // rules that the lists of one [[rule]] multiply out to
)
