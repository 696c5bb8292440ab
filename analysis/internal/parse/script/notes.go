package script

import (
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// mostNotes bounds each list of a trace, since the rules compare its entries with each other.
const mostNotes = 1000

// once returns the note that was made earlier under the same key, or else adds this one to a list of the trace.
func once[T any](r *reading, list *[]*T, key any, note func() T) *T {
	if earlier, ok := r.noted[key].(*T); ok {
		return earlier
	}
	made := note()
	if len(*list) < mostNotes {
		r.noted[key], *list = &made, append(*list, &made)
	} else {
		r.trace.TooLong, r.trace.Incomplete = true, true
	}
	return &made
}

// noteKey tells notes apart.
type noteKey struct {
	kind, what, more string
	at               model.Site
}

func (m *machine) noteField(from origin, at site, isSent bool) *model.FieldRead {
	place := at.resolve()
	return once(m.reading, &m.trace.Fields, noteKey{"field", from.in, from.path, place}, func() model.FieldRead {
		return model.FieldRead{Site: place, In: from.in, Path: from.path, Sent: isSent, Tested: true}
	})
}

// noteComparison returns nil if the subject is no field, or is the whole payload, or the value is not known.
func (m *machine) noteComparison(subject, fixed *thing, how model.TestKind) *model.ValueTest {
	switch {
	case !subject.isInput() || subject.origin.path == "" && subject.origin.in == model.InPayload:
		return nil
	case !fixed.isKnown():
		m.testedBlindly[subject.origin.path] = true
		return nil
	case isFromCwd(fixed):
		m.notePath(value{fixed}, model.Compared, m.caller)
	}
	return m.noteTest(subject.origin, fixed, how)
}

func (m *machine) noteTest(from origin, fixed *thing, how model.TestKind) *model.ValueTest {
	place := fixed.place(m.caller).resolve()
	return once(m.reading, &m.trace.Comparisons, noteKey{string(how) + from.in, from.path, fixed.text, place}, func() model.ValueTest {
		return model.ValueTest{Site: place, At: m.caller.resolve(), In: from.in, Path: from.path, Value: strings.TrimPrefix(fixed.text, "(?i)"), How: how}
	})
}

// noteWholePayload notes a search for words in a text that can only be the whole payload.
func (m *machine) noteWholePayload(subjects, patterns value, how model.TestKind) {
	if len(subjects) != 1 || !subjects[0].isWhole() || !subjects[0].origin.encoded || subjects[0].origin.path != "" {
		return
	}
	for _, pattern := range patterns {
		if pattern.isKnown() && strings.ContainsFunc(pattern.text, unicode.IsLetter) && m.search(subjects[0], pattern) == nil {
			m.noteTest(subjects[0].origin, pattern, how)
		}
	}
}

func (m *machine) noteVariable(name string, at site) *model.VariableRead {
	place := at.resolve()
	return once(m.reading, &m.trace.Variables, noteKey{"variable", name, "", place}, func() model.VariableRead {
		return model.VariableRead{Site: place, Name: name, Unset: name == "" || antigravity.IsUnsetVariable(name)}
	})
}

// notePath notes a path that depends on the working directory, or on a variable that is not set.
func (m *machine) notePath(name value, access model.Access, at site) {
	m.trace.UsesPaths = m.trace.UsesPaths || len(name) > 0 && access != model.Passed
	for _, t := range name {
		relative, isFromDir := strings.CutPrefix(t.text, m.dir+"/")
		if t.text == m.dir && access == model.Compared {
			relative, isFromDir = ".", true
		}
		isRelative := t.kind == kindText && t.text != "" && !isAbsolute(t.text) && !strings.HasPrefix(t.text, hole) && m.isInDir()
		m.trace.Climbs = m.trace.Climbs || isRelative && strings.HasPrefix(t.text, "..")
		switch {
		case t.unset != nil:
			t.unset.InPath = t.unset.InPath || len(name) == 1
		case len(name) == 1 && (isRelative || isFromDir && isFromCwd(t)):
			place := t.place(at).resolve()
			once(m.reading, &m.trace.Paths, noteKey{"path", relative, strconv.Itoa(int(access)), place}, func() model.PathUse {
				return model.PathUse{Site: place, Path: path.Clean(relative), Access: access}
			})
		default:
			m.otherPaths[path.Base(t.text)] = true
		}
	}
}

func (m *machine) noteProgram(words []value, at site, inDir, sharesOutput bool) {
	const mostWords = 12
	var shown []string
	inDir = inDir && !slices.ContainsFunc(words, func(word value) bool {
		s, _ := word.known()
		option, _, _ := strings.Cut(s, "=")
		return slices.Contains([]string{"-C", "--cwd", "--dir", "--directory", "--prefix", "--root", "--rootdir", "--project"}, option)
	})
	for i, word := range words[:min(len(words), mostWords)] {
		s, isKnown := word.known()
		if len(word) == 1 && word[0].unset != nil || inDir && isKnown && mayBePath(s) && (i > 0 || strings.Contains(s, "/")) {
			m.notePath(word, model.Passed, at)
		}
		if !isKnown {
			s = hole
		}
		shown = append(shown, s)
	}
	if len(shown) > 2 && strings.HasPrefix(shown[0], "python") && shown[1] == "-m" {
		shown = shown[2:]
	}
	place := at.resolve()
	toStdout := sharesOutput && m.stdout == sink{} && !slices.Contains(m.muted.value, yes[0])
	m.lastRun = shown
	once(m.reading, &m.trace.Programs, noteKey{"program", strings.Join(shown, " "), "", place}, func() model.ProgramUse {
		return model.ProgramUse{Site: place, Words: shown, InDir: inDir, ToStdout: toStdout}
	})
}

func mayBePath(word string) bool {
	return strings.ContainsAny(word, "./") && !strings.ContainsAny(word, " \n*=:") && !strings.HasPrefix(word, "-")
}

func (m *machine) noteExit(status *thing) *model.ExitStatus {
	if status.at.source == nil {
		return &model.ExitStatus{}
	}
	place := status.at.resolve()
	return once(m.reading, &m.trace.Exits, noteKey{"exit", status.text, "", place}, func() model.ExitStatus {
		exit := model.ExitStatus{Site: place, OnError: status.at.onError, After: m.lastRun}
		exit.Status, _ = strconv.Atoi(status.text)
		for _, t := range status.said {
			exit.Said += t.text
		}
		return exit
	})
}

func (m *machine) noteLostInput(at site, taker *thing) {
	place := at.resolve()
	once(m.reading, &m.trace.LostInputs, noteKey{"input", "", "", place}, func() model.LostInput {
		return model.LostInput{Site: place, TakenBy: taker.at.resolve(), HereDoc: taker.text == replaced}
	})
}

// notePrints adds the outputs that reach Antigravity.
func (m *machine) notePrints() {
	for _, o := range m.outputs {
		if !o.delivered || o.mayObject && m.Event == antigravity.PreToolUse { // there, a failure blocks the call, as is meant
			continue
		}
		key := noteKey{"print", o.text.text, "", o.text.place(o.at).resolve()}
		second := o.isReply() && !slices.ContainsFunc(o.before, func(t *thing) bool { return !t.output.isReply() })
		p := once(m.reading, &m.trace.Prints, key, func() model.Print {
			p := m.printOf(o)
			p.Second = second
			return *p
		})
		p.Second, p.OnError = p.Second && second, p.OnError && (o.at.onError || o.text.at.onError)
	}
}
