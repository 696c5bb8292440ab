package output

// Palette colours text for a terminal. The zero Palette leaves it plain.
type Palette struct{ On bool }

func (p Palette) paint(code, s string) string {
	if !p.On || s == "" {
		return s
	}
	return "\x1b[" + code + "m" + s + "\x1b[0m"
}

// Bold is for places and headings.
func (p Palette) Bold(s string) string { return p.paint("1", s) }

// Dim is for what the eye may skip.
func (p Palette) Dim(s string) string { return p.paint("2", s) }

// Red is for errors and failures.
func (p Palette) Red(s string) string { return p.paint("1;31", s) }

// Green is for what passed.
func (p Palette) Green(s string) string { return p.paint("32", s) }

// Yellow is for warnings and what is blocked.
func (p Palette) Yellow(s string) string { return p.paint("1;33", s) }

// Cyan is for notes and help.
func (p Palette) Cyan(s string) string { return p.paint("36", s) }

// Severity paints s in the colour of the severity with this name.
func (p Palette) Severity(name, s string) string {
	switch name {
	case "error":
		return p.Red(s)
	case "warning":
		return p.Yellow(s)
	}
	return p.Cyan(s)
}
