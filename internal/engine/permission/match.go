package permission

// match says whether a rule covers something.
type match struct {
	level level
	doubt string // why it is only possible
	rule  *Rule
}

type level uint8

const (
	no level = iota
	possible
	certain
)

var matches = match{level: certain}

func matchIf(condition bool) match {
	if condition {
		return matches
	}
	return match{}
}

// doubted lowers a certain match to a possible one. An empty doubt changes nothing.
func (m match) doubted(doubt string) match {
	if m.level == certain && doubt != "" {
		m.level, m.doubt = possible, doubt
	}
	return m
}

// or returns the surer of two matches, and the first of two that are as sure.
func (m match) or(other match) match {
	if other.level > m.level {
		return other
	}
	return m
}
