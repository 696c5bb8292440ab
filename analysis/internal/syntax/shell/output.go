package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/model"
)

// output returns the fixed text that statements print last, if they always do when they succeed.
func (w *walker) output(list []*syntax.Stmt) *model.Output {
	var out printer
	if !w.prints(list, &out) || out.text.Len() == 0 {
		return nil
	}
	return &model.Output{Text: out.text.String(), Span: out.span}
}

// fallbackOutput returns the fixed text that statements print when the last of them fails and falls back.
func (w *walker) fallbackOutput(list []*syntax.Stmt) *model.Output {
	if len(list) == 0 {
		return nil
	}
	if cmd, ok := list[len(list)-1].Cmd.(*syntax.BinaryCmd); ok && cmd.Op == syntax.OrStmt {
		return w.output([]*syntax.Stmt{cmd.Y})
	}
	return nil
}

type printer struct {
	text strings.Builder
	span text.Span
}

func (w *walker) prints(list []*syntax.Stmt, out *printer) (known bool) {
	for _, s := range list {
		switch cmd := s.Cmd.(type) {
		case *syntax.BinaryCmd:
			known = cmd.Op == syntax.AndStmt && w.prints([]*syntax.Stmt{cmd.X, cmd.Y}, out) || cmd.Op != syntax.AndStmt && isSilent(s)
		case *syntax.CallExpr:
			known = isSilent(s) || w.callPrints(cmd, out)
		default:
			known = isSilent(s)
		}
		if !known || s.Background || s.Negated {
			return false
		}
	}
	return true
}

// isSilent reports whether a statement adds nothing to the standard output, and lets the next one run.
func isSilent(s *syntax.Stmt) bool {
	switch cmd := s.Cmd.(type) {
	case *syntax.BinaryCmd:
		return isSilent(cmd.Y) && (cmd.Op == syntax.Pipe || isSilent(cmd.X))
	case *syntax.CallExpr:
		if len(cmd.Args) == 0 || text.Among(cmd.Args[0].Lit(), "true : cd read sleep touch mkdir") {
			return true
		}
		return cmd.Args[0].Lit() != "exec" && slices.ContainsFunc(s.Redirs, divertsOutput)
	}
	return false
}

func divertsOutput(r *syntax.Redirect) bool {
	return (r.N == nil || r.N.Value == "1") && strings.Contains(r.Op.String(), ">") && r.Word.Lit() != "/dev/stdout"
}

func (w *walker) callPrints(cmd *syntax.CallExpr, out *printer) (known bool) {
	switch program := cmd.Args[0].Lit(); program {
	case "echo", "printf":
	case "sh", "bash":
		if inner := w.nestedOutput(cmd.Args[1:]); inner != nil && out.text.Len() == 0 {
			out.span = w.span(cmd)
			out.text.WriteString(inner.Text)
			return true
		}
		return out.text.Len() == 0
	case "exit":
		return out.text.Len() > 0 && (len(cmd.Args) == 1 || cmd.Args[1].Lit() == "0")
	default: // whatever a program prints first, it cannot fix what follows
		return out.text.Len() == 0 && !text.Among(program, "exec eval false . source trap")
	}
	var args []string
	for _, node := range cmd.Args {
		arg := w.word(node)
		if !arg.isLiteral() {
			return false
		}
		args = append(args, arg.text)
	}
	printed, known := printedBy(args[0], args[1:])
	if out.text.Len() == 0 {
		out.span = w.span(cmd)
	}
	out.span.End = w.span(cmd).End
	out.text.WriteString(printed)
	return known
}

// nestedOutput returns the fixed text that a shell with these arguments prints last, if they are -c and fixed code.
func (w *walker) nestedOutput(args []*syntax.Word) *model.Output {
	if len(args) != 2 || args[0].Lit() != "-c" || w.depth == deepestShell {
		return nil
	}
	code := w.word(args[1])
	if !code.isLiteral() || !withinLimits(code.text) {
		return nil
	}
	file, err := parse(code.text)
	if err != nil {
		return nil
	}
	inner := walker{src: code.text, depth: w.depth + 1}
	return inner.output(file.Stmts)
}

func printedBy(program string, args []string) (printed string, known bool) {
	switch {
	case program == "echo": // shells differ on its options and backslashes
		printed = strings.Join(args, " ")
		return printed + "\n", !strings.HasPrefix(printed, "-") && !strings.Contains(printed, `\`)
	case len(args) == 0:
		return "", false
	}
	format := strings.ReplaceAll(args[0], `\n`, "\n")
	if strings.Contains(format, `\`) || strings.Count(format, "%") != len(args)-1 || strings.Count(format, "%s") != len(args)-1 {
		return "", false
	}
	var out strings.Builder
	for i, piece := range strings.Split(format, "%s") {
		if i > 0 {
			out.WriteString(args[i])
		}
		out.WriteString(piece)
	}
	return out.String(), true
}
