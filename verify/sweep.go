package verify

import (
	"context"
	"errors"
	"slices"
	"sync"

	"muppa/internal/engine/explore"
	"muppa/internal/engine/schedule"
	"muppa/ta"
)

// A sweep is a forward search for some goals of one group. A goal that it never meets
// is unreachable, and one that it meets is handed on to be confirmed.
type sweep struct {
	*inquiry
	group    *group
	config   explore.Config
	search   *explore.Search // nil before the first turn, and while its memory is given back
	watching []*watch
	onlyAdds bool // it has a base, and none of its goals is met at a seed where time passes

	mu       sync.Mutex // for what the workers note in the watches
	deadline int        // the states up to which demands are collected for spurious goals
	ended    error      // why it cannot go on, once it cannot
	nextLook int        // the work from which the links are searched again
	retries  int
	hasHull  bool
	spent    int // work
}

// A watch is a goal in a sweep.
type watch struct {
	goal      *goal
	discrete  bool           // it depends on the cells alone, in the same way as in the base
	candidate explore.Vertex // the first that has met the goal

	// A spurious goal was met where no run confirms it, so this sweep cannot prove it
	// unreachable. Higher clock bounds may help.
	spurious bool
	cycle    bool // the path had a loop
	demands  demandSet
}

// newSweep returns a sweep, which starts from the states of a base unless that is nil.
func (q *inquiry) newSweep(g *group, goals []*goal, base *explore.Search) *sweep {
	s := &sweep{inquiry: q, group: g, config: q.configOf(g)}
	s.config.NewVisitor = func() explore.Visitor { return newScreen(s) }
	if base != nil {
		s.config.Base, s.config.Hull, s.onlyAdds = base, base.Hull, q.sem.OnlyAddsMoves()
	}
	for _, goal := range goals {
		w := &watch{goal: goal, discrete: base != nil && goal.kind == reaching && q.sem.OnlyEditedEdgesDiffer()}
		for _, f := range [...]*ta.Formula{goal.formula, goal.trigger, goal.within} {
			eachLeaf(f, true, func(leaf *ta.Formula, positive bool) {
				deadlock := leaf.Connective == ta.Deadlock
				w.discrete = w.discrete && !deadlock && q.sem.Reading().Observations[leaf.Observation].Cases == nil
				// Whether a formula faults can depend on a deadlock in either way.
				s.onlyAdds = s.onlyAdds && (!deadlock || positive && !goal.mayFault)
			})
		}
		s.onlyAdds = s.onlyAdds && goal.kind != faulting
		s.watching = append(s.watching, w)
	}
	return s
}

// met notes that a goal may be reached in a visited state.
func (s *sweep) met(w *watch, v *explore.Visit) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case w.spurious && s.coarse():
	case w.spurious:
		w.demands.addGoal(s, w.goal, v.Stepper, v.Moves)
	case w.candidate == 0:
		w.candidate = v.Vertex
		v.Pause()
	}
}

// serves reports whether the sweep can still decide a goal that is needed.
func (s *sweep) serves() bool {
	s.watching = slices.DeleteFunc(s.watching, func(w *watch) bool { return w.goal.status != open || w.goal.group != s.group })
	return s.ended == nil && slices.ContainsFunc(s.watching, func(w *watch) bool { return s.needed[w.goal] })
}

// slice is the effort after which a sweep looks whether more workers have become free.
const slice = 32 << 20

// firstLook is the effort after which a sweep first looks for a cycle, since most lie near the start.
const firstLook = schedule.First / 32

// advance goes on for one turn.
func (s *sweep) advance(ctx context.Context, t schedule.Turn) {
	before, states := 0, 0
	if s.search == nil {
		if s.config.Base == nil {
			s.config.Dead = s.dead()
		}
		s.search = explore.NewSearch(s.config)
	} else {
		before, states = s.search.Work(), s.search.States()
	}
	err := explore.ErrPaused
	for left := t.Effort; left > 0 && errors.Is(err, explore.ErrPaused) && s.serves(); left = before + t.Effort - s.search.Work() {
		effort := min(left, slice)
		if s.deadline > 0 {
			effort = min(effort, schedule.First)
		}
		if s.search.Links {
			effort = min(effort, max(s.nextLook-s.search.Work(), firstLook))
		}
		err = s.search.Run(ctx, effort, t.Crew())
		s.confirmCandidates(ctx)
		if work := s.search.Work(); !errors.Is(err, ta.ErrLimit) && (work >= s.nextLook || !errors.Is(err, explore.ErrPaused)) {
			s.confirmStays(ctx)
			// A look at the links of a base can cost more than the search has.
			s.nextLook = 2*work + 4*(s.search.Work()-work)
		}
		if s.deadline > 0 && s.search.States() >= s.deadline {
			s.handOver()
		}
	}
	s.spent = s.search.Work()
	s.work, s.states = s.work+s.search.Work()-before, s.states+s.search.States()-states
	if !errors.Is(err, explore.ErrPaused) {
		s.handOver()
		s.end(err)
	} else if !s.hasHull && !s.coarse() && s.config.Guide == nil && s.search.Crowded() {
		s.addHull()
	}
}

const maxRetries = 2

var errComplete = errors.New("the search is complete")

// end draws the conclusions from a search that has stopped for good.
func (s *sweep) end(err error) {
	s.serves()
	// Others may have held the memory, so a small search tries again.
	if errors.Is(err, explore.ErrMemory) && s.search.Bytes() < s.budget.Memory/3 && s.retries < maxRetries {
		s.retries++
		s.release()
	} else if err != nil {
		s.ended = err
	} else {
		s.ended = errComplete
	}
	for _, w := range s.watching {
		switch {
		case err != nil:
			w.goal.reason = err
		case w.goal.kind != locking: // there are other time-locks than deadlocks
			s.settle(w.goal, evidence{status: unreachable, proof: s})
		}
	}
}

func (s *sweep) release() {
	if s.search != nil {
		s.search.Release()
		s.search, s.nextLook = nil, 0
	}
}

func (s *sweep) confirmCandidates(ctx context.Context) {
	for _, w := range s.watching {
		if w.candidate != 0 && w.goal.status == open {
			s.try(ctx, w, s.search.PathTo(w.candidate))
		}
		w.candidate = 0
	}
}

// maxStays is how many paths are tried for a staying goal at one look. A cycle of the
// links need not be one of any run, since a link may lead to a larger zone.
const maxStays = 4

// confirmStays looks even if the context has ended, since a goal that it leaves alone counts as not met.
func (s *sweep) confirmStays(ctx context.Context) {
	for _, w := range s.watching {
		if w.goal.kind != staying || w.goal.status != open {
			continue
		}
		tried := 0
		for path := range s.search.Stay(w.goal.marks()) {
			tried++
			if s.try(ctx, w, path) || tried == maxStays {
				break
			}
		}
	}
}

// coarse reports whether the sweep may reach too much whatever its clock bounds are.
func (s *sweep) coarse() bool { return s.config.Base != nil || s.config.Hull }

// addHull lets a sweep on convex hulls try the goals too.
func (s *sweep) addHull() {
	var goals []*goal
	for _, w := range s.watching {
		if w.goal.kind != locking {
			goals = append(goals, w.goal)
		}
	}
	hull := s.newSweep(s.group, goals, nil)
	hull.config.Hull, hull.config.Cycles = true, false
	s.means, s.hasHull = append(s.means, share{hull, 1}), true
}

// try confirms a goal along a path, or else notes what might rule that path out.
func (s *sweep) try(ctx context.Context, w *watch, path *explore.Path) bool {
	// A hull grows along many paths, so that the long way to one is hardly ever a run.
	const longWay = 256
	if (!s.config.Hull || len(path.States) < longWay) && s.confirm(ctx, w.goal, path) {
		return true
	}
	w.spurious, w.cycle = true, w.cycle || path.Loop >= 0
	if s.coarse() || w.goal.kind == locking {
		s.deadline = 1 // it is another sweep's turn
		return false
	}
	w.demands.addPath(s, w.goal, path)
	// More states of the same kind tend to follow, and each refinement starts afresh.
	const least = 1000
	if s.deadline == 0 {
		s.deadline = 2*s.search.States() + least
	}
	return false
}

// maxRefinements is where higher bounds have cost more than the exact graph is likely to.
const maxRefinements = 12

// handOver gives the spurious goals to a finer sweep, or else to the exact graph.
func (s *sweep) handOver() {
	var finer []*goal
	var demands []ta.Demand
	cycles := false
	for _, w := range s.watching {
		switch g := w.goal; {
		case !w.spurious || g.status != open || g.group != s.group || s.coarse() || g.kind == locking:
		case (len(w.demands) > 0 || w.cycle && !s.group.cycles) && s.group.refinements < maxRefinements:
			cycles = cycles || w.cycle
			finer, demands = append(finer, g), append(demands, w.demands.list(s.config.Symmetry)...)
		default:
			s.decideExactly(g)
		}
	}
	s.watching, s.deadline = slices.DeleteFunc(s.watching, func(w *watch) bool { return w.spurious }), 0
	if finer != nil {
		group := s.group.refined(demands, cycles, finer)
		for _, g := range finer {
			g.group = group
		}
		s.explore(group, finer, 1)
	}
}
