package script

import "slices"

// cell holds something that a script can change. Each change is logged, so that one branch can be
// undone before the next is followed, and what they leave can be joined.
type cell struct{ value value }

type change struct {
	cell *cell
	old  value
}

// outcome is what one path has changed since some mark in the log, in the order of the changes.
type outcome []change

// landing is where a return, a break, a throw or an exit leads.
type landing struct {
	mark     int
	outcomes []outcome
	result   value
}

func (m *machine) set(c *cell, v value) {
	m.log = append(m.log, change{c, c.value})
	c.value = v
}

// newCell returns a cell that is empty on the paths which never made it.
func (m *machine) newCell(v value) *cell {
	c := &cell{}
	m.set(c, v)
	return c
}

func (m *machine) newLanding() *landing { return &landing{mark: len(m.log)} }

// jump ends the present path at a landing.
func (m *machine) jump(to *landing, result value) value {
	if !m.ended && to != nil {
		to.outcomes, to.result = append(to.outcomes, m.changesSince(to.mark)), join(to.result, result)
	}
	m.ended = true
	return nil
}

func (m *machine) changesSince(mark int) outcome {
	changes := make(outcome, len(m.log)-mark)
	for i, c := range m.log[mark:] {
		changes[i] = change{c.cell, c.cell.value}
	}
	m.spend(len(changes) / 4)
	return changes
}

func (m *machine) undo(mark int) {
	for _, c := range slices.Backward(m.log[mark:]) {
		c.cell.value = c.old
	}
	m.log = m.log[:mark]
}

// land goes on from the present path and from all that jumped here. result is the present path's.
func (m *machine) land(at *landing, result value) value {
	if len(at.outcomes) == 0 {
		return result
	}
	m.jump(at, result)
	m.undo(at.mark)
	m.resume(at.outcomes)
	return at.result
}

// resume applies the join of some outcomes.
func (m *machine) resume(outcomes []outcome) {
	type joined struct {
		value       value
		paths, last int
	}
	var order []*cell
	cells := map[*cell]joined{}
	for i, changes := range outcomes {
		for _, c := range changes {
			j, seen := cells[c.cell]
			if !seen {
				order = append(order, c.cell)
			}
			if !seen || j.last != i {
				cells[c.cell] = joined{join(j.value, c.old), j.paths + 1, i}
			}
		}
	}
	for _, c := range order {
		j := cells[c]
		if j.paths < len(outcomes) {
			j.value = join(c.value, j.value)
		}
		m.set(c, j.value)
	}
	m.ended = len(outcomes) == 0 || m.trace.TooLong
}

// fork follows each of n paths from the present state, and goes on from all of them.
func (m *machine) fork(n int, follow func(i int) value) value {
	if m.ended {
		return nil
	} else if n == 1 {
		return follow(0)
	}
	after := m.newLanding()
	for i := range n {
		m.jump(after, follow(i))
		m.undo(after.mark)
		m.ended = m.trace.TooLong
	}
	m.resume(after.outcomes)
	return after.result
}

// forEach follows a path for each alternative.
func (m *machine) forEach(v value, follow func(*thing) value) value {
	if len(v) == 0 {
		return unknown
	}
	return m.fork(len(v), func(i int) value { return follow(v[i]) })
}

// maybe follows a path that need not be taken.
func (m *machine) maybe(follow func()) {
	m.fork(2, func(i int) value {
		if i == 0 {
			follow()
		}
		return nil
	})
}

// spend counts work, and ends every path once there has been too much.
func (m *machine) spend(steps int) {
	if m.steps += steps; m.steps > m.budget || m.trace.TooLong {
		m.trace.TooLong, m.trace.Incomplete, m.ended = true, true, true
	}
}

// isThrifty reports whether so much work is done that precision must give way to finishing.
func (m *machine) isThrifty() bool { return m.steps > m.budget/3 }
