package transcript

// A Summary is the JSON form of `aglint transcript`. Its counts are the main agent's, except for Tokens.
type Summary struct {
	Version int    `json:"version"`
	Path    string `json:"path"`
	Format  Format `json:"format"`
	Activity
	Subagents []SubagentSummary `json:"subagents"`
	// Tokens include those of subagents. MainTokens do not.
	Tokens        *Tokens  `json:"tokens"`
	MainTokens    *Tokens  `json:"mainTokens"`
	TokensPartial bool     `json:"tokensPartial"`
	Denials       []Denial `json:"denials"`
	CutCalls      int      `json:"cutCalls"`
	Gaps          []Gap    `json:"gaps"`
	Notes         []string `json:"notes"`
}

// Activity is what one agent did.
type Activity struct {
	Steps     int                        `json:"steps"`
	ToolCalls int                        `json:"toolCalls"`
	Tools     map[string]int             `json:"tools"`
	Outcomes  map[string]map[Outcome]int `json:"outcomes"`
	Skills    []string                   `json:"skills"`
}

// A SubagentSummary covers one subagent, without those that it dispatched in turn.
type SubagentSummary struct {
	ID   string `json:"id"`
	Role string `json:"role"`
	Name string `json:"-"`
	// Missing says that there is no log. Any tokens are then those of its last model call only.
	Missing bool `json:"missing"`
	Activity
	Tokens *Tokens `json:"tokens"`
}

// A Denial is a call, by any agent, that a hook, a rule or the user refused.
type Denial struct {
	Place  string `json:"place"`
	Call   string `json:"call"`
	Reason string `json:"reason"`
}

// Summary counts what the run did. No list in it is nil.
func (r *Run) Summary() *Summary {
	s := &Summary{
		Version: 1, Path: r.Main.Path, Format: r.Format, Activity: r.Main.activity(), MainTokens: r.Main.Tokens,
		Subagents: []SubagentSummary{}, Denials: []Denial{}, Gaps: append([]Gap{}, r.Gaps()...), Notes: append([]string{}, r.Main.Notes...),
	}
	s.Tokens, s.TokensPartial = r.Tokens()
	for agent := range r.Agents() {
		if agent != r.Main {
			s.Subagents = append(s.Subagents, SubagentSummary{agent.ID, shown(agent.Role), agent.Name(), agent.Missing, agent.activity(), agent.Tokens})
		}
	}
	for call := range r.Calls() {
		if call.Outcome == Denied {
			s.Denials = append(s.Denials, Denial{call.Place(), call.String(), shown(call.Reason)})
		}
		if call.HasCut() {
			s.CutCalls++
		}
	}
	return s
}

func (a *Agent) activity() Activity {
	act := Activity{Steps: a.Steps, ToolCalls: len(a.Calls), Tools: map[string]int{}, Outcomes: map[string]map[Outcome]int{}, Skills: []string{}}
	loaded := map[string]bool{}
	for _, call := range a.Calls {
		if act.Tools[call.Tool]++; act.Tools[call.Tool] == 1 {
			act.Outcomes[call.Tool] = map[Outcome]int{}
		}
		act.Outcomes[call.Tool][call.Outcome]++
		if skill, ok := call.Skill(); ok && !skill.Cut && !loaded[skill.Value] {
			loaded[skill.Value] = true
			act.Skills = append(act.Skills, skill.Value)
		}
	}
	return act
}
