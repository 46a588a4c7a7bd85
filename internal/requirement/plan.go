package requirement

import (
	"muppa/uppaal/compile"
	"muppa/verify"
)

// A Plan groups requirements by the reading that they are checked under.
type Plan struct {
	Passes   []verify.Pass
	Entries  []Entry // each requirement once
	Written  []int   // positions in Entries, as often and in the order that they are written
	Warnings []string
}

// An Entry says where in a plan a requirement is checked.
type Entry struct {
	Name        string
	Skipped     string // why it is in no pass, if it is in none
	Pass, Index int    // it is Passes[Pass].Requirements[Index]
}

// Plan returns the passes that verify the model of a set from [Of], and its mutants.
// Queries are checked on the closed system, and CDL properties under the reading
// that is compared first. With no requirement there is still one pass, in which to
// look for a time-lock.
func (r *Set) Plan(m *compile.Program) (*Plan, error) {
	first, err := r.scope.Reading(m)
	if err != nil {
		return nil, err
	}
	first.Observations, first.Events = m.Observations(&r.atoms), r.eventsIn(m)
	p := &Plan{Passes: []verify.Pass{{Reading: first}}, Written: r.written, Warnings: r.warningsUnder(m, first)}
	if first.Open && r.checks(true) {
		if !r.checks(false) {
			p.Passes = nil
		}
		p.Passes = append(p.Passes, verify.Pass{Reading: closed(first)})
	}
	for _, q := range r.list {
		entry := Entry{Name: q.name, Skipped: q.skipped}
		if q.skipped == "" {
			if q.query {
				entry.Pass = len(p.Passes) - 1
			}
			pass := &p.Passes[entry.Pass]
			entry.Index = len(pass.Requirements)
			pass.Requirements = append(pass.Requirements, q.Requirement)
		}
		p.Entries = append(p.Entries, entry)
	}
	for _, pass := range p.Passes {
		if err := m.Unsupported(pass.Reading); err != nil {
			return nil, err
		}
	}
	return p, nil
}
