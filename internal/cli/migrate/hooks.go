package migrate

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/lint/convert"
	"github.com/aglint/aglint/internal/spec/foreign"
)

// movedHook is a hook that has a name in hooks.json.
type movedHook struct {
	*convert.Hook
	enabled bool
}

// hookSettings is what the rest of a settings file says about its hooks.
type hookSettings struct {
	*source
	allOff bool
	off    []string // names or commands
	env    map[string]string
}

func (p *planner) moveHooks(settings []*source) {
	for _, src := range settings {
		if !p.expect(src, src.root.Get("hooks"), tree.Object) {
			continue
		}
		s := p.hookSettingsOf(src)
		for _, event := range src.root.Get("hooks").Members() {
			if src.claimed[event] || isReplaced(event) || p.from.EventNamed(event.Name()) == nil && !event.Is(tree.Array) || !p.expect(src, event, tree.Array) {
				continue
			}
			for _, entry := range event.Items {
				p.moveGroup(s, event.Name(), entry)
			}
		}
	}
}

func (p *planner) hookSettingsOf(src *source) hookSettings {
	s := hookSettings{source: src, allOff: src.take("disableAllHooks").True(), env: map[string]string{}}
	if p.from == foreign.Cursor {
		src.take("version")
	}
	for _, holder := range []string{"hooksConfig", "hooks"} { // the second is where older versions of Gemini CLI kept them
		on, isSet := src.take(holder, "enabled").Boolean()
		s.allOff, s.off = s.allOff || isSet && !on, append(s.off, list(src.take(holder, "disabled"))...)
	}
	for _, variable := range src.root.Get("env").Members() {
		if name := variable.Name(); !strings.HasPrefix(name, "CLAUDE_") && !strings.HasPrefix(name, "ANTHROPIC_") && !isSecret(name, variable.Text) && refuseToken(name) == nil {
			s.env[name] = variable.Text
		}
	}
	return s
}

// moveGroup takes a group of handlers, or a handler that stands alone as Cursor's do.
func (p *planner) moveGroup(s hookSettings, event string, group *tree.Node) {
	handlers := group.Get("hooks")
	switch {
	case !p.expect(s.source, group, tree.Object):
		return
	case !p.hasRightKinds(s.source, group.Items...):
		s.claimed[group] = true
		return
	case handlers == nil:
		p.moveHook(s, event, group.Get("matcher").Str(), group)
		return
	case !p.expect(s.source, handlers, tree.Array):
		return
	}
	for _, key := range []string{"matcher", "name", "description"} {
		s.claimed[group.Get(key)] = true
	}
	for _, handler := range handlers.Items {
		if p.expect(s.source, handler, tree.Object) && p.hasRightKinds(s.source, handler.Items...) {
			p.moveHook(s, event, group.Get("matcher").Str(), handler)
		}
		s.claimed[handler] = true
	}
}

func (p *planner) moveHook(s hookSettings, event, matcher string, handler *tree.Node) {
	given := cmp.Or(handler.Get("name").Str(), handler.Parent.Parent.Get("name").Str())
	label := cmp.Or(given, handler.Get("command").Str(), handler.Get("type").Str())
	item := p.itemAt(s.source, handler, text.Mask(event)+" hook "+text.Quote(label))
	if s.personal != "" {
		item.name = text.Mask(event) + " hook"
		item.leave(s.personal)
		return
	} else if len(p.hooks) >= mostHooks {
		item.leave("no more than " + text.Number(mostHooks) + " hooks are moved")
		return
	}
	h, err := convert.NewHook(p.from, event, matcher, handler)
	if err == nil && len(text.Unshowable(h.Command)) > 0 {
		err = errors.New("its command seems to hold a secret, which must not be copied; read it from a variable, and run this again")
	}
	if err = cmp.Or(err, refuseToken(given+" "+matcher+" "+handler.Get("if").Str())); err != nil {
		item.leave(err.Error())
		return
	}
	if len(s.env) > 0 {
		h.Env = s.env
	}
	moved := &movedHook{h, !s.allOff && !slices.Contains(s.off, label)}
	for _, name := range slices.Sorted(maps.Keys(p.hooks)) {
		if other := p.hooks[name]; moved.repeats(other) {
			item.leave("the same command is moved as the hook " + text.Quote(name) + ", and would run twice")
			return
		}
	}
	name, isNew, err := p.addHook(moved, given)
	if err != nil {
		item.leave(err.Error())
		return
	}
	item.move(p.root+"/"+hooksFile+": "+name, append(h.Losses, p.scriptFaults(h)...)...)
	if !moved.enabled {
		item.note("it is off, as it was")
	}
	if !isNew {
		item.note(alreadyThere)
	}
}

// repeats reports whether two hooks run one command at the same moments. Cursor reads Claude Code's hooks, and teams keep both.
func (h *movedHook) repeats(other *movedHook) bool {
	bare := func(h *movedHook) string {
		pairs := []string{`"`, "", "./", ""}
		for _, variable := range foreign.Named(h.From).Variables {
			pairs = append(pairs, "$"+variable+"/", "", `$`+variable+`"/`, "", "${"+variable+"}/", "", "${"+variable+`}"/`, "")
		}
		return strings.NewReplacer(pairs...).Replace(h.Command)
	}
	isAlike := h.From != other.From && !strings.Contains(h.Tools, "mcp_") && h.Event != "PostToolUseFailure" && h.Event != "postToolUseFailure"
	return other.enabled && h.Ours == other.Ours && h.Tools == other.Tools && maps.Equal(h.Only, other.Only) && bare(h) == bare(other) &&
		(isAlike || sameMoment(&h.Entry, &other.Entry))
}

func sameMoment(a, b *convert.Entry) bool {
	return a.From == b.From && a.Event == b.Event && a.Matcher == b.Matcher && maps.Equal(a.Only, b.Only)
}

// scriptFaults names what the hook's scripts will lack. The adapter lets a call go on when its script fails, so no check would.
func (p *planner) scriptFaults(h *convert.Hook) (faults []string) {
	code := h.Command
	for _, script := range h.Scripts() {
		if !p.stat(script).Exists() && !strings.Contains(h.Command, "cd ") {
			faults = append(faults, text.Quote(script)+" is not in the workspace")
		}
		content, _ := p.files.Read(p.abs(script)) // one that cannot be read mentions nothing
		code += "\n" + content
	}
	if strings.Contains(code, "transcript_path") {
		faults = append(faults, `it mentions "transcript_path", and that file is now in Antigravity's format`)
	}
	if absent := slices.DeleteFunc(slices.Clone(foreign.AbsentFields), func(name string) bool { return !strings.Contains(code, name) }); len(absent) > 0 {
		faults = append(faults, "it mentions "+text.QuoteList(absent, "and")+", which Antigravity does not give")
	}
	return faults
}

// addHook puts a hook into hooks.json and into the adapter's table.
func (p *planner) addHook(h *movedHook, given string) (name string, isNew bool, err error) {
	hooks, hooksErr := p.open(hooksFile, "", 0)
	table, tableErr := p.open(convert.TablePath, "hooks", tree.Object)
	if err := cmp.Or(hooksErr, tableErr); err != nil {
		return "", false, err
	}
	var known convert.Table
	if json.Unmarshal([]byte(table.Source), &known) != nil || len(table.Root.Items) > 0 && known.Tools == nil {
		return "", false, errors.New("the name " + table.path + " is taken, and nothing is overwritten")
	}
	name = p.hookName(h, given, known.Hooks)
	entry, isWired := known.Hooks[name], hooks.Root.Get(name) != nil
	if entry == nil && isWired || entry != nil && entry.Command != h.Command {
		return "", false, fmt.Errorf("the name %s is taken in %s, and nothing is overwritten", text.Quote(name), hooks.path)
	}
	if isWired {
		p.hooks[name] = h
		return name, false, nil
	}
	adapter := convert.AdapterFor(p.target)
	// An adapter beside a table is ours, and the user may have changed it.
	if _, err := p.create(p.root+"/"+adapter.Path, adapter.Source()); err != nil && (table.saved == nil || !p.isFile(p.root+"/"+adapter.Path)) {
		return "", false, err
	}
	if known.Tools == nil {
		table.Doc = tree.ParseJSON(indentedJSON(convert.NewTable()) + "\n")
	}
	if entry == nil {
		table.add("hooks", member(name, h.Entry))
	}
	hooks.add("", h.Member(name, adapter, h.enabled))
	p.hooks[name], p.newHooks = h, append(p.newHooks, name)
	return name, true, nil
}

// hookName names a hook after its script, or keeps the name that an earlier move gave it.
func (p *planner) hookName(h *movedHook, given string, known map[string]*convert.Entry) string {
	for _, name := range slices.Sorted(maps.Keys(known)) {
		if entry := known[name]; entry != nil && sameMoment(entry, &h.Entry) && entry.Command == h.Command {
			return name
		}
	}
	if scripts := h.Scripts(); given == "" && len(scripts) > 0 {
		script := path.Base(scripts[len(scripts)-1])
		given = strings.TrimSuffix(script, path.Ext(script))
	}
	// The name is a word of a command, for any shell.
	ascii := strings.Map(func(r rune) rune { return min(r, '~') }, given)
	base := h.From + "-" + slug(ascii, strings.ToLower(h.Event))
	for n, name := 2, base; ; n, name = n+1, fmt.Sprintf("%s-%d", base, n) {
		if entry := known[name]; p.hooks[name] == nil && (entry == nil || sameMoment(entry, &h.Entry)) {
			return name
		}
	}
}
