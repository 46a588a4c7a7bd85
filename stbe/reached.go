package stbe

import (
	"context"
	"errors"
	"slices"

	"muppa/internal/explore"
	"muppa/ta"
)

// reached is what exploring an origin has shown about its locations.
type reached struct {
	places   map[ta.Place]bool
	complete bool // no other place can be reached
	states   int  // the budget that did not suffice
}

// outOfReach reports whether the origin never gets to where either system would
// behave otherwise. One exploration answers this for all the origin's mutants.
func (c *Checker) outOfReach(ctx context.Context, origin *ta.System, d *ta.Difference, budget Budget) bool {
	r := c.reached[origin]
	if r == nil {
		if c.reached == nil || len(c.reached) > maxOrigins {
			c.reached = map[*ta.System]*reached{}
		}
		r = &reached{places: map[ta.Place]bool{}}
		c.reached[origin] = r
	}
	places := d.Places()
	met := func() bool { return slices.ContainsFunc(places, func(p ta.Place) bool { return r.places[p] }) }
	if !r.complete && r.states < budget.States && !met() {
		reach := explore.NewReach(ctx, origin, nil, explore.Unobserved, budget)
		stopped := reach.Root == nil
		err := reach.Run(func(z *explore.Zone[explore.Situation]) bool {
			known := len(r.places)
			for p := ta.ProcessID(0); int(p) < origin.Network().Processes() && !z.Node.Data.State.Aborted(); p++ {
				r.places[ta.Place{Process: p, Location: z.Node.Data.State.Location(p)}] = true
			}
			stopped = len(r.places) > known && met()
			return !stopped
		})
		if r.complete = err == nil && !stopped; errors.Is(err, ErrStates) || errors.Is(err, ErrMemory) {
			r.states = budget.States
		}
	}
	return r.complete && !met()
}

// maxOrigins bounds what a checker remembers when it is fed unrelated models.
const maxOrigins = 8
