package requirement

import (
	"slices"

	"muppa/ta"
	"muppa/uppaal/compile"
	"muppa/uppaal/syntax"
)

// A Description says what was compared and what was observed.
type Description struct {
	Open     string   // the process that ran alone and open, if any
	Closed   bool     // the whole system ran as in UPPAAL
	Observed []string // variables, atoms and events, besides delays and actions
	Skipped  []Skipped
	Warnings []string
}

// Skipped names a query that plays no part.
type Skipped struct {
	Query  string
	Reason string
}

// A Comparer gives each model of a pool the readings under which it is compared.
type Comparer struct {
	set         *Set
	variables   []string // the global ones that all models declare
	cells       []string // their cells, in any model
	observables []compile.Observable
	named       map[string][]int // positions in observables
	skipped     []Skipped
	both        bool            // the closed reading follows the first
	readings    [][]*ta.Reading // by the number of a model
	distinct    [][]*ta.Reading
}

// NewComparer returns the comparer for all models that have been added to a set.
func NewComparer(r *Set) *Comparer {
	models := r.Models()
	c := &Comparer{set: r, named: map[string][]int{}, readings: make([][]*ta.Reading, len(models))}
	if r.scope.ActionsOnly {
		return c
	}
	c.shareGlobals(models)
	queried := false
	for _, q := range r.list {
		if q.query && c.observeQuery(*q) {
			queried = true
		}
	}
	for _, p := range r.predicates {
		c.observe(r.family.Condition(p.UPPAAL(spelling), func(res *compile.Resolver) *syntax.Expr { return predicateIn(res, p) }))
	}
	for _, e := range r.observed {
		c.observe(r.family.Value(e))
	}
	alone := func(m *compile.Program) bool { return m.Network.Processes() == 1 }
	c.both = queried && (r.scope.Process != "" || slices.ContainsFunc(models, alone))
	return c
}

// observeQuery reports whether the query is observed. One that is stale in the base is,
// if another model gives it a verdict.
func (c *Comparer) observeQuery(q requirement) bool {
	if err := c.set.resolve(&q, q.source, new(compile.Atoms)); err != nil || !q.resolved {
		c.skipped = append(c.skipped, Skipped{q.name, q.skipped})
		return false
	}
	for _, e := range []*syntax.Expr{q.parsed.P, q.parsed.Q} {
		if e != nil {
			c.observe(c.set.family.Condition(e.Bare().String(), func(*compile.Resolver) *syntax.Expr { return e }))
		}
	}
	for _, e := range q.parsed.Values {
		c.observe(c.set.family.Value(e))
	}
	return true
}

// observe adds the observables that are new.
func (c *Comparer) observe(observables []compile.Observable) {
	for _, o := range observables {
		same := func(i int) bool {
			return (&ta.Reading{Observations: o.ByProgram}).Equal(&ta.Reading{Observations: c.observables[i].ByProgram})
		}
		if !slices.ContainsFunc(c.named[o.Name], same) {
			c.named[o.Name] = append(c.named[o.Name], len(c.observables))
			c.observables = append(c.observables, o)
		}
	}
}

func (c *Comparer) shareGlobals(models []*compile.Program) {
	declared := map[string]int{}
	for _, m := range models {
		for _, g := range m.Globals() {
			declared[g.Name]++
		}
	}
	listed := map[string]bool{}
	for i, m := range models {
		for _, g := range m.Globals() {
			if declared[g.Name] < len(models) {
				continue
			}
			if i == 0 {
				c.variables = append(c.variables, g.Name)
			}
			for _, cell := range g.Cells {
				if !listed[cell.Name] {
					listed[cell.Name], c.cells = true, append(c.cells, cell.Name)
				}
			}
		}
	}
}

// Readings returns the readings of the models with a number from [Set.AddModel].
func (c *Comparer) Readings(number int) ([]*ta.Reading, error) {
	if readings := c.readings[number]; readings != nil {
		return readings, nil
	}
	m := c.set.Models()[number]
	first, err := c.set.scope.Reading(m)
	if err != nil {
		return nil, err
	}
	if !c.set.scope.ActionsOnly {
		for _, o := range c.observables {
			first.Observations = append(first.Observations, o.ByProgram[number])
		}
		first.Observations, first.Events = append(first.Observations, c.globals(m)...), c.set.eventsIn(m)
	}
	readings := []*ta.Reading{first}
	if c.both {
		readings = append(readings, closed(first))
	}
	// One pointer for equal readings makes comparing them free.
	const searched = 8
	for _, known := range c.distinct[:min(len(c.distinct), searched)] {
		if slices.EqualFunc(known, readings, (*ta.Reading).Equal) {
			readings = known
		}
	}
	c.readings[number], c.distinct = readings, append(c.distinct, readings)
	return readings, nil
}

func (c *Comparer) globals(m *compile.Program) []ta.Observation {
	own := map[string]ta.Observation{}
	for _, g := range m.Globals() {
		for _, cell := range g.Cells {
			own[cell.Name] = cell
		}
	}
	observations := make([]ta.Observation, len(c.cells))
	for i, name := range c.cells {
		observations[i] = own[name]
		observations[i].Name = name
	}
	return observations
}

// First returns the first model of the set with its readings, unless one of them is
// beyond an exact check.
func (c *Comparer) First() (ta.Model, error) {
	m := c.set.Models()[0]
	readings, err := c.Readings(0)
	for i := 0; err == nil && i < len(readings); i++ {
		err = m.Unsupported(readings[i])
	}
	return ta.Model{Network: m.Network, Readings: readings}, err
}

// Closed reports whether the closed reading follows an open one.
func (c *Comparer) Closed() bool { return c.both }

// Describe says what is compared of a model from [Comparer.First].
func (c *Comparer) Describe(m ta.Model) Description {
	first := m.Readings[0]
	d := Description{Closed: c.both || !first.Open, Observed: []string{}, Skipped: c.skipped}
	d.Warnings = c.set.warningsUnder(c.set.Models()[0], m.Readings...)
	if first.Open {
		d.Open = m.Network.ProcessName(first.Process)
	}
	if c.set.scope.ActionsOnly {
		return d
	}
	d.Observed = append(d.Observed, c.variables...)
	for i, o := range c.observables {
		if c.named[o.Name][0] == i && !slices.Contains(c.variables, o.Name) {
			d.Observed = append(d.Observed, o.Name)
		}
	}
	for _, e := range c.set.events {
		if name := "event " + e.name; !slices.Contains(d.Observed, name) { // two files may declare it
			d.Observed = append(d.Observed, name)
		}
	}
	return d
}
