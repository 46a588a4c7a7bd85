package compile

import (
	"context"
	"maps"
	"slices"
	"strings"

	"muppa/ta"
	"muppa/ta/expr"
	"muppa/uppaal/syntax"
)

// An operand is a compiled expression.
type operand struct {
	typ      *dataType
	code     *expr.Expr // the value; for a place or an aggregate, the address
	place    bool
	readOnly bool
	home     *home // of a place
}

// A home is the variable that a place lies in.
type home struct {
	global   bool
	frame    *frame // of a local
	param    int    // 1 + the position of a reference parameter
	first    int    // of a clock variable, its first clock
	size     int
	channels []ta.Channel
	foreign  *fault // why using it takes a model outside timed automata
}

// A symbol is what a name stands for.
type symbol struct {
	operand
	isType   bool
	function *function
	template *binding
	broken   bool // its declaration failed
	fixed    bool // a parameter of a template: a variable, but with a known first value
}

type scope struct {
	outer *scope
	names map[string]*symbol
}

func (s *scope) inner() *scope { return &scope{outer: s} }

func (s *scope) find(name string) *symbol {
	for ; s != nil; s = s.outer {
		if found := s.names[name]; found != nil {
			return found
		}
	}
	return nil
}

func (s *scope) set(name string, sym *symbol) {
	if s.names == nil {
		s.names = map[string]*symbol{}
	}
	s.names[name] = sym
}

func (s *scope) visible() (names []string) {
	for ; s != nil; s = s.outer {
		names = slices.AppendSeq(names, maps.Keys(s.names))
	}
	return names
}

// A frame counts the local cells of a function, or of an expression outside one.
type frame struct {
	size     int
	function *function
}

// A compiler checks and translates one text.
type compiler struct {
	ctx   context.Context // may be nil
	model *header
	scope *scope
	frame *frame
	mode  mode
	terms *int // of code, made so far

	foreign  *fault                // the first feature outside timed automata
	reads    bool                  // a variable of the network has been used
	chains   map[*syntax.Expr]bool // whether long expressions are timed
	expanded int                   // values that selects and quantifiers have been unrolled for
	convex   bool                  // a disjunction stays one case if it can, even if it may fault
	partials int                   // how often that has needed [expr.Partial]

	broken     expr.Sets    // the scalar sets whose values the text tells apart
	unset      []unsetLocal // of the function
	misindexed bool         // an index is not of its array's scalar set, which UPPAAL refuses
}

// A mode says what an expression may do.
type mode uint8

const (
	pure      mode = iota // no side effects
	effectful             // an update or a function
	initial               // may read the initial values of variables
	fixed                 // constants only
	query                 // no side effects; may look into processes
)

func (c *compiler) lookup(name string, offset int) *symbol {
	s := c.scope.find(name)
	if s == nil {
		s = predeclared(name)
	}
	if s == nil && slices.ContainsFunc(c.model.damaged, func(text string) bool { return strings.Contains(text, name) }) {
		fail(offset, "") // probably declared in what could not be parsed
	}
	if s == nil {
		fail(offset, "%q is not declared%s", name, Suggestion(name, c.scope.visible()))
	}
	if s.broken {
		fail(offset, "")
	}
	return s
}

func (c *compiler) declare(name string, offset int, s *symbol) {
	if c.scope.names[name] != nil {
		fail(offset, "%q is declared twice", name)
	}
	c.scope.set(name, s)
}

// bind opens a scope in which a name is a constant.
func (c *compiler) bind(name string, t *dataType, value int64) {
	c.scope = c.scope.inner()
	c.scope.set(name, &symbol{typ: t, code: expr.Number(value)})
}

// note notes the use of a feature, unless it is nil or one is noted already.
func (c *compiler) note(offset int, feature *fault) {
	if c.foreign == nil && feature != nil {
		c.foreign = &fault{offset: offset, cause: feature.cause, reason: feature.reason}
	}
}

// outside notes a feature that has no place in plain timed automata.
func (c *compiler) outside(offset int, feature string) operand {
	c.note(offset, &fault{cause: feature})
	// Not a constant, so that nothing is concluded from it.
	return operand{typ: inexactType, code: &expr.Expr{Op: expr.Block}}
}

// undefined notes a construct to which UPPAAL gives no meaning.
func (c *compiler) undefined(offset int, construct string) {
	c.note(offset, &fault{cause: construct, reason: Undefined})
}
