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
	numbers map[string]int
}

// Len is the number of atoms.
func (a *Atoms) Len() int { return len(a.exprs) }

func (a *Atoms) add(e *syntax.Expr) int {
	text := e.String()
	i, known := a.numbers[text]
	if !known {
		if a.numbers == nil {
			a.numbers = map[string]int{}
		}
		i, a.exprs = len(a.exprs), append(a.exprs, e)
		a.numbers[text] = i
	}
	return i
}

// A Resolver turns the expressions of one requirement into atoms.
type Resolver struct {
	*compiler
	program *Program
	atoms   *Atoms
	bound   *scope // where the quantifiers' scopes begin
}

// Resolve runs a step that resolves expressions of a source against the program.
// If that fails, it returns an [*Error] and leaves the atoms as they were.
func (p *Program) Resolve(source Source, atoms *Atoms, step func(*Resolver)) error {
	before := atoms.Len()
	r := &Resolver{&compiler{model: p.header, scope: p.header.system, mode: query, terms: new(int)}, p, atoms, p.header.system}
	f := attempt(func() { step(r) })
	if f == nil && r.foreign == nil {
		return nil
	}
	atoms.exprs = atoms.exprs[:before]
	maps.DeleteFunc(atoms.numbers, func(_ string, i int) bool { return i >= before })
	if f == nil {
		return r.foreign.unsupportedIn(source)
	}
	return f.in(source)
}

// Query parses the source as a query.
func (r *Resolver) Query(text string) *syntax.Query { return parsed(syntax.ParseQuery(text)) }

// Expr parses the source as an expression.
func (r *Resolver) Expr(text string) *syntax.Expr { return parsed(syntax.ParseExpr(text)) }

// Whole makes all of e one atom, and returns its number.
func (r *Resolver) Whole(e *syntax.Expr) int {
	e = r.close(e).Bare()
	r.observation(e)
	return r.atoms.add(e)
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
		r.eachValue(e.Binding, func(int64) { f = r.join(all, f, e.X) })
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
	e = r.close(e).Bare()
	if o := r.observation(e); o.Value.IsConst() {
		if hasName(e) {
			r.atoms.add(e) // another model may give the constant another value
		}
		return constant(o.Value.K != 0)
	}
	return &ta.Formula{Connective: ta.Atom, Observation: r.atoms.add(e)}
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
		if p := r.processNamed(e.X); p != nil {
			out.X = &syntax.Expr{Kind: syntax.Name, Span: e.X.Span, Text: p.name}
			if r.isLocation(p, e) {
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
func (r *Resolver) isLocation(p *process, e *syntax.Expr) bool {
	location := r.program.named[p.template]()[e.Text]
	if !location && p.scope.names[e.Text] == nil {
		fail(e.End-len(e.Text), "%s has no location or variable %q%s", p.name, e.Text,
			Suggestion(e.Text, slices.AppendSeq(r.program.LocationNames(p.id), maps.Keys(p.scope.names))))
	}
	return location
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
			r.isLocation(r.model.instances[b.template][0], e)
		}
	case e.Kind == syntax.Field:
		if p := r.processNamed(e.X); p != nil {
			r.isLocation(p, e)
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

// processNamed returns the process that P or P(args) stands for, nil if e is
// something else.
func (r *Resolver) processNamed(e *syntax.Expr) *process {
	head := e
	if e.Kind == syntax.Call {
		head = e.X
	}
	if s := r.scope.find(head.Text); head.Kind != syntax.Name || s != nil && s.template == nil {
		return nil
	}
	name := head.Text
	if len(e.List) > 0 {
		var values []string
		for _, arg := range e.List {
			values = append(values, strconv.Itoa(int(r.constant(r.close(arg)))))
		}
		name += "(" + strings.Join(values, ",") + ")"
	}
	if r.model.byName[name] == nil {
		fail(e.Start, "there is no process or struct %q%s", name, Suggestion(name, slices.Collect(maps.Keys(r.model.byName))))
	}
	return r.model.byName[name]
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
		c := &compiler{model: p.header, scope: p.header.system, mode: query, terms: new(int)}
		if attempt(func() { observations[i] = c.observation(e) }) != nil || c.foreign != nil {
			observations[i] = ta.Observation{Name: e.String()}
		}
	}
	return observations
}

// Declarations is an opaque value that is equal for programs whose names all
// mean the same, so that they can share their observations.
type Declarations struct{ header *header }

// Declarations returns what identifies the program's declarations.
func (p *Program) Declarations() Declarations { return Declarations{p.header} }
