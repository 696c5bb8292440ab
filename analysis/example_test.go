package analysis_test

import (
	"context"
	"fmt"
	"log"
	"path/filepath"

	"github.com/aglint/aglint/analysis"
)

func ExampleCheck() {
	findings, err := analysis.Check(context.Background(), "../testdata/editor", analysis.Options{TargetVersion: "1.5.19"})
	if err != nil {
		log.Fatal(err)
	}
	for _, f := range findings {
		fmt.Printf("%s:%d:%d: %s: %s\n", filepath.Base(f.Path), f.Start.Line, f.Start.Column, f.Rule, f.Help)
	}
	// Output: hooks.json:3:6: hook-event-unknown: did you mean "PreToolUse"?
}
