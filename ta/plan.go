package ta

import (
	"cmp"
	"slices"

	"muppa/dbm"
	"muppa/ta/expr"
)

// A plan is a location with its edges sorted by when they need to be looked at.
type plan struct {
	*Location
	invariant test
	clocks    uint64 // those of the invariant, folded onto 64 bits
	edges     []*edgePlan

	active  []*edgePlan // evaluated in every state
	passive []*edgePlan // receivers that cannot fault, evaluated only for a sender; sorted by channel
	urgent  []*edgePlan // on urgent channels
	hears   uint64      // the channels of the passive edges, folded onto 64 bits

	edited []*edgePlan
	// editedBroadcasts holds, folded onto 64 bits, those that an added or removed edge receives.
	editedBroadcasts uint64
}

type edgePlan struct {
	*Edge
	guard    test
	channel  *Channel // unless the variables choose it
	key      uint32   // of that channel
	keys     []uint32 // of those that the variables choose from, unless they are many
	channels uint64   // all that it may use, folded onto 64 bits
	passive  bool
	edited   bool // the origin may lack it
}

// A test is a condition. Most are plain: some code, and constraints that do not
// depend on the variables.
type test struct {
	terms       Condition
	plain       bool
	code        []*expr.Expr
	constraints []dbm.Constraint
}

func newTest(c Condition) test {
	t := test{terms: c, plain: true}
	for i := range c {
		constraint, fixed := c[i].fixed()
		switch {
		case fixed && constraint.I != constraint.J:
			t.constraints = append(t.constraints, constraint)
		case c[i].Bound == nil && c[i].When == nil:
			t.code = append(t.code, c[i].Test)
		default:
			return test{terms: c}
		}
	}
	t.constraints = slices.Clip(t.constraints)
	return t
}

// fixed reports whether the test does not depend on the variables at all.
func (t *test) fixed() bool { return t.plain && len(t.code) == 0 }

// keyOf hashes the name of a channel, in the same way on every run.
func keyOf(c *Channel) uint32 {
	key := uint32(2166136261)
	for _, b := range []byte(c.Name.Value()) {
		key = (key ^ uint32(b)) * 16777619
	}
	return key ^ key>>15
}

const maxKeys = 256

func (e *edgePlan) keyAt(cell int64) uint32 {
	if e.keys != nil {
		return e.keys[cell]
	}
	return keyOf(&e.Sync.Channels[cell])
}

func bit[T uint32 | dbm.Clock](n T) uint64 { return 1 << (n & 63) }

// folded returns the channels that s, which may be nil, may use.
func (s *Sync) folded() uint64 {
	if s == nil {
		return 0
	} else if s.Index != nil {
		return ^uint64(0)
	}
	return bit(keyOf(&s.Channels[0]))
}

func (n *Network) newEdgePlan(edge *Edge, edited bool) *edgePlan {
	e := &edgePlan{Edge: edge, edited: edited, guard: newTest(edge.Guard), channels: edge.Sync.folded()}
	switch sync := edge.Sync; {
	case sync == nil:
	case sync.Index == nil:
		e.channel, e.key = &sync.Channels[0], keyOf(&sync.Channels[0])
		e.passive = !sync.Send && !n.declared.conditionMayAbort(e.Guard)
	case len(sync.Channels) <= maxKeys:
		for k := range sync.Channels {
			e.keys = append(e.keys, keyOf(&sync.Channels[k]))
		}
	}
	return e
}

// newPlan shares the plans of the edges that a like location has too.
func (n *Network) newPlan(l *Location, edited []*Label, like []*edgePlan) *plan {
	p := &plan{Location: l, invariant: newTest(l.Invariant)}
	for _, c := range p.invariant.constraints {
		p.clocks |= bit(c.I) | bit(c.J)
	}
	lists := make([]*edgePlan, 2*len(l.Edges))
	p.edges, p.active = lists[:0:len(l.Edges)], lists[len(l.Edges):len(l.Edges)]
	for i, edge := range l.Edges {
		var e *edgePlan
		isEdited := len(edited) > maxEdgeSearch || slices.Contains(edited, edge.Label)
		if k := slices.IndexFunc(like[:min(2, len(like))], func(o *edgePlan) bool { return *o.Edge == edge }); k >= 0 && !isEdited {
			e, like = like[k], like[k+1:]
		} else {
			e = n.newEdgePlan(&l.Edges[i], isEdited)
		}
		p.edges = append(p.edges, e)
		if e.Sync != nil && e.Sync.Channels[0].Urgent {
			p.urgent = append(p.urgent, e)
		}
		if e.edited {
			p.edited = append(p.edited, e)
		}
		if e.passive {
			p.passive, p.hears = append(p.passive, e), p.hears|e.channels
		} else {
			p.active = append(p.active, e)
		}
	}
	for _, label := range edited {
		if label.receivesBroadcast() {
			p.editedBroadcasts |= label.Sync.folded()
		}
	}
	slices.SortStableFunc(p.passive, func(a, b *edgePlan) int { return cmp.Compare(a.key, b.key) })
	return p
}

// listening returns the passive edges from the first that may receive on a channel.
func (p *plan) listening(key uint32) []*edgePlan {
	low, high := 0, len(p.passive)
	for low < high {
		if mid := (low + high) / 2; p.passive[mid].key < key {
			low = mid + 1
		} else {
			high = mid
		}
	}
	return p.passive[low:]
}
