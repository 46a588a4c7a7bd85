package mutate

import (
	"math"
	"slices"
	"strconv"

	"muppa/internal/format/text"
	"muppa/uppaal/compile"
	"muppa/uppaal/document"
	"muppa/uppaal/syntax"
)

// A comparison is one in a guard or invariant.
type comparison struct {
	*syntax.Expr
	label   string
	guard   bool
	place   int // the edge or location
	number  int // within the label, from 1
	clocks  bool
	bound   *syntax.Expr // the side without a clock; else the right one
	upper   bool         // the bound limits the other side from above
	negated bool
}

// A namer tells what the names in a label hold.
type namer struct {
	*target
	shadowed []string // by a select or a quantifier
}

func (t *target) namerFor(e *document.Edge) namer {
	n := namer{target: t}
	selects, _ := syntax.ParseSelect(e.Select)
	for _, v := range selects {
		n.shadowed = append(n.shadowed, v.Name)
	}
	return n
}

// kindOf returns what a variable, or a cell of one, holds.
func (n namer) kindOf(e *syntax.Expr) compile.Kind {
	if root := e.Root(); root.Kind == syntax.Name && !slices.Contains(n.shadowed, root.Text) {
		return n.model.KindOf(n.index, root.Text)
	}
	return compile.Other
}

// clocksIn returns the clocks that a sum holds.
func (n namer) clocksIn(e *syntax.Expr) []*syntax.Expr {
	if e = e.Bare(); e.Kind == syntax.Binary && (e.Text == "+" || e.Text == "-") {
		return append(n.clocksIn(e.X), n.clocksIn(e.Y)...)
	}
	if e.Kind == syntax.Unary && (e.Text == "+" || e.Text == "-") {
		return n.clocksIn(e.X)
	}
	if n.kindOf(e) == compile.Clock {
		return []*syntax.Expr{e}
	}
	return nil
}

// find appends the comparisons of e, each as a copy of like.
func (n namer) find(found []comparison, e *syntax.Expr, like comparison) []comparison {
	switch {
	case e.IsComparison() && e.X.Bare().Kind == syntax.Postfix: // a clock's rate
		return found
	case e.IsComparison():
		c := like
		c.Expr, c.bound, c.upper, c.number = e, e.Y, e.Text[0] == '<', len(found)+1
		if c.clocks = n.clocksIn(e.X) != nil; !c.clocks && n.clocksIn(e.Y) != nil {
			c.clocks, c.bound, c.upper = true, e.X, e.Text[0] == '>'
		}
		found = append(found, c)
	case e.Kind == syntax.Quantifier:
		n.shadowed = append(slices.Clip(n.shadowed), e.Binding.Name)
	}
	for _, operand := range e.Operands() {
		inner := like
		inner.negated = like.negated != (e.Text == "!" || e.Text == "imply" && operand == e.X)
		found = n.find(found, operand, inner)
	}
	return found
}

// comparisons returns those of the guards, then those of the invariants.
func (t *target) comparisons() (all []comparison) {
	add := func(n namer, like comparison) {
		var found []comparison
		for _, e := range t.parseList(like.label) {
			found = n.find(found, e, like)
		}
		all = append(all, found...)
	}
	for i := range t.Edges {
		add(t.namerFor(&t.Edges[i]), comparison{label: t.Edges[i].Guard, guard: true, place: i})
	}
	for i, l := range t.Locations {
		add(namer{target: t}, comparison{label: l.Invariant, place: i})
	}
	return all
}

// rewrite returns the site that puts something else in a span of a comparison.
func (t *target) rewrite(c comparison, suffix string, span syntax.Span, with string) site {
	label := span.Replace(c.label, with)
	change := c.In(c.label) + " becomes " + label[c.Start:c.End+len(label)-len(c.label)]
	if suffix = "-" + strconv.Itoa(c.number) + suffix; c.guard {
		return t.edgeSite(c.place, suffix, "guard "+change, func(e *document.Edge) { e.Guard = label })
	}
	return t.locationSite(c.place, "-inv"+suffix, "invariant "+change, func(l *document.Location) { l.Invariant = label })
}

// shifted returns the text of e with a number added.
func shifted(label string, e *syntax.Expr, by int64) string {
	addend := map[int64]string{+1: " + 1", -1: " - 1"}[by]
	switch {
	case e.Kind == syntax.Number:
		return strconv.FormatInt(e.Value+by, 10)
	case e.TakesAddend():
		return e.In(label) + addend
	default:
		return "(" + e.In(label) + ")" + addend
	}
}

// canShift reports whether the text that [shifted] gives has no number beyond 32 bits.
func canShift(e *syntax.Expr, by int64) bool {
	return e.Kind != syntax.Number || e.Value+by <= math.MaxInt32
}

// muppaalShift returns the way in which MUPPAAL moves a bound, 0 if it does not:
// it narrows inputs and widens all else.
func (t *target) muppaalShift(c comparison) int64 {
	switch {
	case !c.guard || c.Text == "==" || c.Text == "!=":
		return 0
	case c.upper != c.negated == t.isInput(c.place):
		return -1
	default:
		return +1
	}
}

func shiftClockBounds(by int64) func(*target) sites {
	return func(t *target) sites {
		var found []func() site
		for _, c := range t.comparisons() {
			if c.clocks && canShift(c.bound, by) && (!t.muppaal() || t.muppaalShift(c) == by) {
				found = append(found, func() site { return t.rewrite(c, "", c.bound.Span, shifted(c.label, c.bound, by)) })
			}
		}
		return listed(found)
	}
}

func negateComparisons(t *target) sites {
	var found []func() site
	for _, c := range t.comparisons() {
		if c.clocks && c.guard && (!t.muppaal() || t.muppaalShift(c) != 0) {
			found = append(found, func() site { return t.negate(c) })
		}
	}
	return listed(found)
}

func (t *target) negate(c comparison) site {
	if c.Text != "==" || c.negated {
		return t.rewrite(c, "", c.Sign, syntax.Negate(c.Text))
	}
	// UPPAAL has no != on clocks.
	s, above := t.rewrite(c, "", c.Sign, "<"), t.rewrite(c, "", c.Sign, ">").edit[0]
	s.description += ", and " + text.OneLine(c.X.In(c.label)+" > "+c.Y.In(c.label)) + " on a second edge"
	above.Op = document.AddEdge
	s.edit = append(s.edit, above)
	return s
}

func changeComparisons(t *target) sites {
	var found []func() site
	for _, c := range t.comparisons() {
		for _, to := range [...]struct{ sign, name string }{{"<", "lt"}, {"<=", "le"}, {"==", "eq"}, {"!=", "ne"}, {">=", "ge"}, {">", "gt"}} {
			// UPPAAL takes no != on clocks, and in an invariant only a bound from one side.
			refused := c.clocks && (to.sign == "!=" || c.negated && to.sign == "==" || !c.guard && to.sign[0] != c.Text[0])
			if to.sign != c.Text && !refused && !t.comparesBooleans(c, to.sign) {
				found = append(found, func() site { return t.rewrite(c, "-"+to.name, c.Sign, to.sign) })
			}
		}
	}
	return listed(found)
}

// comparesBooleans reports whether a sign would order truth values, a fault that
// nobody makes.
func (t *target) comparesBooleans(c comparison, sign string) bool {
	boolean := func(e *syntax.Expr) bool {
		return e.Text == "true" || e.Text == "false" || namer{target: t}.kindOf(e) == compile.Bool
	}
	return sign != "==" && sign != "!=" && (boolean(c.X) || boolean(c.Y))
}

// bothWays calls visit with the steps down and up, and the suffixes of their ids.
func bothWays(visit func(by int64, suffix string)) {
	visit(-1, "-down")
	visit(+1, "-up")
}

func shiftIntegerBounds(t *target) sites {
	var found []func() site
	for _, c := range t.comparisons() {
		if !c.clocks && !t.comparesBooleans(c, "<") {
			bothWays(func(by int64, suffix string) {
				if canShift(c.Y, by) {
					found = append(found, func() site { return t.rewrite(c, suffix, c.Y.Span, shifted(c.label, c.Y, by)) })
				}
			})
		}
	}
	return listed(found)
}
