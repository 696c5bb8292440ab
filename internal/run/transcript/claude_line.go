package transcript

// sessionFields are the fields of a Claude Code line.
type sessionFields struct {
	uuid, sessionID, cwd string
	agentID              string
	sidechain            bool
	message              message
	// progress marks a subagent's message, passed on in its parent's log. dispatchID is the call that started it.
	progress   bool
	dispatchID string
	innerUUID  string
	report     agentReport
}

type message struct {
	present   bool
	id, role  string
	usage     *Tokens
	blocks    []block
	malformed bool
}

type block struct {
	typ, id, name string
	text          Text
	args          []Arg
	isError       bool
}

// An agentReport is the result of a call that dispatched a subagent. Its usage is that of the last model call only.
type agentReport struct {
	id    string
	usage *Tokens
	calls int64
}

func (f *sessionFields) read(s *scanner, key string) {
	switch key {
	case "uuid":
		f.uuid = s.name()
	case "sessionId":
		f.sessionID = s.name()
	case "cwd":
		f.cwd = s.name()
	case "agentId":
		f.agentID = s.name()
	case "isSidechain":
		f.sidechain = s.boolean()
	case "parentToolUseID":
		f.dispatchID = s.name()
	case "message":
		f.message.read(s)
	case "data":
		f.readProgress(s)
	case "toolUseResult":
		f.report.read(s)
	}
}

func (f *sessionFields) readProgress(s *scanner) {
	s.object(func(key string) {
		switch key {
		case "type":
			f.progress = s.name() == "agent_progress"
		case "agentId":
			f.agentID = s.name()
		case "message":
			s.object(func(key string) { f.readPassedOn(s, key) })
		}
	})
}

// readPassedOn reads the subagent's own line, whose uuid is the one that its own log has too.
func (f *sessionFields) readPassedOn(s *scanner, key string) {
	switch key {
	case "uuid":
		f.innerUUID = s.name()
	case "message":
		f.message.read(s)
	}
}

func (m *message) read(s *scanner) {
	m.present = s.object(func(key string) {
		switch {
		case key == "id":
			m.id = s.name()
		case key == "role":
			m.role = s.name()
		case key == "usage":
			m.usage = readUsage(s)
		case key == "content" && s.next() == '"':
			m.blocks = append(m.blocks, block{typ: "text", text: s.text(maxValue)})
		case key == "content":
			s.array(func() { m.readBlock(s) })
		}
	})
}

func (m *message) readBlock(s *scanner) {
	var b block
	argsOK := true
	s.object(func(key string) {
		switch key {
		case "type":
			b.typ = s.name()
		case "id", "tool_use_id":
			b.id = s.name()
		case "name":
			b.name = s.name()
		case "text":
			b.text = s.text(maxValue)
		case "content":
			b.text = readResultHead(s)
		case "input":
			b.args, _, argsOK = readArgs(s)
		case "is_error":
			b.isError = s.boolean()
		}
	})
	m.malformed = m.malformed || b.typ == "tool_use" && (b.name == "" || !argsOK)
	m.blocks = append(m.blocks, b)
}

// readResultHead returns the start of a result, which is a string or a list of text blocks.
func readResultHead(s *scanner) (head Text) {
	if s.next() != '[' {
		return s.text(resultHead)
	}
	s.array(func() {
		s.object(func(key string) {
			if key == "text" && head.Value == "" {
				head = s.text(resultHead)
			}
		})
	})
	return head
}

func (r *agentReport) read(s *scanner) {
	s.object(func(key string) {
		switch key {
		case "agentId":
			r.id = s.name()
		case "usage":
			r.usage = readUsage(s)
		case "totalToolUseCount":
			r.calls, _ = s.integer()
		}
	})
}

func readUsage(s *scanner) (usage *Tokens) {
	s.object(func(key string) { readCount(s, key, &usage) })
	return usage
}
