package requirement

import (
	"slices"

	"muppa/ta"
	"muppa/uppaal/compile"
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
	*Set
	variables []string // the global ones that all models declare
	cells     []string // their cells, in any model
	both      bool     // the closed reading follows the first
	readings  map[compile.Declarations][]*ta.Reading
	distinct  [][]*ta.Reading
}

// NewComparer takes one model for each set of declarations in the pool.
func NewComparer(r *Set, models []*compile.Program) *Comparer {
	c := &Comparer{Set: r, readings: map[compile.Declarations][]*ta.Reading{}}
	declared := map[string]int{}
	for _, m := range models {
		for _, g := range m.Globals() {
			declared[g.Name]++
		}
		c.both = c.both || r.scope.Process != "" || m.Network.Processes() == 1
	}
	c.both = c.both && r.hasQueries() && !r.scope.ActionsOnly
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
	return c
}

// Readings returns the readings of any model with the declarations of m.
func (c *Comparer) Readings(m *compile.Program) ([]*ta.Reading, error) {
	if readings := c.readings[m.Declarations()]; readings != nil {
		return readings, nil
	}
	first, err := c.scope.Reading(m)
	if err != nil {
		return nil, err
	}
	if !c.scope.ActionsOnly {
		first = c.observing(m, *first)
		first.Observations = append(first.Observations, c.globals(m)...)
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
	c.readings[m.Declarations()], c.distinct = readings, append(c.distinct, readings)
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

// Model returns m with its readings, unless one of them is beyond an exact check.
func (c *Comparer) Model(m *compile.Program) (ta.Model, error) {
	readings, err := c.Readings(m)
	for i := 0; err == nil && i < len(readings); i++ {
		err = m.Unsupported(readings[i])
	}
	return ta.Model{Network: m.Network, Readings: readings}, err
}

// Closed reports whether the closed reading follows an open one.
func (c *Comparer) Closed() bool { return c.both }

// Describe says what is compared of a model from [Comparer.Model].
func (c *Comparer) Describe(m ta.Model) Description {
	first := m.Readings[0]
	d := Description{Closed: c.both || !first.Open, Observed: []string{}, Warnings: c.warnings}
	if first.Open {
		d.Open = m.Network.ProcessName(first.Process)
	}
	if c.scope.ActionsOnly {
		return d
	}
	d.Observed = append(d.Observed, c.variables...)
	for _, o := range first.Observations[:c.atoms.Len()] {
		if !slices.Contains(c.variables, o.Name) {
			d.Observed = append(d.Observed, o.Name)
		}
	}
	for _, e := range c.events {
		if name := "event " + e.name; !slices.Contains(d.Observed, name) { // two files may declare it
			d.Observed = append(d.Observed, name)
		}
	}
	for _, q := range c.list {
		if !q.resolved {
			d.Skipped = append(d.Skipped, Skipped{q.name, q.skipped})
		}
	}
	return d
}
