package explore

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"muppa/internal/engine/store"
	"muppa/ta"
)

// A Search explores a zone graph forwards, and keeps only what it needs to end and to
// tell how it got somewhere.
//
// Its zones are extrapolated, and one that another includes is dropped. So it may
// reach too much, but never too little: once it is complete, every state that the
// system can reach lies in a zone that a visitor has seen. That holds for any clock
// bounds and with diagonal constraints too. What a visitor finds is only a candidate,
// to be confirmed along its [Path].
type Search struct {
	Config
	heap     *store.Heap
	codec    *store.Codec
	states   store.Table
	runs     store.Pool // zones, shapes, permutations and chunks of variables
	layout   layout
	root     Vertex
	list     []store.Ref // the discrete states, oldest first
	frontier frontier
	workers  []*worker
	lease    Lease

	zones    atomic.Int64 // that have been added
	work     atomic.Int64
	numbered atomic.Int64 // vertices with links, those of the base included
	stopping atomic.Bool
	complete bool
	err      error

	seedLinks []linkRecord // by the number of a vertex of the base
	gained    []Vertex     // the seeds with marks or links that the base lacks
}

// A Config says what a [Search] explores, and how.
type Config struct {
	Semantics *ta.Semantics
	Bounds    *ta.ClockBounds
	Budget    Budget

	NewVisitor func() Visitor // for each worker; may be nil
	NewMonitor func() Monitor // likewise

	// Dead, if set, keeps one of the states that differ only in dead variables.
	Dead *ta.DeadVariables
	// Symmetry, if set, keeps one state of each orbit. Visitors must not tell those apart.
	Symmetry *ta.Symmetry
	// Links keeps the edges that leave marked vertices, for [Search.Stay]. It rules out symmetry.
	Links bool
	// Cycles makes those edges lead to equal zones, never to larger ones. That takes more
	// states, but then a cycle of them is one that a run follows (Li, 2009).
	Cycles bool
	// Hull keeps one zone for each discrete state, the convex hull of all that arrive there.
	Hull bool
	// Guide, if set, chooses the order in place of breadth first. It rules out more workers.
	Guide Guide

	// Base, if set, is a search of the network's origin that [Search.Fits]. If it is complete,
	// its states are closed under the origin's moves. So this search starts from the ones
	// that the edit touches, its seeds, and stops wherever it comes back to one. It may then
	// reach states that only the origin leads to. If the base is not complete, this search
	// proves nothing, and must be released before the base goes on. The base decides on
	// the dead variables, symmetry, links, cycles and hulls.
	Base *Search
	// MoreSites makes the states at some other places seeds too.
	MoreSites []ta.Place
}

// A Visitor looks at each symbolic state of a search, for one worker.
type Visitor interface {
	// Enter is called before the successors are added, and says whether to add them.
	Enter(v *Visit) bool
	// Abort is called if an error action is enabled in a state that was entered.
	Abort(v *Visit)
}

// ErrPaused says that an exploration has used up the effort of its turn, or was asked
// to pause. It can go on later.
var ErrPaused = errors.New("the search is paused")

// newLocations is the room that the codec leaves for those that mutants add.
const newLocations = 2

// NewSearch starts a search. It is complete at once if the initial state is illegal.
func NewSearch(c Config) *Search {
	s := &Search{Config: c}
	s.Budget = c.Budget.OrDefault()
	s.Budget.Memory = int(min(int64(s.Budget.Memory), store.MaxBytes))
	if s.NewMonitor == nil {
		s.NewMonitor = func() Monitor { return new(Idle) }
	}
	monitor := s.NewMonitor()
	if base := c.Base; base != nil {
		s.Dead, s.Symmetry, s.Links, s.Cycles, s.Hull = base.Dead, base.Symmetry, base.Links, base.Cycles, base.Hull
		s.heap, s.codec, s.runs.Below = store.NewHeap(base.heap), base.codec, &base.runs
		s.numbered.Store(base.numbered.Load())
		s.frontier.seeds = newSeeds(s)
		if s.Links {
			s.seedLinks = make([]linkRecord, base.numbered.Load())
		}
	} else {
		ranges, variables := cellRanges(c.Semantics, monitor), len(c.Semantics.Network().Variables)
		for cell := variables; cell < len(ranges)-1; cell++ {
			ranges[cell].High += newLocations
		}
		s.heap, s.codec = store.NewHeap(nil), store.NewCodec(ranges, variables)
	}
	s.layout = newLayout(&s.Config)
	s.lease.Open(s.Budget)
	s.frontier.init(c.Guide)
	s.workers = []*worker{newWorker(s, monitor)}
	s.workers[0].start()
	return s
}

// Fits reports whether s can be the base of a search of an edit of its network. That
// search needs the same monitor, and the bounds for at least the same observations and
// demands. Unless it adds no state, the dead variables must also hold for the edit.
func (s *Search) Fits(edit *ta.Semantics) bool {
	return s.Base == nil && s.root != 0 && edit.Network().Origin() == s.Semantics.Network() &&
		(s.Symmetry == nil || s.Symmetry == edit.Network().Symmetry()) && s.codec.Fits(cellRanges(edit, s.workers[0].monitor))
}

// Complete reports whether nothing is left to explore.
func (s *Search) Complete() bool { return s.complete }

// States is the number of zones that have been added.
func (s *Search) States() int { return int(s.zones.Load()) }

// DiscreteStates is the number of discrete states that have been added.
func (s *Search) DiscreteStates() int { return len(s.list) }

// Crowded reports whether the discrete states have so many zones that hulls may save much.
func (s *Search) Crowded() bool { return s.States() > soloStates && s.States() > 4*len(s.list) }

// Work is the effort that has been spent, in units of about a nanosecond.
func (s *Search) Work() int { return int(s.work.Load()) }

// Bytes is about the memory that the search holds beyond that of its base.
func (s *Search) Bytes() int {
	const perState = 4 + 8 // in the list, and at worst in the frontier
	return s.heap.Bytes() + perState*s.States() + 16*len(s.seedLinks)
}

// Release gives back the memory. The search, and any with it as the base, must not be used again.
func (s *Search) Release() {
	s.lease.Release()
	s.heap.Release()
}

// Pause makes [Search.Run] return soon. A visitor may call it.
func (s *Search) Pause() { s.stopping.Store(true) }

// soloStates is the size below which waking another worker takes longer than it saves.
const soloStates = 2000

// Run explores until nothing is left, or else says why it has stopped: [ErrPaused]
// after some more effort, a budget, a limit of the system, or the context's cause.
// Unless it is a limit, a later call goes on from there.
func (s *Search) Run(ctx context.Context, effort, jobs int) error {
	t := turn{ctx: ctx, until: s.Work() + effort}
	if s.Guide != nil {
		jobs = 1
	}
	if s.States() < soloStates || jobs <= 1 {
		t.solo = jobs > 1
		if err := s.runWorkers(&t, 1); !errors.Is(err, errCrowd) {
			return err
		}
		t.solo = false
	}
	return s.runWorkers(&t, jobs)
}

// errCrowd ends the part of a turn that one worker does alone.
var errCrowd = errors.New("there is work for more workers")

// A turn is one call of [Search.Run].
type turn struct {
	ctx   context.Context
	until int  // work
	solo  bool // more workers are waiting for the search to grow
}

func (s *Search) runWorkers(t *turn, jobs int) error {
	if s.complete || s.err != nil {
		return s.err
	}
	for len(s.workers) < jobs {
		s.workers = append(s.workers, newWorker(s, s.NewMonitor()))
	}
	s.states.Concurrent, s.runs.Concurrent = jobs > 1, jobs > 1
	s.stopping.Store(false)
	s.frontier.begin(jobs)
	reasons := make([]error, jobs)
	var others sync.WaitGroup
	for i := 1; i < jobs; i++ {
		others.Go(func() { reasons[i] = s.workers[i].run(t) })
	}
	reasons[0] = s.workers[0].run(t)
	others.Wait()
	var reason error
	for i, w := range s.workers[:jobs] {
		s.list, w.list = append(s.list, w.list...), w.list[:0]
		s.gained, w.gained = append(s.gained, w.gained...), w.gained[:0]
		if err := w.failure(); err != nil {
			s.err = err
		} else if reason == nil || errors.Is(reason, ErrPaused) && reasons[i] != nil {
			reason = reasons[i]
		}
	}
	s.complete = s.err == nil && s.frontier.empty()
	if s.complete && s.Links && s.Base == nil {
		s.shortenLinks()
	}
	if s.complete || s.err != nil {
		return s.err
	}
	return reason
}

// check says why a turn must end, or is nil.
func (s *Search) check(t *turn) error {
	if err := context.Cause(t.ctx); err != nil {
		return err
	} else if err := s.lease.Hold(s.Bytes()); err != nil {
		return err
	}
	switch {
	case s.Bytes() > s.Budget.Memory:
		return ErrMemory
	case s.States() > s.Budget.States || s.Work()/workPerState > s.Budget.States:
		return ErrStates
	case s.Work() >= t.until:
		return ErrPaused
	case t.solo && s.States() >= soloStates:
		return errCrowd
	}
	return nil
}
