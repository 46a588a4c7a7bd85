package stbe

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"muppa/internal/engine/explore"
	"muppa/ta"
)

// An identity tries to prove that being in the same state is a bisimulation between two
// edits of one origin. That needs no product: it explores one side, and wherever an edit
// applies, the other side must have the same delays and the same moves to the same states.
//
// It starts from the origin's own states, and so pays only for the edits. Their zones may
// be too coarse for the edited guards, so it also starts from the initial state. Where
// zones are many, either attempt is made on their convex hulls too.
type identity struct {
	origins    *Origins
	unedited   *ta.Semantics
	own, other *ta.Semantics
	editedOnly bool
	common     explore.Config
	attempts   []*attempt // the first is from the origin's zones
	states     int
}

// An attempt is one search for a mismatch.
type attempt struct {
	*identity
	config explore.Config
	origin *origin // nil if it starts from the initial state
	search *explore.Search

	onlySeeds bool // the search adds no state
	blind     bool // the origin has forgotten variables that an edit needs, so any seed is a mismatch
	ended     bool
	crowded   bool
	mismatch  atomic.Uint32 // a vertex of the search
	lead      *explore.Path // to a mismatch
}

func newIdentity(origins *Origins, unedited, a, b *ta.Semantics, budget Budget) *identity {
	id := &identity{origins: origins, unedited: unedited, own: a, other: b}
	if id.other == id.unedited {
		id.own, id.other = id.other, id.own
	}
	id.editedOnly = id.own.OnlyEdgesDifferFrom(id.other)
	id.common = explore.Config{Semantics: id.own, Bounds: id.own.BoundsBeside(id.other), Budget: budget, MoreSites: id.other.Sites()}
	// Events may tell the processes of an orbit apart.
	symmetry, reading := id.unedited.Network().Symmetry(), id.own.Reading()
	if id.own.Network().Symmetry() == symmetry && id.other.Network().Symmetry() == symmetry && !reading.Open && len(reading.Events) == 0 {
		id.common.Symmetry = symmetry
	}
	id.begin(true, false)
	return id
}

// begin adds an attempt, unless there is one of its kind.
func (id *identity) begin(fromOrigin, hull bool) {
	if slices.ContainsFunc(id.attempts, func(a *attempt) bool { return (a.origin != nil) == fromOrigin && a.config.Hull == hull }) {
		return
	}
	a := &attempt{identity: id, config: id.common}
	a.config.Hull = hull
	a.config.NewVisitor = func() explore.Visitor { return newMatcher(a) }
	if fromOrigin {
		a.origin = id.origins.acquire(id.unedited, id.common.Symmetry, hull)
	}
	id.attempts = append(id.attempts, a)
}

func (id *identity) release() {
	for _, a := range id.attempts {
		a.dropSearch()
		if a.origin != nil {
			id.origins.leave(a.origin)
		}
	}
}

// advance gives each attempt a turn. Unless one succeeds, it may return a path to a state
// in which the sides seem to part.
func (id *identity) advance(ctx context.Context, effort int) (proved bool, lead *explore.Path) {
	for i := 0; i < len(id.attempts); i++ {
		a, own := id.attempts[i], effort
		if a.origin == nil && !id.attempts[0].ended {
			own /= minor
		}
		if !a.ended && a.advance(ctx, own) {
			return true, nil
		}
		if a.lead != nil && !a.config.Hull {
			lead, a.lead = a.lead, nil
		}
		if a.crowded && !a.ended {
			id.begin(a.origin != nil, true)
		}
		// An edit may leave few of the states of its origin.
		if i == 0 && (a.ended || id.own != id.unedited) {
			id.begin(false, false)
		}
	}
	return false, lead
}

func (a *attempt) dropSearch() {
	if a.search != nil {
		a.states += a.search.States()
		a.search.Release()
		a.search = nil
	}
}

// advance reports whether the proof has succeeded.
func (a *attempt) advance(ctx context.Context, effort int) bool {
	if a.search == nil && a.origin != nil {
		a.origin.grow(ctx, effort, a.origins.jobs)
		a.borrow(ctx, effort)
	} else if a.search == nil {
		a.config.Dead = a.own.DeadVariables(a.other)
		a.search = explore.NewSearch(a.config)
	}
	return a.search != nil && a.run(ctx, effort)
}

// borrow starts the search from the origin's states. While those are not all known, it
// only looks among them for a lead.
func (a *attempt) borrow(ctx context.Context, effort int) {
	a.origin.mu.RLock()
	defer a.origin.mu.RUnlock()
	base := a.origin.search
	if !base.Fits(a.own) {
		a.ended = true
		return
	}
	a.config.Base, a.crowded, a.onlySeeds = base, base.Crowded() && !base.Complete(), a.own == a.unedited || !base.Complete()
	a.config.Dead, a.blind = base.Dead, !base.Dead.HoldFor(a.own) || !base.Dead.HoldFor(a.other)
	a.search = explore.NewSearch(a.config)
	if !base.Complete() {
		looked := a.run(ctx, effort/minor)
		a.ended = a.ended || looked && a.origin.ended.Load()
		a.dropSearch()
	}
}

// run reports whether the search has ended with no mismatch.
func (a *attempt) run(ctx context.Context, effort int) bool {
	err := a.search.Run(ctx, effort, 1)
	a.crowded = a.crowded || a.origin == nil && a.search.Crowded()
	if mismatch := explore.Vertex(a.mismatch.Load()); mismatch != 0 {
		a.lead = a.search.PathTo(mismatch)
	} else if err == nil || errors.Is(err, explore.ErrPaused) {
		return err == nil
	}
	a.ended = true
	a.dropSearch()
	return false
}
