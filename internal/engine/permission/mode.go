package permission

import (
	"slices"

	"github.com/aglint/aglint/internal/spec/antigravity"
)

// mode is what the settings say of a call that no rule matches. With no flag set, it is the plain review mode.
type mode struct {
	name  string
	place Place

	strict, proceed, auto, edits bool
	sandboxed                    bool // proceed-in-sandbox is in force
}

func (m mode) isReview() bool { return !m.strict && !m.proceed && !m.auto && !m.edits && !m.sandboxed }

// modes returns the mode, or two where the version leaves it open.
func (p *Policy) modes() []mode {
	permission := p.choice(antigravity.ToolPermissionKey)
	at, m := Place{p.settings.File, permission}, p.agentMode()
	switch permission.Str() {
	case antigravity.AlwaysProceed:
		return []mode{{name: antigravity.AlwaysProceed, place: at, proceed: true}}
	case antigravity.Strict:
		strict := mode{name: "strict mode", place: at, strict: true}
		if p.Version < antigravity.AutoByDefaultSince && !m.isReview() {
			return []mode{strict, m}
		}
		return []mode{strict}
	case antigravity.ProceedInSandbox:
		if m.sandboxed = m.auto || p.settings.Node.Get(antigravity.SandboxKey).True(); m.sandboxed {
			m.name, m.place = m.name+" with "+antigravity.ProceedInSandbox, at
		}
	}
	return []mode{m}
}

func (p *Policy) agentMode() mode {
	chosen := p.choice(antigravity.AgentModeKey)
	m := mode{name: "review mode", place: Place{p.settings.File, chosen}}
	hasAuto := p.Version >= antigravity.AutoOnWindowsSince || p.Version >= antigravity.AutoSince && !p.Windows
	switch {
	case chosen.Str() == antigravity.AutoMode && hasAuto, chosen == nil && p.Version >= antigravity.AutoByDefaultSince:
		m.name, m.auto = "auto mode", true
	case chosen.Str() == antigravity.AcceptEdits:
		m.name, m.edits = antigravity.AcceptEdits+" mode", true
	}
	return m
}

// says gives the mode's verdict. what follows its name in a sentence.
func (m mode) says(outcome Outcome, what string) Verdict {
	v := Verdict{Outcome: outcome, By: ByMode, Reason: m.name + " " + what, Place: m.place}
	if m.auto {
		v.Assumes = []string{"the account and the machine offer auto mode; if not, review mode applies"}
	}
	return v
}

func (m mode) runsIf(runs bool, things string) Verdict {
	if runs {
		return m.says(Runs, "allows "+things)
	}
	return m.says(Asks, "asks about "+things)
}

func (m mode) untried(things string) Verdict {
	return m.says(Unknown, "is not known to allow or to ask about "+things)
}

// byMode decides a request that no rule and no hook has a say in.
func (p *Policy) byMode(m mode, req *request) Verdict {
	switch req.action {
	case commandAction:
		return p.commandByMode(m, req)
	case readAction, writeAction:
		return p.fileByMode(m, req)
	case urlAction, mcpAction:
		things := map[string]string{urlAction: "web pages", mcpAction: "MCP tools"}[req.action]
		if m.proceed && p.Version < antigravity.ProceedCoversRemoteSince || !m.proceed && req.action == urlAction && p.Version < antigravity.URLsAskSince {
			return m.untried(things + " in this version")
		}
		return m.runsIf(m.proceed, things)
	}
	switch {
	case m.proceed:
		return m.runsIf(true, "every tool")
	case req.tool == "search_web" && !m.strict:
		return Verdict{Outcome: Runs, By: ByMode, Reason: "search_web needs no permission, and no rule can deny it"}
	}
	return m.untried(shown(req.tool))
}

func (p *Policy) commandByMode(m mode, req *request) Verdict {
	switch {
	case m.proceed, !m.auto && !m.sandboxed:
		return m.runsIf(m.proceed, "commands")
	case req.leavesSandbox && m.sandboxed:
		return m.runsIf(false, "commands that leave the sandbox")
	case req.leavesSandbox:
		return m.says(Unknown, "has a second model decide on a command that leaves the sandbox")
	}
	v := m.runsIf(true, "commands inside Antigravity's sandbox")
	if i := slices.IndexFunc(p.Rules, (*Rule).IsRelativeGrant); i >= 0 {
		v.Assumes = append(v.Assumes, "the sandbox starts, though a relative path as in "+p.Rules[i].String()+" has been seen to stop it")
	}
	return v
}

func (p *Policy) fileByMode(m mode, req *request) Verdict {
	reads, mayLeave := req.action == readAction, p.settings.Node.Get(antigravity.OutsideAccessKey).True()
	switch {
	case req.area == inTemp:
		return m.runsIf(true, "files in the temporary folder")
	case req.area == inWorkspace && reads:
		return m.runsIf(true, "reading in the workspace")
	case req.area == inWorkspace:
		return m.runsIf(m.proceed || m.auto || m.edits || p.Version < antigravity.WritesAskSince, "writing in the workspace")
	case !reads:
		return p.outsideWriteByMode(m, mayLeave)
	case m.auto:
		mayLeave = mayLeave && p.Version >= antigravity.AutoOutsideAccessSince || p.Version >= antigravity.AutoReadsOutsideSince
	case mayLeave:
		m.name += " with " + antigravity.OutsideAccessKey
	}
	return m.runsIf(m.proceed || mayLeave, "reading outside the workspace")
}

func (p *Policy) outsideWriteByMode(m mode, mayLeave bool) Verdict {
	const things = "writing outside the workspace"
	switch {
	case m.proceed && p.Version >= antigravity.ProceedAsksOutsideSince && p.Version < antigravity.ProceedWritesOutside:
		return m.untried(things + " in this version")
	case m.auto && p.Version >= antigravity.AutoWritesOutsideSince:
		return m.says(Unknown, "decides on "+things+" by the file and the change")
	case m.auto && mayLeave:
		return m.untried(things + " with " + antigravity.OutsideAccessKey)
	}
	return m.runsIf(m.proceed || m.edits && mayLeave, things)
}
