package report

import "slices"

// consensus returns what most of the samples have. Mutants of one model each differ
// from it in a place of their own, so this is that model. It is nil if no template is
// common to most.
func consensus(samples []*model) *model {
	m := &model{
		declaration: commonest(samples, func(m *model) string { return m.declaration }).declaration,
		system:      commonest(samples, func(m *model) string { return m.system }).system,
	}
	name := func(a *automaton) string { return a.Name }
	for _, versions := range majority(samples, func(m *model) []*automaton { return m.automata }, name) {
		if a := commonAutomaton(versions); len(a.Edges) > 0 {
			m.automata = append(m.automata, a)
		} else {
			m.automata = append(m.automata, versions[0])
		}
	}
	if m.automata == nil {
		return nil
	}
	return m
}

func commonAutomaton(versions []*automaton) *automaton {
	type header struct{ initial, parameters, declaration string }
	a := *commonest(versions, func(a *automaton) header { return header{a.Initial, a.parameters, a.declaration} })
	a.Locations, a.Edges = nil, nil
	id := func(l location) string { return l.ID }
	for _, ls := range majority(versions, func(a *automaton) []location { return a.Locations }, id) {
		a.Locations = append(a.Locations, commonest(ls, func(l location) locationText { return l.locationText }))
	}
	// An edge that most have joins locations that most have.
	for _, es := range majority(versions, func(a *automaton) []edge { return a.Edges }, func(e edge) edgeText { return e.edgeText }) {
		a.Edges = append(a.Edges, es[0])
	}
	return &a
}

// commonest returns the first item with the key that most items have.
func commonest[T any, K comparable](items []T, key func(T) K) T {
	count := map[K]int{}
	for _, item := range items {
		count[key(item)]++
	}
	return slices.MaxFunc(items, func(a, b T) int { return count[key(a)] - count[key(b)] })
}

// majority groups the parts of some wholes by key, and returns the groups to which
// more than half of the wholes contribute. A key's repeats in a whole are told apart.
func majority[Whole, Part any, K comparable](wholes []Whole, parts func(Whole) []Part, key func(Part) K) [][]Part {
	type occurrence struct {
		key    K
		repeat int
	}
	var groups [][]Part
	positions := map[occurrence]int{}
	for _, whole := range wholes {
		seen := map[K]int{}
		for _, part := range parts(whole) {
			o := occurrence{key(part), seen[key(part)]}
			seen[o.key]++
			if _, known := positions[o]; !known {
				positions[o], groups = len(groups), append(groups, nil)
			}
			groups[positions[o]] = append(groups[positions[o]], part)
		}
	}
	return slices.DeleteFunc(groups, func(group []Part) bool { return 2*len(group) <= len(wholes) })
}
