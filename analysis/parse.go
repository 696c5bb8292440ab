package analysis

import (
	"fmt"
	"strings"

	"github.com/aglint/aglint/analysis/internal/discovery"
	"github.com/aglint/aglint/internal/lint/config"
	"github.com/aglint/aglint/internal/model"
)

func (w *workspace) env(settings *config.Config, files model.FS) *model.Env {
	return &model.Env{FS: files, Target: settings.Target, Home: w.options.Home, HasBaseline: w.options.Baseline != nil}
}

// envOf returns the environment of one entry, which records its dependencies.
func (w *workspace) envOf(e *entry) *model.Env {
	files := w.view.recording(&e.dependsOn)
	files.own = e.Path
	return w.env(e.Config, files)
}

// parseAll parses in parallel. The kinds that are read in a batch wait for one another.
func (w *workspace) parseAll(entries []*entry, checkSkills bool) {
	loads := &loadCache{}
	inStages(entries, w.readEntry, decodeEntry, func(e *entry) { w.parseEntry(e, loads) }, func(e *entry) {
		if checkSkills && e.Kind == model.KindSkill {
			w.checkEarly(e, loads)
		}
	})
	for _, reader := range readers() {
		if reader.Batch != nil {
			w.parseBatch(&reader, entries)
		}
	}
	for _, e := range entries {
		e.ofParser = len(e.dependsOn.list)
	}
}

// readEntry gives an entry a new file with only its text, or the one that discovery parsed.
func (w *workspace) readEntry(e *entry) {
	previous := e.file
	e.dependsOn, e.result, e.early, e.crash, e.isUnparsed = dependencies{}, nil, nil, nil, false
	if e.Fault.Text != "" {
		e.file = &model.File{FileInfo: e.FileInfo, ReadError: new(e.Fault)}
	} else if f, isParsed := w.view.parsed.LoadAndDelete(e.Found); isParsed {
		e.file = f.(*model.File)
	} else if readerOf(e.Kind) == nil {
		e.file = &model.File{FileInfo: e.FileInfo}
	} else {
		content, err := w.envOf(e).FS.Read(e.Path)
		e.file, e.isUnparsed = newFile(e.FileInfo, content, err), true
	}
	if previous != nil && previous.Text != e.file.Text {
		e.runResults = nil
	}
}

func decodeEntry(e *entry) {
	if e.isUnparsed {
		guard(e, func() { decode(e.file) })
	}
}

func (w *workspace) parseEntry(e *entry, loads *loadCache) {
	if reader := readerOf(e.Kind); e.isUnparsed && reader.Batch == nil {
		guard(e, func() {
			env := w.envOf(e)
			parse(reader, e.file, env)
			w.followScripts(e, env, loads)
		})
	}
}

// keepParsed spares a file a second parse, where none is needed to record its dependencies.
func (w *workspace) keepParsed(found discovery.Found, f *model.File) {
	if !w.options.Incremental {
		w.view.parsed.Store(found, f)
	}
}

func (w *workspace) parseBatch(reader *model.Reader, entries []*entry) {
	var batch []*entry
	var files []*model.File
	for _, e := range entries {
		if e.Kind == reader.Kind && e.file.ReadError == nil {
			batch, files = append(batch, e), append(files, e.file)
		}
	}
	if len(batch) > 0 {
		guard(batch[0], func() { reader.Batch(files) })
		inParallel(batch, func(e *entry) { guard(e, func() { parse(reader, e.file, w.envOf(e)) }) })
	}
}

func parse(reader *model.Reader, f *model.File, env *model.Env) {
	// A script of one line may well start another, but git ends no link with a newline.
	mayBeLink := f.Doc != nil || f.Body.Len() > 0 || !strings.HasSuffix(f.Text, "\n") || strings.HasPrefix(f.Text, "../")
	if f.ReadError == nil && mayBeLink {
		f.ReadError = discovery.LinkAsText(env.FS, f.Path, f.Text, false)
	}
	if f.ReadError == nil && reader.Parse != nil {
		reader.Parse(f, env)
	}
}

// guard keeps a parser's panic to its own file.
func guard(e *entry, parse func()) {
	defer func() {
		if x := recover(); x != nil {
			e.crash = fmt.Errorf("the parser crashed on %s: %v", e.Path, x)
			e.file.ReadError = &model.Message{Text: "the file was not checked, because aglint crashed on it"}
		}
	}()
	parse()
}

// parseAlone parses one file outside the session's own bookkeeping.
func (w *workspace) parseAlone(info model.FileInfo, env *model.Env) *model.File {
	content, err := env.FS.Read(info.Path)
	return w.parseText(info, env, content, err)
}

func (w *workspace) parseText(info model.FileInfo, env *model.Env, content string, err error) *model.File {
	reader := readerOf(info.Kind)
	f := newFile(info, content, err)
	if decode(f); reader.Batch != nil && f.ReadError == nil {
		reader.Batch([]*model.File{f})
	}
	parse(reader, f, env)
	return f
}
