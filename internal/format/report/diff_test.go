package report

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
)

// patch applies changes as the page does.
func patch[T any](items []T, changes []change[T]) []T {
	after := make([]*T, len(items))
	for i := range items {
		after[i] = &items[i]
	}
	for _, c := range changes {
		if c.Old == none {
			after = append(after, c.New)
		} else {
			after[c.Old] = c.New
		}
	}
	var patched []T
	for _, item := range after {
		if item != nil {
			patched = append(patched, *item)
		}
	}
	return patched
}

func (a *automaton) patched(d delta) *automaton {
	return &automaton{Name: a.Name, Initial: cmp.Or(d.Initial, a.Initial), Locations: patch(a.Locations, d.Locations), Edges: patch(a.Edges, d.Edges)}
}

// facts describes an automaton whose locations' texts differ, whatever its ids and order.
func (a *automaton) facts() []string {
	texts := map[string]locationText{}
	var facts []string
	for _, l := range a.Locations {
		texts[l.ID], facts = l.locationText, append(facts, fmt.Sprint(l.locationText, l.ID == a.Initial))
	}
	for _, e := range a.Edges {
		facts = append(facts, fmt.Sprint(texts[e.Source], texts[e.Target], e.labels))
	}
	slices.Sort(facts)
	return facts
}

func randomAutomaton(r *rand.Rand) *automaton {
	a, ids, names := &automaton{}, r.Perm(6), r.Perm(6)
	for i := range 1 + r.IntN(5) {
		l := location{ID: fmt.Sprint("id", ids[i]), Invariant: fmt.Sprint("x < ", names[i])}
		if r.IntN(3) > 0 {
			l.Name = fmt.Sprint("L", names[i])
		}
		a.Locations = append(a.Locations, l)
	}
	id := func() string { return a.Locations[r.IntN(len(a.Locations))].ID }
	a.Initial = id()
	for range r.IntN(8) {
		a.Edges = append(a.Edges, edge{edgeText: edgeText{id(), id(), labels{Sync: fmt.Sprint("c", r.IntN(3), "!")}}, Nails: make([]point, r.IntN(2))})
	}
	return a
}

func TestDeltaLeadsFromOneAutomatonToTheOther(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		a, b := randomAutomaton(r), randomAutomaton(r)
		if got := a.patched(diff(0, a, b)).facts(); !slices.Equal(got, b.facts()) {
			t.Fatalf("from %v\ngot  %v\nwant %v", a.facts(), got, b.facts())
		}
		shuffled := *a
		shuffled.Edges = slices.Clone(a.Edges)
		r.Shuffle(len(a.Edges), reflect.Swapper(shuffled.Edges))
		if d := diff(0, a, &shuffled); !d.isEmpty() {
			t.Fatalf("the order of edges made a delta: %+v", d)
		}
	}
}

func TestNewIDsAreNoEdit(t *testing.T) {
	build := func(idle, busy string) *automaton {
		return &automaton{
			Initial:   idle,
			Locations: []location{{ID: idle, Name: "Idle"}, {ID: busy, Name: "Busy"}},
			Edges:     []edge{{Source: idle, Target: busy}},
		}
	}
	if d := diff(0, build("id0", "id1"), build("id1", "id0")); !d.isEmpty() {
		t.Errorf("got %+v", d)
	}
}

func TestDiffText(t *testing.T) {
	for _, c := range []struct {
		before, after string
		want          []string
	}{
		{"a\nb", "  a\n\nb\n", nil},
		{"a\nb\nc", "a\nB\nc", []string{"-b", "+B"}},
		{"a\nb\nc", "A\nb\nc\nd", []string{"-a", "+A", "+d"}},
		{"a\na", "a", []string{"-a"}},
		{"a\nb\nc", "b\na\nc", []string{"-a", "-b", "+b", "+a"}},
	} {
		var got []string
		for _, l := range diffText("", c.before, c.after) {
			got = append(got, map[bool]string{false: "-", true: "+"}[l.Added]+l.Text)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%q to %q: got %q, want %q", c.before, c.after, got, c.want)
		}
	}
	long := diffText("", "", string(slices.Repeat([]byte("x\n"), maxLines+7)))
	if len(long) != maxLines+1 || long[maxLines].Omitted != 7 {
		t.Errorf("a long change became %+v", long)
	}
}
