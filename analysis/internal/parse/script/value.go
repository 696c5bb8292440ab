package script

import (
	"slices"
	"strconv"
	"strings"

	"github.com/aglint/aglint/analysis/internal/syntax/neutral"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// value is all that an expression may give. It is empty where the expression is never finished.
type value []*thing

// thing is one possible value. It never changes: what a script can change lives in a cell.
type thing struct {
	kind kind
	text string // of a scalar, with a hole for each unknown part; a library's name; a stream's
	at   site   // where it was written

	pieces  []piece  // where the parts of a text were written
	holes   []*thing // what its holes stand for, if that is known of all
	origin  origin
	unset   *model.VariableRead // it stands in for this variable, or was built from something that does
	decoded value               // what a JSON text was made from
	name    *thing              // of a file's stream, if it is one value that is only partly known, such as mktemp gives

	cell     *cell     // holds the contents of a list or an object
	contents *contents // of kindContents
	function *function
	scope    *scope  // of a module
	output   *output // of kindOutput
	printed  value   // of an exit status: the output that came before it
	said     value   // and the last message on either stream
}

type kind uint8

const (
	kindUnknown kind = iota
	kindUnset        // a variable that has not been assigned
	kindNull
	kindBool
	kindNumber
	kindText
	kindField // part of the payload or of the transcript: see origin
	kindList
	kindObject
	kindClass
	kindContents // what the cell of a list, an object or a class holds
	kindFunction
	kindModule
	kindLibrary
	kindStream
	kindEnv
	kindOptions
	kindOutput // what the cell of things printed holds
)

// origin says from what a value was made.
type origin struct {
	in      string // model.InPayload, model.InTranscript, fromCwd, fromProse, fromSwitch or ""
	path    string // the keys, joined by dots
	encoded bool   // it is the JSON text of the field
	altered bool   // it is some text made from the field
	folded  bool   // its case was changed
}

const (
	fromCwd   = "cwd"
	fromProse = "prose" // a file of Markdown or plain text, whose name is the path
)

// contents are the items of a list, or the members of an object.
type contents struct {
	items   []value
	members []member
	open    bool // there may be others, and the items are in no order and may be missing
	isArgs  bool // it holds the arguments of the program
	opaque  bool // it was made by a class, which may say how it prints
}

type member struct {
	key   string
	at    site
	value value
}

// The things that need no place.
var (
	unknown    = value{{}}
	null       = value{{kind: kindNull}}
	unassigned = value{{kind: kindUnset}}
	yes        = value{{kind: kindBool, text: "true"}}
	no         = value{{kind: kindBool, text: "false"}}
	either     = value{yes[0], no[0]}
)

const hole = neutral.Hole

// Limits on how much is kept of one value. What goes beyond them becomes unknown.
const (
	mostAlternatives = 16
	mostContents     = 8
	mostItems        = 256
	longestText      = 64 << 10
)

func boolean(mayBeTrue, mayBeFalse bool) value {
	switch {
	case mayBeTrue && !mayBeFalse:
		return yes
	case mayBeFalse && !mayBeTrue:
		return no
	}
	return either
}

func plain(s string) *thing { return &thing{kind: kindText, text: s} }

func number(n int) value { return value{{kind: kindNumber, text: strconv.Itoa(n)}} }

// isKnown reports whether t is a scalar with no unknown part.
func (t *thing) isKnown() bool {
	return t.kind == kindBool || t.kind == kindNumber || t.kind == kindText && !strings.Contains(t.text, hole)
}

func (t *thing) isInput() bool {
	return t.origin.in == model.InPayload || t.origin.in == model.InTranscript
}

// isWhole reports whether t is the payload, or one of the objects in it, as data or as JSON text.
func (t *thing) isWhole() bool {
	return t.kind == kindField && t.origin.in == model.InPayload && isObjectPath(t.origin.path)
}

func isObjectPath(path string) bool {
	return path == "" || path == "toolCall" || path == antigravity.ToolArgsField
}

func (t *thing) same(o *thing) bool {
	return t == o || t.kind == o.kind && t.text == o.text && t.origin == o.origin && t.unset == o.unset && t.cell == o.cell &&
		t.contents == o.contents && t.function == o.function && t.scope == o.scope && t.output == o.output &&
		t.printed == nil && o.printed == nil && t.at.onError == o.at.onError && (t.kind != kindStream || t.at == o.at)
}

// known returns the text of a value that can be only one known scalar.
func (v value) known() (string, bool) {
	if len(v) != 1 || !v[0].isKnown() {
		return "", false
	}
	return v[0].text, true
}

func (v value) integer() (int, bool) {
	s, _ := v.known()
	n, err := strconv.Atoi(s)
	return n, err == nil
}

func (v value) has(k kind) bool {
	return slices.ContainsFunc(v, func(t *thing) bool { return t.kind == k })
}

func (v value) where(keep func(*thing) bool) value {
	if !slices.ContainsFunc(v, func(t *thing) bool { return !keep(t) }) {
		return v
	}
	return slices.DeleteFunc(slices.Clone(v), func(t *thing) bool { return !keep(t) })
}

func (v value) without(k kind) value { return v.where(func(t *thing) bool { return t.kind != k }) }

// each joins what f gives for each alternative.
func (v value) each(f func(*thing) value) (all value) {
	for _, t := range v {
		all = join(all, f(t))
	}
	return all
}

// join returns a value that may be either.
func join(a, b value) value {
	if len(a) == 0 {
		return b
	}
	all := slices.Clip(a)
	for _, t := range b {
		if !slices.ContainsFunc(all, t.same) {
			all = append(all, t)
		}
	}
	switch {
	case len(all) == len(a):
		return a
	case all[0].kind == kindOutput:
		return all[:min(len(all), mostItems)]
	case all[0].kind == kindContents && len(all) > mostContents:
		return value{{kind: kindContents, contents: blend(all)}}
	case slices.ContainsFunc(all, (*thing).isWhole):
		all = all.where(func(t *thing) bool { return !isStopgap(t) })
	}
	if len(all) > mostAlternatives {
		all = append(slices.Clip(all.without(kindUnknown)[:mostAlternatives/2]), unknown...)
	}
	return all
}

// isStopgap reports whether t is what a script puts in the place of a payload that is missing or broken. Antigravity's never is.
func isStopgap(t *thing) bool {
	return t.kind == kindNull || t.kind == kindObject || t.kind == kindText && (t.text == "" || t.text == "{}")
}

// blend returns open contents that hold all that any of the alternatives does.
func blend(alternatives value) *contents {
	all := &contents{open: true}
	for _, t := range alternatives {
		all.opaque = all.opaque || t.contents.opaque
		for _, item := range t.contents.items {
			if len(all.items) < 2*mostAlternatives && !slices.ContainsFunc(all.items, func(v value) bool { return slices.EqualFunc(v, item, (*thing).same) }) {
				all.items = append(all.items, item)
			}
		}
		for _, mem := range t.contents.members {
			if i := all.index(mem.key); i >= 0 {
				all.members[i].value = join(all.members[i].value, mem.value)
			} else if len(all.members) < mostItems {
				all.members = append(all.members, member{mem.key, mem.at, join(mem.value, unknown)})
			}
		}
	}
	return all
}

func (c *contents) index(key string) int {
	return slices.IndexFunc(c.members, func(m member) bool { return m.key == key })
}

// put sets a member of contents that are still being built.
func (c *contents) put(m member) {
	switch i := c.index(m.key); {
	case i >= 0:
		c.members[i] = m
	case len(c.members) < mostItems:
		c.members = append(c.members, m)
	default:
		c.open = true
	}
}

// add appends items to contents that are still being built.
func (c *contents) add(items ...value) {
	if c.items = append(c.items, items...); len(c.items) > mostItems {
		c.items, c.open = c.items[:mostItems], true
	}
}

// inside returns the contents of a list or an object, blended if it may have several.
func (t *thing) inside() *contents {
	switch len(t.cell.value) {
	case 0:
		return &contents{open: true}
	case 1:
		return t.cell.value[0].contents
	}
	return blend(t.cell.value)
}

// anyItem returns what an item may be.
func (c *contents) anyItem() (v value) {
	for _, item := range c.items {
		v = join(v, item)
	}
	if c.open && !slices.ContainsFunc(v, (*thing).isInput) {
		v = join(v, unknown)
	}
	return v
}
