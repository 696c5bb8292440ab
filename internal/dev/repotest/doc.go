// Package repotest holds the tests of the repository as a whole: its imports, its exported names,
// its documents and its pre-commit hooks.
package repotest
