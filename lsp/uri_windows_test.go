package lsp

import (
	"slices"
	"strings"
	"testing"

	"github.com/aglint/aglint/internal/base/testenv"
)

func TestADriveMayBeSpeltInAnyWay(t *testing.T) {
	root := testenv.Dir(t, map[string]string{hooksFile: "{", gateFile: goodGate})
	drive, rest, _ := strings.Cut(strings.TrimPrefix(fileURI(root), "file:///"), ":")
	spellings := []string{strings.ToLower(drive) + "%3A", strings.ToUpper(drive) + "%3A", strings.ToLower(drive) + ":", strings.ToUpper(drive) + ":"}
	for _, ofFolder := range spellings {
		for _, ofFile := range spellings {
			t.Run(ofFolder+" and "+ofFile, func(t *testing.T) {
				folder := "file:///" + ofFolder + rest
				saved, opened := folder+"/"+hooksFile, "file:///"+ofFile+rest+"/"+hooksFile
				e := start(t, setup{root: root, params: object{"rootUri": folder}})
				e.want(saved, "json-syntax")
				e.openWith(opened, strings.Replace(goodHooks, "gate.sh", "absent.sh", 1))
				if e.want(opened, "hook-script-missing"); saved != opened {
					e.want(saved)
				}
				e.close(opened)
				e.sync()
				var shown []string
				for uri := range e.published {
					shown = append(shown, e.codes(uri)...)
				}
				if !slices.Equal(shown, []string{"json-syntax"}) {
					t.Errorf("after closing, the findings are %+v", e.published)
				}
			})
		}
	}
}
