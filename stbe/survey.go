package stbe

import (
	"context"
	"errors"
	"slices"

	"muppa/dbm"
	"muppa/internal/engine/explore"
	"muppa/ta"
)

// A survey is the zone graph of an origin. Once it is whole it serves all the
// origin's mutants: an edit that shows nowhere in it changes nothing.
type survey struct {
	network   *ta.Network
	reading   *ta.Reading
	extrapolation  explore.Extrapolation
	reach     *explore.Reach // nil before the start, and once it is let go of
	places    map[ta.Place]bool
	allowance int // states; it grows with what checks spend, so it never costs much more than they do
	whole     bool
	crowded   bool // see [explore.Graph.Crowded]
	hopeless  bool // it does not fit in the memory

	zones  dbm.Arena
	guards [2][]dbm.Constraint
}

// maxSurveys covers both extrapolations for the two readings of a pool.
const maxSurveys = 4

func (c *Checker) surveyOf(origin *ta.System, w explore.Extrapolation) *survey {
	for _, s := range c.surveys {
		if s.network == origin.Network() && s.reading.Equal(origin.Reading()) && s.extrapolation == w {
			return s
		}
	}
	s := &survey{network: origin.Network(), reading: origin.Reading(), extrapolation: w, places: map[ta.Place]bool{}}
	c.surveys = append(c.surveys[max(0, len(c.surveys)+1-maxSurveys):], s)
	return s
}

func (c *Checker) surveyBytes() (n int) {
	for _, s := range c.surveys {
		if s.reach != nil {
			n += s.reach.Bytes()
		}
	}
	return n
}

// unnoticed reports whether both systems behave like their origin wherever that can
// get to. The origin is explored by as many more states as the budget has, up to a limit.
func (c *Checker) unnoticed(ctx context.Context, systems [2]*ta.System, d *ta.Difference, budget Budget, limit int) bool {
	origin := systems[left].Origin()
	exact := c.surveyOf(origin, explore.Unobserved)
	if exact.proves(ctx, &c.systems, systems, d, budget, limit) {
		return true
	}
	budget.Memory /= 4
	return exact.crowded && !exact.whole && c.surveyOf(origin, explore.Convex).proves(ctx, &c.systems, systems, d, budget, limit)
}

func (s *survey) proves(ctx context.Context, cache *ta.Cache, systems [2]*ta.System, d *ta.Difference, budget Budget, limit int) bool {
	origin := systems[left].Origin()
	if s.reach != nil && s.reach.System != origin {
		s.reach = nil
	}
	places := d.Places()
	outOfReach := func() bool { return !slices.ContainsFunc(places, func(p ta.Place) bool { return s.places[p] }) }
	if s.whole && outOfReach() {
		return true
	}
	s.allowance = max(s.allowance, min(s.allowance+budget.States, limit))
	return s.extend(ctx, origin, Budget{States: s.allowance, Memory: budget.Memory}) &&
		(outOfReach() || s.hides(ctx, cache, systems[left].Network()) && s.hides(ctx, cache, systems[right].Network()))
}

// extend explores further, and reports whether the graph is whole.
func (s *survey) extend(ctx context.Context, origin *ta.System, budget Budget) bool {
	if s.hopeless {
		return false
	}
	if s.reach == nil {
		s.reach = explore.NewReach(ctx, origin, nil, s.extrapolation, budget)
	}
	s.reach.Resume(ctx, budget)
	err := s.reach.Run(func(z *explore.Zone[explore.Situation]) {
		st := z.Node.Data.State
		for p := ta.ProcessID(0); int(p) < s.network.Processes() && !st.Aborted() && len(z.Node.Out) == 0; p++ {
			s.places[ta.Place{Process: p, Location: st.Location(p)}] = true
		}
	})
	s.crowded = s.reach.Crowded()
	if s.whole = s.whole || err == nil && s.reach.Root != nil; s.reach.Broken() {
		s.reach, s.hopeless = nil, errors.Is(err, ErrMemory)
	}
	return err == nil && s.whole
}

// hides reports whether a network and the origin have the same delays, observations
// and steps in all the zones. Being the same state is then a bisimulation.
func (s *survey) hides(ctx context.Context, cache *ta.Cache, network *ta.Network) bool {
	if network == s.network {
		return true
	}
	var system *ta.System
	for i, n := range s.reach.Nodes {
		// A system keeps all that it has computed, and nothing here is needed twice.
		const batch = 1 << 12
		if i%batch == 0 {
			if system = cache.System(network, s.reading); ctx.Err() != nil || system.Origin() != s.reach.System {
				return false
			}
		}
		own, other := n.Data.State, system.State(n.Data.State.ID)
		if own == other || len(n.Zones) == 0 {
			continue
		}
		if !other.Legal || own.Frozen() != other.Frozen() || !slices.Equal(own.Invariant, other.Invariant) || !own.Observed().Equal(other.Observed()) ||
			!s.matched(n, own.Moves(), other.Moves()) || !s.matched(n, other.Moves(), own.Moves()) {
			return false
		}
	}
	return system.Err() == nil
}

// matched reports whether each move has, wherever in a node it is enabled, a reply
// with the same effect.
func (s *survey) matched(n *explore.Node[explore.Situation], moves, replies []ta.Move) bool {
	for i := range moves {
		m := &moves[i]
		alike := func(reply ta.Move) bool {
			return reply.Action == m.Action && reply.Target == m.Target && slices.Equal(reply.Resets, m.Resets)
		}
		same := func(reply ta.Move) bool { return alike(reply) && slices.Equal(reply.Guard, m.Guard) }
		if i < len(replies) && replies[i] == *m || slices.ContainsFunc(replies, same) {
			continue
		}
		if !s.onDims(0, n, m.Guard) {
			return false
		}
		for _, z := range n.Zones {
			s.zones.Reset()
			if enabled, ok := s.zones.Inside(z.Zone, s.guards[0]); ok && !slices.ContainsFunc(replies, func(reply ta.Move) bool {
				return alike(reply) && s.onDims(1, n, reply.Guard) &&
					!slices.ContainsFunc(s.guards[1], func(c dbm.Constraint) bool { return !enabled.Satisfies(c) })
			}) {
				return false
			}
		}
	}
	return true
}

// onDims maps a guard into a buffer, unless it reads a clock that the node has not kept.
func (s *survey) onDims(buffer int, n *explore.Node[explore.Situation], guard []dbm.Constraint) bool {
	dims := n.Data.Dims
	s.guards[buffer] = dims.Map(s.guards[buffer][:0], guard)
	return !slices.ContainsFunc(guard, func(c dbm.Constraint) bool { return c.I != 0 && dims[c.I] == 0 || c.J != 0 && dims[c.J] == 0 })
}
