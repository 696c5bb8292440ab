package lsp

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"go.lsp.dev/protocol"

	"github.com/aglint/aglint/internal/base/testenv"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint"
)

var pieces = []string{
	"", "", "x", " ", "é", "語", "😀", "\n", "\r\n", "\r", "\t", `"`, ",", ":", "{", "}", "[", "]", "- ", "---\n", "`", text.BOM,
	`"Stop": []`, "name: other\n", "[a](b.md)", "gate.sh", "rules: {json-syntax: note}\n",
}

// randomChange returns an edit between two cursor positions, and the text that it leaves.
func (e *editor) randomChange(random *rand.Rand, src string) (object, string) {
	var offsets []int
	var positions []position
	e.walk(src, func(offset int, p position) bool {
		offsets, positions = append(offsets, offset), append(positions, p)
		return true
	})
	from := random.IntN(len(offsets))
	to := min(from+random.IntN(3)*random.IntN(4), len(offsets)-1)
	piece := pieces[random.IntN(len(pieces))]
	return object{"range": region{positions[from], positions[to]}, "text": piece}, src[:offsets[from]] + piece + src[offsets[to]:]
}

func TestRandomEditsEndLikeOpeningTheFinalText(t *testing.T) {
	const twin = ".agents/skills/twin/SKILL.md"
	files := map[string]string{hooksFile: goodHooks, gateFile: goodGate, skillFile: goodSkill + "😀 é\r\n", twin: goodSkill, settingsFile: "version: 1\n"}
	names := []string{hooksFile, gateFile, skillFile, twin, settingsFile}
	root := testenv.Dir(t, files)
	for seed := range uint64(testenv.Rounds(60)) {
		encoding := encodings[seed%3]
		t.Run(fmt.Sprint(encoding, " seed ", seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			edited, fresh := start(t, setup{root: root, capabilities: encodingOf(encoding)}), start(t, setup{root: root, capabilities: encodingOf(encoding)})
			for _, name := range names {
				edited.open(name)
			}
			for range 25 {
				name := names[random.IntN(len(names))]
				content, changes := edited.text(name), make([]object, 1+random.IntN(3))
				for i := range changes {
					changes[i], content = edited.randomChange(random, content)
				}
				if edited.changeBy(name, content, changes...); random.IntN(2) == 0 {
					edited.sync()
				}
			}
			for _, name := range names {
				fresh.openWith(name, edited.text(name))
			}
			edited.sync()
			fresh.sync()
			for _, name := range names {
				if got, want := fmt.Sprint(edited.diagnostics(name)), fmt.Sprint(fresh.diagnostics(name)); got != want {
					t.Errorf("%s with the text %q (-opened +edited):\n%s", name, edited.text(name), cmp.Diff(want, got))
				}
			}
		})
	}
}

// FuzzApplyChanges gives any positions at all. A batch must do what its changes do one by one, and split no character.
func FuzzApplyChanges(f *testing.F) {
	f.Add("a😀b\r\nc\n", "é", []byte{1, 0, 1, 1, 0, 2, 0, 3})
	f.Add(text.BOM+"a\rb", "\n", []byte{1, 0, 1, 0, 0, 9, 0, 9, 0, 0, 0, 1})
	f.Add("", "\r", []byte{200, 200, 0, 0, 0, 0, 9, 9})
	f.Fuzz(func(t *testing.T, src, piece string, numbers []byte) {
		if !utf8.ValidString(src) || !utf8.ValidString(piece) {
			return
		}
		var changes []contentChange
		for n := numbers; len(n) >= 4; n = n[4:] {
			from, to := protocol.Position{Line: uint32(n[0]), Character: uint32(n[1])}, protocol.Position{Line: uint32(n[2]), Character: uint32(n[3])}
			changes = append(changes, contentChange{&protocol.Range{Start: from, End: to}, piece})
		}
		for _, unit := range []text.Unit{text.Bytes, text.UTF16, text.CodePoints} {
			want := src
			for i := range changes {
				want = applyChanges(want, changes[i:i+1], unit)
			}
			if got := applyChanges(src, changes, unit); got != want || !utf8.ValidString(got) {
				t.Errorf("in unit %d, the batch gives %q, and its changes give %q", unit, got, want)
			}
		}
	})
}

// FuzzEditing asks for everything at one place of any text. No request may fail, and nothing may crash.
func FuzzEditing(f *testing.F) {
	names := []string{hooksFile, skillFile, settingsFile, sidecarFile, casesFile}
	for i, seed := range []string{misspeltHooks, goodSkill + "[a](b.md)\n", "rules: {}\nplatforms: [macos]\n", goodSidecar, goodCases} {
		f.Add(uint8(i), seed, uint8(0), uint8(14), "😀")
		f.Add(uint8(i), text.BOM+seed[:len(seed)/2], uint8(1), uint8(200), "\r")
	}
	root := testenv.Dir(f, map[string]string{gateFile: goodGate})
	f.Fuzz(func(t *testing.T, file uint8, content string, line, column uint8, typed string) {
		e, name, at := start(t, setup{root: root}), names[int(file)%len(names)], position{int(line), int(column)}
		e.openWith(name, content)
		e.changeBy(name, "", object{"range": region{at, at}, "text": typed})
		e.askEverything(name, at)
	})
}

func (e *editor) askEverything(name string, at position) {
	e.t.Helper()
	params := e.about(name)
	params["position"], params["range"], params["context"] = at, region{End: position{Line: at.Line + 1}}, object{"diagnostics": []diagnostic{}}
	for _, method := range documentRequests {
		e.request("textDocument/"+method, params, nil)
	}
	if e.hasGot("window/logMessage", "crashed") {
		e.t.Errorf("the log is %q", e.got("window/logMessage"))
	}
}

var documentRequests = []string{"codeAction", "completion", "hover", "inlayHint", "codeLens", "definition", "documentLink", "references", "documentSymbol", "prepareRename"}

const (
	sidecarFile = ".agents/plugins/patrol/sidecars/nightly/sidecar.json"
	casesFile   = "gate.agtest.yaml"
	goodSidecar = `{"builtin": "schedule", "args": ["CRON_TZ=Europe/Lisbon 30 6 * * 1-5", "echo", "hello"]}` + "\n"
	goodCases   = "version: 1\ncases:\n  - name: listing is left to the user\n    event: PreToolUse\n    tool: run_command\n" +
		"    args: {CommandLine: ls}\n    expect: {decision: ask}\n"
)

func TestHostileBuffersAreAnsweredAndOthersStillChecked(t *testing.T) {
	var keys strings.Builder
	for i := range 30_000 {
		fmt.Fprintf(&keys, `"k%d": 1, `, i)
	}
	for what, c := range map[string]struct{ name, content string }{
		"huge":      {hooksFile, `{"a": "` + strings.Repeat("x", 8<<20) + `"}`},
		"deep JSON": {hooksFile, strings.Repeat("[", 200_000)},
		"deep YAML": {skillFile, "---\na: " + strings.Repeat("[", 100_000) + "\n---\n"},
		"many keys": {hooksFile, `{"guard": {"Stop": [{` + keys.String() + `"command": "true"}]}}`},
		"binary":    {skillFile, "\x00\x01\x02"},
		"brackets":  {skillFile, goodSkill + strings.Repeat("[a](", 50_000) + "\n\n[b](missing.md)\n"},
	} {
		t.Run(what, func(t *testing.T) {
			e := start(t, setup{})
			e.openWith(c.name, c.content)
			e.openWith(settingsFile, "fail-on: often\n")
			if e.want(settingsFile, "field-value"); len(e.diagnostics(c.name)) == 0 {
				t.Error("there is no finding")
			}
			e.askEverything(c.name, position{Character: 5})
		})
	}
}

func TestFloodOfFindingsKeepsTheErrors(t *testing.T) {
	e := start(t, setup{options: withRule(func(p *lint.Pass) {
		for range 20_000 {
			p.Report(lint.Finding{Severity: lint.Note, Message: "noise"})
		}
	})})
	e.openWith(settingsFile, "fail-on: often\n")
	e.sync()
	if codes := e.codes(settingsFile); len(codes) != 10_000 || codes[len(codes)-1] != "field-value" || !e.hasGot("window/showMessage", "Only 10,000") {
		t.Errorf("%d findings are shown, and the server sent %s", len(codes), e.sent)
	}
}

func heapInUse() uint64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // the second empties the pools
	runtime.ReadMemStats(&stats)
	return stats.HeapAlloc
}

func TestMemoryStaysFlatOverTenThousandEdits(t *testing.T) {
	if testing.Short() {
		t.Skip("takes minutes under Wine")
	}
	e := start(t, setup{files: map[string]string{hooksFile: goodHooks, skillFile: goodSkill}})
	e.open(hooksFile)
	e.open(skillFile)
	edit := func(from, to int) {
		for i := from; i < to; i += 2 {
			e.change(hooksFile, strings.Replace(goodHooks, "gate", fmt.Sprint("gate", i), 1))
			e.change(skillFile, strings.Replace(goodSkill, "verify", fmt.Sprint("verify-", i), 1))
			e.sync()
		}
	}
	edit(0, 500)
	// A leak shows in most rounds. What the runtime or a timer allocates once shows in one.
	const rounds, edits, bytesPerEdit = 5, 2000, 16
	var growth []int64
	for round := range rounds {
		before := heapInUse()
		edit(500+round*edits, 500+(round+1)*edits)
		growth = append(growth, int64(heapInUse())-int64(before))
	}
	if median := slices.Sorted(slices.Values(growth))[rounds/2]; median > edits*bytesPerEdit || e.publishes < rounds*edits {
		t.Errorf("the heap grew by %d bytes over %d publications", growth, e.publishes)
	}
}

// BenchmarkKeystroke times an edit up to its diagnostics. The size of the workspace should not matter.
func BenchmarkKeystroke(b *testing.B) {
	var amongThree float64
	for _, skills := range []int{3, 1000} {
		files := map[string]string{hooksFile: goodHooks, gateFile: goodGate, skillFile: goodSkill}
		for i := range skills - 1 {
			name := fmt.Sprint("check-", i)
			dir := ".agents/skills/" + name
			files[dir+"/SKILL.md"], files[dir+"/scripts/verify.sh"], files[dir+"/references/list.md"] = testenv.Skill(name, i), "#!/bin/sh\n", ""
		}
		root := testenv.Dir(b, files)
		b.Run(fmt.Sprint("skills=", skills), func(b *testing.B) {
			e := start(b, setup{root: root})
			e.open(skillFile)
			for broken := true; b.Loop(); broken = !broken {
				if broken {
					e.change(skillFile, goodSkill+"[a](missing.md)\n")
				} else {
					e.change(skillFile, goodSkill)
				}
				e.until("diagnostics", func() bool { return len(e.diagnostics(skillFile)) > 0 == broken })
			}
			if each := float64(b.Elapsed()) / float64(b.N); skills == 3 {
				amongThree = each
			} else if amongThree > 0 {
				b.ReportMetric(each/amongThree, "x-among-3")
			}
		})
	}
}
