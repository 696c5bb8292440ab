package agtest

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
)

// jsonDifference says how a text differs from JSON that has want as a subset, or returns "".
// Of several values, as in a JSON Lines log, one is enough.
func jsonDifference(want any, actual string) string {
	decoder := json.NewDecoder(strings.NewReader(actual))
	decoder.UseNumber()
	difference, found := "no text", false
	for values := 1; ; values++ {
		var got any
		switch err := decoder.Decode(&got); {
		case errors.Is(err, io.EOF) && found:
			return ""
		case errors.Is(err, io.EOF):
			return difference
		case err != nil:
			return "text that is not JSON"
		}
		difference = subsetDifference(want, got, "")
		if found = found || difference == ""; values > 1 {
			difference = fmt.Sprintf("%d values, none of which does", values)
		}
	}
}

// subsetDifference allows got more keys in an object, and more items around those of a list.
func subsetDifference(want, got any, at string) string {
	switch want := want.(type) {
	case map[string]any:
		if members, ok := got.(map[string]any); ok {
			return membersDifference(want, members, at)
		}
	case []any:
		if items, ok := got.([]any); ok && hasInOrder(want, items) {
			return ""
		}
	case int:
		if n, ok := got.(json.Number); ok && equalsWhole(n, want) {
			return ""
		}
	case float64:
		if n, ok := got.(json.Number); ok && asFloat(n) == want {
			return ""
		}
	default:
		if want == got {
			return ""
		}
	}
	difference := text.Shorten(text.Mask(compactJSON(got)), 60)
	if at != "" {
		difference += " at " + text.Quote(at)
	}
	return difference
}

func membersDifference(want, got map[string]any, at string) string {
	for _, key := range slices.Sorted(maps.Keys(want)) {
		place := strings.TrimPrefix(at+"."+key, ".")
		member, ok := got[key]
		if !ok {
			return "no " + text.Quote(place)
		}
		if difference := subsetDifference(want[key], member, place); difference != "" && text.IsSecretName(key) {
			return "another value at " + text.Quote(place)
		} else if difference != "" {
			return difference
		}
	}
	return ""
}

// hasInOrder takes an empty list to mean that there are no items, as it would otherwise mean nothing.
func hasInOrder(want, got []any) bool {
	if len(want) == 0 {
		return len(got) == 0
	}
	for _, item := range got {
		if len(want) > 0 && subsetDifference(want[0], item, "") == "" {
			want = want[1:]
		}
	}
	return len(want) == 0
}

func equalsWhole(n json.Number, want int) bool {
	if whole, err := n.Int64(); err == nil {
		return whole == int64(want)
	}
	return asFloat(n) == float64(want)
}

func asFloat(n json.Number) float64 {
	value, _ := n.Float64() // one that is out of range gives an infinity, which equals no number of a case
	return value
}
