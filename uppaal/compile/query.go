package compile

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"unique"

	"muppa/ta"
	"muppa/ta/expr"
	"muppa/uppaal/syntax"
)

// Atoms is a list of expressions to observe. They hold no quantifier and know
// their locations, so they can be compiled for any version of a model.
type Atoms struct {
	exprs   []*syntax.Expr
	keys    []string
	numbers map[string]int
}

// Len is the number of atoms.
func (a *Atoms) Len() int { return len(a.exprs) }

func (a *Atoms) add(key string, e *syntax.Expr) int {
	i, known := a.numbers[key]
	if !known {
		if a.numbers == nil {
			a.numbers = map[string]int{}
		}
		i, a.exprs, a.keys = len(a.exprs), append(a.exprs, e), append(a.keys, key)
		a.numbers[key] = i
	}
	return i
}

// A Resolver turns the expressions of one requirement into atoms.
type Resolver struct {
	*compiler
	program *Program
	atoms   *Atoms
	bound   *scope // where the quantifiers' scopes begin

	locations map[member]bool  // those of all programs of a family
	shape     *strings.Builder // if set, it gets the key and any constant value of each atom
	values    []string         // of the quantifiers around the atom at hand, such as "i = 0"
}

// Program returns the program that names are looked up in.
func (r *Resolver) Program() *Program { return r.program }

func (p *Program) queryCompiler() *compiler {
	return &compiler{model: p.header, scope: p.header.system, mode: query, terms: new(int)}
}

// Resolve runs a step that resolves expressions of a source against the program.
// If that fails, it returns an [*Error] and leaves the atoms as they were.
func (p *Program) Resolve(source Source, atoms *Atoms, step func(*Resolver)) error {
	before := atoms.Len()
	r := &Resolver{compiler: p.queryCompiler(), program: p, atoms: atoms, bound: p.header.system}
	f := attempt(func() { step(r) })
	if f == nil && r.foreign == nil {
		return nil
	}
	atoms.exprs, atoms.keys = atoms.exprs[:before], atoms.keys[:before]
	maps.DeleteFunc(atoms.numbers, func(_ string, i int) bool { return i >= before })
	if f == nil {
		return r.foreign.unsupportedIn(source)
	}
	return f.in(source)
}

// ErrorAt returns a fault in the syntax of the source's text, with its place.
func (s Source) ErrorAt(fault *syntax.Error) error { return s.errorAt(fault.Offset, fault.Cause) }

// Query parses the source as a query.
func (r *Resolver) Query(text string) *syntax.Query { return parsed(syntax.ParseQuery(text)) }

// Expr parses the source as an expression.
func (r *Resolver) Expr(text string) *syntax.Expr { return parsed(syntax.ParseExpr(text)) }

// Whole makes all of e one atom, and returns its number. If e compares clocks, a fault
// in any part of it is one at all clock values.
func (r *Resolver) Whole(e *syntax.Expr) int {
	closed := r.close(e).Bare()
	r.observation(closed)
	return r.atoms.add(r.key(e.Bare(), closed), closed)
}

// Value makes e one atom, unless it is a condition with a comparison of clocks inside.
func (r *Resolver) Value(e *syntax.Expr) *ta.Formula {
	if r.mixed(e) {
		return r.Formula(e)
	}
	return &ta.Formula{Connective: ta.Atom, Observation: r.Whole(e)}
}

func (r *Resolver) mixed(e *syntax.Expr) bool { return !e.Bare().IsComparison() && r.Timed(e) }

// key identifies an atom. Across programs that must be by how it is written, since
// P(LEADER).Done is about another process in each.
func (r *Resolver) key(written, closed *syntax.Expr) string {
	switch {
	case r.shape == nil:
		return closed.String()
	case len(r.values) == 0:
		return written.String()
	}
	return written.String() + " for " + strings.Join(r.values, ", ")
}

// Timed reports whether e reads a clock.
func (r *Resolver) Timed(e *syntax.Expr) bool { return r.timed(r.close(e)) }

// Formula splits a condition into atoms: location tests, comparisons and calls.
func (r *Resolver) Formula(e *syntax.Expr) *ta.Formula {
	switch e = e.Bare(); {
	case e.Kind == syntax.Name && e.Text == "deadlock":
		return &ta.Formula{Connective: ta.Deadlock}
	case e.Kind == syntax.Unary && e.Text == "!":
		return negation(r.Formula(e.X))
	case e.Kind == syntax.Quantifier && e.Text != "sum":
		f := constant(e.Text == "forall")
		all := f.Connective
		r.eachValue(e.Binding, func(value int64) {
			r.values = append(r.values, e.Binding.Name+" = "+strconv.FormatInt(value, 10))
			f = r.join(all, f, e.X)
			r.values = r.values[:len(r.values)-1]
		})
		return f
	case e.Kind == syntax.Binary && (e.Text == "&&" || e.Text == "||" || e.Text == "imply"):
		first := r.Formula(e.X)
		if e.Text == "imply" {
			first = negation(first)
		}
		return r.join(constant(e.Text == "&&").Connective, first, e.Y)
	case e.Kind == syntax.Binary && e.Text == "xor":
		a, b := r.Formula(e.X), r.Formula(e.Y)
		only := func(a, b *ta.Formula) *ta.Formula { return &ta.Formula{Operands: []*ta.Formula{a, b.Negation()}} }
		return &ta.Formula{Connective: ta.Some, Operands: []*ta.Formula{only(a, b), only(b, a)}}
	}
	return r.atom(e)
}

func (r *Resolver) atom(written *syntax.Expr) *ta.Formula {
	e := r.close(written).Bare()
	key, value := r.key(written, e), r.observation(e).Value
	// A test of a process that only another program has stays an atom, as it is there.
	if !value.IsConst() || e.Kind == syntax.InLocation {
		r.extendShape(key, "varies")
		return &ta.Formula{Connective: ta.Atom, Observation: r.atoms.add(key, e)}
	}
	r.extendShape(key, strconv.FormatBool(value.K != 0))
	if hasName(e) {
		r.atoms.add(key, e) // another model may give the constant another value
	}
	return constant(value.K != 0)
}

func (r *Resolver) extendShape(key, value string) {
	if r.shape != nil {
		r.shape.WriteString(key + ": " + value + "\n")
	}
}

func hasName(e *syntax.Expr) bool {
	return e.Kind == syntax.Name || slices.ContainsFunc(e.Operands(), hasName)
}

func constant(value bool) *ta.Formula {
	if value {
		return &ta.Formula{Connective: ta.All}
	}
	return &ta.Formula{Connective: ta.Some}
}

func isConstant(f *ta.Formula) bool { return f.Connective <= ta.Some && len(f.Operands) == 0 }

func negation(f *ta.Formula) *ta.Formula {
	if isConstant(f) {
		return constant(f.Connective == ta.Some)
	}
	return f.Negation()
}

// join leaves out what a constant decides.
func (r *Resolver) join(connective ta.Connective, first *ta.Formula, second *syntax.Expr) *ta.Formula {
	switch {
	case isConstant(first) && first.Connective == connective:
		return r.Formula(second)
	case isConstant(first):
		r.checkNames(second)
		return first
	case first.Connective == connective:
		first.Operands = append(first.Operands, r.Formula(second))
		return first
	}
	return &ta.Formula{Connective: connective, Operands: []*ta.Formula{first, r.Formula(second)}}
}

// close returns e with bound names replaced by numbers, quantifiers unrolled,
// and processes and locations spelt out.
func (r *Resolver) close(e *syntax.Expr) *syntax.Expr {
	if e == nil {
		return nil
	}
	out := *e
	switch r.spend(1, e.Start); e.Kind {
	case syntax.Name:
		if s := r.scope.find(e.Text); s != r.bound.find(e.Text) {
			return literal(e, s.code.K)
		}
		return e
	case syntax.Quantifier:
		return r.unroll(e)
	case syntax.Field:
		if name := r.processName(e.X); name != "" {
			out.X = &syntax.Expr{Kind: syntax.Name, Span: e.X.Span, Text: name}
			if r.isLocation(name, e) {
				out.Kind = syntax.InLocation
			}
			return &out
		}
	}
	out.X, out.Y, out.Z, out.List = r.close(e.X), r.close(e.Y), r.close(e.Z), nil
	for _, item := range e.List {
		out.List = append(out.List, r.close(item))
	}
	return &out
}

// isLocation reports whether the member that e names is a location or a variable.
func (r *Resolver) isLocation(process string, e *syntax.Expr) bool {
	p := r.model.byName[process]
	switch {
	case p != nil && r.program.named[p.template]()[e.Text]:
		return true
	case p != nil && p.scope.names[e.Text] != nil:
		return false
	case r.locations[member{process, e.Text}]:
	case p == nil:
		fail(e.X.Start, "there is no process or struct %q%s", process, Suggestion(process, slices.Collect(maps.Keys(r.model.byName))))
	default:
		fail(e.End-len(e.Text), "%s has no location or variable %q%s", p.name, e.Text,
			Suggestion(e.Text, slices.AppendSeq(r.program.LocationNames(p.id), maps.Keys(p.scope.names))))
	}
	return true
}

// checkNames checks what a constant has decided: its names must exist, but the
// process may not, as in i < N-1 imply P(i+1).cs.
func (r *Resolver) checkNames(e *syntax.Expr) {
	operands, outer := e.Operands(), r.scope
	switch r.spend(1, e.Start); {
	case e.Kind == syntax.Name && e.Text != "deadlock":
		r.lookup(e.Text, e.Start)
	case e.Kind == syntax.Quantifier:
		r.bind(e.Binding.Name, wideType, 0)
	case e.Kind == syntax.Field && e.X.Kind == syntax.Call && e.X.X.Kind == syntax.Name:
		if b := r.lookup(e.X.X.Text, e.Start).template; b != nil && r.model.instances[b.template] != nil {
			r.isLocation(r.model.instances[b.template][0].name, e)
		}
	case e.Kind == syntax.Field:
		if name := r.processName(e.X); name != "" {
			r.isLocation(name, e)
		}
	}
	for _, operand := range operands {
		r.checkNames(operand)
	}
	r.scope = outer
}

func literal(at *syntax.Expr, value int64) *syntax.Expr {
	return &syntax.Expr{Kind: syntax.Number, Span: at.Span, Text: strconv.FormatInt(value, 10), Value: value}
}

func (r *Resolver) unroll(e *syntax.Expr) *syntax.Expr {
	paren := func(x *syntax.Expr) *syntax.Expr { return &syntax.Expr{Kind: syntax.Paren, Span: e.Span, X: x} }
	sign := map[string]string{"forall": "&&", "exists": "||", "sum": "+"}[e.Text]
	out := literal(e, expr.Truth(e.Text == "forall"))
	r.eachValue(e.Binding, func(int64) {
		out = &syntax.Expr{Kind: syntax.Binary, Span: e.Span, Text: sign, X: out, Y: paren(r.close(e.X))}
	})
	return paren(out)
}

// processName returns the name of the process that P or P(args) stands for, and none
// if e is something else.
func (r *Resolver) processName(e *syntax.Expr) string {
	head := e
	if e.Kind == syntax.Call {
		head = e.X
	}
	if s := r.scope.find(head.Text); head.Kind != syntax.Name || s != nil && s.template == nil {
		return ""
	}
	name := head.Text
	if len(e.List) > 0 {
		var values []string
		for _, arg := range e.List {
			values = append(values, strconv.Itoa(int(r.constant(r.close(arg)))))
		}
		name += "(" + strings.Join(values, ",") + ")"
	}
	return name
}

// process returns the process that a name in a closed query stands for, if any.
func (c *compiler) process(e *syntax.Expr) *process {
	if c.mode != query || e.Kind != syntax.Name {
		return nil
	}
	return c.model.byName[e.Text]
}

func (c *compiler) member(p *process, e *syntax.Expr) *symbol {
	s := p.scope.names[e.Text]
	if s == nil {
		fail(e.Start, "%s has no variable %q", p.name, e.Text)
	}
	return s
}

func (c *compiler) inLocation(e *syntax.Expr) operand {
	p := c.process(e.X)
	if p == nil {
		return number(boolType, expr.Number(0))
	}
	return number(boolType, &expr.Expr{Op: expr.At, K: int64(p.id), Name: unique.Make(e.Text)})
}

func (c *compiler) observation(e *syntax.Expr) ta.Observation {
	if c.timed(e) {
		return ta.Observation{Name: e.String(), Cases: c.condition(e, true)}
	}
	return ta.Observation{Name: e.String(), Value: c.closed(func() *expr.Expr { return c.value(c.expr(e), e) })}
}

// Observations compiles the atoms for this program. One that names a variable
// which the program lacks has neither value nor cases.
func (p *Program) Observations(atoms *Atoms) []ta.Observation {
	observations := make([]ta.Observation, atoms.Len())
	for i, e := range atoms.exprs {
		observations[i] = p.observation(e)
	}
	return observations
}

func (p *Program) observation(atom *syntax.Expr) (o ta.Observation) {
	c := p.queryCompiler()
	if attempt(func() { o = c.observation(atom) }) != nil || c.foreign != nil {
		return ta.Observation{Name: atom.String()}
	}
	return o
}
