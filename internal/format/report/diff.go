package report

import (
	"slices"
	"strings"
)

// A delta turns one of the page's automata into that of a member.
type delta struct {
	Automaton int                `json:"automaton"`
	Locations []change[location] `json:"locations,omitempty"`
	Edges     []change[edge]     `json:"edges,omitempty"`
	Initial   string             `json:"initial,omitempty"` // if it moves
}

// A change replaces the item at position Old. It adds one if Old is none, and
// removes one if New is nil.
type change[T any] struct {
	Old int `json:"old"`
	New *T  `json:"new,omitempty"`
}

const none = -1

func (d *delta) isEmpty() bool { return d.Locations == nil && d.Edges == nil && d.Initial == "" }

// maxEditSize is how much two of the operators' edits can add and change.
const maxEditSize = 4

// rewrites reports whether the delta that leads to a supplies most of it, so that
// drawing it as an edit would only lay one automaton over another.
func (d *delta) rewrites(a *automaton) bool {
	n := countNew(d.Locations) + countNew(d.Edges)
	return n > maxEditSize && 2*n > len(a.Locations)+len(a.Edges)
}

func countNew[T any](changes []change[T]) (n int) {
	for _, c := range changes {
		if c.New != nil {
			n++
		}
	}
	return n
}

// match pairs items of two lists, by each rule in turn. It returns the partner in
// before of each item of after, and the positions in before that have none. It takes
// linear time on lists that mostly agree in order.
func match[T any](before, after []T, rules ...func(a, b *T) bool) (partners, left []int) {
	partners, left = slices.Repeat([]int{none}, len(after)), make([]int, len(before))
	for i := range left {
		left[i] = i
	}
	for _, alike := range rules {
		for j := range after {
			if partners[j] != none {
				continue
			}
			if k := slices.IndexFunc(left, func(i int) bool { return alike(&before[i], &after[j]) }); k >= 0 {
				partners[j] = left[k]
				copy(left[1:], left[:k])
				left = left[1:]
			}
		}
	}
	return partners, left
}

// changes lists what a matching leaves different.
func changes[T any](before, after []T, partners, left []int, same func(a, b *T) bool) []change[T] {
	var list []change[T]
	for _, i := range left {
		list = append(list, change[T]{Old: i})
	}
	for j, i := range partners {
		if i == none || !same(&before[i], &after[j]) {
			list = append(list, change[T]{i, new(after[j])})
		}
	}
	return list
}

// diff returns the delta from a, the page's automaton at a position, to b.
func diff(position int, a, b *automaton) delta {
	d := delta{Automaton: position}
	// UPPAAL numbers the ids afresh when it saves, so a name counts for more.
	partners, left := match(a.Locations, b.Locations,
		func(k, l *location) bool { return k.ID == l.ID && k.Name == l.Name },
		func(k, l *location) bool { return k.Name == l.Name && k.Name != "" },
		func(k, l *location) bool { return k.ID == l.ID })
	b = b.withIDsOf(a, partners)
	d.Locations = changes(a.Locations, b.Locations, partners, left, func(k, l *location) bool { return k.locationText == l.locationText })
	if a.Initial != b.Initial {
		d.Initial = b.Initial
	}
	same := func(e, f *edge) bool { return e.edgeText == f.edgeText }
	sameEnds := func(e, f *edge) bool { return e.Source == f.Source && e.Target == f.Target }
	partners, left = match(a.Edges, b.Edges,
		func(e, f *edge) bool { return same(e, f) && slices.Equal(e.Nails, f.Nails) },
		same,
		func(e, f *edge) bool { return sameEnds(e, f) && slices.Equal(e.Nails, f.Nails) },
		func(e, f *edge) bool { return e.labels == f.labels && (e.Source == f.Source || e.Target == f.Target) },
		sameEnds)
	d.Edges = changes(a.Edges, b.Edges, partners, left, same)
	return d
}

// withIDsOf returns a with the ids of its locations' partners in other.
func (a *automaton) withIDsOf(other *automaton, partners []int) *automaton {
	renamed := map[string]string{}
	for j, l := range a.Locations {
		if i := partners[j]; i != none && other.Locations[i].ID != l.ID {
			renamed[l.ID] = other.Locations[i].ID
		} else if i == none && slices.ContainsFunc(other.Locations, func(k location) bool { return k.ID == l.ID }) {
			renamed[l.ID] = l.ID + "\x00" // no id in XML holds that
		}
	}
	if len(renamed) == 0 {
		return a
	}
	rename := func(id *string) {
		if to, ok := renamed[*id]; ok {
			*id = to
		}
	}
	b := *a
	b.Locations, b.Edges = slices.Clone(a.Locations), slices.Clone(a.Edges)
	rename(&b.Initial)
	for i := range b.Locations {
		rename(&b.Locations[i].ID)
	}
	for i := range b.Edges {
		rename(&b.Edges[i].Source)
		rename(&b.Edges[i].Target)
	}
	return &b
}

// A line is one that a text gains or loses.
type line struct {
	Place   string `json:"place"`
	Added   bool   `json:"added,omitempty"`
	Text    string `json:"text,omitempty"`
	Omitted int    `json:"omitted,omitempty"` // it stands for this many lines
}

// maxLines is how many lines are shown of those that a text gains, and loses.
const maxLines = 20

// diffText lists the lines that are in only one of two texts, indents aside. If lines
// have only moved, it lists the stretch in which they have.
func diffText(place, before, after string) []line {
	if before == after {
		return nil
	}
	a, b := linesOf(before), linesOf(after)
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	if lost, gained := without(a, b), without(b, a); len(lost)+len(gained) > 0 {
		a, b = lost, gained
	}
	var lines []line
	for side, texts := range [][]string{a, b} {
		for _, text := range texts[:min(len(texts), maxLines)] {
			lines = append(lines, line{Place: place, Added: side == 1, Text: clip(text)})
		}
		if len(texts) > maxLines {
			lines = append(lines, line{Place: place, Added: side == 1, Omitted: len(texts) - maxLines})
		}
	}
	return lines
}

func linesOf(text string) []string {
	var lines []string
	for l := range strings.Lines(text) {
		l = strings.TrimSpace(l)
		if l != "" {
			lines = append(lines, l)
		}
	}
	return lines
}

// without returns the lines of a less one for each line of b.
func without(a, b []string) []string {
	count := map[string]int{}
	for _, l := range b {
		count[l]++
	}
	return slices.DeleteFunc(slices.Clone(a), func(l string) bool {
		count[l]--
		return count[l] >= 0
	})
}

// A comparison is how a member differs from the reference.
type comparison struct {
	deltas    []delta
	lines     []line
	strangers []*automaton // those that are no edit of one in the reference
}

func compare(reference, m *model) comparison {
	c := comparison{lines: diffText("Global declarations", reference.declaration, m.declaration)}
	partners, left := match(reference.automata, m.automata, func(a, b **automaton) bool { return (*a).Name == (*b).Name })
	for _, i := range left {
		c.lines = append(c.lines, line{Place: "Templates", Text: reference.automata[i].Name})
	}
	for j, b := range m.automata {
		if partners[j] == none {
			c.lines, c.strangers = append(c.lines, line{Place: "Templates", Added: true, Text: b.Name}), append(c.strangers, b)
			continue
		}
		a := reference.automata[partners[j]]
		if a == b {
			continue
		}
		c.lines = slices.Concat(c.lines,
			diffText("Parameters of "+a.Name, a.parameters, b.parameters), diffText("Declarations of "+a.Name, a.declaration, b.declaration))
		if d := diff(partners[j], a, b); d.rewrites(b) {
			c.strangers = append(c.strangers, b)
		} else if !d.isEmpty() || a.declaration != b.declaration {
			c.deltas = append(c.deltas, d)
		}
	}
	c.lines = append(c.lines, diffText("System declarations", reference.system, m.system)...)
	return c
}
