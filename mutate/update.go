package mutate

import (
	"slices"
	"strconv"
	"strings"

	"muppa/uppaal/compile"
	"muppa/uppaal/document"
	"muppa/uppaal/syntax"
)

// An assignment is a plain one in the update of an edge.
type assignment struct {
	*syntax.Expr
	edge     int
	list     []*syntax.Expr // the whole update
	position int
	kind     compile.Kind // of what is assigned
	constant bool         // the value is a number or a named constant
}

func (t *target) assignments() (all []assignment) {
	for i := range t.Edges {
		n, list := t.namerFor(&t.Edges[i]), t.parseList(t.Edges[i].Update)
		for position, e := range list {
			if e.Kind == syntax.Assign && e.Text == "=" {
				all = append(all, assignment{e, i, list, position, n.kindOf(e.X), n.isConstant(e.Y)})
			}
		}
	}
	return all
}

func (n namer) isConstant(e *syntax.Expr) bool {
	if e = e.Bare(); e.Kind == syntax.Unary && e.Text == "-" {
		e = e.X.Bare()
	}
	return e.Kind == syntax.Number ||
		e.Kind == syntax.Name && !slices.Contains(n.shadowed, e.Text) && n.model.IsConstant(n.index, e.Text)
}

func (t *target) updateSite(a assignment, suffix, what, update string) site {
	return t.edgeSite(a.edge, "-"+strconv.Itoa(a.position+1)+suffix, what, func(e *document.Edge) { e.Update = update })
}

func addResets(t *target) sites {
	var clocks []string
	numbers := map[string]int{}
	note := func(e *syntax.Expr) int {
		name := e.String()
		if _, known := numbers[name]; !known {
			numbers[name], clocks = len(clocks), append(clocks, name)
		}
		return numbers[name]
	}
	for _, c := range t.comparisons() {
		for _, clock := range append(namer{target: t}.clocksIn(c.X), namer{target: t}.clocksIn(c.Y)...) {
			note(clock)
		}
	}
	set := map[[2]int]bool{}
	for _, a := range t.assignments() {
		if a.kind == compile.Clock {
			set[[2]int{a.edge, note(a.X)}] = true
		}
	}
	slugs := slugsOf(clocks)
	return grid(len(t.Edges), len(clocks), func(i, x int) (site, bool) {
		reset := clocks[x] + " = 0"
		return t.edgeSite(i, "-"+slugs[x], "add "+reset, func(e *document.Edge) {
			end := syntax.CodeEnd(e.Update)
			if end > 0 {
				reset = ", " + reset
			}
			e.Update = e.Update[:end] + reset + e.Update[end:]
		}), !set[[2]int{i, x}]
	})
}

func removeResets(t *target) sites {
	var found []func() site
	for _, a := range t.assignments() {
		if a.kind == compile.Clock {
			found = append(found, func() site { return t.removeAssignment(a) })
		}
	}
	return listed(found)
}

func (t *target) removeAssignment(a assignment) site {
	update, span := t.Edges[a.edge].Update, a.Span
	if a.position > 0 {
		span.Start = a.list[a.position-1].End
	} else if len(a.list) > 1 {
		span.End = a.list[1].Start
	}
	rest := strings.TrimSpace(span.Replace(update, ""))
	if syntax.IsBlank(rest) {
		rest = "" // UPPAAL refuses a label that is only a comment
	}
	return t.updateSite(a, "", "remove "+a.In(update), rest)
}

func shiftAssignedConstants(t *target) sites {
	var found []func() site
	for _, a := range t.assignments() {
		if !a.constant || a.kind == compile.Bool || a.Y.Text == "true" || a.Y.Text == "false" {
			continue
		}
		bothWays(func(by int64, suffix string) {
			update := t.Edges[a.edge].Update
			if value := shifted(update, a.Y, by); canShift(a.Y, by) && (a.kind != compile.Clock || value != "-1") {
				found = append(found, func() site {
					return t.updateSite(a, suffix, a.In(update)+" becomes "+update[a.Start:a.Y.Start]+value, a.Y.Replace(update, value))
				})
			}
		})
	}
	return listed(found)
}
