package rules_test

import (
	"fmt"
	"strings"

	"github.com/aglint/aglint/rules"
)

func ExampleList() {
	for _, r := range rules.List() {
		if r.Name == "json-syntax" {
			fmt.Println(r.Severity+":", r.Summary)
		}
	}
	// Output: error: file is not valid JSON
}

func ExampleExplain() {
	page, _ := rules.Explain("json-syntax")
	title, _, _ := strings.Cut(page, "\n")
	fmt.Println(title)
	// Output: # json-syntax
}
